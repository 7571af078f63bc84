"""`versebase show`"""

import click

from versebase.explain.options import html_option, layer_option, write_songs


@click.command()
@click.argument("artist")
@click.argument("title")
@html_option
@layer_option
def command(artist: str, title: str, html: bool, layers: tuple[str, ...]) -> None:
    """Explain a stored song: its evidence, cleaning, versions and place in the corpus."""
    from lyricsdb.connection import connect_existing
    from versebase.explain.stored import stored_song

    with connect_existing() as connection:
        # Bytes in an argument that are not text would be refused by the driver.
        song = stored_song(connection, *map(click.format_filename, (artist, title)))
    write_songs([song], layers, html=html)
