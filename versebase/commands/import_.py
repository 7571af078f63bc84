"""`versebase import`."""

from pathlib import Path

import click

from etl.ingest.options import ImportOptions, import_options
from lyricsdb.process.command import chosen_database


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@import_options
def command(files: tuple[Path, ...], options: ImportOptions) -> None:
    """Add lyrics, labels, playlists, charts or acoustic values from files and folders.

    Reads CSV, TSV, JSON, JSON Lines, Parquet and xlsx tables (also gzipped or zipped), .txt,
    .lrc and ChordPro files, the tags of audio files, and the LRCLIB dump. Importing the same
    rows again adds nothing, and a new edition of a file corrects the earlier one.
    """
    from etl.ingest.importer import import_files
    from lyricsdb.process.terminal import out, printable

    with chosen_database().connect(create=True) as connection:
        import_files(
            connection,
            files,
            options,
            report=lambda account: out.print(printable(account), soft_wrap=True),
        )
