"""CSV and TSV. A damaged row is rejected alone, and reading goes on at the next sound one."""

import contextlib
import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from etl.ingest.columns import recognise
from etl.ingest.files import File, text_blocks
from etl.ingest.formats.tables import HEADER_SEARCH_ROWS, find_header, no_columns
from etl.ingest.rows import MAX_ROW_CHARACTERS, TOO_LONG, Header, Rejection, Row, UnreadableError

_DELIMITERS = ",;\t|"
_BAD_QUOTES = "a quotation mark in it is not closed, or not doubled inside a quoted cell"
# After damage, a second failed attempt this long is skipped whole, to keep the time linear.
_LONGEST_RETRY_LINES = 200


def _reader(lines: Iterable[str], delimiter: str, **dialect: Any) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)


def _cells_of_line(line: str, delimiter: str) -> list[str]:
    return next(_reader([line.lstrip("\ufeff")[:100_000]], delimiter), [])


def read(file: File, encoding: str, chosen: Mapping[str, str]) -> Iterator[Row | Rejection]:
    csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_ROW_CHARACTERS))
    blocks = (io.StringIO(block).readlines() for block in text_blocks(file, encoding))
    lines = next(blocks, [])
    top = lines[:HEADER_SEARCH_ROWS]
    if not any(line.strip("\ufeff \t\n") for line in top):
        raise UnreadableError("it is empty")
    headers = {
        delimiter: find_header((_cells_of_line(line, delimiter) for line in top), chosen)
        for delimiter in _DELIMITERS
    }
    delimiter = max(headers, key=lambda delimiter: headers[delimiter][0])
    score, place = headers[delimiter]
    header = tuple(_cells_of_line(lines[place], delimiter))
    if not score:
        raise no_columns(header)
    has_lyrics = "lyrics" in recognise(header, chosen).places
    table = _Table(file, header, delimiter, has_lyrics, first_line=place + 2)
    for block in itertools.chain([lines[place + 1 :]], blocks):
        yield from table.feed(block, is_last=False)
    yield from table.feed([], is_last=True)


class _Table:
    def __init__(
        self, file: File, header: Header, delimiter: str, has_lyrics: bool, first_line: int
    ) -> None:
        self._label, self._header, self._delimiter = file.label, header, delimiter
        self._has_lyrics = has_lyrics
        self._lines: list[str] = []  # not yet read
        self._first_line = first_line
        # A damaged lyric: its line, the reason, and its lines so far.
        self._damage: tuple[int, str, list[str]] | None = None

    def feed(self, block: list[str], *, is_last: bool) -> Iterator[Row | Rejection]:
        lines = self._lines = self._lines + block
        header, width, start = self._header, len(self._header), 0
        while start < len(lines):
            offset, reader = start, self._reader_from(start)
            with contextlib.suppress(csv.Error):
                for cells in reader:
                    end = offset + reader.line_num
                    if len(cells) == width and cells[0] and not self._damage:
                        yield self._first_line + start, header, cells
                    elif cells:
                        yield from self._irregular(cells, start, end)
                    start = end
                break
            end = offset + reader.line_num
            is_too_long = sum(map(len, lines[start:end])) > MAX_ROW_CHARACTERS
            if end == len(lines) and not is_last and not is_too_long:
                break  # the row goes on in the next block
            if not is_too_long and (repaired := self._in_another_dialect(start)):
                cells, end = repaired
                yield from self._irregular(cells, start, end)
            else:
                if not self._damage or end - start < _LONGEST_RETRY_LINES:
                    end = start + 1
                yield from self._reject(start, end, TOO_LONG if is_too_long else _BAD_QUOTES)
            start = end
        self._lines, self._first_line = lines[start:], self._first_line + start
        if is_last:
            yield from self._end_damage()

    def _reader_from(self, start: int, **dialect: Any) -> Any:
        lines: Iterator[str] = iter(self._lines)
        lines.__setstate__(start)  # type: ignore[attr-defined]  # skips there without copying
        return _reader(lines, self._delimiter, strict=True, **dialect)

    def _in_another_dialect(self, start: int) -> tuple[list[str], int] | None:
        """The row as written with backslash escapes, or by a program that quotes nothing."""
        with contextlib.suppress(csv.Error):
            reader = self._reader_from(start, escapechar="\\")
            if len(cells := next(reader)) == len(self._header):
                return cells, start + reader.line_num
        cells = self._lines[start].rstrip("\n").split(self._delimiter)
        is_balanced = all(cell.count('"') % 2 == 0 for cell in cells if cell.lstrip()[:1] == '"')
        is_plain = not (self._has_lyrics and self._delimiter != "\t" and cells[-1][:1] == '"')
        if len(cells) != len(self._header) or not is_balanced or not is_plain:
            return None
        stripped = (cell.strip() for cell in cells)
        return [
            cell[1:-1] if cell[:1] + cell[-1:] == '""' else cell for cell in stripped
        ], start + 1

    def _irregular(self, cells: list[str], start: int, end: int) -> Iterator[Row | Rejection]:
        width = len(self._header)
        if not "".join(cells).strip() or cells[0].startswith("```"):
            return
        if len(cells) > width and not "".join(cells[width:]).strip():
            cells = cells[:width]
        if len(cells) != width:
            reason = f"it has {len(cells)} cells, but the header has {width}"
            if sum(map(len, self._lines[start:end])) > MAX_ROW_CHARACTERS:
                reason = TOO_LONG
            yield from self._reject(start, end, reason, is_whole=True)
        elif self._damage and not self._opens_a_cell(self._lines[start]):
            # A line of the damaged lyric can have the right number of commas by chance.
            yield from self._reject(start, end, _BAD_QUOTES)
        else:
            yield from self._end_damage()
            yield self._first_line + start, self._header, cells

    def _opens_a_cell(self, line: str) -> bool:
        return line.startswith('"') or f'{self._delimiter}"' in line.replace(' "', '"')

    def _reject(
        self, start: int, end: int, reason: str, *, is_whole: bool = False
    ) -> Iterator[Rejection]:
        lines = self._lines[start:end]
        is_closed = len(lines[0]) > MAX_ROW_CHARACTERS and not self._damage
        if self._damage:
            kept = self._damage[2]
            if len(kept) < 2_000 and len(kept[-1]) < 100_000:
                kept += lines
        elif self._has_lyrics and not is_whole and not is_closed:
            self._damage = (self._first_line + start, reason, lines)
        else:
            yield Rejection(self._label, self._first_line + start, reason, "".join(lines))

    def _end_damage(self) -> Iterator[Rejection]:
        if self._damage:
            line, reason, lines = self._damage
            self._damage = None
            yield Rejection(self._label, line, reason, "".join(lines))
