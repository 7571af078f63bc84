"""`versebase predict`."""

from pathlib import Path

import click

from etl.ingest.options import ImportOptions, reading_options
from lyricsdb.process.command import chosen_database
from lyricsdb.process.executor import Workers


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--task", help="genre (the default), year, popularity, or a label of your own.")
@click.option(
    "--model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A saved .skops file, in place of the task's latest model. No database is needed.",
)
@click.option("--csv", "as_csv", is_flag=True, help="Write CSV, with every class's probability.")
@click.option("--workers", type=click.IntRange(1), help="Processes to use. Default: one a core.")
@reading_options
def command(
    file: Path,
    task: str | None,
    model: Path | None,
    as_csv: bool,
    workers: int | None,
    options: ImportOptions,
) -> None:
    """Label the lyrics in FILE with a saved model. Nothing is stored.

    FILE is anything that `versebase import` reads; a lyrics column is enough. Each row gets a row,
    in order. One that cannot be used has no prediction, and its status says why.
    """
    if task and model:
        raise click.UsageError("Give --task or --model, not both.")

    from versebase.actions.predicting import predict_file, saved_model_file
    from versebase.tables.terminal import show_table

    model = model or saved_model_file(chosen_database(), task or "genre")
    show_table(predict_file(file, model, options, Workers(workers)), as_csv=as_csv)
