"""Writing, checking and loading pg_dump archives with PostgreSQL's own programs."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from typing import IO, Any

from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.privileges import missing_privilege
from lyricsdb.process import disk
from lyricsdb.server.cluster import MAJOR_VERSION, program

# pg_restore opens its script with this setting, which servers before 17 refuse.
_NEWER_SETTING = b"\nSET transaction_timeout = 0;\n"
_OPENING_BYTES = 4096


class DumpError(UserError):
    """A program failed. `cause` is its own message."""

    def __init__(self, database: Database, cause: str) -> None:
        self.cause = cause
        step = "Nothing was changed."
        if 'role "' in cause or '"maintain"' in cause:
            step += " --no-grants leaves out what was granted to roles."
        known = disk.FULL if disk.says_full(cause) else missing_privilege(database, cause)
        super().__init__(known or f"{cause}\n{step}")


@contextlib.contextmanager
def _running(
    connection: Connection, name: str, version: int, *arguments: str, **pipes: Any
) -> Iterator[subprocess.Popen[bytes]]:
    command = [str(program(name, version)), "--no-password", *arguments]
    database = Database.of(connection)
    environment = {**os.environ, **database.client_environment()}
    with tempfile.TemporaryFile() as log:
        # When the program that is being fed stops reading, its own message says why.
        expected = [BrokenPipeError] if pipes.get("stdin") == subprocess.PIPE else []
        with (
            contextlib.suppress(*expected),
            subprocess.Popen(command, env=environment, stderr=log, **pipes) as process,
        ):
            try:
                yield process
            except BaseException:
                process.kill()
                raise
        if process.wait():
            log.seek(0)
            cause = log.readline().decode(errors="replace").strip()
            raise DumpError(database, cause or f"{name} died.")


def _server_version(connection: Connection) -> int:
    return connection.info.server_version // 10_000


def write_dump(connection: Connection, target: IO[bytes]) -> None:
    # The server's own version, so that the tools that came with the server can read the archive.
    version = _server_version(connection)
    with _running(
        connection, "pg_dump", version, "--format=custom", stdout=subprocess.PIPE
    ) as dump:
        assert dump.stdout is not None
        shutil.copyfileobj(dump.stdout, target)


def _reader_version(connection: Connection) -> int:
    """pg_restore reads the archives of its own version and of every earlier one."""
    return max(MAJOR_VERSION, _server_version(connection))


def _rewind(dump: IO[bytes]) -> None:
    """For a child process, which shares the descriptor's position but not Python's buffer."""
    dump.flush()
    os.lseek(dump.fileno(), 0, os.SEEK_SET)


def check_dump(connection: Connection, dump: IO[bytes]) -> None:
    """Read the whole archive without running any of it."""
    _rewind(dump)
    with _running(
        connection, "pg_restore", _reader_version(connection), f"--file={os.devnull}", stdin=dump
    ):
        pass


def load_dump(connection: Connection, dump: IO[bytes], *, first: str, grants: bool) -> None:
    """Run the SQL `first` and then the archive, in one transaction.

    It goes through a script because pg_restore cannot itself load a server older than it is.
    Only the script's last line commits, so a kill at any point changes nothing.
    """
    version = _reader_version(connection)
    reading = ["--file=-", "--single-transaction", "--clean", "--if-exists", "--no-owner"]
    reading += [] if grants else ["--no-privileges"]
    loading = ["--no-psqlrc", "--set=ON_ERROR_STOP=1", f"--output={os.devnull}", "--quiet"]
    _rewind(dump)
    with (
        _running(connection, "psql", version, *loading, stdin=subprocess.PIPE) as psql,
        _running(
            connection, "pg_restore", version, *reading, stdin=dump, stdout=subprocess.PIPE
        ) as script,
    ):
        assert psql.stdin is not None and script.stdout is not None
        psql.stdin.write(f"set client_min_messages = error; begin; {first}\n".encode())
        psql.stdin.write(script.stdout.read(_OPENING_BYTES).replace(_NEWER_SETTING, b"\n", 1))
        shutil.copyfileobj(script.stdout, psql.stdin)
