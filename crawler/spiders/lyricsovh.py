"""lyrics.ovh: an API that relays other sites without saying which."""

from collections.abc import AsyncIterator
from urllib.parse import quote

import orjson

from crawler.answer import Answer, Outcome, Page, WantedSong
from crawler.names import spellings
from crawler.spiders.lyrics import LyricsSpider, answer_for_text


class LyricsOvhSpider(LyricsSpider):
    name = "lyrics.ovh"
    home = "https://api.lyrics.ovh"
    stance = (
        "An open API, but it scrapes sites that forbid scraping. It names neither the song nor "
        "the site, so its text cannot be checked and is not an independent vote."
    )
    delay = 2  # each call costs it seven or more requests
    obeys_robots = False

    def exists(self, page: Page) -> bool:
        return page.status != 400 and super().exists(page)  # it refuses names such as "Unknown"

    async def pages(self, song: WantedSong) -> AsyncIterator[Page]:
        for names in spellings(song):
            path = "/".join(quote(name, safe="") for name in names)
            if page := await self.fetch(self.url(f"/v1/{path}")):
                yield page

    @classmethod
    def extract(cls, song: WantedSong, page: Page) -> Answer:
        text = orjson.loads(page.text)["lyrics"]
        if not text.strip():
            return Answer(Outcome.ERROR, "an empty text, which it also sends when it fails")
        return answer_for_text(text, page.url)
