"""What several commands share: naming a stored song, and choosing how it is shown."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from versebase.explain.explanation import Explanation

html_option = click.option("--html", is_flag=True, help="Print an HTML page; save it with > FILE.")
layer_option = click.option(
    "--layer",
    "layers",
    multiple=True,
    metavar="KIND",
    help="Evidence to mark, such as rhymes, chains or all; may be repeated. "
    "The kinds are listed under the lyrics.",
)


def write_songs(songs: Sequence[Explanation], kinds: Sequence[str], *, html: bool) -> None:
    from versebase.explain.explanation import layers_of
    from versebase.explain.page import songs_page
    from versebase.explain.terminal import print_song

    # Checked only now: the kinds depend on the plug-ins, which help must not wait for.
    layers = layers_of(songs)
    if unknown := sorted(set(kinds) - {*layers, "all"}):
        choice = ", ".join([*layers, "all"])
        raise click.BadParameter(f"{unknown[0]!r} is not one of {choice}.", param_hint="--layer")
    usual = [kind for kind, layer in layers.items() if layer.is_default]
    kinds = list(layers) if "all" in kinds else kinds or usual
    if html:
        # As bytes, because the page declares UTF-8 whatever the terminal's encoding.
        sys.stdout.buffer.write(songs_page(songs, kinds))
        return
    for place, song in enumerate(songs):
        if place:
            click.echo()
        print_song(song, kinds)


# Bytes in an argument that are not text would be refused by the driver.
TEXT = click.types.FuncParamType(click.format_filename)

id_option = click.option(
    "--id",
    "known_id",
    metavar="ID",
    type=TEXT,
    help="Of several songs with these names, the one with this song_id or track id.",
)
