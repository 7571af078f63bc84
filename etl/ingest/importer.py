"""Storing the records of files, with an account of every row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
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
from lyricsdb.terminal import note, progress

_BATCH_ROWS = 5_000
_BATCH_CHARACTERS = 16_000_000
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
        if account.rejected_count > len(account.first_rejections) and not account.failure:
            note("  The other rejected rows are in raw.rejections.")
    if failures := [account.failure for account in accounts if account.failure]:
        raise UserError(storable("\n".join(failures)))
    return accounts


def _batches(reading: Reading) -> Iterator[tuple[list[Record], list[Rejection]]]:
    records: list[Record] = []
    rejections: list[Rejection] = []
    size = 0
    for item in reading:
        if isinstance(item, Rejection):
            rejections.append(item)
            size += len(item.text)
        else:
            records.append(item)
            size += len(item.lyrics or "") + sum(map(len, (item.extra or {}).values()))
        if size > _BATCH_CHARACTERS or len(records) + len(rejections) == _BATCH_ROWS:
            yield records, rejections
            records, rejections, size = [], [], 0
    yield records, rejections


def _import(connection: Connection, reading: Reading) -> Account:
    account = Account(reading.path, notes=reading.notes)
    path = reading.path.resolve()
    import_id = scalar(
        connection,
        "insert into raw.imports (path) values (%s) returning import_id",
        [storable(str(path))],
    )

    def store(records: Sequence[Record], rejections: Sequence[Rejection]) -> None:
        with connection.transaction():
            added = add_records(
                connection, records, import_id=import_id, file_name=storable(path.name)
            )
            if rejections:
                _add_rejections(connection, rejections, import_id)
        account.added_count += added
        account.known_count += len(records) - added

    # The server stores one batch while the next is read.
    with progress() as bars, ThreadPoolExecutor(1) as writer:
        bar = bars.add_task(f"Importing {storable(path.name)}", total=None)
        storing: Future[None] | None = None
        try:
            for records, rejections in _batches(reading):
                _count_rejections(account, rejections)
                if storing:
                    storing.result()
                storing = writer.submit(store, records, rejections)
                bars.advance(bar, len(records) + len(rejections))
            if storing:
                storing.result()
        except KeyboardInterrupt:
            connection.cancel_safe()
            raise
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
