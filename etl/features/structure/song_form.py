"""Sections, from labels or from what repeats; the chorus; and the title's place in the words."""

import re
from collections import Counter
from functools import partial
from itertools import groupby, pairwise

from etl.annotate.lyric import Lyric, Section
from etl.annotate.spelling import WORD, straighten
from etl.family import Family, Feature, Findings
from etl.features.sound.numerals import numeral_words
from etl.features.structure.bare_words import Wording, bare_word, bare_words, line_wordings
from lyricsdb.songs.identity import bare_title, name_words

_declare = partial(Feature, sets=("EXTRA",), citation="versebase")
_SUBTITLE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]| - .*")
_DIGITS = re.compile(r"\b[0-9]+\b")
_NO_TITLE = "NULL where the title is unknown."
CHORUS_KINDS = frozenset({"chorus", "hook", "refrain"})

# Stanzas longer than this on average are a text whose blank lines were lost.
_LONGEST_STANZA = 24
_SAME_PLACE = 4  # a line sung again within this many lines has not left and come back
_LEAST_REPEATED = 0.5
_NEAR_THE_TOP = 0.6

FEATURES = (
    _declare(
        "section_count",
        "Sections: those of the text's labels if they mark a chorus, else its stanzas.",
        low=1,
        depends_on_length=True,
    ),
    _declare("lines_per_section", "Mean lines in a section.", low=1),
    _declare(
        "chorus_count",
        "Sections labelled chorus, hook or refrain; without such labels, the passages whose "
        "lines come back most often.",
        depends_on_length=True,
    ),
    _declare("chorus_line_ratio", "Share of lines that are in a chorus.", high=1),
    _declare(
        "first_chorus_position",
        "Share of lines that come before the first chorus. NULL without a chorus.",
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
    _declare(
        "title_mention_count", f"How often the title is sung. {_NO_TITLE}", depends_on_length=True
    ),
)


def compute(lyric: Lyric) -> Findings:
    if not lyric.words:
        return Findings()
    return Findings(_title_values(lyric) | (_section_values(lyric) if lyric.has_lines else {}))


def sections_of(lyric: Lyric) -> list[Section]:
    """Sections that cover every line. Labels count only if one of them marks a chorus."""
    labelled = [
        Section(kind, start, min(end, len(lyric.lines)))
        for kind, start, end in lyric.song.sections
        if start < min(end, len(lyric.lines))
    ]
    if not any(section.kind in CHORUS_KINDS for section in labelled):
        return infer_sections(lyric)
    covered = {line for _, start, end in labelled for line in range(start, end)}
    for stanza in lyric.stanzas:
        for is_covered, run in groupby(stanza, covered.__contains__):
            if not is_covered:
                lines = list(run)
                labelled.append(Section("verse", lines[0], lines[-1] + 1))
    return sorted(labelled, key=lambda section: section.start)


def infer_sections(lyric: Lyric) -> list[Section]:
    """The chorus is the passage whose lines come back most often; all else is called verse."""
    wordings = lyric.shared(line_wordings)
    has_stanzas = 1 < len(lyric.stanzas) >= len(wordings) / _LONGEST_STANZA
    passages = lyric.stanzas if has_stanzas else _cut_at_repeats(wordings)
    places = Counter(
        wording for passage in passages for wording in set(wordings[passage.start : passage.stop])
    )
    returns = []
    for passage in passages:
        counts = [places[wordings[line]] - 1 for line in passage]
        is_repeated = len(counts) > 1 and sum(map(bool, counts)) >= _LEAST_REPEATED * len(counts)
        returns.append(sum(counts) / len(counts) if is_repeated else 0)
    enough = _NEAR_THE_TOP * max(returns)
    return [
        Section("chorus" if times and times >= enough else "verse", passage.start, passage.stop)
        for passage, times in zip(passages, returns, strict=True)
    ]


def _cut_at_repeats(wordings: list[Wording]) -> list[range]:
    """Stands in for stanzas: cuts around each run of two or more lines that come back."""
    last_seen: dict[Wording, int] = {}
    returning = set()
    for line, wording in enumerate(wordings):
        if line - last_seen.get(wording, line) > _SAME_PLACE:
            returning.add(wording)
        last_seen[wording] = line
    cuts = {0, len(wordings)}
    for comes_back, run in groupby(range(len(wordings)), lambda line: wordings[line] in returning):
        lines = list(run)
        if comes_back and len(lines) > 1:
            cuts |= {lines[0], lines[-1] + 1}
    return [range(start, end) for start, end in pairwise(sorted(cuts))]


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
    sung = lyric.shared(bare_words)
    letters = "".join(sung)
    if not (letters.isascii() and letters.isalpha()):
        sung = _spelt_out(sung)
    # Doubled spaces let two mentions in a row each keep the space on either side.
    mentions = f" {'  '.join(sung)} ".count(f" {'  '.join(wanted)} ")
    return {"has_title_in_lyrics": float(mentions > 0), "title_mention_count": mentions}


def _title_words(title: str) -> list[str]:
    words = WORD.findall(straighten(title).lower().replace("&", " and "))
    return _spelt_out(list(map(bare_word, words)))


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
