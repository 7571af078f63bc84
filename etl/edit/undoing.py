"""`edit undo`: the data becomes what it would be had the import or edit never been made."""

from etl.edit.log import AlreadyDone, Entry, append_edit, editing, history
from etl.editions.settling import settle_again
from lyricsdb.connection import Connection, scalar, scalars
from lyricsdb.errors import UserError

_STILL_STATED = """
    select count(distinct record_id), array_agg(distinct stating.import_id)
    from raw.holdings join raw.files as stating using (file_id)
    where record_id in (select unnest(record_ids) from raw.files where import_id = %s)
"""


def _set_undone(connection: Connection, step_id: int, is_undone: bool) -> None:
    values = [is_undone, step_id]
    undo = "update raw.imports set is_undone = %s where import_id = %s"
    if connection.execute(undo, values).rowcount:
        # An import that comes back may stand between any of the later ones.
        later = "select import_id from raw.imports where import_id >= %s"
        settle_again(connection, [step_id] if is_undone else scalars(connection, later, [step_id]))
        return
    undo = "update raw.edits set is_undone = %s where edit_id = %s returning target_id"
    if target_id := scalar(connection, undo, values):
        _set_undone(connection, target_id, not is_undone)


def undo(connection: Connection, step_id: int) -> Entry:
    with editing(connection):
        entry = next((entry for entry in history(connection) if entry.id == step_id), None)
        if entry is None:
            raise UserError(
                f"There is no import or edit {step_id}.\n`versebase edit log` lists them."
            )
        if entry.kind == "forget":
            raise UserError(
                "What was erased cannot be brought back.\n"
                "Restore a backup, or import your files into a new database."
            )
        if entry.is_undone:
            raise AlreadyDone(f"The {entry.kind} {step_id} is undone already.")
        _set_undone(connection, step_id, True)
        return append_edit(connection, "undo", f"{entry.kind} {step_id}", target_id=step_id)


def still_stated(connection: Connection, import_id: int) -> tuple[int, list[int]]:
    """How many rows of an undone import are in force all the same, and by which imports."""
    count, import_ids = connection.execute(_STILL_STATED, [import_id]).fetchall()[0]
    return count, import_ids or []
