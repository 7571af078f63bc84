"""The HTML report on a database: one file that opens offline and holds no lyrics.

A section is a function that yields tables, figures and text, and has a line in `_sections`.
"""

import dataclasses
import datetime
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from etl.registry import installed_versions
from lyricsdb.connection import Connection, scalar
from lyricsdb.database import Database
from lyricsdb.freshness import current_marts
from lyricsdb.outputs import check_destination, drafting
from lyricsdb.songs.identity import song_id
from ml.names import TASKS
from versebase.demo import demo_songs
from versebase.pages import Part, Text, render
from versebase.report.corpus import catalogue, corpus, provenance
from versebase.report.experiments import own_labels, shortened, theses
from versebase.report.genres import genres
from versebase.report.playlists import playlists
from versebase.report.popularity import popularity
from versebase.report.years import years
from versebase.results.runs import latest_runs
from versebase.tables import Column, Table

_DEMO_NOTICE = (
    "This database holds the demo's invented songs. The report shows what versebase does; "
    "its scores and figures prove nothing about real music."
)
_METHOD = (
    "Every score is measured on songs that the model was not trained on. Under the strict protocol "
    "an artist's songs, and near-identical lyrics, stay in one fold, so a score says how the model "
    "does on new artists: it is the one to quote. The thesis protocol draws folds at random, as "
    "much published work does, and a model can then gain by recognising the artist.",
    "There are three baselines. “Chance” guesses by the classes' sizes, or gives the median. "
    "“Artefacts only” sees a text's length, its source and which values it lacks; if it scores "
    "well, the labels go with length or with how the corpus was collected. "
    "Tf-idf is a linear model of the words.",
    "Brackets and bars are 95% intervals, from resampling artists. Gain on tf-idf is measured on "
    "the same resamples, and is positive where a model is the better. "
    "Scores compare only within a run.",
)
_LONGEST_PROSE = 600
_MARK = b'<meta name="generator" content="versebase">'
_LAST_SECTION = b'<section id="provenance">'


class Section(NamedTuple):
    anchor: str
    title: str
    parts: list[Part]


def _with_short_text(part: Part) -> Part:
    """A table's cells hold users' text, which may be long enough to be lyrics."""
    if not isinstance(part, Table):
        return part

    def short(column: Column, cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        return shortened(cell, _LONGEST_PROSE) if column.is_prose else shortened(cell)

    return dataclasses.replace(
        part, rows=[list(map(short, part.columns, row)) for row in part.rows]
    )


def _sections(connection: Connection) -> list[Section]:
    runs = latest_runs(connection)
    defaults = [run for run in runs if run.preset is None]
    of_task = {task: [run for run in defaults if run.task == task] for task in TASKS}
    own = [run for run in defaults if run.task not in TASKS]
    sections = {
        ("corpus", "Corpus"): corpus(connection),
        ("method", "Reading the scores"): map(Text, _METHOD if runs else ()),
        ("genres", "Genres"): genres(connection, of_task["genre"]),
        ("years", "Years"): years(connection, of_task["year"]),
        ("popularity", "Popularity"): popularity(connection, of_task["popularity"]),
        ("playlists", "Playlists"): playlists(connection, of_task["playlist"]),
        ("labels", "Other labels"): own_labels(connection, own),
        ("theses", "The theses' experiments"): theses(connection, runs),
        ("features", "Features"): catalogue(connection),
        ("provenance", "Provenance"): provenance(connection, runs),
    }
    filled = (
        Section(*names, list(map(_with_short_text, parts))) for names, parts in sections.items()
    )
    return [section for section in filled if section.parts]


def _holds_the_demo(connection: Connection) -> bool:
    """A real song may share its names with one invented song, but not with half of them."""
    ids = [song_id(song.artist, song.title) for song in demo_songs()]
    query = "select count(*) from marts.songs where song_id = any(%s)"
    return bool(scalar(connection, query, [ids]) > len(ids) / 2)


def _is_a_report_or_empty(path: Path) -> bool:
    """A song's page has the same mark, but no section on its provenance."""
    if not path.is_file():
        return False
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
        check_destination(path, "report", _is_a_report_or_empty)
    with current_marts(connection, installed_versions()):
        if notice is None and _holds_the_demo(connection):
            notice = _DEMO_NOTICE
        sections = _sections(connection)
    page = render(
        "report",
        database=connection.info.dbname,
        written=datetime.date.today().isoformat(),
        version=version("versebase"),
        notice=notice,
        sections=sections,
    )
    with drafting(connection, path) as draft:
        draft.write_text(page, "utf-8")
    return path
