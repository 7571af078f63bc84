"""`versebase demo`"""

import tempfile
from pathlib import Path

import click

from lyricsdb.errors import UserError
from lyricsdb.process.command import chosen_database
from lyricsdb.process.executor import Workers, worker_options

NOTICE = "The demo's songs are invented. Its scores show the machinery, and prove nothing."


@click.command()
@worker_options
def command(workers: Workers) -> None:
    """Crawl invented songs from a site on loopback and run every stage, in the database `demo`."""
    from etl.ingest.importer import import_files
    from lyricsdb.connection import scalar
    from lyricsdb.process.terminal import note
    from versebase.actions.claims import refuse_taken_names
    from versebase.actions.crawling import crawl
    from versebase.actions.pipeline import build_and_train, report, run_small_presets
    from versebase.demo import demo_songs, serve_lyrics, write_files

    database = chosen_database(default="demo")
    with database.connect(create=True) as connection:
        others = "select exists (select from raw.records where artist <> all(%s))"
        if scalar(connection, others, [[song.artist for song in demo_songs()]]):
            raise UserError(
                f"The database {database.name!r} holds other songs, "
                "which the demo's must not join.\nName a new one with --db."
            )
        refuse_taken_names(connection)
        with tempfile.TemporaryDirectory() as folder, serve_lyrics() as url:
            import_files(connection, write_files(Path(folder)))
            crawl(database, base_urls={"lrclib": url})
        build_and_train(connection, workers)
        run_small_presets(connection)
        report(connection)
    note(NOTICE)
    note(f'Try: versebase --db {database.name} sql "select * from marts.leaderboard"')
