"""Genius: search through its API with the user's token, then read the song's page."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import Any
from urllib.parse import urlsplit

import orjson
from parsel import Selector

from crawler.answer import INSTRUMENTAL, Answer, LookupFailed, Outcome, Page, WantedSong, wrong_song
from crawler.markup import lyric_text
from crawler.names import has_asked_title, is_same_song, readings, spellings
from crawler.spiders.lyrics import LyricsSpider, answer_for_text

_PAGES = "https://genius.com"
_TRACK_ENTRY = re.compile(r"\d{1,2}[.)] ")
_UNLICENSED = "not licensed to display"


def matching_hits(song: WantedSong, search: Page) -> Iterator[dict[str, Any]]:
    """The hits that are this song; translations and books fail on their names."""
    results = [hit["result"] for hit in orjson.loads(search.text)["response"]["hits"]]
    for result in sorted(results, key=lambda result: not has_asked_title(song, result["title"])):
        credits = [result.get("artist_names"), result.get("primary_artist", {}).get("name")]
        if not result["url"].endswith("-annotated") and any(
            is_same_song(song, credit, result["title"]) for credit in credits if credit
        ):
            yield result


def _is_track_list(text: str) -> bool:
    lines = [line for line in text.splitlines() if line]
    return sum(bool(_TRACK_ENTRY.match(line)) for line in lines) > max(1, 0.6 * len(lines))


class GeniusSpider(LyricsSpider):
    name = "genius"
    home = "https://api.genius.com"
    other_hosts = (_PAGES,)
    stance = (
        "Its terms forbid scraping and data mining, and its API gives no lyrics, so this reads "
        "its pages. Use it only with Genius's permission or a legal exception that covers you."
    )
    delay = 2
    token_variable = "VERSEBASE_GENIUS_TOKEN"

    async def pages(self, song: WantedSong) -> AsyncIterator[Page]:
        headers = {"Authorization": f"Bearer {self.token}"}
        for artist, title in spellings(song):
            url = self.url("/search", q=f"{artist} {title}")
            search = await self.fetch(url, headers=headers, is_api=True)
            if search is None:
                raise LookupFailed(Outcome.LAYOUT_CHANGED, "the search API is gone")
            if hit := next(matching_hits(song, search), None):
                if hit.get("instrumental") is not True and (
                    hit.get("lyrics_state", "complete") != "complete"
                ):
                    raise LookupFailed(Outcome.NO_TEXT, "the lyrics are not complete")
                # Only the path is taken, so that a hit cannot lead to another host.
                site = self.base_url if self.is_mirrored else _PAGES
                if page := await self.fetch(f"{site}/{urlsplit(hit['url']).path.lstrip('/')}"):
                    yield page
                return

    @classmethod
    def extract(cls, song: WantedSong, page: Page) -> Answer:
        document = Selector(page.text, type="html")
        heading = document.css("title::text").get("").partition(" Lyrics | Genius")
        names = list(readings(heading[0], " – ")) if heading[1] else []
        if names and not any(is_same_song(song, artist, title) for artist, title in names):
            return wrong_song(*names[0])
        if containers := document.css('[data-lyrics-container="true"]'):
            text = lyric_text(containers, drop='[data-exclude-from-selection="true"]')
            if _is_track_list(text):
                return Answer(Outcome.WRONG_SONG, "the page is a track list")
            if _UNLICENSED in text:
                return Answer(Outcome.NO_TEXT, "withheld for want of a licence")
            return answer_for_text(text, page.url)
        notice = lyric_text(document.css('[class*="LyricsPlaceholder__Message"]'))
        if "is an instrumental" in notice:
            return INSTRUMENTAL
        if notice:
            return Answer(Outcome.NO_TEXT, notice)
        return Answer(Outcome.LAYOUT_CHANGED, "the page has neither lyrics nor a notice")
