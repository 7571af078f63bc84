"""The one spider behind every plain HTML site."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import ClassVar

from parsel import Selector

from crawler.answer import Answer, Outcome, Page, WantedSong, wrong_song
from crawler.client import origin
from crawler.markup import lyric_text
from crawler.names import is_same_song, readings, spellings
from crawler.site import Site
from crawler.spiders.lyrics import LyricsSpider, answer_for_text

_LONGEST_NOTICE = 600
_LONGEST_HEADING = 400


def _names(heading: str, pattern: str) -> Iterator[tuple[str, str]]:
    """Each artist and title that the heading could stand for. Anything may follow the pattern."""
    before, first, between, _, after = re.split(r"\{(artist|title)\}", pattern.lower())
    heading = " ".join(heading[:_LONGEST_HEADING].lower().split())
    if heading.startswith(before):
        heading = heading.removeprefix(before)
        if after:
            bodies = [body for body, _ in readings(heading, after)]
        else:
            bodies = [
                heading,
                *(body for mark in "|-" for body, _ in readings(heading, f" {mark} ")),
            ]
        for body in bodies:
            for left, right in readings(body, between):
                yield (left, right) if first == "artist" else (right, left)


def _says(text: str, notices: list[str]) -> bool:
    text = " ".join(text.casefold().split())
    return any(notice.casefold() in text for notice in notices)


class HtmlSiteSpider(LyricsSpider):
    site: ClassVar[Site]

    @staticmethod
    def for_site(name: str, site: Site) -> type[HtmlSiteSpider]:
        attributes = site.model_dump(include={"stance", "delay", "other_hosts"})
        attributes |= {"name": name, "site": site, "home": origin(site.url)}
        return type("SiteSpider", (HtmlSiteSpider,), attributes)

    async def pages(self, song: WantedSong) -> AsyncIterator[Page]:
        for path in dict.fromkeys(self.site.path(*names) for names in spellings(song)):
            if path and (page := await self.fetch(self.url(path))):
                yield page

    @classmethod
    def extract(cls, song: WantedSong, page: Page) -> Answer:
        site, document = cls.site, Selector(page.text, type="html")
        heading = document.css(site.names_in).xpath("string()").get("")
        containers = document.css(site.lyrics)
        text = lyric_text(containers or document.css("body"), site.drop)
        # A song may quote a notice's words, but is longer than a notice.
        if not containers or len(text) <= _LONGEST_NOTICE:
            if _says(text if containers else f"{heading} {text}", site.not_found):
                return Answer(Outcome.NOT_FOUND)
            if _says(text, site.no_text):
                return Answer(Outcome.NO_TEXT, "the page says that it has no lyrics")
        names = [pair for pattern in site.page_title for pair in _names(heading, pattern)]
        if not names:
            if not containers and page.was_redirected:
                return Answer(Outcome.NOT_FOUND, "redirected to a page that is not a song's")
            return Answer(Outcome.LAYOUT_CHANGED, "the page's title does not fit page_title")
        if not any(is_same_song(song, artist, title) for artist, title in names):
            return wrong_song(*names[0])
        if not containers:
            return Answer(Outcome.LAYOUT_CHANGED, f"the page has no {site.lyrics}")
        return answer_for_text(text, page.url)
