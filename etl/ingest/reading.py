"""Files to records, as a stream and with no database."""

import functools
import itertools
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from etl.ingest import kinds, subjects
from etl.ingest.columns import chosen_fields
from etl.ingest.conversion import Converter
from etl.ingest.files import File, detect_encoding, files_in, members_of
from etl.ingest.formats.tables import no_columns
from etl.ingest.options import ImportOptions
from etl.ingest.rows import Header, Rejection, Row, UnreadableError, explaining_damage, storable
from etl.ingest.selection import (
    Condition,
    Lookup,
    Sample,
    draw_sample,
    lookup,
    writes_decimal_commas,
)
from lyricsdb.errors import UserError
from lyricsdb.songs.forgotten import Forgotten
from lyricsdb.songs.identity import UNKNOWN_ARTIST
from lyricsdb.songs.records import Record

_HEAD_ROWS = 200
_HEAD_CHARACTERS = 5_000_000
_MAX_REJECTIONS_IN_A_ROW = 100_000
_MOST_SONG_FILES_APART = 20
_NO_ARTIST = (
    f"Songs that name no artist are filed under {UNKNOWN_ARTIST!r}. "
    "Name the files `Artist - Title`, or give --artist."
)

# A record, and its values for each `--per` column.
Grouped = tuple[Record, Sequence[Sequence[str]]]


def read_records(
    path: Path | str, options: ImportOptions | None = None, *, needs_names: bool = True
) -> Iterator[Record | Rejection]:
    """A record or a rejection for each row, in order. A file that cannot be read is a UserError.

    Without `needs_names`, lyrics alone make a record.
    """
    for item in Reading(Path(path), options or ImportOptions(), needs_names=needs_names):
        if isinstance(item, Rejection) and item.is_fatal:
            raise UserError(f"{item}.")
        yield item


def readings_of(paths: Sequence[Path], options: ImportOptions) -> list[Reading]:
    """A reading for each path, but one for many song files of a folder, as from `lyrics/*.txt`."""
    folders: dict[Path, list[Path]] = {}
    for path in paths:
        if kinds.names_one_song(path) and path.is_file():
            folders.setdefault(path.parent, []).append(path)
    gathered = {folder: own for folder, own in folders.items() if len(own) > _MOST_SONG_FILES_APART}
    members = {path: folder for folder, own in gathered.items() for path in own}
    readings = []
    for path in paths:
        if path not in members:
            readings.append(Reading(path, options, is_alone=len(paths) == 1))
        elif named := gathered.pop(members[path], None):
            readings.append(Reading(members[path], options, is_alone=False, named=named))
    return readings


def sample_of(paths: Sequence[Path], options: ImportOptions) -> Sample | None:
    """Draw `--sample`, in a first pass over all of the files."""
    if not options.sample:
        return None
    readings = readings_of(paths, options)
    items = itertools.chain.from_iterable(reading.grouped() for reading in readings)
    rows = (item for item in items if not isinstance(item, Rejection))
    sample = draw_sample(rows, options.sample, options.seed)
    if options.per and not any(reading.has_groups for reading in readings):
        raise UserError(
            f"--per {','.join(options.per)}: no file has all of these columns.\n"
            "Name columns of one file, or year, decade or genre."
        )
    return sample


@dataclass
class Part:
    """What has editions: a table, or all the files of single songs that were found together."""

    path: str
    is_loose: bool
    is_cut_short: bool = False
    columns: set[str] = field(default_factory=set)
    # The ids of rows that are stored, and that the file still has, though they were not selected.
    left_out: set[int] = field(default_factory=set)


