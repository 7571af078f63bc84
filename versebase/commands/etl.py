"""`versebase etl`"""

import click

from lyricsdb.process.command import chosen_database
from lyricsdb.process.executor import Workers, worker_options

thesis_rule_option = click.option(
    "--thesis-rule/--no-thesis-rule",
    default=None,
    help="Use a song only if three sources agree on its lyrics, as Wurzinger did. "
    "The database keeps this choice.",
)


@click.command()
@thesis_rule_option
@click.option(
    "--recompute",
    metavar="FAMILY",
    multiple=True,
    help="Compute this family again for every song, failed ones included.",
)
@click.option(
    "--drop-family",
    "drop",
    metavar="FAMILY",
    multiple=True,
    help="Delete the stored values of a family that can no longer run here.",
)
@worker_options
def command(
    thesis_rule: bool | None, recompute: tuple[str, ...], drop: tuple[str, ...], workers: Workers
) -> None:
    """Clean the lyrics, and compute the features that are missing or outdated."""
    from etl.run import run_etl

    with chosen_database().connect() as connection:
        click.echo(
            run_etl(connection, workers, thesis_rule=thesis_rule, recompute=recompute, drop=drop)
        )
