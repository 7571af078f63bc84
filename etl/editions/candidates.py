"""Which earlier files `new_rows` is worth comparing with, by their names and the songs shared."""

import re
from pathlib import PurePath

from etl.editions.rows import File
from lyricsdb.connection import Connection, scalars

_SUFFIXES = re.compile(r"(?:\.[a-z]\w{1,7}){1,2}$")
_VERSION_MARK = re.compile(
    r"\(\d+\)|^copy of |(?<![a-z])(?:v(?:er(?:sion)?)?[ _.]?\d+|rev\d*|copy(?: \d+)?|final\d*"
    r"|(?:fix|correct|edit|clean)(?:ed)?|new|old|updated?|revised|latest)(?![a-z])"
)
_DATE = re.compile(r"(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d")
# Of the songs of a file of another name. The rest of a half may be songs that it renames.
_LEAST_SHARE = 0.25

_SHARING_SONGS = """
    select
        first_file_id,
        count(distinct name_id)::float8 / (select count(distinct name_id) from new_rows)
    from lyrics.record_keys join raw.holdings using (record_id) join raw.files using (file_id)
    where name_id in (select name_id from new_rows) and import_id < %s
    group by 1
"""
_SHARING_WEEKS = """
    select distinct first_file_id
    from raw.records join raw.holdings using (record_id) join raw.files using (file_id)
    where chart_date in (select chart_date from new_rows join raw.records using (record_id))
"""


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


def candidates(connection: Connection, file: File, earlier: dict[int, list[File]]) -> list[int]:
    if file.is_separate:
        return []
    shares: dict[int, float] = dict(connection.execute(_SHARING_SONGS, [file.import_id]).fetchall())
    dated = "chart_date" in file.columns
    same_issue = set(scalars(connection, _SHARING_WEEKS)) if dated else set()

    def may_be_earlier(old: File) -> bool:
        if old.import_id == file.edition_of or file.is_at(old):
            return True
        if dated and "chart_date" in old.columns and old.first_file_id not in same_issue:
            return False
        return shares.get(old.first_file_id, 0) >= _LEAST_SHARE or kinship(file, old) == "same"

    return [first for first, editions in earlier.items() if any(map(may_be_earlier, editions))]
