"""CSV and TSV. A damaged row is rejected alone, and reading goes on at the next sound one."""

import contextlib
import csv
import io
import itertools
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from etl.ingest.columns import recognise
from etl.ingest.files import File, text_blocks
from etl.ingest.formats.tables import HEADER_SEARCH_ROWS, find_header, no_columns
from etl.ingest.rows import (
    KEPT_CHARACTERS,
    MAX_ROW_CHARACTERS,
    TOO_LONG,
    Header,
    Rejection,
    Row,
    UnreadableError,
)

DELIMITERS = ",;\t|"
_BAD_QUOTES = "a quotation mark in it is not closed, or not doubled inside a quoted cell"
# After damage, a second failed attempt this long is skipped whole, to keep the time linear.
_LONGEST_RETRY_LINES = 200


def _reader(lines: Iterable[str], delimiter: str, **dialect: Any) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)


def _cells_of_line(line: str, delimiter: str) -> list[str]:
    return next(_reader([line.lstrip("\ufeff")[:100_000]], delimiter), [])


def read(file: File, encoding: str, chosen: Mapping[str, str]) -> Iterator[Row | Rejection]:
    csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_ROW_CHARACTERS))
    blocks = text_blocks(file, encoding)
    lines = io.StringIO(next(filter(None, blocks), "")).readlines()
    top = lines[:HEADER_SEARCH_ROWS]
    if not any(line.strip("\ufeff \t\n") for line in top):
        raise UnreadableError("it is empty")
    headers = {
        delimiter: find_header((_cells_of_line(line, delimiter) for line in top), chosen)
        for delimiter in DELIMITERS
    }
    delimiter = max(headers, key=lambda delimiter: headers[delimiter][0])
    score, place = headers[delimiter]
    header = tuple(_cells_of_line(lines[place], delimiter))
    if not score:
        raise no_columns(header)
    has_lyrics = "lyrics" in recognise(header, chosen).places
    table = _Table(file, header, delimiter, has_lyrics, first_line=place + 2)
    for block in itertools.chain(["".join(lines[place + 1 :])], blocks):
        yield from table.feed(block, is_last=False)
    yield from table.feed("", is_last=True)


@dataclass
class _Damage:
    """A lyric that could not be read, and whose end is therefore unknown."""

    line: int
    reason: str
    text: str = ""
    quote_count: int = 0

    def extend(self, text: str) -> None:
        self.quote_count += text.count('"')
        if len(self.text) < KEPT_CHARACTERS:
            self.text += text

    def spans(self, block: str) -> bool:
        """Whether the block lies inside an overlong lyric, and so needs no parsing."""
        is_open = self.reason == TOO_LONG and self.quote_count % 2 == 1
        return is_open and bool(block) and '"' not in block.replace('""', "")

    def is_ended_by(self, line: str, delimiter: str) -> bool:
        """Whether a line with the right number of cells is a row, and not sung by chance."""
        if self.reason == TOO_LONG and self.quote_count % 2 == 0:
            return True
        if '"' in line:
            return line.startswith('"') or f'{delimiter}"' in line.replace(' "', '"')
        return self.reason != TOO_LONG and f"{delimiter} " not in line  # as prose has it


class _Table:
    def __init__(
        self, file: File, header: Header, delimiter: str, has_lyrics: bool, first_line: int
    ) -> None:
        self._label, self._header, self._delimiter = file.label, header, delimiter
        self._has_lyrics = has_lyrics
        self._lines: list[str] = []  # not yet read
        self._first_line = first_line
        self._damage: _Damage | None = None
        self._failed_until = 0  # the last line that a failed attempt has reached

    def feed(self, block: str, *, is_last: bool) -> Iterator[Row | Rejection]:
        if not self._lines and (block.isspace() or (self._damage and self._damage.spans(block))):
            self._first_line += block.count("\n")
            return
        lines = self._lines = self._lines + io.StringIO(block).readlines()
        header, width, start = self._header, len(self._header), 0
        openings = ("", header[0])  # of a row that may be blank, or the header again
        while start < len(lines):
            offset, reader = start, self._reader_from(start)
            with contextlib.suppress(csv.Error):
                for cells in reader:
                    end = offset + reader.line_num
                    if len(cells) == width and cells[0] not in openings and not self._damage:
                        yield self._first_line + start, header, cells
                    elif cells:
                        yield from self._irregular(cells, start, end)
                    start = end
                break
            end = offset + reader.line_num
            is_too_long = sum(map(len, lines[start:end])) > MAX_ROW_CHARACTERS
            if end == len(lines) and not is_last and not is_too_long:
                break  # the row goes on in the next block
            start = yield from self._recover(start, end, is_too_long)
        self._lines, self._first_line = lines[start:], self._first_line + start
        if is_last:
            yield from self._end_damage()

    def _recover(
        self, start: int, end: int, is_too_long: bool
    ) -> Generator[Row | Rejection, None, int]:
        """Deal with the lines that failed to parse, and return where to go on."""
        if not is_too_long and (repaired := self._in_another_dialect(start, end)):
            cells, end = repaired
            yield from self._irregular(cells, start, end)
            return end
        is_retry = self._first_line + start < self._failed_until
        self._failed_until = max(self._failed_until, self._first_line + end)
        if not is_retry or end - start < _LONGEST_RETRY_LINES:
            end = start + 1
        yield from self._reject(start, end, TOO_LONG if is_too_long else _BAD_QUOTES)
        return end

    def _reader_from(self, start: int) -> Any:
        lines: Iterator[str] = iter(self._lines)
        lines.__setstate__(start)  # type: ignore[attr-defined]  # skips there without copying
        return _reader(lines, self._delimiter, strict=True)

    def _in_another_dialect(self, start: int, end: int) -> tuple[list[str], int] | None:
        """The row as written with backslash escapes, or by a program that quotes nothing."""
        with contextlib.suppress(csv.Error):
            if '\\"' in self._lines[end - 1]:
                lines = self._lines[start : start + _LONGEST_RETRY_LINES]
                reader = _reader(lines, self._delimiter, strict=True, escapechar="\\")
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
        is_blank = not "".join(cells).strip() and not (width == 1 and '"' in self._lines[start])
        if is_blank or cells[0].startswith("```") or tuple(cells) == self._header:
            return
        if len(cells) > width and not "".join(cells[width:]).strip():
            cells = cells[:width]
        if len(cells) != width:
            reason = f"it has {len(cells)} cells, but the header has {width}"
            if sum(map(len, self._lines[start:end])) > MAX_ROW_CHARACTERS:
                reason = TOO_LONG
            yield from self._reject(start, end, reason, is_whole=True)
        elif self._damage and not self._damage.is_ended_by(self._lines[start], self._delimiter):
            yield from self._reject(start, end, _BAD_QUOTES)
        else:
            yield from self._end_damage()
            yield self._first_line + start, self._header, cells

    def _reject(
        self, start: int, end: int, reason: str, *, is_whole: bool = False
    ) -> Iterator[Rejection]:
        text = "".join(self._lines[start:end])
        is_whole |= len(self._lines[start]) > MAX_ROW_CHARACTERS
        if not self._damage and self._has_lyrics and not is_whole:
            self._damage = _Damage(self._first_line + start, reason)
        if self._damage:
            self._damage.extend(text)
        else:
            yield Rejection(self._label, self._first_line + start, reason, text)

    def _end_damage(self) -> Iterator[Rejection]:
        if damage := self._damage:
            self._damage = None
            yield Rejection(self._label, damage.line, damage.reason, damage.text)
