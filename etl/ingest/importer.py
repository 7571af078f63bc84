"""Storing the records of files, with an account of every row."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from etl.ingest.options import ImportOptions
from etl.ingest.reading import Reading, sample_of
from etl.ingest.rows import Rejection, storable
from lyricsdb.bulk import merge_rows
from lyricsdb.connection import Connection, scalar
from lyricsdb.errors import UserError
from lyricsdb.hashing import hash_id
from lyricsdb.records import Record, add_records
from lyricsdb.terminal import note, printable, progress

_ROW_CHARACTERS = 1_000  # what any row costs in memory, beside its text
_BATCH_CHARACTERS = 8_000_000
_ROWS_A_TURN = 16  # read in less time than the server takes to empty the socket
_SHOWN = 5


@dataclass
class Account:
    """What became of the rows of one file or folder."""

    path: Path
    added_count: int = 0
    known_count: int = 0
    rejected_count: int = 0
    left_out_count: int = 0
    first_rejections: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failure: str | None = None

    def __str__(self) -> str:
        left_out = f", {self.left_out_count:,} not selected" if self.left_out_count else ""
        return (
            f"{self.path}: {self.added_count:,} added, {self.known_count:,} already there, "
            f"{self.rejected_count:,} rejected{left_out}."
        )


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
    readings = [Reading(path, options, is_alone=len(paths_) == 1) for path in paths_]
    sample = sample_of(paths_, options)
    accounts = []
    for reading in readings:
        reading.sample = sample
        accounts.append(account := _import(connection, reading))
        report(storable(str(account)))
        for remark in [*account.notes[:_SHOWN], *account.first_rejections]:
            note(storable(f"  {remark}"))
        if len(account.notes) > _SHOWN:
            note(f"  {len(account.notes) - _SHOWN:,} more remarks are not shown.")
        if account.rejected_count > len(account.first_rejections) and not account.failure:
            note("  The other rejected rows are in raw.rejections.")
    if failures := [account.failure for account in accounts if account.failure]:
        raise UserError(storable("\n".join(failures)))
    return accounts


class _Batcher:
    """Gathers the next batch a few rows at a time, which can overlap with storing the last."""

    def __init__(self, reading: Reading) -> None:
        self._items = iter(reading)
        self._records: list[Record] = []
        self._rejections: list[Rejection] = []
        self._room = _BATCH_CHARACTERS

    def read(self, count: int | None = _ROWS_A_TURN) -> bool:
        """Add that many rows, or all that the batch has room for. False if it added none."""
        room = self._room
        for item in itertools.islice(self._items, count if room > 0 else 0):
            if isinstance(item, Record):
                self._records.append(item)
                self._room -= _ROW_CHARACTERS + len(item.lyrics or "")
                if item.extra:
                    self._room -= sum(map(len, item.extra.values()))
            else:
                self._rejections.append(item)
                self._room -= _ROW_CHARACTERS + len(item.text)
            if self._room <= 0:
                break
        return self._room < room

    def __iter__(self) -> Iterator[tuple[list[Record], list[Rejection]]]:
        while True:
            self.read(None)
            if not (self._records or self._rejections):
                return
            batch = self._records, self._rejections
            self._records, self._rejections, self._room = [], [], _BATCH_CHARACTERS
            yield batch


def _import(connection: Connection, reading: Reading) -> Account:
    account = Account(reading.path, notes=reading.notes)
    path = reading.path.resolve()
    name = storable(path.name)
    import_id = scalar(
        connection,
        "insert into raw.imports (path) values (%s) returning import_id",
        [storable(str(path))],
    )
    batcher = _Batcher(reading)
    with progress() as bars:
        bar = bars.add_task(f"Importing {printable(name)}", total=None)
        for records, rejections in batcher:
            with connection.transaction():
                # The account's commit, below, waits for the disk on behalf of all batches.
                connection.execute("set local synchronous_commit = off")
                added = add_records(
                    connection,
                    records,
                    import_id=import_id,
                    file_name=name,
                    meanwhile=batcher.read,
                )
                if rejections:
                    _add_rejections(connection, rejections, import_id)
            account.added_count += added
            account.known_count += len(records) - added
            _count_rejections(account, rejections)
            bars.advance(bar, len(records) + len(rejections))
    account.left_out_count = reading.left_out_count
    if not (account.added_count or account.known_count or account.left_out_count):
        reason = "no row could be used" if account.rejected_count else "it holds no songs"
        account.failure = account.failure or f"{account.path}: {reason}."
    connection.execute(
        "update raw.imports set finished_at = now(), added_count = %s, known_count = %s, "
        "rejected_count = %s where import_id = %s",
        [account.added_count, account.known_count, account.rejected_count, import_id],
    )
    return account


def _count_rejections(account: Account, rejections: Sequence[Rejection]) -> None:
    account.rejected_count += len(rejections)
    for rejection in rejections:
        if rejection.is_fatal:
            account.failure = f"{rejection}."
        elif len(account.first_rejections) < _SHOWN:
            account.first_rejections.append(rejection)


def _add_rejections(
    connection: Connection, rejections: Sequence[Rejection], import_id: int
) -> None:
    merge_rows(
        connection,
        "raw.rejections",
        ("rejection_id", "import_id", "path", "line", "reason", "text"),
        (
            (hash_id(str(row), row.text), import_id, row.path, row.line, row.reason, row.text)
            for row in rejections
        ),
        key=["rejection_id"],
    )
