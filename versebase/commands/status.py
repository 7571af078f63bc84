"""`versebase status`"""

import click

from lyricsdb.process.command import chosen_database


@click.command()
def command() -> None:
    """Show how many songs are usable, and why the others are not."""
    from etl.clean.funnel import funnel
    from etl.registry import installed_versions
    from lyricsdb import freshness
    from versebase.tables import Column, Table
    from versebase.tables.terminal import show_table

    with chosen_database().connect() as connection:
        steps = funnel(connection)
        staleness = freshness.staleness(connection, installed_versions())
    show_table(Table("", [Column("Step"), Column("Count", ","), Column("Reason")], steps))
    click.echo(staleness or "The marts are up to date.")
