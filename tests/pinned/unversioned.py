"""Prints the data files that each family reads for its values, but not for its version.

Each family runs in a fork, where no other has loaded a word list for it.
"""

import multiprocessing
import sys
from pathlib import Path

from etl.annotate.annotator import annotator_version
from etl.compute import compute
from etl.family import Package
from etl.registry import all_families
from tests.pinned.pins import frozen_lyrics

_CODE = (".py", ".pyc", ".so", ".nbi", ".nbc")


def unversioned_files(name):
    family, lyrics = all_families()[name], frozen_lyrics()[-3:]
    opened = set()

    def note(event, arguments):
        if event == "open" and isinstance(arguments[0], str | Path):
            opened.add(Path(arguments[0]))

    sys.addaudithook(note)
    annotator_version()
    for requirement in family.requires:
        requirement.version()
    versioned = set(opened)
    compute(family, lyrics)
    packages = {each.name for each in family.requires if isinstance(each, Package)}
    return [
        f"{name}: {file}"
        for file in opened - versioned
        if file.is_file()
        and file.suffix not in _CODE
        and packages.isdisjoint(file.parts)
        and not file.parent.name.endswith("-info")
        and file.parts[1] not in ("etc", "proc", "sys")
    ]


if __name__ == "__main__":
    import numba  # noqa: F401  (once, and not in every fork)

    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for files in pool.imap(unversioned_files, all_families()):
            sys.stdout.writelines(f"{file}\n" for file in files)
