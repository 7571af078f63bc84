"""Storing the records of files, with an account of every row."""

import itertools
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import psycopg

from etl.editions.settling import settle
from etl.editions.sparing import traces
from etl.ingest.account import Account
from etl.ingest.batches import Batcher
from etl.ingest.joining import CONTRADICTS, joining_remarks
from etl.ingest.options import ImportOptions
from etl.ingest.reading import Reading, readings_of, sample_of
from etl.ingest.rows import Rejection, storable, unquoted
from lyricsdb.bulk import bigint_array, copy_rows, merge_rows
from lyricsdb.connection import Connection, exclusive, scalar, scalars
from lyricsdb.errors import UserError
from lyricsdb.hashing import hash_id
from lyricsdb.process.terminal import note, printable, progress
from lyricsdb.songs.forgotten import Forgotten
from lyricsdb.songs.records import ERASED_PATH, IMPORTING, add_records, correcting

_SHOWN = 5
_MOST_TRACES = 200_000

_UNFINISHED = """
    select import_id from raw.imports
    where finished_at is null
        and not exists (select from raw.files where import_id = imports.import_id)
"""
_DISCARD = """
    with records as (
        delete from raw.records
        where import_id = any(%(ids)s)
            and not exists (select from raw.answers where record_id = records.record_id)
        returning record_id
    ),
    keys as (delete from lyrics.record_keys where record_id in (select record_id from records)),
    rejections as (delete from raw.rejections where import_id = any(%(ids)s))
    delete from raw.imports where import_id = any(%(ids)s)
"""
_START = """
    insert into raw.imports (path, is_replacing, is_separate, edition_of, changed_count)
    values (%s, %s, %s, %s, 0) returning import_id
"""
_FINISH = """
    update raw.imports
    set (finished_at, added_count, known_count, rejected_count, changed_count, withdrawn_count)
        = (now(), %s, %s, %s, %s, %s)
    where import_id = %s
"""
_FILE_COLUMNS = {
    "import_id": "int8",
    "path": "text",
    "is_loose": "bool",
    "is_cut_short": "bool",
    "columns": "text[]",
    # Sent in their binary form.
    "record_ids": "bytea",
    "spared": "bytea",
}


def import_files(
    connection: Connection,
    paths: Iterable[Path | str],
    options: ImportOptions | None = None,
    *,
    report: Callable[[str], object] = note,
) -> list[Account]:
    """Import files and folders, giving each one's account to `report`.

    If one could not be read, the others still go in, and then a UserError is raised.
    """
    options = options or ImportOptions()
    paths_ = [Path(path) for path in paths]
    readings = readings_of(paths_, options)
    if not readings:
        return []
    _check_edition(connection, options)
    sample = sample_of(paths_, options)
    accounts = []
    with exclusive(connection, IMPORTING):
        forgotten = Forgotten.of(connection)
        for reading in readings:
            reading.sample, reading.forgotten = sample, forgotten
            accounts.append(account := _import(connection, reading))
            report(storable(str(account)))
            _tell_remarks(account)
        news = [account for account in accounts if account.is_news]
        remarks = joining_remarks(connection, news)
    for account, remark in remarks:
        report(storable(f"{account.path}: {remark}" if len(accounts) > 1 else f"  {remark}"))
    if any(remark.startswith(CONTRADICTS) for _, remark in remarks):
        note("Sources vote. To let a file correct another, import it with --edition-of ID.")
    if failures := [account.failure for account in accounts if account.failure]:
        raise UserError(storable("\n".join(failures)))
    return accounts


def _check_edition(connection: Connection, options: ImportOptions) -> None:
    has_rows = (
        "select exists (select from raw.files where import_id = %s and first_file_id is not null)"
    )
    if options.edition_of and not scalar(connection, has_rows, [options.edition_of]):
        raise UserError(
            f"--edition-of: no import {options.edition_of} is in force.\n"
            "`versebase edit log` lists the imports."
        )


def _tell_remarks(account: Account) -> None:
    for remark in [*account.notes[:_SHOWN], *account.first_rejections]:
        note(storable(f"  {remark}"))
    if len(account.notes) > _SHOWN:
        note(f"  {len(account.notes) - _SHOWN:,} more remarks are not shown.")
    if account.rejected_count > len(account.first_rejections) and not account.failure:
        note("  The other rejected rows are in raw.rejections.")


