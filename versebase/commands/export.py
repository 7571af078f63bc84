"""`versebase export`"""

from pathlib import Path

import click

from lyricsdb.errors import UserError
from lyricsdb.process.command import chosen_database

_FORMATS = ("parquet", "csv", "arff")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--format",
    "file_format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="By default, the ending of FILE.",
)
@click.option("--set", "sets", metavar="SET", multiple=True, help="Features, such as LX or DR+TT.")
@click.option(
    "--family",
    "families",
    metavar="NAME",
    multiple=True,
    help="A feature family. Its vector, if it has one, is exported only if it is named.",
)
@click.option("--where", metavar="SQL", help="A condition on marts.songs and marts.song_features.")
@click.option(
    "--label",
    metavar="NAME",
    help="Keep labelled songs, with the label last: genre, multi-genre, year, period, "
    "popularity, playlist, an acoustic value such as valence, or a column of your own files.",
)
@click.option("--lyrics", is_flag=True, help="Include the lyrics. Most are under copyright.")
def command(
    file: Path,
    file_format: str | None,
    sets: tuple[str, ...],
    families: tuple[str, ...],
    where: str | None,
    label: str | None,
    lyrics: bool,
) -> None:
    """Write the usable songs' features to FILE.parquet, FILE.csv or FILE.arff.

    A data dictionary, and a file of versions and citations, are written beside it.
    """
    file_format = file_format or file.suffix[1:].lower()
    if file_format not in _FORMATS:
        raise UserError(
            f"The name {file.name!r} does not say which format to write.\n"
            "End it in .parquet, .csv or .arff, or give --format."
        )
    from lyricsdb.process.terminal import note
    from ml.data.selection import Selection
    from versebase.export.files import companions, export

    named_sets, named_families = (" ".join(g).replace(",", " ").split() for g in (sets, families))
    selection = Selection(where, (*named_sets, *(f"family:{f}" for f in named_families)), label)
    with chosen_database().connect() as connection:
        contents = export(connection, file, file_format, selection, lyrics=lyrics)
    dictionary, about = companions(file)
    note(
        f"Wrote {len(contents.song_ids):,} songs and {len(contents.columns):,} columns to {file}"
        f", with {dictionary.name} and {about.name}."
    )
