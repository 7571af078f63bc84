"""What `show` and `analyze` share: their options, and the output that those choose."""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

from versebase.explain.layers import LAYERS

if TYPE_CHECKING:
    from versebase.explain.song import Song

_USUAL = [name for name, layer in LAYERS.items() if layer.is_default]

html_option = click.option("--html", is_flag=True, help="Print an HTML page; save it with > FILE.")
layer_option = click.option(
    "--layer",
    "layers",
    multiple=True,
    type=click.Choice([*LAYERS, "all"]),
    default=_USUAL,
    help=f"Evidence to mark; may be repeated. By default: {', '.join(_USUAL)}.",
)


def write_songs(songs: Iterable["Song"], layers: Sequence[str], *, html: bool) -> None:
    from versebase.explain.page import songs_page
    from versebase.explain.terminal import print_song

    layers = list(LAYERS) if "all" in layers else layers
    if html:
        # As bytes, because the page declares UTF-8 whatever the terminal's encoding.
        sys.stdout.buffer.write(songs_page(list(songs), layers))
        return
    for place, song in enumerate(songs):
        if place:
            click.echo()
        print_song(song, layers)
