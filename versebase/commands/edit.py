"""`versebase edit`"""

import sys
from typing import TYPE_CHECKING

import click

from lyricsdb.errors import UserError
from lyricsdb.process.command import chosen_database
from versebase.commands.options import TEXT, id_option

if TYPE_CHECKING:
    from etl.edit.forgetting import Erasure
    from etl.edit.log import Entry

_REBUILD = "`versebase run` brings the marts up to date."


def _tell(entry: Entry) -> None:
    from lyricsdb.process.terminal import note, out, printable

    out.print(printable(f"Edit {entry.id}: {entry.kind} {entry.summary}."), soft_wrap=True)
    undoing = (
        "" if entry.kind == "forget" else f" `versebase edit undo {entry.id}` takes this back."
    )
    note(_REBUILD + undoing)


class _Edits(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        from etl.edit.log import AlreadyDone
        from lyricsdb.process.terminal import note

        try:
            return super().invoke(ctx)
        except AlreadyDone as state:
            note(f"{state} Nothing was changed.")
            return None


@click.group(cls=_Edits)
def command() -> None:
    """Correct, merge, split or erase songs, and take back an import or an edit."""


@command.command("set")
@click.argument("artist", type=TEXT)
@click.argument("title", type=TEXT)
@click.argument("pairs", metavar="FIELD=VALUE...", nargs=-1, required=True)
@id_option
def set_(artist: str, title: str, pairs: tuple[str, ...], known_id: str | None) -> None:
    """Override what every source says of a song, now and after later imports and crawls.

    A FIELD is lyrics, genre, year, artist, title, album, instrumental, external_id, an acoustic
    value, or a column of your own. lyrics=@FILE reads a file, and an empty VALUE means none.
    """
    from etl.edit.setting import read_value, set_values

    values = {}
    for pair in pairs:
        field, has_sign, value = pair.partition("=")
        if not has_sign:
            raise click.UsageError(
                f"{pair!r} is not FIELD=VALUE. Put a name with spaces in quotes."
            )
        values[field] = read_value(field, value)
    with chosen_database().connect() as connection:
        _tell(set_values(connection, artist, title, values, known_id))


@command.command()
@click.argument("names", metavar="ARTIST [TITLE] INTO_ARTIST [INTO_TITLE]", nargs=-1, type=TEXT)
@id_option
def merge(names: tuple[str, ...], known_id: str | None) -> None:
    """Make two artists, or two songs, one. It keeps the second one's names and id."""
    from etl.edit.merging import merge_artists, merge_songs

    if len(names) not in (2, 4):
        raise click.UsageError("Give two artists, or the artist and title of two songs.")
    with chosen_database().connect() as connection:
        if len(names) == 2:
            _tell(merge_artists(connection, *names))
        else:
            artist, title, into_artist, into_title = names
            _tell(merge_songs(connection, (artist, title), (into_artist, into_title), known_id))


@command.command()
@click.argument("artist", type=TEXT)
@click.argument("title", type=TEXT, required=False)
@click.option("--album", type=TEXT, help="Split off the rows of this album.")
@click.option("--source", type=TEXT, help="Split off the rows from this site or file.")
@click.option("--id", "track_id", type=TEXT, help="Split off the rows with this track id.")
def split(artist: str, title: str | None, **picks: str | None) -> None:
    """Part the rows that are spelled just so from the song, or the artist, that they joined."""
    from etl.edit.merging import split_artist, split_song

    if sum(map(bool, picks.values())) > (title is not None):
        raise click.UsageError("Give a TITLE, and at most one of --album, --source and --id.")
    with chosen_database().connect() as connection:
        if title is None:
            _tell(split_artist(connection, artist))
        else:
            _tell(split_song(connection, artist, title, **picks))


def _confirm(erasure: Erasure) -> None:
    from lyricsdb.process.terminal import printable

    question = f"This erases {erasure.subject} for good: {len(erasure.rows):,} stored rows."
    if not sys.stdin.isatty():
        raise UserError(f"{question}\nNothing was changed. To go ahead, give --yes.")
    if not click.confirm(printable(f"{question} Go ahead?"), err=True):
        raise UserError("Nothing was changed.")


@command.command()
@click.argument("artist", type=TEXT)
@click.argument("title", type=TEXT, required=False)
@id_option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget(artist: str, title: str | None, known_id: str | None, yes: bool) -> None:
    """Erase a song, or an artist, from every table, and keep it from coming back.

    This cannot be undone.
    """
    from etl.edit import forgetting
    from lyricsdb.process.terminal import out, printable

    if (title is None and known_id) or (title is not None and not title.strip()):
        raise click.UsageError("Give the song's TITLE.")
    with chosen_database().connect() as connection:
        entry, witnesses = forgetting.forget(
            connection, artist, title, known_id, confirm=None if yes else _confirm
        )
    _tell(entry)
    lines = ["These files were made with it. Delete them, or make them again:"] if witnesses else []
    lines += [f"  {file}" for file in witnesses]
    lines.append("Earlier backups, and your own files and tables, are not touched.")
    out.print(printable("\n".join(lines)), soft_wrap=True)


@command.command()
@click.argument("step_id", metavar="ID", type=click.IntRange(1, 2**63 - 1))
def undo(step_id: int) -> None:
    """Take back the import or edit with this number in `versebase edit log`."""
    from etl.edit import undoing
    from lyricsdb.process.terminal import note

    with chosen_database().connect() as connection:
        _tell(undoing.undo(connection, step_id))
        count, import_ids = undoing.still_stated(connection, step_id)
    if count:
        imports = ", ".join(map(str, import_ids[:10]))
        note(f"{count:,} of its rows stay in force, since these imports have them too: {imports}.")


@command.command()
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, not a table.")
def log(as_csv: bool) -> None:
    """List every import and edit, oldest first."""
    from etl.edit.log import history
    from versebase.tables.terminal import print_table

    with chosen_database().connect() as connection:
        entries = history(connection)
    headers = ["id", "time", "kind", "state", "summary"]
    rows = (
        [
            entry.id,
            f"{entry.time.astimezone():%Y-%m-%d %H:%M}",
            entry.kind,
            "undone" if entry.is_undone else "done",
            entry.summary,
        ]
        for entry in entries
    )
    print_table(headers, rows, as_csv=as_csv)
