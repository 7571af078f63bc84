"""The report's sections, in order."""

from collections.abc import Iterator

from lyricsdb.connection import Connection
from ml.names import TASKS
from versebase.report.blocks import Block, Section, Text
from versebase.report.catalogue import catalogue
from versebase.report.corpus import corpus
from versebase.report.experiments import experiments
from versebase.report.genres import genres
from versebase.report.playlists import playlists
from versebase.report.popularity import popularity
from versebase.report.runs import Run, latest_runs, provenance
from versebase.report.theses import theses
from versebase.report.years import years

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


def _own_labels(connection: Connection, runs: list[Run]) -> Iterator[Block]:
    for task in dict.fromkeys(run.task for run in runs):
        yield Text(task, "heading")
        yield from experiments(connection, [run for run in runs if run.task == task], task)


def sections(connection: Connection) -> list[Section]:
    runs = latest_runs(connection)
    defaults = [run for run in runs if run.preset is None]
    of_task = {task: [run for run in defaults if run.task == task] for task in TASKS}
    own = [run for run in defaults if run.task not in TASKS]
    parts = {
        ("corpus", "Corpus"): corpus(connection),
        ("method", "Reading the scores"): map(Text, _METHOD if runs else ()),
        ("genres", "Genres"): genres(connection, of_task["genre"]),
        ("years", "Years"): years(connection, of_task["year"]),
        ("popularity", "Popularity"): popularity(connection, of_task["popularity"]),
        ("playlists", "Playlists"): playlists(connection, of_task["playlist"]),
        ("labels", "Other labels"): _own_labels(connection, own),
        ("theses", "The theses' experiments"): theses(connection, runs),
        ("features", "Features"): catalogue(connection),
        ("provenance", "Provenance"): provenance(connection, runs),
    }
    filled = (Section(*names, list(blocks)) for names, blocks in parts.items())
    return [section for section in filled if section.blocks]
