"""Last.fm: listeners' tags, of which those that name a genre are kept."""

import re

from parsel import Selector

from crawler.answer import (
    Answer,
    LookupFailed,
    Outcome,
    Page,
    SourceStopped,
    WantedSong,
    found,
    wrong_song,
)
from crawler.names import is_same_song, spellings
from crawler.spiders.base import SourceSpider

_NOT_FOUND_CODE = "6"
_STOP_CODES = {
    "10": "it refused the key; check VERSEBASE_LASTFM_KEY",
    "26": "it has suspended the key",
    "29": "its rate limit is spent",
}
_LEAST_WEIGHT = 20  # the top tag has 100
# A genre's name ends in its family: "indie rock" is one, "songs that rock my world" is not.
_GENRE = re.compile(
    r"(?:[\w&']+[ -]){0,2}\w*(?:"
    r"rock|pop|metal|punk|core|wave|hop|folk|jazz|blues|funk|disco|techno|grunge|reggae|step"
    r")|(?:[\w&']+[ -]){0,2}(?:"
    r"afrobeats?|alternative|ambient|americana|bluegrass|bossa nova|christian|classical|country|"
    r"dance|dancehall|drill|drum and bass|dub|edm|electro|electronic|electronica|emo|gospel|"
    r"grime|house|indie|industrial|latin|motown|r&b|rap|reggaeton|rnb|rock and roll|rockabilly|"
    r"salsa|shoegaze|singer-songwriter|ska|soul|swing|trance|trap"
    r")"
)


def read_tags(song: WantedSong, page: Page) -> Answer:
    document = Selector(page.text, type="xml")
    if code := document.xpath("//error/@code").get():
        if code in _STOP_CODES:
            raise SourceStopped(_STOP_CODES[code], blocked=True)
        if code == _NOT_FOUND_CODE:
            return Answer(Outcome.NOT_FOUND)
        raise LookupFailed(Outcome.ERROR, f"Last.fm's error {int(code)}")
    tags = document.xpath("//toptags")[0]
    artist, title = tags.attrib["artist"], tags.attrib["track"]
    if not is_same_song(song, artist, title):
        return wrong_song(artist, title)
    names = [
        tag.xpath("name/text()").get("").strip()
        for tag in tags.xpath("tag")
        if int(tag.xpath("count/text()").get("0")) >= _LEAST_WEIGHT
    ]
    if genres := tuple(name for name in names if _GENRE.fullmatch(name.lower()[:60])):
        return found(genres=genres, genre_level="song")
    return Answer(Outcome.NO_TEXT, "no tag names a genre")


class LastFmSpider(SourceSpider):
    name = "lastfm"
    home = "https://ws.audioscrobbler.com"
    gives = ("genres",)
    stance = "A documented API that needs a key of your own; the terms that you accepted apply."
    delay = 0.25
    obeys_robots = False
    token_variable = "VERSEBASE_LASTFM_KEY"

    def exists(self, page: Page) -> bool:
        return "<lfm" in page.text or super().exists(page)  # its errors come with any status

    async def look_up(self, song: WantedSong) -> Answer:
        answer = Answer(Outcome.NOT_FOUND)
        for artist, title in spellings(song):
            url = self.url(
                "/2.0/",
                method="track.gettoptags",
                artist=artist,
                track=title,
                autocorrect=1,
                api_key=self.token,
            )
            if page := await self.fetch(url):
                latest = read_tags(song, page)
                if latest.facts:
                    return latest
                if answer.outcome is Outcome.NOT_FOUND:
                    answer = latest
        return answer
