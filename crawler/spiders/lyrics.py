"""What the spiders of lyric sources share."""

import dataclasses
import re
from collections.abc import AsyncIterator, Sequence

from crawler.answer import INSTRUMENTAL, Answer, Outcome, Page, WantedSong, found
from crawler.spiders.base import SHAPE_ERRORS, SourceSpider, unexpected_shape

_INSTRUMENTAL = re.compile(r"[\[(*]?(au: ?)?instrumental[\])*]?", re.IGNORECASE)
_WORD_CHARACTER = re.compile(r"\w")


def answer_for_text(text: str, url: str) -> Answer:
    if _INSTRUMENTAL.fullmatch(text.strip()):
        return INSTRUMENTAL
    if not _WORD_CHARACTER.search(text):
        return Answer(Outcome.NO_TEXT, "the text has no words")
    return found(lyrics=text.replace("\0", ""), url=url)


class LyricsSpider(SourceSpider):
    """Finding pages is kept apart from reading them, so that stored pages can be read again."""

    gives = ("lyrics",)

    def pages(self, song: WantedSong) -> AsyncIterator[Page]:
        """The pages that may hold the song, the likeliest first."""
        raise NotImplementedError

    @classmethod
    def extract(cls, song: WantedSong, page: Page) -> Answer:
        raise NotImplementedError

    @classmethod
    def read(cls, song: WantedSong, page: Page) -> Answer:
        try:
            answer = cls.extract(song, page)
        except SHAPE_ERRORS as error:
            answer = unexpected_shape(error)
        return dataclasses.replace(answer, page=page)

    async def look_up(self, song: WantedSong) -> Answer:
        misses = []
        async for page in self.pages(song):
            answer = self.read(song, page)
            if answer.facts:
                return answer
            misses.append(answer)
        return _most_telling(misses)


def _most_telling(misses: Sequence[Answer]) -> Answer:
    # A page that could not be read may have held the text, so it must not settle the song.
    for outcome in (
        Outcome.LAYOUT_CHANGED,
        Outcome.ERROR,
        Outcome.NO_TEXT,
        Outcome.WRONG_SONG,
        Outcome.NOT_FOUND,
    ):
        for answer in misses:
            if answer.outcome is outcome:
                return answer
    return Answer(Outcome.NOT_FOUND)
