"""Running the bundled dbt project against a database."""

import contextlib
import os
import re
import socket
import subprocess

from lyricsdb import freshness, settings
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.privileges import missing_privilege
from lyricsdb.process import disk
from lyricsdb.process.children import python_process
from lyricsdb.process.terminal import note

# When dbt is stopped, Python frees its semaphores and would warn the user that it had to.
_PROCESS = ["-W", "ignore:resource_tracker", "-m", "versebase.actions.dbt_process"]
# Other commands, such as `docs serve`, may run for hours and need not hold up the ETL.
_BUILDING_COMMANDS = {"build", "retry", "run", "seed", "test"}
# dbt wraps each cause in lines that say where it happened.
_WRAPPING = re.compile(
    r"(?:Database|Compilation|Runtime) Error(?: in \S+ \S+ \(.*\))?"
    r"|^\s*(?:> |CONTEXT:|compiled code at).*",
    re.MULTILINE,
)


def dbt_environment(database: Database) -> dict[str, str]:
    """The variables that let plain `dbt` and `psql` run from any folder."""
    project = str(settings.bundled("dbt_project"))
    folder = database.folder("dbt")
    variables = {
        **database.client_environment(),
        "DBT_PROJECT_DIR": project,
        "DBT_PROFILES_DIR": project,
        "DBT_TARGET_PATH": str(folder / "target"),
        "DBT_LOG_PATH": str(folder / "logs"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }
    # dbt changes to the project's folder, where a relative path would mean another file.
    if genres := settings.folder_setting("VERSEBASE_GENRES"):
        try:
            genres.read_text(encoding="utf-8")
        except (OSError, UnicodeDecodeError) as error:
            raise UserError(
                f"VERSEBASE_GENRES names {genres}, which is missing or is not UTF-8 text.\n"
                "Name a UTF-8 CSV file with the columns label and genre, or unset it."
            ) from error
        variables["VERSEBASE_GENRES"] = str(genres)
    return variables


def _standing_vars(arguments: tuple[str, ...]) -> tuple[str, ...]:
    """The user's thresholds, which `versebase run` would otherwise put back to the defaults."""
    standing = os.environ.get("VERSEBASE_DBT_VARS")
    is_given = any(argument.partition("=")[0] == "--vars" for argument in arguments)
    return ("--vars", standing) if standing and not is_given else ()


def run_dbt(database: Database, *arguments: str, quiet: bool = False) -> None:
    """Run a dbt command, or raise UserError. `quiet` prints only what the user must know."""
    with database.connect() as connection, contextlib.ExitStack() as stack:
        environment = {**os.environ, **dbt_environment(database)}
        if quiet:
            environment |= {"DBT_QUIET": "true", "DBT_WRITE_JSON": "false"}
        if _BUILDING_COMMANDS.intersection(arguments):
            stack.enter_context(freshness.rebuilding_marts(connection))
            environment["VERSEBASE_BUILD_LOCKED"] = "1"
            arguments += _standing_vars(arguments)
        ours, theirs = map(stack.enter_context, socket.socketpair())
        with python_process(
            *_PROCESS,
            str(theirs.fileno()),
            *arguments,
            env=environment,
            pass_fds=[theirs.fileno()],
            stdout=subprocess.PIPE if quiet else None,
        ) as process:
            printed, _ = process.communicate()
        if process.returncode:
            theirs.close()
            cause = _WRAPPING.sub("", ours.recv(4096).decode(errors="replace"))
            if disk.says_full(cause):
                raise UserError(disk.FULL)
            raise UserError(
                missing_privilege(database, cause)
                or f"dbt failed: {' '.join(cause.split()) or 'its process was stopped'}\n"
                f"Put that right and run the command again. The log is in "
                f"{environment['DBT_LOG_PATH']}."
            )
    if printed:
        note(printed.rstrip())
