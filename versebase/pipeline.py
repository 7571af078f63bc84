"""The stages that follow import and crawl: what `run` and `demo` share."""

import click

from etl.run import run_etl
from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml.defaults import train_defaults
from ml.theses.run import compare_top_songs
from versebase.dbt_runner import run_dbt
from versebase.report import write_report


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
