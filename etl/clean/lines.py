"""Reading each line as sung words, a direction or a remark."""

import functools
import re
from typing import NamedTuple

from etl.clean import limits, remarks
from etl.clean.changes import Changes
from etl.clean.credits import is_credit
from etl.clean.directions import KINDS, Direction, Mark, parse
from etl.clean.inline_marks import is_starred, strip_marks
from etl.clean.labels import CUE, ENCLOSED_LINE, THINGS, Place, read_label
from etl.clean.names import SPEAKER, Names
from etl.clean.words import is_capitalised


class Sung(NamedTuple):
    text: str
    times: int = 1
    # The line with its repeat mark.
    written: str = ""


# None is a blank line.
Item = Sung | Mark | None

_SIGN = re.compile(r"[(\[{<*~:：©℗#]")
_REMARK_CUES = (
    " by", " -", " –", " —", "copyright", "producer", "time ", "inc", "ltd", "llc",
    "transcribed", "lyrics", "www.", "rights", "capo", "spoken",
)  # fmt: skip
_BROKEN_BRACKETS = re.compile(r"\[([^\[\]\n]{1,200}(?:\n[^\[\]\n]{0,200}){1,12})\]")
_BARE_COUNT = re.compile(
    r"(?<=[^\d\s])(?<!\b[Aa])(?<!\b[Mm]y)(?<!\b[Tt]he)"  # "in my x5"
    r"(?:,? (?:[-/] ?)?|(?<=\)))([x×] ?\d\d?|X ?2|\d\d?[xX×])\.?$"
)
_END_OF = re.compile(r"end of (?:pre-)?([a-z]+)(?::|(?<!break)(?<!drop) (?=(?-i:[A-Z])))", re.I)
_FADE = re.compile(r"(?:(?<=[.…] )|(?<=\.\.))(?:fade to end|music fades?)\W{0,4}$", re.I)
_DASHED_NAME = re.compile(r"(.{1,60}?) [-–—](?: |$)")
_LETTER = re.compile(r"[^\W_]")
_CLOSING_LINES = 6
_SINGER = re.compile(r"\b(?:I|me|my)\b(?!.*(?:lyric|correct|mail))")


def read_lines(text: str, names: Names, changes: Changes) -> list[Item]:
    if "[" in text:
        text = _BROKEN_BRACKETS.sub(functools.partial(_mend_brackets, changes=changes), text)
    lines = text.split("\n")
    items: list[Item] = []
    for number, line in enumerate(lines):
        if not line:
            items.append(None)
        elif len(line) <= limits.LINE_CHARACTERS and _is_plain(line):
            items.append(Sung(line))
        else:
            # What follows a label or a removed line opens the stanza in its turn.
            opens = not items or not isinstance(items[-1], Sung)
            closes = number + 1 == len(lines) or not lines[number + 1]
            is_closing = len(lines) - number <= _CLOSING_LINES
            items += _read_line(line, Place(opens, closes), is_closing, names, changes)
    return items


@functools.lru_cache(maxsize=1024)
def _is_plain(line: str) -> bool:
    """True for the many lines to which no rule can apply."""
    lower = line.lower()
    if _SIGN.search(line) or any(cue in lower for cue in _REMARK_CUES) or CUE.search(lower):
        return False
    return _LETTER.search(line) is not None


def _mend_brackets(match: re.Match[str], changes: Changes) -> str:
    """Square brackets over several lines hold a long note, or else backing vocals."""
    first, *rest = match[1].split("\n")
    is_note = remarks.is_stage_direction(first) and not remarks.looks_sung(first)
    if is_note and len(rest) <= 2 and all(map(_continues_note, rest)):
        mended = " ".join(match[0].split())
    elif parse(first.partition(":")[0]):  # a label whose bracket closes after its words
        mended = f"[{first}]\n" + "\n".join(rest)
    else:
        mended = f"({match[1]})"
    changes.record("brackets", match[0], mended)
    return mended


def _continues_note(line: str) -> bool:
    return not line or is_capitalised(line) or remarks.is_stage_direction(line)