@dataclass
class Reading:
    """One pass over a file, folder or archive, and what was noticed on the way."""

    path: Path
    options: ImportOptions
    sample: Sample | None = None
    needs_names: bool = True
    is_alone: bool = True  # with other files, a --column may be meant for those
    named: Sequence[Path] = ()  # of the folder's files, only these
    left_out_count: int = 0
    has_groups: bool = False
    notes: list[str] = field(default_factory=list)
    forgotten: Forgotten = field(default_factory=Forgotten)
    forgotten_count: int = 0
    stored_ids: Container[int] = ()
    # By the path of a part: see `Converter`.
    owners: Mapping[str, Mapping[tuple[str, str], str]] = field(default_factory=dict)
    # Each file's part, and how many records came before it.
    starts: list[tuple[Part, int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._chosen = chosen_fields(self.options.columns)
        self._conditions = [Condition(text) for text in self.options.where]
        self._parts: dict[str, Part] = {}
        self._taken_count = 0
        if not self.path.exists():
            raise UserError(f"{self.path} does not exist. Check the path.")
        if not (self.path.is_file() or self.path.is_dir()):
            raise UserError(f"{self.path} is a pipe or a device. Save its content to a file.")

    def __iter__(self) -> Iterator[Record | Rejection]:
        for item in self.grouped():
            if isinstance(item, Rejection):
                yield item
            elif self.sample is not None and item[0] not in self.sample:
                self._leave_out(item[0])
            elif self.forgotten.hashes and self.forgotten.has(item[0]):
                self.forgotten_count += 1
            else:
                self._taken_count += 1
                yield item[0]

    def _leave_out(self, record: Record) -> None:
        self.left_out_count += 1
        if self.stored_ids and record.record_id in self.stored_ids:
            self.starts[-1][0].left_out.add(record.record_id)

    def _start_part(self, file: File, is_loose: bool) -> Part:
        path = self.path.resolve() if is_loose else file.path.resolve()
        name = storable(
            f"{path}/{file.member.filename}" if file.member and not is_loose else str(path)
        )
        part = self._parts.setdefault(name, Part(name, is_loose))
        self.starts.append((part, self._taken_count))
        return part

    def grouped(self) -> Iterator[Grouped | Rejection]:
        for path in self.named or [self.path]:
            for file in files_in(path):
                yield from self._guarded(file)

    def _guarded(self, file: File) -> Iterator[Grouped | Rejection]:
        """A damaged file ends with a rejection, and the other files go on."""
        try:
            if file.name.suffix.lower() == ".zip" and not file.member:
                for member in members_of(file):
                    yield from self._guarded(member)
            elif kind := kinds.kind_of(file):
                yield from self._read(file, kind)
        except UnreadableError as error:
            yield _refusal(file, error)

    def _encoding(self, file: File) -> str:
        encoding = self.options.encoding or detect_encoding(file)
        if not self.options.encoding and not encoding.lower().startswith("utf"):
            self.notes.append(f"{file.label} was read as {encoding}. If wrong, give --encoding.")
        return encoding

    def _rows(self, file: File, kind: kinds.Kind, encoding: str) -> Iterator[Row | Rejection]:
        """Damage is the last item rather than an exception, so the rows read ahead are kept."""
        try:
            with explaining_damage():
                yield from kind.reader(file, encoding, self._chosen)
        except UnreadableError as error:
            yield _refusal(file, error)

    def _read(self, file: File, kind: kinds.Kind) -> Iterator[Grouped | Rejection]:
        encoding = "utf-8"
        if kind.is_text:
            with explaining_damage():
                encoding = self._encoding(file)
                kind = kinds.by_content(file, kind, encoding, self._chosen)
        rows = self._rows(file, kind, encoding)
        head = _head(rows)
        sound = [row for row in head if not isinstance(row, Rejection)]
        defaults = {"artist": UNKNOWN_ARTIST} if kind.is_one_song else {}
        part = self._start_part(file, kind.is_one_song or (kind == kinds.JSON and len(head) == 1))
        converter = Converter(
            file,
            self.options,
            sound,
            defaults,
            needs_names=self.needs_names,
            owners=self.owners.get(part.path, {}),
        )
        if sound and not kind.is_one_song:
            self._check_columns(file, converter, dict.fromkeys(header for _, header, _ in sound))

        @functools.lru_cache(maxsize=1024)
        def lookups(header: Header) -> tuple[list[tuple[Condition, Lookup, bool]], list[Lookup]]:
            plan = converter.plan(header)
            groups = [lookup(name, plan.columns) for name in self.options.per]
            self.has_groups |= all(groups)
            tested = [
                (
                    condition,
                    lookup(condition.name, plan.columns) or _nothing,
                    writes_decimal_commas(condition.name, plan.columns, plan.head),
                )
                for condition in self._conditions
            ]
            return tested, [get or _nothing for get in groups]

        is_choosing = bool(self._conditions or self.options.per)
        rejected = 0
        for row in itertools.chain(head, rows):
            record = row if isinstance(row, Rejection) else converter.convert(row)
            if isinstance(record, Rejection):
                yield record
                rejected += 1
                part.is_cut_short |= record.line is None or rejected == _MAX_REJECTIONS_IN_A_ROW
                if rejected == _MAX_REJECTIONS_IN_A_ROW:
                    raise UnreadableError(f"{rejected:,} rows in a row were rejected")
                continue
            rejected = 0
            if record.artist == UNKNOWN_ARTIST and record.title and _NO_ARTIST not in self.notes:
                self.notes.append(_NO_ARTIST)
            if not is_choosing or isinstance(row, Rejection):
                yield record, ()
                continue
            _, header, cells = row
            tested, groups = lookups(header)
            if all(test.holds(get(record, cells), comma) for test, get, comma in tested):
                yield record, [get(record, cells) for get in groups]
            else:
                self._leave_out(record)
        part.columns |= converter.stated
        for column, (count, line, cell) in converter.doubts.items():
            self.notes.append(
                f"{file.label}: {count:,} of the values in {column!r} could not be read, such as "
                f"{cell[:40]!r} on line {line}. They are kept as text in `extra`."
            )

    def _check_columns(self, file: File, converter: Converter, headers: Collection[Header]) -> None:
        tables = [converter.plan(header).columns for header in headers]
        fields = {name for table in tables for name in table.places} | self.options.constants.keys()
        shown = tables[0].header
        if not self.needs_names:
            if "lyrics" not in fields:
                raise no_columns(shown, "lyrics")
        elif not fields >= {"artist", "title"}:
            found = sorted({converter.plan(header).subject for header in headers} - {"song"})
            missing = "artist" if "title" in fields else "title"
            if not found:
                raise no_columns(shown, missing)
            self.notes.append(
                f"{file.label} {subjects.NOTES[found[0]]}. "
                f"If it does name songs, give --column {missing}=NAME."
            )
        if all(map(converter.has_numbers_for_titles, headers)):
            raise UnreadableError(
                "its column 'track' holds numbers, not titles. Name the titles' column with "
                "--column title=NAME"
            )
        for condition in self._conditions:
            if not any(lookup(condition.name, table) for table in tables):
                raise UnreadableError(
                    f"it has no column {condition.name!r} for --where. Check the name, or import "
                    "this file apart"
                )
        for name, column in self._chosen.items():
            if column and all(table.find(column) is None for table in tables):
                problem = f"it has no column {column!r} for --column {name}"
                if self.is_alone and file.is_named:
                    raise UnreadableError(f"{problem}. Its columns: {', '.join(shown)[:300]}")
                self.notes.append(f"{file.label}: {problem}.")


def _refusal(file: File, error: UnreadableError) -> Rejection:
    return Rejection(file.label, None, str(error), is_fatal=file.is_named)


def _nothing(_record: Record, _cells: Sequence[str]) -> Sequence[str]:
    return ()


def _head(rows: Iterator[Row | Rejection]) -> list[Row | Rejection]:
    head, size = [], 0
    for row in rows:
        head.append(row)
        size += len(row.text) if isinstance(row, Rejection) else sum(map(len, row[2]))
        if len(head) == _HEAD_ROWS or size > _HEAD_CHARACTERS:
            break
    return head
