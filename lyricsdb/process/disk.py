"""Recognising a full disk, which each program reports in its own way."""

import errno
import os
from pathlib import Path

FULL = "The disk is full. Free some space and run the command again; nothing was lost."
_CODES = (errno.ENOSPC, errno.EDQUOT)
# PostgreSQL removes what it failed to write, so this much can be free after it ran out:
# a new data folder takes 40 MB.
_LOW_BYTES = 48 * 2**20


def says_full(message: str) -> bool:
    """Whether another program's message names a full disk."""
    if "No usable temporary directory" in message:  # tempfile's words, whatever the cause
        return is_full(Path("/tmp"))
    return any(os.strerror(code) in message for code in _CODES)


def is_full_error(error: BaseException) -> bool:
    return isinstance(error, OSError) and (error.errno in _CODES or says_full(error.strerror or ""))


def is_full(folder: Path) -> bool:
    """For a program that failed without saying why, as it does when it cannot write its log."""
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    disk = os.statvfs(nearest)
    has_no_inodes = disk.f_files > 0 and disk.f_favail == 0
    return disk.f_bavail * disk.f_frsize < _LOW_BYTES or has_no_inodes
