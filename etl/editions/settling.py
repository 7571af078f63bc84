"""Putting an import's rows in force, in the place of those that they correct.

raw.holdings is what comes of doing so for each import in turn. Call it within `correcting`.
The temporary tables `new_rows` and `old_rows` hold the two sides for the other modules here.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from etl.editions.candidates import candidates
from etl.editions.playlists import Exports, replace_playlists
from etl.editions.recognising import Edition, recognise
from etl.editions.replacing import Replacement, find_replaced
from etl.editions.rows import File, content, load_editions, load_files
from lyricsdb.bulk import merge_rows
from lyricsdb.connection import Connection, scalar
from lyricsdb.songs.keys import refresh_keys

_RENAME_COLUMNS = ("file_id", "old_record_id", "record_id")
_EARLIER = "import_id < %s and first_file_id is not null"
_IS_WHOLE = "(has_facts and has_track and replaced is null)"
_IMPORTED = f"""
    create temp table imported as
    select record_id, file_id,
        not exists (
            select from raw.holdings where record_id = ids.record_id and {_IS_WHOLE}
        ) as is_new
    from (
        select distinct unnest(record_ids), file_id from raw.files where import_id = {{}}
    ) as ids (record_id, file_id);
    create index on imported (file_id);
    analyze imported
"""
_NEW_COUNT = """
    select count(*) from (
        select record_id from imported where is_new union select unnest(%s::int8[])
    ) as new
"""
_NEW_ROWS = """
    create temp table new_rows as
    select record_id, name_id, artist_id from imported join lyrics.record_keys using (record_id)
    where file_id = {};
    analyze new_rows
"""
_OLD_ROWS = """
    create temp table old_rows as
    select distinct record_id, name_id, artist_id
    from raw.holdings join raw.files using (file_id) join lyrics.record_keys using (record_id)
    where first_file_id = {} and import_id < {};
    analyze old_rows
"""
_OF_EDITIONS = (
    "file_id in (select file_id from raw.files where first_file_id = any(%(firsts)s::int8[]))"
)
_REPLACE = [
    f"delete from raw.holdings where record_id = any(%(removed)s::int8[]) and {_OF_EDITIONS}",
    f"""
    update raw.holdings set has_facts = false
    where record_id = any(%(stripped)s::int8[]) and {_OF_EDITIONS}
    """,
    f"""
    update raw.holdings
    set replaced = array(select distinct unnest(replaced || %(columns)s::text[]) order by 1)
    where record_id = any(%(trimmed)s::int8[]) and {_OF_EDITIONS}
    """,
]
_HOLD = [
    f"""
    delete from raw.holdings
    where not {_IS_WHOLE} and {_OF_EDITIONS}
        and record_id in (select record_id from new_rows)
    """,
    f"""
    insert into raw.holdings select record_id, %(file_id)s, true, true from new_rows
    where not exists (
        select from raw.holdings where record_id = new_rows.record_id and {_OF_EDITIONS}
    )
    """,
    "update raw.files set first_file_id = %(first)s where first_file_id = any(%(firsts)s::int8[])",
    """
    update raw.files
    set first_file_id = %(first)s, corrected_ids = %(corrected)s, is_news = %(is_news)s
    where file_id = %(file_id)s
    """,
]
_HOLD_ALL = """
    insert into raw.holdings select {distinct} unnest(record_ids), file_id, true, true
    from raw.files where import_id = {import_id} order by 1;
    update raw.files set first_file_id = file_id, corrected_ids = null, is_news = true
    where import_id = {import_id}
"""
# The same rows as a file's last edition, which nothing has corrected since.
_REPEAT = """
    update raw.files as new
    set (first_file_id, corrected_ids, is_news)
        = (old.first_file_id, array[old.first_file_id], false)
    from raw.files as old join raw.imports using (import_id)
    where new.file_id = %s and old.file_id < new.file_id and old.first_file_id is not null
        and changed_count is not null and (old.path, old.columns) = (new.path, new.columns)
        and not exists (
            select from raw.files as later
            where later.file_id > old.file_id and old.first_file_id = any(later.corrected_ids)
        )
        and old.record_ids = new.record_ids
