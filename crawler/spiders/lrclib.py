"""LRCLIB: an open API of lyrics that its users upload."""

import math
import re
from collections import Counter
from collections.abc import AsyncIterator
from typing import Any

import orjson

from crawler.answer import INSTRUMENTAL, Answer, LookupFailed, Outcome, Page, WantedSong, wrong_song
from crawler.names import has_asked_title, is_same_song, spellings
from crawler.spiders.lyrics import LyricsSpider, answer_for_text

Track = dict[str, Any]

_TIMESTAMP = re.compile(r"[\[<]\d{1,3}:\d\d(?:[.:]\d{1,3})?[\]>]")
_SEVERAL_STAMPS = re.compile(r"\d\] ?\[\d{1,3}:\d\d")
_LRC_HEADER = re.compile(r"\[(ar|al|ti|au|by|re|ve|id|la|length|offset|tool):(?! ?instrumental)")
_DURATION_TOLERANCE = 0.05
_LONGEST_SECONDS = 3600  # the API refuses more


def _text(track: Track) -> str:
    if (plain := track.get("plainLyrics") or "").strip():
        return plain
    synced: str = track.get("syncedLyrics") or ""
    if _SEVERAL_STAMPS.search(synced):
        return synced  # such a line is sung at each stamp, and the cleaner writes that out
    lines = synced.splitlines()
    sung = (_TIMESTAMP.sub("", line) for line in lines if not _LRC_HEADER.match(line))
    return "\n".join(" ".join(line.split()) for line in sung).strip()


def _choose(song: WantedSong, tracks: list[Track]) -> Track:
    """Uploads are anonymous, so prefer the very title, the right length, then the majority."""

    def content(track: Track) -> str | bool:
        return bool(track.get("instrumental")) or _text(track)

    votes = Counter(map(content, tracks))

    def rank(track: Track) -> tuple[Any, ...]:
        gap = 0.0
        if song.duration_ms:
            gap = abs((track.get("duration") or math.inf) * 1000 / song.duration_ms - 1)
        return (
            not content(track),
            not has_asked_title(song, track["trackName"]),
            gap > _DURATION_TOLERANCE,
            -votes[content(track)],
            gap,
            track.get("id") or 0,
        )

    return min(tracks, key=rank)


def _is_candidate(song: WantedSong, track: Track) -> bool:
    return is_same_song(song, track["artistName"] or "", track["trackName"] or "")


class LrclibSpider(LyricsSpider):
    name = "lrclib"
    home = "https://lrclib.net"
    stance = "An open API with no key. Its texts are anonymous uploads."
    delay = 0.3
    is_default = True
    obeys_robots = False

    def exists(self, page: Page) -> bool:
        # A search with no hit is an empty list, so this is a wrong address and not a missing song.
        if page.status == 404 and "/api/search?" in page.url and not page.text.startswith("{"):
            raise LookupFailed(Outcome.LAYOUT_CHANGED, "there is no search API at this address")
        return super().exists(page)

    async def pages(self, song: WantedSong) -> AsyncIterator[Page]:
        seconds = round((song.duration_ms or 0) / 1000)
        duration = {"duration": seconds} if 1 <= seconds <= _LONGEST_SECONDS else {}
        for artist, title in spellings(song):
            for path, more in (("/api/get", duration), ("/api/search", {})):
                url = self.url(path, track_name=title, artist_name=artist, **more)
                if page := await self.fetch(url):
                    yield page

    @classmethod
    def extract(cls, song: WantedSong, page: Page) -> Answer:
        reply = orjson.loads(page.text)
        is_search = isinstance(reply, list)
        tracks = [
            track for track in (reply if is_search else [reply]) if _is_candidate(song, track)
        ]
        if not tracks:
            if is_search:
                return Answer(Outcome.NOT_FOUND)
            return wrong_song(reply["artistName"], reply["trackName"])
        track = _choose(song, tracks)
        if track.get("instrumental"):
            return INSTRUMENTAL
        if not track.keys() & {"plainLyrics", "syncedLyrics"}:
            return Answer(Outcome.LAYOUT_CHANGED, "the record has no field for lyrics")
        return answer_for_text(_text(track), page.url)
