"""The records in force, each under the names that it has after the user's corrections."""

from typing import Any

from lyricsdb.bulk import batched, copy_rows, stream
from lyricsdb.connection import Connection, scalars
from lyricsdb.songs.namesakes import COMPARED_CHARACTERS, Traits
from lyricsdb.songs.refiling import Refiler

# The arguments of `traits_of`, from `filed` and raw.records.
TRAITS = f"""
    coalesce(filed.artist, records.artist), coalesce(filed.title, records.title),
    case origin when 'edit' then records.source else filed.source end,
    album, case when {{has_words}} then left(lyrics, {COMPARED_CHARACTERS}) end,
    coalesce(release_year, album_year), ids
"""

# An edit has no traits of its own. It is shown by its anchor, a row of the song that it meant.
_FILED = """
    create temp table filed as
    select
        in_force.record_id, keys.record_id as shown_id, origin, source, has_facts, has_track,
        replaced, subject, name_id, artist_id, ids, null::text as artist, null::text as title,
        false as is_merged, false as is_spelled, null::int8 as part
    from raw.in_force
    left join raw.edits on edits.record_id = in_force.record_id
    join lyrics.record_keys as keys on keys.record_id = coalesce(anchor_id, in_force.record_id)
    where {};
    analyze filed (record_id, shown_id, origin, subject, name_id, artist_id)
"""
_NEAR = """
    in_force.record_id = any(array(
        select record_id from lyrics.record_keys where name_id = any(array({}))
        union all
        select record_id from raw.edits
    ))
"""
_FOLLOW_RENAMES = """
    update filed set (shown_id, name_id, artist_id, ids)
        = (new.record_id, new.name_id, new.artist_id, new.ids)
    from raw.renames
    join lyrics.record_keys as old on old.record_id = old_record_id
    join lyrics.record_keys as new on new.record_id = renames.record_id
    where renames.file_id = %s and filed.origin = 'edit' and filed.name_id = old.name_id
        and not exists (select from filed where name_id = old.name_id and origin = 'file')
"""
_RENAMING_FILES = """
    select distinct file_id from raw.renames
    where exists (select from raw.edits where record_id is not null)
    order by file_id
"""
_RULED = f"""
    select filed.record_id, {TRAITS.format(has_words="%(has_marks)s")}
    from filed join raw.records on records.record_id = filed.shown_id
    where filed.artist_id = any(%(artists)s::int8[])
"""
_REFILED = (
    "record_id",
    "name_id",
    "artist_id",
    "artist",
    "title",
    "is_merged",
    "is_spelled",
    "part",
)


def traits_of(
    artist: str,
    title: str | None,
    source: str,
    album: str | None,
    lyrics: str | None,
    year: int | None,
    ids: list[str] | None,
) -> Traits:
    return Traits(artist, title or "", source, album, lyrics, year, tuple(ids or ()))


def file_records(connection: Connection, near: str | None = None) -> None:
    """Fill the temporary table `filed`, with a row for each record in force.

    `near` is a query of name ids. Rows that cannot be filed under those may then be left out.
    """
    refiler = Refiler.of(connection)
    condition = _NEAR.format(near) if near and not refiler.artist_ids else "true"
    connection.execute(_FILED.format(condition))
    for file_id in scalars(connection, _RENAMING_FILES):
        connection.execute(_FOLLOW_RENAMES, [file_id])
    if not refiler.artist_ids:
        return

    def refile(record_id: int, *shown: Any) -> tuple[object, ...]:
        filing = refiler.filing_of(traits_of(*shown))
        return record_id, *(getattr(filing, name) for name in _REFILED[1:])

    columns = ", ".join(_REFILED)
    connection.execute(f"create temp table refiled as select {columns} from filed limit 0")
    wanted = {"artists": refiler.artist_ids, "has_marks": refiler.has_marks}
    for batch in batched(stream(connection, _RULED, wanted)):
        copy_rows(connection, "refiled", _REFILED, [refile(*row) for row in batch])
    connection.execute(
        f"update filed set ({columns}) = row(refiled.*) from refiled "
        "where refiled.record_id = filed.record_id; drop table refiled"
    )
