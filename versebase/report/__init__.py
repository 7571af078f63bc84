"""The HTML report on a database: one file that opens offline and holds no lyrics."""

import datetime
import tempfile
from importlib.metadata import version
from pathlib import Path

from etl.versions import installed_versions
from lyricsdb.connection import Connection, scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.freshness import current_marts
from lyricsdb.outputs import note_output
from lyricsdb.songs.identity import song_id
from versebase.demo import demo_songs
from versebase.pages import render
from versebase.report import downloads
from versebase.report.sections import sections

_DEMO_NOTICE = (
    "This database holds the demo's invented songs. The report shows what versebase does; "
    "its scores and figures prove nothing about real music."
)
_MARK = b'<meta name="generator" content="versebase">'
_LAST_SECTION = b'<section id="provenance">'


def _holds_the_demo(connection: Connection) -> bool:
    """A real song may share its names with one invented song, but not with half of them."""
    ids = [song_id(song.artist, song.title) for song in demo_songs()]
    query = "select count(*) from marts.songs where song_id = any(%s)"
    return bool(scalar(connection, query, [ids]) > len(ids) / 2)


def _check_destination(path: Path) -> None:
    if not path.parent.is_dir():
        raise UserError(f"The folder {path.parent} does not exist.\nMake it, or choose another.")
    if path.exists() and not (path.is_file() and _may_be_replaced(path)):
        raise UserError(f"{path} exists and is not an earlier report.\nChoose another name.")


def _may_be_replaced(path: Path) -> bool:
    """A song's page has the same mark, but no section on its provenance."""
    with path.open("rb") as file:
        start = file.read(1_000)
        return not start or (_MARK in start and _LAST_SECTION in file.read())


def write_report(
    connection: Connection, path: Path | None = None, *, notice: str | None = None
) -> Path:
    """The file appears whole or not at all. `notice` is a warning for the top of the page."""
    if path is None:
        path = Database.of(connection).folder("reports") / "report.html"
    else:
        _check_destination(path)
    with current_marts(connection, installed_versions()):
        if notice is None and _holds_the_demo(connection):
            notice = _DEMO_NOTICE
        filled = sections(connection)
    page = render(
        "report",
        database=connection.info.dbname,
        written=datetime.date.today().isoformat(),
        version=version("versebase"),
        notice=notice,
        sections=filled,
        as_csv=downloads.as_csv,
        as_latex=downloads.as_latex,
        data_url=downloads.data_url,
    )
    with tempfile.TemporaryDirectory(prefix=".report.", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_text(page, "utf-8")
        draft.replace(path)
    note_output(connection, path)
    return path
