"""What the names of two files say of whether one is an edition of the other."""

import re
from pathlib import PurePath

from etl.editions.rows import File

_SUFFIXES = re.compile(r"(?:\.[a-z]\w{1,7}){1,2}$")
_VERSION_MARK = re.compile(
    r"\(\d+\)|^copy of |(?<![a-z])(?:v(?:er(?:sion)?)?[ _.]?\d+|rev\d*|copy(?: \d+)?|final\d*"
    r"|(?:fix|correct|edit|clean)(?:ed)?|new|old|updated?|revised|latest)(?![a-z])"
)
_DATE = re.compile(r"(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d")


def _stem(name: str) -> str:
    return _VERSION_MARK.sub("", _SUFFIXES.sub("", name.lower()))


def _squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _differ_by_number(one: str, other: str) -> bool:
    unnumbered = {_squashed(re.sub(r"\d", "", name)) for name in (one, other)}
    return len(unnumbered) == 1 and _squashed(one) != _squashed(other)


def kinship(new: File, old: File) -> str | None:
    """`same` for `songs.csv` and `songs_v2.xlsx`; `numbered` for `site1.csv` and `site2.csv`."""
    names = [_stem(file.name) or file.name for file in (new, old)]
    if new.is_at(old) or _squashed(names[0]) == _squashed(names[1]):
        return "same"
    if not _differ_by_number(*names):
        return None
    is_dated = all(map(_DATE.search, names))
    has_one_number = not all(re.search(r"\d", name) for name in names)
    return "same" if is_dated or has_one_number else "numbered"


def are_numbered_apart(new: File, old: File) -> bool:
    """As `week1.csv` and `week2.csv` are, or `2024-01-06/chart.csv` and `2024-01-13/chart.csv`."""
    paths = ("/".join(map(_stem, PurePath(file.path).parts[-2:])) for file in (new, old))
    return _differ_by_number(*paths) or _differ_by_number(_stem(new.name), _stem(old.name))
