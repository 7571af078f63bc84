"""What `versebase` and `python -m ml.train` share: `--db`, and errors without tracebacks."""

import errno
import os
import sys
from typing import NoReturn

import click

from lyricsdb import settings
from lyricsdb.collector import collect_seldom
from lyricsdb.errors import UserError

_INTERRUPTED = 130


def _choose_database(_context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name is not None:
        settings.choose_database(name)


def add_database_option(command: click.Command) -> click.Command:
    """Give the command, and every command below it, `--db NAME`."""
    if not any(parameter.name == "db" for parameter in command.params):
        command.params.append(
            click.Option(
                ["--db"],
                metavar="NAME",
                expose_value=False,
                is_eager=True,
                callback=_choose_database,
                help="The database to use: one for each corpus.",
            )
        )
    for subcommand in getattr(command, "commands", {}).values():
        add_database_option(subcommand)
    return command


def explain(error: Exception) -> str | None:
    """A message for a failure of the user's input or machine; None for a fault of ours."""
    if isinstance(error, UserError):
        return str(error)
    full_disk = "The disk is full. Free some space and run the command again; nothing was lost."
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return full_disk
        return f"{error.filename}: {error.strerror}." if error.filename else None
    import psycopg

    cause = getattr(error, "orig", error)  # SQLAlchemy wraps the driver's errors
    if isinstance(cause, psycopg.errors.DiskFull):
        return full_disk
    if isinstance(cause, psycopg.OperationalError | psycopg.errors.InsufficientPrivilege):
        reason = str(cause).partition("\n")[0]
        return (
            f"The database stopped the command: {reason}\n"
            "Finished work is kept. Run the command again to go on."
        )
    return None


def run_command(command: click.Command, name: str) -> NoReturn:
    collect_seldom()
    try:
        status = add_database_option(command).main(prog_name=name, standalone_mode=False)
    except click.UsageError as error:
        if isinstance(error, click.exceptions.NoArgsIsHelpError):
            error.show()
        else:
            path = error.ctx.command_path if error.ctx else name
            click.echo(f"Error: {error.format_message()}\nSee `{path} --help`.", err=True)
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Stopped. Run the same command to go on.", err=True)
        sys.exit(_INTERRUPTED)
    except Exception as error:
        message = error.format_message() if isinstance(error, click.ClickException) else None
        message = message or explain(error)
        if message is None or os.environ.get("VERSEBASE_DEBUG"):
            raise
        from lyricsdb.terminal import note

        note(f"Error: {message}")
        sys.exit(1)
    sys.exit(status if isinstance(status, int) else 0)
