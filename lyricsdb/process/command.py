"""Running a command: `--db`, and errors without tracebacks."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

import click

from lyricsdb import settings
from lyricsdb.errors import UserError
from lyricsdb.process import disk
from lyricsdb.process.streams import prepare_streams

if TYPE_CHECKING:
    from lyricsdb.database import Database

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def _choices() -> dict[str, str | None]:
    return click.get_current_context().find_root().ensure_object(dict)


def _choose_database(_context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name is not None:
        _choices()["db"] = settings.checked_database_name(name)


def named_database() -> str | None:
    """The name that the user gave the running command, by `--db` or VERSEBASE_DB."""
    return _choices().get("db") or settings.database_name()


def chosen_database(default: str | None = None) -> Database:
    """The running command's database. Commands hand it, or a connection to it, to all below."""
    from lyricsdb.database import Database

    name = _choices()["db"] = named_database() or default
    return Database.named(name)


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


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    """Ours and SQLAlchemy's errors wrap those of the system and the driver."""
    while error is not None:
        yield error
        error = error.__cause__


def _explain_database(error: BaseException, name: str | None) -> str | None:
    import psycopg

    from lyricsdb.database import Database, is_for_lack_of_space
    from lyricsdb.privileges import missing_privilege

    if isinstance(error, psycopg.errors.InsufficientPrivilege):
        return missing_privilege(Database.named(name), error.diag.message_primary or "")
    if isinstance(error, psycopg.OperationalError) and is_for_lack_of_space(error):
        return disk.FULL
    return None


def explain(error: Exception, database_name: str | None) -> str | None:
    """A message for a failure of the user's input or machine; None for a fault of ours."""
    for cause in _with_causes(error):
        if disk.is_full_error(cause):
            return disk.FULL
        if message := _explain_database(cause, database_name):
            return message
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else None
    if isinstance(error, UnicodeEncodeError) and error.reason == "surrogates not allowed":
        return (
            f"An argument or a setting is not {sys.getfilesystemencoding()} text.\n"
            "Set LC_ALL to a locale with your terminal's encoding, such as C.UTF-8."
        )
    import psycopg

    cause = getattr(error, "orig", error)  # SQLAlchemy wraps the driver's errors
    reason = str(cause).partition("\n")[0]
    if isinstance(
        cause, psycopg.errors.InsufficientPrivilege | psycopg.errors.ReadOnlySqlTransaction
    ):
        return f"The database refused the command: {reason}\nRun it as a role that may write."
    if isinstance(cause, psycopg.OperationalError):
        return (
            f"The database stopped the command: {reason}\n"
            "Finished work is kept. Run the command again to go on."
        )
    return None


def _flush_output() -> None:
    """Python's own flush, at exit, would report a full disk a second time and as a fault."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has had enough
            raise


def run_command(command: click.Command, name: str) -> NoReturn:
    collect_seldom()
    prepare_streams()
    command = add_database_option(command)
    chosen: dict[str, str] = {}
    try:
        try:
            status = command.main(prog_name=name, standalone_mode=False, obj=chosen)
        finally:
            _flush_output()
    except click.UsageError as error:
        if isinstance(error, click.exceptions.NoArgsIsHelpError):
            error.show()
        else:
            path = error.ctx.command_path if error.ctx else name
            click.echo(f"Error: {error.format_message()}\nSee `{path} --help`.", err=True)
        sys.exit(error.exit_code)
    except click.Abort, KeyboardInterrupt:
        click.echo("Stopped. Run the same command to go on.", err=True)
        sys.exit(_INTERRUPTED)
    except Exception as error:
        message = error.format_message() if isinstance(error, click.ClickException) else None
        message = message or explain(error, chosen.get("db"))
        if message is None or os.environ.get("VERSEBASE_DEBUG"):
            raise
        from lyricsdb.process.terminal import note

        note(f"Error: {message}")
        sys.exit(1)
    sys.exit(status if isinstance(status, int) else 0)


def collect_seldom() -> None:
    """Collecting among the loaded models, and again at exit, costs a short command a quarter."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
