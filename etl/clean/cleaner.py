"""From a text as scraped or typed to the sung words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from etl.annotate.lyric import Section
from etl.clean import characters, limits, sites, verdict
from etl.clean.changes import Change, Changes
from etl.clean.language import identify

CLEANER_VERSION = "0"


class Cleaned(NamedTuple):
    text: str
    status: str
    reason: str | None = None
    language: str | None = None
    sections: Sequence[Section] = ()
    changes: Sequence[Change] = ()


def clean(text: str, *, artist: str | None = None, title: str | None = None) -> Cleaned:
    if len(text) > limits.RAW_CHARACTERS:
        return Cleaned("", "not_lyrics", "too long")
    changes, page = Changes(), sites.Page()
    text = sites.strip_page(characters.repair(text, changes), title, page, changes)
    text = characters.tidy(changes.replace("label", re.compile(r"\[[^\[\]\n]*\]\n?"), text))
    if len(text) > limits.CLEAN_CHARACTERS:
        return Cleaned("", "not_lyrics", "too long")
    if refusal := verdict.judge(text, title, page, changes):
        return Cleaned(text, *refusal, None, (), changes)
    language = identify(text)
    if language != "en":
        return Cleaned(text, "other_language", "not English", language, (), changes)
    return Cleaned(text, "ok", None, language, (), changes)
