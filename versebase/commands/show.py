"""`versebase show`"""

import click

from lyricsdb.process.command import chosen_database
from versebase.commands.options import TEXT, html_option, id_option, layer_option, write_songs


@click.command()
@click.argument("artist", type=TEXT)
@click.argument("title", type=TEXT)
@id_option
@html_option
@layer_option
def command(
    artist: str, title: str, known_id: str | None, html: bool, layers: tuple[str, ...]
) -> None:
    """Explain a stored song: its evidence, cleaning, versions and place in the corpus."""
    from versebase.explain.stored import stored_song

    with chosen_database().connect() as connection:
        song = stored_song(connection, artist, title, known_id)
    write_songs([song], layers, html=html)
