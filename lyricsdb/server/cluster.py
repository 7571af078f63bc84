"""The private server's data folder: making it, configuring it, and running programs in it."""

import contextlib
import hashlib
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from lyricsdb import settings
from lyricsdb.errors import UserError
from lyricsdb.process import conda, disk

ROLE = "versebase"
CLIENT_ROLE = "analyst"  # the only role that may come in over TCP
_LONGEST_SOCKET_FOLDER = 85  # a socket's path has 103 bytes on macOS, its name included

_SETTINGS = """\
# Written at every start. Use ALTER SYSTEM for settings of your own.
listen_addresses = ''
unix_socket_directories = '.'
unix_socket_permissions = 0700
dynamic_shared_memory_type = mmap
shared_buffers = 256MB
work_mem = 32MB
maintenance_work_mem = 256MB
max_wal_size = 2GB
max_connections = {connections}
max_locks_per_transaction = 256
default_toast_compression = lz4
jit = off
timezone = UTC
# A failed statement may hold lyrics or a password.
log_min_error_statement = panic
"""
_ACCESS = f"""\
local all all peer map=owner
host all {CLIENT_ROLE} 127.0.0.1/32 scram-sha-256
"""


def folder() -> Path:
    return settings.home() / "postgres"


def data_folder() -> Path:
    return folder() / "data"


def log_file() -> Path:
    return folder() / "server.log"


def socket_folder() -> Path:
    """Where clients find the socket: the data folder, or a short link to it."""
    data = data_folder()
    name = str(data)
    # libpq reads a comma as a list of hosts, and gets the name in UTF-8 whatever the locale.
    if len(name) <= _LONGEST_SOCKET_FOLDER and "," not in name and name.isascii():
        return data
    links = Path("/tmp") / f"versebase-{os.geteuid()}"
    links.mkdir(mode=0o700, exist_ok=True)
    if links.lstat().st_uid != os.geteuid():
        raise UserError(f"{links} belongs to another user. Set a shorter VERSEBASE_HOME.")
    link = links / hashlib.sha256(os.fsencode(data)).hexdigest()[:16]
    with contextlib.suppress(FileExistsError):
        link.symlink_to(data)
    return link


def run_in(data: Path, name: str, *arguments: str) -> None:
    """Run a server program on a data folder, as its owner, with its output in the log."""
    owner = data.stat()
    identity: dict[str, Any] = {}
    path = str(data)
    if settings.is_root():
        identity = {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
        if sys.platform == "linux":
            # The child enters the folder before it gives up root, and names it through /proc.
            # So the folders above it stay closed to the server's user.
            path = "/proc/self/cwd"
    executable = program(name)
    with log_file().open("ab") as log:
        start = log.tell()
        try:
            finished = subprocess.run(
                [executable, "-D", path, *arguments],
                cwd=data,
                env={"PATH": os.defpath, "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **identity,
            )
        except PermissionError as error:
            raise UserError(
                f"The server's user cannot run {executable}.\n"
                "Set VERSEBASE_CACHE to a folder that every user can read."
            ) from error
    if finished.returncode:
        output = log_file().read_bytes()[start:].decode(errors="replace")
        lines = output.splitlines()
        causes = [line for line in lines if any(w in line for w in ("FATAL", "PANIC", "error"))]
        if disk.says_full(output) or (not causes and disk.is_full(data)):
            raise UserError(disk.FULL)
        cause = (causes or lines or ["no output"])[-1]
        raise UserError(f"The private PostgreSQL server failed: {cause}\nSee {log_file()}.")


def create() -> None:
    """Make the data folder under another name first, so that a kill leaves no half of one."""
    for abandoned in folder().glob("new-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix="new-", dir=folder()))
    if settings.is_root():  # PostgreSQL refuses to run as root
        nobody = pwd.getpwnam("nobody")
        os.chown(draft, nobody.pw_uid, nobody.pw_gid)
    run_in(
        draft,
        "initdb",
        f"--username={ROLE}",
        "--auth=reject",
        "--encoding=UTF8",
        "--locale=C",
        "--locale-provider=builtin",
        "--builtin-locale=C.UTF-8",
    )
    draft.rename(data_folder())


def configure() -> None:
    owner = pwd.getpwuid(os.geteuid()).pw_name
    files = {
        "postgresql.conf": _SETTINGS.format(connections=100 + 2 * (os.cpu_count() or 1)),
        "pg_hba.conf": _ACCESS,
        "pg_ident.conf": f'owner "{owner}" all\n',
    }
    for name, content in files.items():
        path = data_folder() / name
        if path.read_text() != content:
            path.write_text(content)


# Pinned, because another major version cannot open the data folder.
MAJOR_VERSION = 18


def program(name: str, major_version: int = MAJOR_VERSION) -> Path:
    prefix = conda.installed(
        f"postgresql-{major_version}",
        f"postgresql {major_version}.*",
        dependencies=True,
        alternative="set VERSEBASE_DATABASE_URL to a server of your own",
    )
    return prefix / "bin" / name
