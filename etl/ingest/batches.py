"""A reading's rows in batches of bounded size."""

import itertools
from collections.abc import Iterator

from etl.ingest.reading import Reading
from etl.ingest.rows import Rejection
from lyricsdb.songs.records import Record

_ROW_CHARACTERS = 1_000  # what any row costs in memory, beside its text
_BATCH_CHARACTERS = 8_000_000
_ROWS_A_TURN = 16  # read in less time than the server takes to empty the socket


class Batcher:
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
