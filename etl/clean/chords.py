"""Chords and the other marks of chord sheets: step 3 of Wurzinger 4.3.2.

"A" and "Am" are words too, so they go only from a text that shows itself to be a chord sheet.
"""

import re

from etl.annotate.spelling import dictionary
from etl.clean import limits
from etl.clean.changes import Changes

_CHORD = (
    r"[A-G][#b♯♭]?(?:maj|min|dim|aug|m|M)?(?:[2-79]|1[13])?"
    r"(?:(?:sus|add|maj|[#b+])(?:[2-9]|1[13])|sus){0,2}(?: ?/[A-G][#b♯♭]?)?"
)
_TOKEN = rf"(?:{_CHORD}|\({_CHORD}\))"
_CHORD_LINE = re.compile(
    rf"^[|: ]{{0,4}}(?:{_TOKEN}(?:[ |:,-]++|$))++(?:\(?x\d\)?|\(?\dx\)?)?$", re.M
)
_FIRST = re.compile(rf"^(?:{_TOKEN} )++", re.M)
_LAST = re.compile(rf"(?: {_TOKEN}){{1,6}}$", re.M)
_IN_BRACKETS = re.compile(rf"\[(?:{_CHORD}|N\.?C\.?)\]")
# No word or model number is spelled like these.
_CERTAIN = re.compile(r"[#♯♭]|sus|add\d|maj|dim|aug|m\d|[BCDFG]b?m\b|[AE]bm")
_LIKELY = re.compile(r"[A-G]b?7| /|\b[AE]m\b.*[B-DFG]|[B-DFG].*\b[AE]m\b")
# At the edge of a line, these are a radio band, a message, a laptop and a language.
_ALSO_NAMES = frozenset(["Fm", "Dm", "Asus", "C#", "F#"])
_ODD_LETTERS = 4
_WORDS = frozenset(["A", "Am", "Em"])
_TABLATURE = re.compile(
    r"^(?![Aa]-++h$)[A-Ga-g]?[#b]? ?[|:]?[\dhpbrx/\\~|]{0,4}--[-\dhpbrx/\\~| ]{6,}$\n?", re.M
)
_CHORDPRO_COMMENT = re.compile(r"^#.*\n?", re.M)
_CHORDPRO_DIRECTIVE = re.compile(
    r"^\{(?:(?:t|st|title|subtitle|artist|album|composer|lyricist|text|music|translation|ccli|key"
    r"|capo|tempo|time|year|duration|copyright|define|meta|columns|tag|x_\w+) ?:[^\n]{0,300}"
    r"|eo[cvbt]|sot|new_song|ns|end_of_\w+)\}$",
    re.M | re.I,
)
_CHORDPRO_LABEL = re.compile(
    r"^\{(?:start_of_(chorus|verse|bridge)(?::[^\n]{0,80})?|so([cvb])"
    r"|(?:c|ci|comment|comment_italic) ?: ?([^\n]{0,200}))\}$",
    re.M | re.I,
)
_ABBREVIATED = {"c": "chorus", "v": "verse", "b": "bridge"}


def strip_chords(text: str, changes: Changes) -> str:
    if "{" in text:
        text = _strip_chordpro(text, changes)
    if "--" in text:
        text = changes.replace("chords", _TABLATURE, text)
    if "[" in text:
        text = _strip_bracketed(text, changes)
    rows = _CHORD_LINE.findall(text)
    edges = {edge.strip() for edge in _FIRST.findall(text) + _LAST.findall(text)} - _WORDS
    has_edges = _are_chords(edges)
    if not (has_edges or _has_chord_rows(rows)):
        return text
    # Where chords have rows of their own, the odd letter beside the words is sung: "plan B".
    has_edges = has_edges or len(edges) > _ODD_LETTERS
    kept = []
    for line in text.split("\n"):
        bare = line
        if len(line) <= limits.LINE_CHARACTERS:
            bare = "" if _CHORD_LINE.fullmatch(line) else _trimmed(line) if has_edges else line
        if bare != line:
            changes.record("chords", line, bare)
        if bare or not line:
            kept.append(bare)
    return "\n".join(kept)


def _has_chord_rows(rows: list[str]) -> bool:
    if any(_CERTAIN.search(row) or _LIKELY.search(row) for row in rows):
        return True
    # Rows of plain letters are chords if there are several, and they do not spell anything.
    plain = {row for row in rows if len(set(row.split())) > 1 and not set(row) & set(",-")}
    return len(plain) > 1 and sum(not _is_spelling(row) for row in plain) > 1


def _is_spelling(row: str) -> bool:
    letters = row.replace(" ", "").lower()
    return letters in "abcdefg" or (len(letters) > 2 and letters in dictionary())


def _are_chords(edges: set[str]) -> bool:
    likely = sum(edge in _ALSO_NAMES or _LIKELY.search(edge) is not None for edge in edges)
    return likely > 1 or any(_CERTAIN.search(edge) for edge in edges - _ALSO_NAMES)


def _trimmed(line: str) -> str:
    if first := _FIRST.match(line):
        # "A", "Am" and "Em" next to the words may well be sung.
        last_token = first[0].split()[-1]
        line = line[first.end() - (len(last_token) + 1 if last_token in _WORDS else 0) :]
    last = _LAST.search(line)
    return line[: last.start()] if last and last[0].strip() not in _WORDS else line


def _strip_bracketed(text: str, changes: Changes) -> str:
    found = _IN_BRACKETS.findall(text)
    if not found:
        return text
    changes.record("chords", " ".join(found))
    lines = ((line, _IN_BRACKETS.sub("", line).strip()) for line in text.split("\n"))
    return "\n".join(bare for line, bare in lines if bare or not line)


def _strip_chordpro(text: str, changes: Changes) -> str:
    if not (_CHORDPRO_DIRECTIVE.search(text) or _CHORDPRO_LABEL.search(text)):
        return text
    text = changes.replace("ChordPro", _CHORDPRO_COMMENT, text)
    text = changes.replace("ChordPro", _CHORDPRO_DIRECTIVE, text)

    def label(match: re.Match[str]) -> str:
        written = f"[{match[1] or match[3] or _ABBREVIATED.get((match[2] or '').lower(), '')}]"
        changes.record("ChordPro", match[0], written)
        return written

    return _CHORDPRO_LABEL.sub(label, text)