def _read_line(
    line: str, place: Place, is_closing: bool, names: Names, changes: Changes
) -> list[Item]:
    if len(line) <= limits.LINE_CHARACTERS:
        if direction := read_label(line, place, names):
            return [Mark(direction, line)]
        if rule := _removing_rule(line, place, is_closing, names):
            changes.record(rule, line)
            return []
    if "://" in line or "www." in line.lower():
        line = changes.replace("link", remarks.LINK, line).strip()
    opening, written = _strip_start(line, place, names, changes)
    before, line, times, after = strip_marks(written, names, changes)
    if len(line) <= limits.LINE_CHARACTERS:
        count = _BARE_COUNT.search(line)
        if count and not names.is_in_title(count[1]) and (counted := parse(count[1])):
            line, times = line[: count.start()], counted.times or 1
            if times == 1:
                changes.record("label", count[0])
        if place.closes_stanza:
            line = changes.replace("remark", _FADE, line).strip()
    if _LETTER.search(line):
        return [*opening, *before, Sung(line, times, written if times > 1 else ""), *after]
    if line or times > 1:
        changes.record("separator", line or written)
    return [*opening, *before, *after]


def _removing_rule(line: str, place: Place, is_closing: bool, names: Names) -> str | None:
    if remarks.LINK.search(line) and not _SINGER.search(line):
        return "link"
    if names.is_heading(line):
        return "heading"
    is_at_edge = place.opens_stanza or place.closes_stanza or is_closing
    if is_at_edge and is_credit(line, names, is_set_apart=place.is_alone):
        return None if names.is_in_title(line) else "credit"
    enclosed = ENCLOSED_LINE.fullmatch(line)
    if not enclosed:
        return "remark" if place.opens_stanza and line.lower() == "spoken" else None
    opener, inside = enclosed[1][0], enclosed[1][1:-1].strip("* ")
    if remarks.is_hint(inside.rstrip(":")):
        return "remark"
    if opener == "[" or is_starred(enclosed[1]):
        is_sung = names.is_backing_vocal if opener == "[" else names.is_sung_in_stars
        if not is_sung(inside):
            return "remark"
    if opener in "{<" and remarks.is_stage_direction(inside) and not remarks.looks_sung(inside):
        return "remark"
    if inside.endswith(":") or line.endswith(":"):
        return "performer" if names.is_speaker(inside.rstrip(":"), stands_alone=True) else None
    # In mid-stanza, a name in parentheses is the singer calling it.
    is_set_off = place.opens_stanza or opener != "(" or line.endswith("-")
    return "performer" if is_set_off and names.is_artist(inside) and "!" not in line else None


def _strip_start(line: str, place: Place, names: Names, changes: Changes) -> tuple[list[Mark], str]:
    """Takes a label or a name from in front of the words."""
    if (end := _END_OF.match(line)) and end[1].lower() in KINDS:
        return [Mark(parse(end[0]) or Direction(is_silent=True), end[0])], line[end.end() :].strip()
    if speaker := SPEAKER.match(line):
        rest = line[speaker.end() :]
        if speaker[1].lower() in THINGS and speaker[1].istitle() and rest[:1].islower():
            return [], line  # "Break: my heart"
        if speaker[1].lower() == "repeat" and rest:
            return [], line
        if (direction := parse(speaker[1])) and (direction.targets or direction.is_repeat):
            return [Mark(direction, speaker[0])], rest
        # One capitalised word and a colon in mid-stanza lead on to the next line.
        stands_alone = not rest and (place.opens_stanza or " " in speaker[1] or names.has_cast)
        if names.is_speaker(speaker[1], stands_alone=stands_alone):
            changes.record("performer", speaker[0])
            return [], rest
    if (dashed := _DASHED_NAME.match(line)) and names.is_artist(dashed[1]):
        rest = line[dashed.end() :]
        if not (rest[:1].islower() and line[0].isupper()):  # "Ada Vale - that's the name"
            changes.record("performer", dashed[0])
            return [], rest
    return [], line
