"""Polite requests to one source: its rate, Retry-After, robots.txt and its own hosts."""

import asyncio
import ipaddress
import re
import time
import urllib.request
from collections.abc import Iterable, Mapping
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response, TextResponse

from crawler.answer import Disallowed, LookupFailed, Outcome, Page, SourceStopped

_ATTEMPTS = 5
_MOST_REDIRECTS = 5
_LONGEST_WAIT_SECONDS = 300
_CONNECT_SECONDS = 4
_ROBOTS_LIFETIME_SECONDS = 24 * 3600  # RFC 9309, 2.4
_REDIRECTS = {301, 302, 303, 307, 308}
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action")
_CHALLENGE_TITLE = re.compile(
    rb"<title>(Just a moment\.\.\.|Attention Required! \| Cloudflare|Access Denied)</title>"
)


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}"


def own_origins(urls: Iterable[str]) -> set[str]:
    """Where a source may redirect: its hosts with or without `www.`, never down to plain HTTP."""
    return {
        f"{scheme}://{prefix}{parts.netloc.lower().removeprefix('www.')}"
        for parts in map(urlsplit, urls)
        for scheme in (parts.scheme, "https")
        for prefix in ("", "www.")
    }


def _header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1").strip()


def retry_after_seconds(value: str) -> float:
    """The wait that a Retry-After header asks for, given as seconds or as a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    date = parsedate_tz(value)
    return mktime_tz(date) - time.time() if date else 0


class Client:
    """Sends one request at a time, `delay` seconds after the last one ended."""

    def __init__(
        self, crawler: Crawler, urls: list[str], *, delay: float, obeys_robots: bool
    ) -> None:
        self._crawler = crawler
        self._home = urls[0]
        self._origins = own_origins(urls)
        self._is_local = is_loopback(self._home)
        self._delay = 0 if self._is_local else delay
        self._first_backoff = 0.05 if self._is_local else max(delay, 1)
        self._obeys_robots = obeys_robots
        self._robots: dict[str, tuple[Protego, float]] = {}
        self._last_ended = 0.0
        self._pause = 0.0
        self._has_connected = False

    async def get(
        self, url: str, *, headers: Mapping[str, str] | None = None, is_api: bool = False
    ) -> Page:
        """The page, whatever its status, unless that is a refusal or a lasting failure."""
        response = await self._follow(url, headers, self._obeys_robots and not is_api)
        text = response.replace(cls=TextResponse).text
        return Page(response.url, text, response.status, response.url != Request(url).url)

    async def _follow(
        self, url: str, headers: Mapping[str, str] | None, check_robots: bool
    ) -> Response:
        for _ in range(_MOST_REDIRECTS + 1):
            if check_robots:
                await self._obey_robots(url)
            response = await self._download_patiently(url, headers)
            if response.status not in _REDIRECTS:
                return response
            target = response.urljoin(_header(response, "Location"))
            if origin(target) not in self._origins:
                raise LookupFailed(Outcome.ERROR, f"redirect to another site, {origin(target)}")
            if origin(target) != origin(url):
                headers = None  # a token is for one host
            url = target
        raise LookupFailed(Outcome.ERROR, "too many redirects")

    async def _obey_robots(self, url: str) -> None:
        site, agent = origin(url), self._crawler.settings["BOT_NAME"]
        if site not in self._robots or self._robots[site][1] < time.monotonic():
            try:
                response = await self._follow(f"{site}/robots.txt", None, check_robots=False)
            except LookupFailed as failure:
                raise SourceStopped(f"its robots.txt cannot be read ({failure})") from None
            if response.status in (401, 403):
                raise SourceStopped(
                    f"it refuses us robots.txt (HTTP {response.status})", blocked=True
                )
            text = response.body.decode("utf-8-sig", "replace") if response.status == 200 else ""
            self._robots[site] = Protego.parse(text), time.monotonic() + _ROBOTS_LIFETIME_SECONDS
        rules = self._robots[site][0]
        self._delay = max(self._delay, rules.crawl_delay(agent) or 0)
        if not rules.can_fetch(url, agent):
            raise Disallowed(Outcome.BLOCKED, "disallowed by robots.txt")

    async def _download_patiently(self, url: str, headers: Mapping[str, str] | None) -> Response:
        if not self._has_connected:
            await self._require_connection(self._home)
        for attempt in range(_ATTEMPTS):
            backoff = self._first_backoff * 2**attempt
            try:
                response = await self._download(url, headers)
            except DownloadCancelledError, IgnoreRequest:
                raise LookupFailed(Outcome.ERROR, "the response is too large") from None
            except Exception as error:  # Scrapy and Twisted have no common type for these
                self._pause, trouble = backoff, f"no response ({type(error).__name__})"
                continue
            if any(_header(response, name) for name in _CHALLENGE_HEADERS) or (
                _CHALLENGE_TITLE.search(response.body)
            ):
                raise SourceStopped("it blocked us with a challenge for robots", blocked=True)
            if response.status not in (408, 429) and response.status < 500:
                return response
            trouble = f"HTTP {response.status}"
            self._pause = max(backoff, retry_after_seconds(_header(response, "Retry-After")))
            if self._pause > _LONGEST_WAIT_SECONDS:
                raise SourceStopped(f"it asks for a pause of {self._pause / 60:.0f} minutes")
        await self._require_connection(url)
        raise LookupFailed(Outcome.ERROR, trouble)

    async def _download(self, url: str, headers: Mapping[str, str] | None) -> Response:
        await asyncio.sleep(self._last_ended + max(self._delay, self._pause) - time.monotonic())
        self._pause = 0
        request = Request(url, headers=headers, meta={"proxy": None} if self._is_local else None)
        try:
            return await self._crawler.engine.download_async(request)
        finally:
            self._last_ended = time.monotonic()

    async def _require_connection(self, url: str) -> None:
        """Tell a missing network from a slow answer, without waiting for a download to time out."""
        parts = urlsplit(url)
        proxy = urllib.request.getproxies().get(parts.scheme)
        if proxy and not self._is_local and not urllib.request.proxy_bypass(parts.hostname or ""):
            parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        port = parts.port or (443 if parts.scheme == "https" else 80)
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                _, writer = await asyncio.open_connection(
                    parts.hostname, port, happy_eyeballs_delay=0.25
                )
        except OSError:
            raise SourceStopped(
                f"cannot reach {parts.hostname}:{port}; check the network connection"
            ) from None
        writer.close()
        self._has_connected = True
