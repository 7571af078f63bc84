"""`versebase status`"""

import click


@click.command()
def command() -> None:
    """Show how many songs are usable, and why the others are not."""
    from etl.clean.funnel import funnel
    from lyricsdb import freshness, terminal
    from lyricsdb.connection import connect_existing

    with connect_existing() as connection:
        steps = funnel(connection)
        staleness = freshness.staleness(connection)
    width = max(len(f"{step.size:,}") for step in steps)
    terminal.print_table(
        ["Step", "Count", "Reason"],
        [(step.name, f"{step.size:>{width},}", step.reason) for step in steps],
    )
    click.echo(staleness or "The marts are up to date.")
