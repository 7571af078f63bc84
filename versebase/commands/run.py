"""`versebase run`"""

from pathlib import Path

import click

from etl.ingest.options import ImportOptions, import_options
from lyricsdb.errors import UserError
from lyricsdb.process.command import chosen_database
from lyricsdb.process.executor import Workers, worker_options
from versebase.commands.etl import thesis_rule_option


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--crawl", "crawling", is_flag=True, help="Also look up the lyrics that are missing.")
@click.option("--background", metavar="DB", help="Take playlists' negatives from this database.")
@thesis_rule_option
@import_options
@worker_options
def command(
    files: tuple[Path, ...],
    crawling: bool,
    background: str | None,
    thesis_rule: bool | None,
    options: ImportOptions,
    workers: Workers,
) -> None:
    """Import FILES, compute features, build the marts, train and save models, write the report.

    Only what is missing or outdated is done, so this is also the way to go on after a stop.
    """
    from etl.ingest.importer import import_files
    from lyricsdb.connection import scalar
    from versebase.actions.claims import refuse_taken_names
    from versebase.actions.crawling import crawl

    database = chosen_database()
    with database.connect(create=True if files else None) as connection:
        refuse_taken_names(connection)
        import_files(connection, files, options)
        if not scalar(connection, "select exists (select from raw.records)"):
            raise UserError("There are no songs to work on.\nName a file of lyrics or a playlist.")
        if crawling:
            crawl(database, only_missing=True)
        # Only now, so that a mistake in a file is reported before scikit-learn has loaded.
        from versebase.actions.pipeline import build_and_train, report

        build_and_train(connection, workers, thesis_rule=thesis_rule, background=background)
        report(connection)
