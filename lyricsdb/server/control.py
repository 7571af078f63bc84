"""Starting and stopping the private server."""

import contextlib
import os
import signal
import socket
import time

import psutil
from filelock import FileLock

from lyricsdb.errors import UserError
from lyricsdb.server import cluster

_PATIENCE_SECONDS = 600  # recovery after a crash replays up to max_wal_size of log


def _status_lines() -> list[str]:
    """postmaster.pid: the process is on its first line, the port on the 4th, the state last."""
    try:
        return os.fsdecode((cluster.data_folder() / "postmaster.pid").read_bytes()).splitlines()
    except FileNotFoundError:
        return []


def _is_listening() -> bool:
    """Proof of life that needs no sight of the process, which another container may hold."""
    with socket.socket(socket.AF_UNIX) as probe:
        try:
            probe.connect(str(cluster.socket_folder() / f".s.PGSQL.{_status_lines()[3]}"))
        except IndexError, FileNotFoundError, ConnectionRefusedError:
            return False
    return True


def _is_ours(process: psutil.Process) -> bool:
    """By the folder itself, not its name: links and mounts give one folder many names."""
    try:
        return process.name() == "postgres" and cluster.data_folder().samefile(process.cwd())
    except psutil.AccessDenied:  # in a container, even root cannot look into the server's process
        return _status_lines()[:1] == [str(process.pid)] and _is_listening()
    except psutil.Error, OSError:
        return False


def _postmaster() -> psutil.Process | None:
    try:
        process = psutil.Process(int(_status_lines()[0]))
    except IndexError, ValueError, psutil.Error:
        return None
    return process if _is_ours(process) else None


def _holds_lock_file(process: psutil.Process) -> bool:
    """A server closes its socket before it lets go of the data."""
    try:
        is_alive = process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
    return is_alive and _status_lines()[:1] == [str(process.pid)]


def _wait_until_gone(processes: list[psutil.Process]) -> None:
    # psutil's own wait never ends for a zombie, and containers often have no one to reap it.
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while any(_is_ours(process) or _holds_lock_file(process) for process in processes):
        if time.monotonic() > deadline:
            raise UserError(f"The private server does not stop. See {cluster.log_file()}.")
        time.sleep(0.02)


def _clear_remains() -> None:
    """End what a killed server left. Its backends must be gone before its lock files go."""
    orphans = [process for process in psutil.process_iter() if _is_ours(process)]
    for orphan in orphans:
        with contextlib.suppress(psutil.NoSuchProcess):
            orphan.kill()
    _wait_until_gone(orphans)
    data = cluster.data_folder()
    for leftover in (data / "postmaster.pid", *data.glob(".s.PGSQL.*")):
        leftover.unlink(missing_ok=True)


def _lock() -> FileLock:
    cluster.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(cluster.folder() / "control.lock")


def start(tcp_port: int | None = None) -> int:
    """Make sure that the server runs, and return the port in its socket's name.

    A server that this call starts also listens on `tcp_port` of the loopback address.
    """
    options = [f"--timeout={_PATIENCE_SECONDS}"]
    if tcp_port:
        options += ["-o", f"-h 127.0.0.1 -p {tcp_port:d}"]
    # A running server also needs its files: it loads libraries and time zones on demand.
    cluster.program("postgres")
    with _lock():
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            if _postmaster() is None and not _is_listening():
                if not cluster.data_folder().exists():
                    cluster.create()
                _clear_remains()
                cluster.configure()
                cluster.run_in(cluster.data_folder(), "pg_ctl", "start", *options)
            status = _status_lines()
            if status and status[-1].strip() == "ready":
                return int(status[3])
            time.sleep(0.05)
    raise UserError(f"The private server does not start. See {cluster.log_file()}.")


def stop() -> bool:
    """Stop the server cleanly. False if it was not running."""
    with _lock():
        postmaster = _postmaster()
        if postmaster is None:
            if _is_listening():
                raise UserError(
                    "The server runs out of this command's sight, perhaps in another container.\n"
                    "Run `versebase db stop` there."
                )
            return False
        postmaster.send_signal(signal.SIGINT)
        _wait_until_gone([postmaster])
        return True
