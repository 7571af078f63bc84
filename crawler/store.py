"""A spider's access to the database, on a thread of its own so that the reactor never waits."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Self

from crawler import ledger
from crawler.answer import Answer, WantedSong
from lyricsdb.connection import Connection, exclusive
from lyricsdb.database import Database
from lyricsdb.songs.linking import link_songs

_COMMIT_SECONDS = 0.25
_MOST_UNSAVED = 500


class Store:
    """While open, it is the only writer of this source's answers."""

    connection: Connection

    def __init__(self, database: Database, source: str) -> None:
        self._database = database
        self._source = source
        self._thread = ThreadPoolExecutor(1)
        self._held = contextlib.ExitStack()
        self._unsaved: list[tuple[WantedSong, Answer]] = []
        self._saving: asyncio.Task[None] | None = None

    async def _call[Result](self, work: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(self._thread.submit(work))

    def _open(self) -> None:
        self.connection = self._held.enter_context(self._database.connect(create=True))
        self._held.enter_context(exclusive(self.connection, ledger.lock_name(self._source)))
        link_songs(self.connection)

    async def __aenter__(self) -> Self:
        await self._call(self._open)
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            if self._saving:
                await self._saving
        finally:
            await self._call(self._held.close)
            self._thread.shutdown(wait=False)

    async def stream[Result](self, chunks: Generator[Result]) -> AsyncIterator[Result]:
        self._held.callback(chunks.close)
        while (chunk := await self._call(lambda: next(chunks, None))) is not None:
            yield chunk

    async def save(self, song: WantedSong, answer: Answer) -> None:
        """Queue the answer. It waits only if the database falls behind, and raises its errors."""
        if self._saving and (self._saving.done() or len(self._unsaved) >= _MOST_UNSAVED):
            await self._saving
            self._saving = None
        self._unsaved.append((song, answer))
        self._saving = self._saving or asyncio.create_task(self._commit_until_saved())

    async def _commit_until_saved(self) -> None:
        while self._unsaved:
            await asyncio.sleep(_COMMIT_SECONDS)
            batch, self._unsaved = self._unsaved, []
            await self._call(partial(ledger.store_answers, self.connection, self._source, batch))
