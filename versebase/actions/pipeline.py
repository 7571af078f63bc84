"""The stages that follow import and crawl: what `run` and `demo` share."""

from typing import Any

import click

from etl.registry import installed_versions
from etl.run import run_etl
from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml.api.training import run_experiment
from ml.data.loading import TooLittleData
from ml.data.options import Options
from ml.data.selection import has_label
from ml.experiments.questions import NoNegatives
from ml.names import ALL, BY_SIZE, POPULARITY, PRESETS, TASKS
from versebase.actions.dbt import run_dbt
from versebase.report import write_report
from versebase.results import print_run
from versebase.results.profiles import print_profiles

_DEMO_PERIODS = ((1980, 1989), (2000, 2009), (2020, 2029))


def _run_if_possible(
    connection: Connection, options: Options, workers: Workers | None
) -> int | None:
    try:
        return run_experiment(connection, options, installed_versions(), workers)
    except TooLittleData as error:
        note(f"Skipped {options.preset or options.task}. {error}")
        if isinstance(error, NoNegatives) and not options.preset:
            print_profiles(connection)
        return None


def train_defaults(
    connection: Connection, workers: Workers | None = None, *, background: str | None = None
) -> dict[str, int]:
    """Test, print and save a model for each kind of label. Returns each trained task's run id."""
    runs, absent = {}, []
    for task in TASKS:
        if not has_label(connection, task):
            absent.append(task)
            continue
        options = Options.of(task, background=background if task == "playlist" else None)
        if run_id := _run_if_possible(connection, options, workers):
            runs[task] = run_id
            print_run(connection, run_id, brief=True)
    if absent:
        note(f"Skipped {', '.join(absent)}: no usable song has such a label.")
    return runs


def build_and_train(
    connection: Connection,
    workers: Workers,
    *,
    thesis_rule: bool | None = None,
    background: str | None = None,
) -> None:
    note("Cleaning the lyrics and computing their features.")
    summary = run_etl(connection, workers, thesis_rule=thesis_rule)
    note(str(summary))
    if summary.usable_songs < summary.songs:
        note("`versebase status` says why the others are not; `versebase crawl` finds lyrics.")
    note("Building the marts with dbt.")
    run_dbt(Database.of(connection), "run", quiet=True)
    train_defaults(connection, workers, background=background)
    if has_label(connection, "popularity"):
        _run_if_possible(connection, Options.of("popularity", preset=POPULARITY), workers)


def small_form(name: str) -> Options:
    task = PRESETS[name].task
    settings: dict[str, Any] = {"sets": ("VOCAB", "TF", "DR+TT", "ALL"), "folds": 3, "repeats": 1}
    if task == "popularity":
        settings = {"top_rank": 30}
    elif task == "year":
        settings |= {"periods": _DEMO_PERIODS, "genre": (ALL,)}
    elif task == "playlist":
        settings = {"sets": ("AU", "LX+LI+SE+SY", "ALL"), "folds": 3, "playlists": 3}
    if name == BY_SIZE:
        settings |= {"playlists": 2, "cut_down": True, "min_size": 11, "max_size": 12}
    return Options.of(task, preset=name, **settings)


def run_small_presets(connection: Connection) -> dict[str, int]:
    """Every preset with few sets, folds and playlists, to show its table on the demo's songs."""
    runs = {name: _run_if_possible(connection, small_form(name), Workers(1)) for name in PRESETS}
    return {name: run_id for name, run_id in runs.items() if run_id}


def report(connection: Connection) -> None:
    note("Writing the report.")
    click.echo(f"Report: {write_report(connection)}")
