"""`versebase db`"""

import sys
from pathlib import Path

import click

from lyricsdb import settings
from lyricsdb.errors import UserError
from lyricsdb.process.command import chosen_database


def _require_private_server() -> None:
    if settings.database_url():
        raise UserError(
            "VERSEBASE_DATABASE_URL names a server that versebase does not run.\n"
            "Unset it to manage the private server."
        )


def _ask_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    if password := sys.stdin.readline().rstrip("\r\n"):
        return password
    raise UserError("--port needs a password. Type it at the prompt, or pipe it in.")


@click.group()
def command() -> None:
    """Start, stop, back up or restore the database."""


@command.command()
@click.option(
    "--port",
    type=click.IntRange(1024, 65535),
    help="Also listen on this loopback port, for a graphical client. Asks for a password.",
)
def start(port: int | None) -> None:
    """Start the private server. Every other command does so by itself."""
    from lyricsdb.server import cluster, loopback

    database = chosen_database()
    if port:
        _require_private_server()
        loopback.open_port(database, port, _ask_password())
        click.echo(f"postgresql://{cluster.CLIENT_ROLE}@127.0.0.1:{port}/{database.name}")
    else:
        database.connect(create=True).close()
        click.echo(f"The database {database.name} is ready.")


@command.command()
def stop() -> None:
    """Stop the private server."""
    from lyricsdb.server import control

    _require_private_server()
    click.echo("Stopped the server." if control.stop() else "The server was not running.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the database, your own views and the saved models to FILE."""
    from lyricsdb.backup import back_up

    back_up(chosen_database(), file)
    click.echo(file)


@command.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--no-grants", is_flag=True, help="Leave out grants, if this server lacks the roles.")
def restore(file: Path, no_grants: bool) -> None:
    """Load a backup into a new database. Restore only files that you trust: they hold SQL."""
    from lyricsdb import backup

    database = chosen_database()
    backup.restore(database, file, grants=not no_grants)
    click.echo(f"Restored into the database {database.name}.")
