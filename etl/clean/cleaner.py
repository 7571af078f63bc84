"""From a text as scraped or typed to the sung words (Wurzinger 4.3.2 and Appendix A.1)."""

from collections.abc import Sequence
from typing import NamedTuple

from etl.annotate.lyric import Section
from etl.clean import limits
from etl.clean.changes import Change, Changes

# Raise it when cleaning, choosing or grouping changes its results: all three are then redone.
CLEANER_VERSION = "3"


class Cleaned(NamedTuple):
    text: str
    status: str
    reason: str | None = None
    language: str | None = None
    sections: Sequence[Section] = ()
    changes: Sequence[Change] = ()


def clean(text: str, *, artist: str | None = None, title: str | None = None) -> Cleaned:
    """The sung words and whether they can be used. Cleaning them again changes nothing."""
    # Every command reads the version above, and compiling the patterns is too slow for that.
    from etl.clean import language, passes, sites, verdict

    too_long = Cleaned("", "not_lyrics", f"longer than {limits.CLEAN_CHARACTERS:,} characters")
    if len(text) > limits.RAW_CHARACTERS:
        return too_long
    changes, page = Changes(), sites.Page()
    settled = passes.settle(text, artist, title, page, changes)
    if settled is None:
        return Cleaned("", "not_lyrics", "markup nested too deeply")
    text, sections = settled
    if len(text) > limits.CLEAN_CHARACTERS:
        return too_long
    if refusal := verdict.judge(text, title, page, changes):
        return Cleaned(text, *refusal, None, sections, changes)
    code = language.identify(text)
    if code is None:
        return Cleaned(text, "not_lyrics", "no words", None, sections, changes)
    if code != "en":
        return Cleaned(text, "other_language", "not English", code, sections, changes)
    return Cleaned(text, "ok", None, code, sections, changes)


def clean_row(
    lyrics: str | None, artist: str | None, title: str | None, is_instrumental: bool | None
) -> Cleaned:
    """What the store, `predict` and `analyze` make of a row. It never raises."""
    try:
        cleaned = clean(lyrics or "", artist=artist, title=title)
    except Exception as error:  # one lyric must not stop a run of millions
        return Cleaned("", "failed", f"cleaning: {error!r}"[:200])
    if is_instrumental:
        return cleaned._replace(status="instrumental", reason="the source says so")
    return cleaned
