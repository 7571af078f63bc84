"""Working out raw.holdings again, after an import was undone or brought back."""

from collections.abc import Collection

from etl.editions.rows import load_files
from etl.editions.settling import settle
from lyricsdb.connection import Connection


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
