"""What every source's spider does: stream the songs left, ask politely, store the answers."""

import logging
import os
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any, ClassVar
from urllib.parse import quote, urlencode, urlsplit

import scrapy
from scrapy.exceptions import CloseSpider

from crawler.answer import (
    Answer,
    Disallowed,
    LookupFailed,
    Outcome,
    Page,
    SourceStopped,
    Tally,
    WantedSong,
)
from crawler.client import Client
from crawler.ledger import pending_songs
from crawler.store import Store
from lyricsdb.bulk import batched
from lyricsdb.database import Database
from lyricsdb.errors import UserError

# What reading a response of an unexpected shape raises.
SHAPE_ERRORS = (ValueError, LookupError, TypeError, AttributeError)

_MOST_REFUSALS = 3
_MOST_FAILURES = 10


def checked_base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_plain = parts.port != 0 and not (parts.query or parts.fragment or "@" in parts.netloc)
        if parts.scheme in ("http", "https") and parts.hostname and is_plain:
            return url.rstrip("/")
    except ValueError:
        pass
    raise UserError(
        "A base URL is http(s)://HOST[:PORT][/PATH], with no password or query.\n"
        "For example: --base-url lrclib=http://localhost:3300"
    )


def _hide_from_logs(secret: str) -> None:
    """Scrapy logs URLs, and some services want their key in the URL."""
    make_record = logging.getLogRecordFactory()

    def without_secret(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        message = record.getMessage()
        for form in (secret, quote(secret, safe="")):
            message = message.replace(form, "***")
        record.msg, record.args = message, ()
        return record

    logging.setLogRecordFactory(without_secret)


def _is_on(argument: bool | str) -> bool:
    return str(argument).lower() in ("1", "true", "yes")  # `scrapy -a` gives text


class SourceSpider(scrapy.Spider):
    """A subclass describes its source in these attributes, and implements `look_up`."""

    home: ClassVar[str]
    other_hosts: ClassVar[Sequence[str]] = ()
    gives: ClassVar[Sequence[str]]  # of lyrics, genres, year, acoustic and charts
    stance: ClassVar[str]  # what the source says about programs like this one
    delay: ClassVar[float]  # seconds between requests
    is_default: ClassVar[bool] = False
    obeys_robots: ClassVar[bool] = True  # off only for a documented API, which has its own rules
    token_variable: ClassVar[str | None] = None
    needs_spotify_id: ClassVar[bool] = False
    batch_size: ClassVar[int] = 1
    known_song: ClassVar[WantedSong] = WantedSong("The Beatles", "Lady Madonna")

    def __init__(
        self,
        base_url: str | None = None,
        retry_missing: bool | str = False,
        only_missing: bool | str = False,
        check: bool | str = False,
        db: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.is_mirrored = base_url is not None
        self.base_url = self.home if base_url is None else checked_base_url(base_url)
        self.retry_missing, self.only_missing = _is_on(retry_missing), _is_on(only_missing)
        self.database_name = db
        self.is_check = _is_on(check)
        self.token = self.read_token()
        if self.token:
            _hide_from_logs(self.token)
        self.tally = Tally(self.name)
        self.error: Exception | None = None
        self._failures: Counter[Outcome] = Counter()

    @classmethod
    def read_token(cls) -> str:
        if cls.token_variable is None:
            return ""
        if token := os.environ.get(cls.token_variable, "").strip():
            return token
        raise UserError(f"{cls.name} needs a key of your own. Put it in {cls.token_variable}.")

    async def look_up(self, song: WantedSong) -> Answer:
        raise NotImplementedError

    async def look_up_batch(self, songs: Sequence[WantedSong]) -> list[Answer]:
        return [await self.look_up(song) for song in songs]

    def url(self, path: str, **query: str | int) -> str:
        return self.base_url + path + (f"?{urlencode(query, quote_via=quote)}" if query else "")

    async def fetch(
        self, url: str, *, headers: Mapping[str, str] | None = None, is_api: bool = False
    ) -> Page | None:
        """The page; None if the source says that there is none."""
        page = await self.client.get(url, headers=headers, is_api=is_api)
        return page if self.exists(page) else None

    def exists(self, page: Page) -> bool:
        if page.status == 401:
            advice = f"; check {self.token_variable}" if self.token_variable else ""
            raise SourceStopped(f"it blocked us with HTTP 401{advice}", blocked=True)
        if page.status in (403, 451):
            raise LookupFailed(Outcome.BLOCKED, f"HTTP {page.status}")
        if page.status not in (200, 404, 410):
            raise LookupFailed(Outcome.ERROR, f"HTTP {page.status}")
        return page.status == 200

    async def start(self) -> AsyncIterator[Any]:
        urls = [self.base_url, *(() if self.is_mirrored else self.other_hosts)]
        self.client = Client(self.crawler, urls, delay=self.delay, obeys_robots=self.obeys_robots)
        self.logger.info(self.stance)
        try:
            await (self.ask_once() if self.is_check else self.crawl())
        except Exception as error:
            self.error = error  # Scrapy would only log it
            raise
        self.logger.info("Outcomes: %s", dict(self.tally.outcomes))
        if self.tally.stopped:
            self.logger.error("Stopped: %s.", self.tally.stopped)
        yield vars(self.tally)
        # Otherwise the engine can take five seconds to notice that it is idle.
        raise CloseSpider("stopped" if self.tally.stopped else "finished")

    async def ask_once(self) -> None:
        self.tally.total = 1
        await self._ask([self.known_song])

    async def crawl(self) -> None:
        async with Store(Database.named(self.database_name), self.name) as store:
            chunks = pending_songs(
                store.connection,
                self.name,
                gives=self.gives,
                retry_missing=self.retry_missing,
                only_missing=self.only_missing,
                needs_spotify_id=self.needs_spotify_id,
            )
            async for self.tally.total, songs in store.stream(chunks):
                for batch in batched(songs, self.batch_size):
                    for song, answer in await self._ask(batch):
                        await store.save(song, answer)
                    if self.tally.stopped or not self.crawler.crawling:
                        return

    async def _ask(self, songs: Sequence[WantedSong]) -> list[tuple[WantedSong, Answer]]:
        try:
            answers = await self.look_up_batch(songs)
        except SourceStopped as stop:
            self.tally.stopped = str(stop)
            answers = [Answer(Outcome.BLOCKED, str(stop))] * len(songs) if stop.blocked else []
        except LookupFailed as failure:
            answers = [failure.answer] * len(songs)
            if not isinstance(failure, Disallowed):
                self._watch_for_trouble(failure.answer)
        except SHAPE_ERRORS as error:
            answers = [unexpected_shape(error)] * len(songs)
            self._watch_for_trouble(answers[0])
        else:
            self._watch_for_trouble(answers[0])
        for answer in answers:
            self.tally.outcomes[answer.outcome.value] += 1
            self.tally.detail = answer.detail
        return list(zip(songs, answers, strict=False))

    def _watch_for_trouble(self, answer: Answer) -> None:
        if answer.outcome not in (Outcome.BLOCKED, Outcome.ERROR, Outcome.LAYOUT_CHANGED):
            self._failures.clear()
            return
        self._failures[answer.outcome] += 1
        if self._failures[Outcome.BLOCKED] == _MOST_REFUSALS:
            self.tally.stopped = f"it blocked {_MOST_REFUSALS} lookups in a row ({answer.detail})"
        elif self._failures.total() == _MOST_FAILURES:
            self.tally.stopped = f"{_MOST_FAILURES} lookups in a row failed ({answer.detail})"


def unexpected_shape(error: Exception) -> Answer:
    # The error's own text could quote the response, and a response could echo a token.
    return Answer(Outcome.LAYOUT_CHANGED, f"unexpected response ({type(error).__name__})")