"""
# All editions are one source. It goes by the latest that was neither a mere copy nor a small part.
_NAME_SOURCES = """
    with editions as (
        select
            first_file_id, file_id, is_news, regexp_replace(imports.path, '^.*/', '') as name,
            2 * cardinality(record_ids) >= max(cardinality(record_ids)) over own as is_whole,
            -- Imports of schema 0008, which count no changes, were never told apart by --separate.
            min(import_id) filter (where is_separate and changed_count is not null) over own
                as separate_id
        from raw.files join raw.imports using (import_id)
        where first_file_id in (select first_file_id from raw.files where import_id = %s)
        window own as (partition by first_file_id)
    ),
    named as (
        select distinct on (first_file_id)
            first_file_id,
            case
                when exists (select from raw.files where source = name and import_id < separate_id)
                    then name || ' #' || separate_id
                else name
            end as name
        from editions
        order by first_file_id, is_whole desc, is_news desc, file_id desc
    )
    update raw.files set source = name from named
    where files.first_file_id = named.first_file_id and source is distinct from name
"""


@dataclass
class Outcome:
    """What an import did to the rows in force."""

    new_count: int = 0
    changed_count: int = 0
    withdrawn_count: int = 0
    lacking_count: int = 0
    spared_count: int = 0
    renamed_count: int = 0
    dropped_track_count: int = 0
    # The latest earlier edition of each file that it corrects.
    editions: list[File] = field(default_factory=list)
    lost_columns: set[str] = field(default_factory=set)
    # For each file, the owners that its playlists need to be told from others.
    owners: dict[str, dict[tuple[str, str], str]] = field(default_factory=dict)


def _may_share_playlists(files: list[File]) -> bool:
    listing = [
        f for f in files if "playlist" in f.columns and "playlist_external_id" not in f.columns
    ]
    return len(listing) > 1


def _is_repeat(connection: Connection, files: list[File]) -> bool:
    """Most runs name a file that has not changed, and then its rows need no comparing."""
    file, *others = files
    if others or file.is_replacing or file.is_separate or file.edition_of:
        return False
    return bool(connection.execute(_REPEAT, [file.file_id]).rowcount)


def settle(connection: Connection, import_id: int, *, has_repeats: bool = True) -> Outcome:
    files = load_files(connection, "import_id = %s", [import_id])
    earlier = load_editions(connection, _EARLIER, [import_id])
    outcome = Outcome()
    if not files:
        return outcome
    if not earlier and not _may_share_playlists(files):
        # The first import has nothing to be compared with, and may be a large one.
        distinct = "distinct" if has_repeats else ""
        held = connection.execute(_HOLD_ALL.format(distinct=distinct, import_id=import_id))
        outcome.new_count = held.rowcount
    elif not _is_repeat(connection, files):
        refresh_keys(connection)
        connection.execute(_IMPORTED.format(import_id))
        changed: set[int] = set()
        for file in files:
            changed |= _settle_file(connection, file, earlier, outcome)
        _withdraw_vanished_files(connection, files, earlier, outcome)
        outcome.lost_columns.difference_update(*(file.columns for file in files))
        # A correction counts though its row was known, as when an earlier release had stored it.
        outcome.new_count = scalar(connection, _NEW_COUNT, [list(changed)])
        outcome.changed_count = len(changed)
        connection.execute("drop table imported")
    connection.execute(_NAME_SOURCES, [import_id])
    return outcome


def settle_again(connection: Connection, import_ids: Collection[int]) -> None:
    """Settle anew these imports and all that are bound up with them, leaving out the undone."""
    links = connection.execute(
        """
        select files.import_id, corrected.import_id from raw.files
        join raw.files as corrected on corrected.file_id = any(files.corrected_ids)
        """
    ).fetchall()
    bound = set(import_ids)
    while reached := {one for link in links if not bound.isdisjoint(link) for one in link} - bound:
        bound |= reached
    own = "file_id in (select file_id from raw.files where import_id = any(%s::int8[]))"
    for statement in (
        f"delete from raw.holdings where {own}",
        f"delete from raw.renames where {own}",
        f"update raw.files set first_file_id = null, corrected_ids = null where {own}",
    ):
        connection.execute(statement, [list(bound)])
    live = load_files(connection, "import_id = any(%s::int8[]) and not is_undone", [list(bound)])
    for import_id in sorted({file.import_id for file in live}):
        settle(connection, import_id)


def _replace_rows(
    connection: Connection,
    file: File,
    first: int,
    edition: Edition,
    spared: set[int],
    outcome: Outcome,
) -> Replacement:
    replaced = find_replaced(connection, file, edition, spared)
    values = {
        "firsts": [first],
        "removed": replaced.removed,
        "stripped": replaced.stripped,
        "trimmed": replaced.trimmed,
        "columns": sorted(content(file.columns)),
    }
    for statement in _REPLACE:
        connection.execute(statement, values)
    removed = set(replaced.removed)
    renames = [
        (file.file_id, old.record_id, new.record_id)
        for old, new, _ in edition.renames
        if old.record_id in removed
    ]
    merge_rows(connection, "raw.renames", _RENAME_COLUMNS, renames, key=_RENAME_COLUMNS[:2])
    outcome.withdrawn_count += replaced.withdrawn_count
    outcome.lacking_count += replaced.lacking_count
    outcome.spared_count += replaced.spared_count
    outcome.renamed_count += len(renames)
    return replaced


def _settle_file(
    connection: Connection, file: File, earlier: dict[int, list[File]], outcome: Outcome
) -> set[int]:
    """Returns the file's rows that correct earlier ones."""
    connection.execute(_NEW_ROWS.format(file.file_id))
    spared = set(
        scalar(connection, "select spared from raw.files where file_id = %s", [file.file_id])
    )
    exports = Exports()
    if "playlist" in file.columns:
        exports = replace_playlists(connection, file, spared)
        outcome.dropped_track_count += exports.dropped_count
        if exports.owners:
            outcome.owners[file.path] = exports.owners
    firsts, changed, has_removed = [], set[int](), False
    for first in candidates(connection, file, earlier):
        editions = earlier[first]
        connection.execute(_OLD_ROWS.format(first, file.import_id))
        has_same_playlist = first in exports.first_file_ids
        if edition := recognise(connection, file, editions, has_same_playlist=has_same_playlist):
            replaced = _replace_rows(connection, file, first, edition, spared, outcome)
            firsts.append(first)
            changed |= replaced.changed
            has_removed |= bool(replaced.removed)
            outcome.editions.append(editions[-1])
            if replaced.removed and not file.is_loose:
                outcome.lost_columns |= content(editions[-1].columns) - edition.foreign_columns
        connection.execute("drop table old_rows")
    has_new = "select exists (select from imported where file_id = %s and is_new)"
    values = {
        "file_id": file.file_id,
        "firsts": firsts,
        "first": min(firsts, default=file.file_id),
        "corrected": sorted({*firsts, *exports.first_file_ids}),
        "is_news": not firsts or has_removed or scalar(connection, has_new, [file.file_id]),
    }
    for statement in _HOLD:
        connection.execute(statement, values)
    for first in firsts[1:]:
        earlier[firsts[0]] = sorted(
            earlier[firsts[0]] + earlier.pop(first), key=lambda f: f.file_id
        )
    connection.execute("drop table new_rows")
    return changed


def _withdraw_vanished_files(
    connection: Connection, files: list[File], earlier: dict[int, list[File]], outcome: Outcome
) -> None:
    """With --replace, a table that was deleted from a folder takes its rows along."""
    folder = files[0]
    if not folder.is_replacing or folder.is_truncated or not outcome.editions:
        return
    paths = {file.path for file in files}
    corrected = {edition.file_id for edition in outcome.editions}
    vanished = [
        first
        for first, (*_, last) in earlier.items()
        if last.import_path == folder.import_path
        and last.path not in paths
        and last.file_id not in corrected
    ]
    values = {"firsts": vanished, "file_id": folder.file_id}
    removal = f"delete from raw.holdings where {_OF_EDITIONS}"
    outcome.withdrawn_count += connection.execute(removal, values).rowcount
    connection.execute(
        "update raw.files set corrected_ids = corrected_ids || %(firsts)s::int8[] "
        "where file_id = %(file_id)s",
        values,
    )
