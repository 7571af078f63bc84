"""A quick choice of the earlier files that `new_rows` is worth comparing with."""

from etl.editions.names import kinship
from etl.editions.rows import File
from lyricsdb.connection import Connection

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


def candidates(connection: Connection, file: File, earlier: dict[int, list[File]]) -> list[int]:
    if file.is_separate:
        return []
    shares: dict[int, float] = dict(connection.execute(_SHARING_SONGS, [file.import_id]).fetchall())
    dated = "chart_date" in file.columns
    same_issue = {first for (first,) in connection.execute(_SHARING_WEEKS)} if dated else set()

    def may_be_earlier(old: File) -> bool:
        if old.import_id == file.edition_of or file.is_at(old):
            return True
        if dated and "chart_date" in old.columns and old.first_file_id not in same_issue:
            return False
        return shares.get(old.first_file_id, 0) >= _LEAST_SHARE or kinship(file, old) == "same"

    return [first for first, editions in earlier.items() if any(map(may_be_earlier, editions))]
