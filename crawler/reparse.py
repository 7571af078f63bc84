"""Reading stored responses again with today's parsers. It needs no network."""

import dataclasses
from collections import Counter

from crawler import ledger
from crawler.answer import Outcome
from crawler.spiders.lyrics import LyricsSpider
from lyricsdb.connection import Connection, exclusive


def reparse(connection: Connection, source: type[LyricsSpider]) -> tuple[Counter[str], int]:
    """The outcomes of the stored responses, and how many answers changed."""
    outcomes: Counter[str] = Counter()
    changed_count = 0
    with exclusive(connection, ledger.lock_name(source.name)):
        for chunk in ledger.stored_pages(connection, source.name):
            answers = []
            for song, page, has_record in chunk:
                answer = source.read(song, page)
                outcomes[answer.outcome.value] += 1
                if answer.outcome in (Outcome.LAYOUT_CHANGED, Outcome.ERROR):
                    continue  # a parser that fails takes nothing away
                if has_record and not answer.facts:
                    # What was taken for lyrics is not. A record without any replaces it.
                    answer = dataclasses.replace(answer, facts={"url": page.url})
                answers.append((song, answer))
            changed_count += ledger.store_answers(connection, source.name, answers)
    return outcomes, changed_count
