"""Sections, the chorus, and the title's place in the words."""

import re

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import WORD, straighten
from etl.family import Family, Feature, Findings
from etl.features.repeats.sections import CHORUS_KINDS, sections_of
from etl.features.repeats.wording import plain_word, plain_words
from etl.features.sounds.numerals import numeral_words
from lyricsdb.songs.identity import bare_title, name_words

_OURS = "versebase"
_SUBTITLE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]| - .*")
_DIGITS = re.compile(r"\b[0-9]+\b")
_NO_TITLE = "NULL where the title is unknown."

FEATURES = (
    Feature(
        "section_count",
        "Sections: those of the text's labels if they mark a chorus, else its stanzas.",
        ("EXTRA",),
        _OURS,
        low=1,
        depends_on_length=True,
    ),
    Feature("lines_per_section", "Mean lines in a section.", ("EXTRA",), _OURS, low=1),
    Feature(
        "chorus_count",
        "Sections labelled chorus, hook or refrain; without such labels, the passages whose "
        "lines come back most often.",
        ("EXTRA",),
        _OURS,
        depends_on_length=True,
    ),
    Feature("chorus_line_ratio", "Share of lines that are in a chorus.", ("EXTRA",), _OURS, high=1),
    Feature(
        "first_chorus_position",
        "Share of lines that come before the first chorus. NULL without a chorus.",
        ("EXTRA",),
        _OURS,
        high=1,
    ),
    Feature(
        "has_title_in_lyrics",
        f"1 if the song's title is sung, else 0. {_NO_TITLE}",
        ("STRUC",),
        "Fang 2016, 4.5.2",
        high=1,
        departure="Case, punctuation, sung spellings, guests and subtitles are ignored, and "
        "digits match number words.",
    ),
    Feature(
        "title_mention_count",
        f"How often the title is sung. {_NO_TITLE}",
        ("EXTRA",),
        _OURS,
        depends_on_length=True,
    ),
)


def compute(lyric: Lyric) -> Findings:
    if not lyric.words:
        return Findings()
    return Findings(_title_values(lyric) | (_section_values(lyric) if lyric.has_lines else {}))


def _section_values(lyric: Lyric) -> dict[str, float | None]:
    sections = sections_of(lyric)
    choruses = [section for section in sections if section.kind in CHORUS_KINDS]
    line_count = len(lyric.lines)
    return {
        "section_count": len(sections),
        "lines_per_section": line_count / len(sections),
        "chorus_count": len(choruses),
        "chorus_line_ratio": sum(end - start for _, start, end in choruses) / line_count,
        "first_chorus_position": choruses[0].start / line_count if choruses else None,
    }


def _title_values(lyric: Lyric) -> dict[str, float | None]:
    title = bare_title(lyric.song.title or "")
    wanted = _title_words(_SUBTITLE.sub(" ", title)) or _title_words(title)
    if not wanted:
        return {}
    sung = lyric.shared(plain_words)
    letters = "".join(sung)
    if not (letters.isascii() and letters.isalpha()):
        sung = _spelt_out(sung)
    # Doubled spaces let two mentions in a row each keep the space on either side.
    mentions = f" {'  '.join(sung)} ".count(f" {'  '.join(wanted)} ")
    return {"has_title_in_lyrics": float(mentions > 0), "title_mention_count": mentions}


def _title_words(title: str) -> list[str]:
    words = WORD.findall(straighten(title).lower().replace("&", " and "))
    return _spelt_out(list(map(plain_word, words)))


def _spelt_out(words: list[str]) -> list[str]:
    """Without accents, and with numbers as words."""
    return name_words(_DIGITS.sub(lambda run: " ".join(numeral_words(run[0])), " ".join(words)))


FAMILY = Family(
    name="song_form",
    description="Sections and choruses, from labels or from repetition, and the title.",
    features=FEATURES,
    compute=compute,
    version=2,
    keyed_by="song",
)
