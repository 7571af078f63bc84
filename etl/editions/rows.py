"""Stored files and rows, as editions are compared by them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

from lyricsdb.connection import Connection
from lyricsdb.songs.namesakes import Traits
from lyricsdb.songs.records import Record, comparable

# What names a row or places it in a list, as against what it says.
_NOT_CONTENT = frozenset(
    "source external_id artist title line genre_level chart chart_year playlist_position "
    "playlist_owner".split()
)

_FILES = """
    select
        file_id, import_id, first_file_id, files.path, imports.path, is_loose, is_cut_short,
        columns, is_replacing, is_separate, is_truncated, edition_of, cardinality(record_ids)
    from raw.files join raw.imports using (import_id)
    where {} order by file_id
"""
_ROWS = f"""
    select
        record_id, name_id, ids, source <> regexp_replace(coalesce(path, ''), '^.*/', ''),
        {", ".join(Record._fields)}
    from raw.records
    join lyrics.record_keys using (record_id)
    left join raw.imports using (import_id)
    where record_id = any(array({{}}))
"""
_ISSUE_SIZES = """
    select chart, chart_date, chart_year, count(*)
    from {} join raw.records using (record_id) where chart is not null group by 1, 2, 3
"""


def content(columns: Iterable[str]) -> frozenset[str]:
    return frozenset(columns) - _NOT_CONTENT


@dataclass(frozen=True)
class File:
    """A row of raw.files, with the options of its import."""

    file_id: int
    import_id: int
    first_file_id: int
    path: str
    import_path: str
    is_loose: bool
    is_cut_short: bool
    columns: list[str]
    is_replacing: bool
    is_separate: bool
    is_truncated: bool
    edition_of: int | None
    row_count: int

    @property
    def name(self) -> str:
        return PurePath(self.path).name

    @property
    def is_chart(self) -> bool:
        return "chart_rank" in self.columns or "chart" in self.columns

    def is_at(self, earlier: File) -> bool:
        """Whether it was read from where the earlier one was."""
        if self.is_loose and earlier.is_loose:
            folders = PurePath(self.path).parents, PurePath(earlier.path).parents
            is_inside = PurePath(earlier.path) in folders[0] or PurePath(self.path) in folders[1]
            has_one_song = PurePath(max(self.path, earlier.path, key=len)).suffix
            return self.path == earlier.path or bool(is_inside and has_one_song)
        # Schema 0008 knew a folder's tables only by the folder.
        return not earlier.is_loose and earlier.path in (self.path, self.import_path)


def load_files(connection: Connection, condition: str, values: Any = None) -> list[File]:
    return [File(*row) for row in connection.execute(_FILES.format(condition), values)]


def load_editions(connection: Connection, condition: str, values: Any) -> dict[int, list[File]]:
    """The files by their first edition, oldest first."""
    editions: dict[int, list[File]] = {}
    for file in load_files(connection, condition, values):
        editions.setdefault(file.first_file_id, []).append(file)
    return editions


@dataclass(frozen=True, eq=False)
class Row:
    record_id: int
    name_id: int
    ids: list[str] | None
    has_source: bool  # of its own, as against the name of its file
    record: Record

    @cached_property
    def values(self) -> dict[str, object]:
        """What it says, by column."""
        fields = {name: value for name, value in self.record._asdict().items() if value is not None}
        own = {
            name.lower(): comparable(str(cell)) for name, cell in fields.pop("extra", {}).items()
        }
        return {name: value for name, value in (own | fields).items() if name not in _NOT_CONTENT}

    @cached_property
    def traits(self) -> Traits:
        return Traits.of(self.record, self.ids or ())

    @property
    def chart_issue(self) -> tuple[object, ...] | None:
        """The chart and its week or year, for a chart entry."""
        record = self.record
        return (record.chart, record.chart_date or record.chart_year) if record.chart else None


def load_rows(connection: Connection, record_ids: str, values: Any = None) -> list[Row]:
    """`record_ids` is a query."""
    rows = connection.execute(_ROWS.format(record_ids), values, binary=True)
    return [
        Row(record_id, name_id, ids, has_source, Record._make(fields))
        for record_id, name_id, ids, has_source, *fields in rows
    ]


def rows_with_ids(connection: Connection, record_ids: list[int]) -> list[Row]:
    return load_rows(connection, "select unnest(%s::int8[])", [record_ids])


def issue_sizes(connection: Connection, table: str) -> dict[tuple[object, ...] | None, int]:
    """The number of entries in each `chart_issue` that the table's records have."""
    rows = connection.execute(_ISSUE_SIZES.format(table))
    return {(chart, week or year): size for chart, week, year, size in rows}


def by_song(rows: Iterable[Row]) -> dict[int, list[Row]]:
    songs: dict[int, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row.record_id):
        songs.setdefault(row.name_id, []).append(row)
    return songs
