"""`edit set`: values that override every source."""

import difflib
from collections.abc import Mapping
from pathlib import Path, PurePath

from etl.edit.log import AlreadyDone, Entry, append_edit, editing, is_latest
from etl.edit.targets import marks_among_namesakes, rows_by_song
from etl.ingest.columns import column_key
from etl.ingest.conversion import Converter
from etl.ingest.files import File, read_text
from etl.ingest.layouts import ACOUSTIC_SHARES, COLUMN_NAMES
from etl.ingest.options import ImportOptions
from etl.ingest.rows import MAX_NAME_CHARACTERS, MAX_ROW_CHARACTERS, Rejection
from lyricsdb.connection import Connection, scalars
from lyricsdb.errors import UserError
from lyricsdb.songs.finding import Found, find_song
from lyricsdb.songs.records import Record, add_records

_LYRICS = ("lyrics", "is_instrumental", "url")
# Each field that can be set, and the columns of raw.records that it overrides.
_OVERRIDES = {
    "artist": (),
    "title": (),
    "lyrics": _LYRICS,
    "is_instrumental": ("is_instrumental",),
    "genre": ("genres", "genre_level"),
    "year": ("release_year", "album_year"),
    "duration": ("duration_ms",),
    **{name: (name,) for name in ("album", "external_id", "tempo", "loudness", "duration_ms")},
    **{name: (name,) for name in ACOUSTIC_SHARES},
}
_FIELDS_BY_KEY = {
    column_key(name): field
    for field, others in reversed(COLUMN_NAMES.items())
    for name in (*others.split(), field)
}
_COMPUTED = {"status", "reason", "songid", "artistid", "textid", "groupid", "bestrank", "ismusic"}
_OWN_COLUMNS = "select distinct jsonb_object_keys(extra) from lyrics.statements"
_LAST_EDIT = """
    select edit_id, source from raw.edits left join raw.records using (record_id)
    order by edit_id desc limit 1
"""
_SHOWN_CHARACTERS = 60


def read_value(field: str, value: str) -> str:
    """`lyrics=@FILE` reads a file. Any other value may well start with @."""
    if not value.startswith("@") or _FIELDS_BY_KEY.get(column_key(field)) != "lyrics":
        return value
    path = Path(value[1:]).expanduser()
    if not path.is_file():
        raise UserError(f"{path} is not a file.\nCheck the path after the @.")
    text = read_text(path, str(path), MAX_ROW_CHARACTERS)
    if len(text) > MAX_ROW_CHARACTERS:
        raise UserError(
            f"{path} is longer than {MAX_ROW_CHARACTERS:,} characters, which no song is."
        )
    return text


def _column(connection: Connection, name: str) -> str:
    """A field, or the spelling that the user's own column has."""
    key = column_key(name)
    field = _FIELDS_BY_KEY.get(key)
    if field in _OVERRIDES and key != "songid":
        return field
    own: dict[str, str] = {column_key(c): c for c in scalars(connection, _OWN_COLUMNS)}
    if field or key in _COMPUTED or not key:
        raise UserError(
            f"{name!r} cannot be set. Correct a chart or playlist in its file.\n"
            f"Choose from {', '.join(_OVERRIDES)}, or a column of your own."
        )
    if key not in own and (meant := difflib.get_close_matches(key, [*_OVERRIDES, *own], 1, 0.8)):
        raise UserError(
            f"There is no field or column {name!r}. Did you mean {own.get(meant[0], meant[0])!r}?\n"
            "To start a column of that name, import a file that has it."
        )
    return own.get(key, name.strip())


def _record(song: Found, values: Mapping[str, str]) -> Record:
    """Values are read as the cells of a file are."""
    cells = {"artist": song.artist, "title": song.title, **values}
    row = 1, tuple(cells), list(cells.values())
    columns = dict.fromkeys(COLUMN_NAMES, "") | {name: name for name in cells if name in _OVERRIDES}
    file = File(Path(), PurePath(), is_named=True)
    converter = Converter(file, ImportOptions(columns), [], {}, needs_names=True, owners={})
    record = converter.convert(row)
    if isinstance(record, Rejection):
        raise UserError(f"That cannot be stored: {record.reason}.\nNothing was changed.")
    for name, (*_, cell) in converter.doubts.items():
        raise UserError(
            f"{cell[:_SHOWN_CHARACTERS]!r} cannot be read as {name}.\nNothing was changed."
        )
    return record


def _shown(name: str, value: str) -> str:
    if name == "lyrics" and value:
        return f"lyrics ({len(value.split()):,} words)"
    return f"{name}={value[:_SHOWN_CHARACTERS]}"


def set_values(
    connection: Connection,
    artist: str,
    title: str,
    given: Mapping[str, str],
    known_id: str | None = None,
) -> Entry:
    """An empty value says that the song has none, whatever its sources say."""
    with editing(connection):
        song = find_song(connection, artist, title, known_id)
        values = {_column(connection, name[:MAX_NAME_CHARACTERS]): v for name, v in given.items()}
        record = _record(song, values)
        columns: dict[str, object] = {}
        if values.keys() & {"artist", "title"}:
            columns |= {"new_artist": record.artist, "new_title": record.title}
        fields = {field for name in values for field in _OVERRIDES.get(name, [name.lower()])}
        if record.is_instrumental:
            fields.update(_LYRICS)
        if fields:
            anchor_id = next(iter(rows_by_song(connection, song)[song.song_id]))
            columns |= {"fields": sorted(fields), "anchor_id": anchor_id}
        last_id, last_source = connection.execute(_LAST_EDIT).fetchone() or (0, None)
        repeated_id = record._replace(source=last_source).record_id if fields else None
        is_renamed = (record.artist, record.title) == (song.artist, song.title)
        if is_renamed and is_latest(connection, "set", record_id=repeated_id, **columns):
            raise AlreadyDone("That is set already.")
        if "new_artist" in columns:
            columns["marks"] = marks_among_namesakes(connection, song)
        if fields:
            # The source makes it a record of its own, though another edit may say the same.
            record = record._replace(source=f"the edit after {last_id}", line=None)
            add_records(connection, [record])
            columns["record_id"] = record.record_id
        summary = f"{song}: {', '.join(_shown(*item) for item in values.items())}"
        names = {"artist": song.artist, "title": song.title}
        return append_edit(connection, "set", summary, **names, **columns)
