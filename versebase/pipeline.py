"""The stages that follow import and crawl: what `run` and `demo` share."""

import click

from etl.run import run_etl
from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml.data.selection import has_label
from ml.defaults import run_experiment
from ml.errors import TooLittleData
from ml.experiments.draws import NoNegatives
from ml.options import TASKS, Options
from ml.profile import print_profiles
from ml.theses.run import compare_top_songs
from versebase.dbt_runner import run_dbt
from versebase.report import write_report
from versebase.results.summary import print_summary


def train_defaults(
    connection: Connection, workers: Workers | None = None, *, background: str | None = None
) -> dict[str, int]:
    """Test, print and save a model for each kind of label. Returns each trained task's run id."""
    runs, absent = {}, []
    for task in TASKS:
        if not has_label(connection, task):
            absent.append(task)
            continue
        options = Options(task, background=background if task == "playlist" else None)
        try:
            runs[task] = run_experiment(connection, options, workers)
        except TooLittleData as error:
            note(f"Skipped {task}. {error}")
            if isinstance(error, NoNegatives):
                print_profiles(connection)
        else:
            print_summary(connection, runs[task], brief=True)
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
    compare_top_songs(connection)


def report(connection: Connection) -> None:
    note("Writing the report.")
    click.echo(f"Report: {write_report(connection)}")
