"""`versebase report`"""

from pathlib import Path

import click

from lyricsdb.process.command import chosen_database


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. By default it goes into the home's folder of reports.",
)
def command(output: Path | None) -> None:
    """Write one HTML file on the corpus, the experiments and the features, and print its path.

    It opens offline and holds no lyrics, so it can be shared.
    """
    from versebase.report import write_report

    with chosen_database().connect() as connection:
        click.echo(write_report(connection, output))