def _import(connection: Connection, reading: Reading) -> Account:
    """Rows are stored batch by batch, and come into force together at the end."""
    _discard_unfinished(connection)
    options = reading.options
    if (options.where or options.sample) and not options.replace:
        reading.stored_ids = set(scalars(connection, "select record_id from raw.holdings"))
    path = storable(str(reading.path.resolve()))
    choices = [options.replace, options.separate, options.edition_of]
    import_id = scalar(connection, _START, [path, *choices])
    account = Account(reading.path, import_id, notes=reading.notes, is_replacing=options.replace)
    record_ids, spared = array("q"), set[int]()
    _store_rows(connection, reading, account, record_ids, spared)
    account.left_out_count = reading.left_out_count
    account.forgotten_count = reading.forgotten_count
    if not (record_ids or account.left_out_count or account.forgotten_count):
        reason = "no row could be used" if account.rejected_count else "it holds no songs"
        account.failure = account.failure or f"{account.path}: {reason}."
    with correcting(connection):
        is_quoted = reading.forgotten.is_quoted_in(path, by_title=True)
        is_erased = not record_ids and (is_quoted or account.forgotten_count)
        connection.execute(
            "update raw.imports set is_truncated = %s, path = %s where import_id = %s",
            [account.is_truncated, ERASED_PATH if is_erased else path, import_id],
        )
        _add_files(connection, import_id, reading, record_ids, spared)
        with connection.transaction() as attempt:
            account.outcome = settle(connection, import_id, has_repeats=bool(account.known_count))
            if owners := {} if reading.owners else account.outcome.owners:
                raise psycopg.Rollback(attempt)
        if owners:
            connection.execute("delete from raw.files where import_id = %s", [import_id])
        else:
            _finish(connection, account, len(record_ids))
    if owners:
        # An owner is part of each track's record, so the file has to be read again.
        again = replace(
            reading, owners=owners, notes=[], starts=[], left_out_count=0, forgotten_count=0
        )
        account = _import(connection, again)
        account.outcome.owners = owners
    return account


def _discard_unfinished(connection: Connection) -> None:
    """The rows of an import that was stopped never came into force."""
    if ids := scalars(connection, _UNFINISHED):
        with correcting(connection):
            connection.execute(_DISCARD, {"ids": ids})


def _store_rows(
    connection: Connection,
    reading: Reading,
    account: Account,
    record_ids: array[int],
    spared: set[int],
) -> None:
    name = storable(reading.path.resolve().name)
    batcher = Batcher(reading)
    with progress() as bars:
        bar = bars.add_task(f"Importing {printable(name)}", total=None)
        for records, rejections in batcher:
            with connection.transaction():
                # The last commit of the import waits for the disk on behalf of all batches.
                connection.execute("set local synchronous_commit = off")
                added = add_records(
                    connection,
                    records,
                    import_id=account.import_id,
                    file_name=name,
                    meanwhile=batcher.read,
                    seen=record_ids,
                )
                if rejections:
                    _add_rejections(connection, rejections, account.import_id, reading.forgotten)
            account.known_count += len(records) - added
            _count_rejections(account, rejections)
            for rejection in rejections:
                account.is_truncated |= rejection.line is None or len(spared) > _MOST_TRACES
                if len(spared) <= _MOST_TRACES:
                    spared.update(traces(rejection.text or rejection.path))
            bars.advance(bar, len(records) + len(rejections))


def _add_files(
    connection: Connection,
    import_id: int,
    reading: Reading,
    record_ids: array[int],
    spared: set[int],
) -> None:
    parts = {part.path: part for part, _ in reading.starts}
    held = {path: array("q") for path in parts}
    ends = [start for _, start in reading.starts[1:]]
    for (part, start), end in itertools.zip_longest(reading.starts, ends):
        held[part.path] += record_ids[start:end]
    rows = (
        (
            import_id,
            path,
            part.is_loose,
            part.is_cut_short,
            sorted(part.columns),
            bigint_array(held[path]),
            bigint_array(sorted(spared | part.left_out)),
        )
        for path, part in parts.items()
        if held[path]
    )
    copy_rows(
        connection, "raw.files", list(_FILE_COLUMNS), rows, types=list(_FILE_COLUMNS.values())
    )


def _finish(connection: Connection, account: Account, row_count: int) -> None:
    outcome = account.outcome
    account.added_count = outcome.new_count - outcome.changed_count
    account.known_count = row_count - outcome.new_count
    counts = [account.added_count, account.known_count, account.rejected_count]
    counts += [outcome.changed_count, outcome.withdrawn_count]
    connection.execute(_FINISH, [*counts, account.import_id])


def _count_rejections(account: Account, rejections: Sequence[Rejection]) -> None:
    account.rejected_count += len(rejections)
    for rejection in rejections:
        if rejection.is_fatal:
            account.failure = f"{rejection}."
        elif len(account.first_rejections) < _SHOWN:
            account.first_rejections.append(rejection)


def _add_rejections(
    connection: Connection, rejections: Sequence[Rejection], import_id: int, forgotten: Forgotten
) -> None:
    rows = (
        (hash_id(str(row), row.text), import_id, row.path, row.line, unquoted(row.reason), row.text)
        for row in rejections
        if not any(forgotten.is_quoted_in(text, by_title=True) for text in (row.path, row.text))
    )
    columns = ("rejection_id", "import_id", "path", "line", "reason", "text")
    merge_rows(connection, "raw.rejections", columns, rows, key=["rejection_id"])
