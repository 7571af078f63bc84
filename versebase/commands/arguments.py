"""Arguments that name a stored song."""

import click

# Bytes in an argument that are not text would be refused by the driver.
TEXT = click.types.FuncParamType(click.format_filename)

id_option = click.option(
    "--id",
    "known_id",
    metavar="ID",
    type=TEXT,
    help="Of several songs with these names, the one with this song_id or track id.",
)
