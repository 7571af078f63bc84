"""`versebase status`"""

import click

from lyricsdb.process.command import chosen_database


@click.command()
def command() -> None:
    """Show how many songs are usable, and why the others are not."""
    from etl.clean.funnel import funnel
    from etl.versions import installed_versions
    from lyricsdb import freshness
    from lyricsdb.process import terminal

    with chosen_database().connect() as connection:
        steps = funnel(connection)
        staleness = freshness.staleness(connection, installed_versions())
    width = max(len(f"{step.size:,}") for step in steps)
    terminal.print_table(
        ["Step", "Count", "Reason"],
        [(step.name, f"{step.size:>{width},}", step.reason) for step in steps],
    )
    click.echo(staleness or "The marts are up to date.")
