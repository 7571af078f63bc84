"""Whether a whole line is a label or a repeat instruction, or only looks like one."""

import re
from dataclasses import replace
from typing import NamedTuple

from etl.clean import remarks
from etl.clean.directions import KINDS, Direction, Target, parse
from etl.clean.names import Names
from etl.clean.words import is_capitalised
from lyricsdb.songs.wording import words

# Words in any of Wurzinger's decorations. Stars inside a word are censorship.
ENCLOSED = re.compile(
    r"\((?:[^()]|\([^()]{0,80}\)){1,160}+\)|\[(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,290}+\]"
    r"|\{[^{}]{1,160}\}|<(?:[^<>]|<[^<>]{0,20}>){1,160}+>"
    r"|(?<![\w*])\*{1,3}[^*\s](?:[^*]{0,80}[^*\s])?\*{1,3}(?![\w*])|(?<![\w~])~[^~]{1,80}~(?!\w)"
)
ENCLOSED_LINE = re.compile(rf"[-=_ ]{{0,30}}+({ENCLOSED.pattern})[-=_:. ]{{0,30}}")
_CUES = "|".join([*KINDS, "rea?peat(?:s|ed|ing)?", "fade(?:s|out)?"])
# For lower-case text.
CUE = re.compile(rf"(?<![a-z])(?:pre|post)?(?:{_CUES})(?![a-wyz])|\d ?x|x ?\d|×")
# Alone on a line these are sung as often as not.
ALSO_SUNG = frozenset(["solo", "break", "breakdown", "drop", "fade", "instrument", "repeat"])

_HEAD = re.compile(r"([^:]{1,60}?)(?::|--| ?[-–—] | [-–—]|(?<=[\ds])-(?=[A-Z])| \()(.*)")
_COUNT = re.compile(
    r"(?<![\w$])(?:repeat )?(?:[x×*] ?\d{1,9}|\d{1,9} ?[x×]|twice|\w{1,9} times)(?!\w)", re.I
)
_LINKING = frozenset(["and", "then", "a", "i", "of", "with", "to", "song", "out", "music"])
_OF_THE_SHEET = frozenset(["chorus", "verse", "verses"])
# With one of these, words in parentheses about a chorus are a note. "(Join the chorus)" is not.
_OF_A_NOTE = frozenset(
    """repeat repeats repeated times fade fades fading version versions between during over
    under alternate alternative altered modified extended half partial short additional girl
    boy""".split()
)
# Bare or in parentheses, these are things as often as parts of a song.
THINGS = ALSO_SUNG | {"bridge", "hook", "refrain", "introduction"}
_SHOUTED_COUNT = re.compile(r"Two|(?i:.*more|once,? twice|\d{3,9} times|1 time$)")
_SUNG_SOUNDS = ("bass", "drum", "drums", "drum and bass", "electric", "steel", "musical")


class Place(NamedTuple):
    opens_stanza: bool
    closes_stanza: bool

    @property
    def is_alone(self) -> bool:
        return self.opens_stanza and self.closes_stanza


def read_label(line: str, place: Place, names: Names) -> Direction | None:
    enclosed = ENCLOSED_LINE.fullmatch(line)
    if not enclosed and line[0] not in "([{<*~" and not CUE.search(line.lower()):
        return None
    if direction := parse(line):
        is_plain = line[0] not in "[{<*~" and not line.endswith((":", ":)"))
        return None if is_plain and _may_be_sung(line, direction, place, names) else direction
    opener, inside = (enclosed[1][0], enclosed[1][1:-1]) if enclosed else ("", line)
    if (head := _HEAD.match(inside)) and (direction := parse(head[1])) and direction.targets:
        is_sure = opener == "[" or (line.endswith("):") and not enclosed)
        if not is_sure and set(words(head[1])) <= ALSO_SUNG:
            return None
        return _with_performers(direction, head[2], is_sure, bool(enclosed), names)
    if opener and not remarks.looks_sung(inside):
        found = words(inside.partition(":")[0])
        if opener == "[" or _describes_section(inside, found):
            return _described(found)
    return None


def _describes_section(inside: str, found: list[str]) -> bool:
    if _OF_THE_SHEET.isdisjoint(found) or remarks.is_personal(found):
        return False
    others = " ".join(word for word in found if word not in KINDS)
    if not _OF_A_NOTE.isdisjoint(found) or remarks.is_stage_direction(others):
        return True
    is_heading = is_capitalised(inside) and {"the", "a", "of"}.isdisjoint(found)
    return is_heading or any(map(str.isdigit, inside))


def is_sentence(found: list[str]) -> bool:
    """For a direction's words: "I refrain", "and repeat"."""
    return found[0] in ("i", "and") and len(found) > 1 and "fade" not in found


def is_shouted_count(inside: str, direction: Direction) -> bool:
    """Singers call "(One time)", "(Two times)" and "(One more time)"."""
    if direction.is_repeat or not direction.times:
        return False
    is_spelled = direction.times == 1 and not any(map(str.isdigit, inside))
    return is_spelled or _SHOUTED_COUNT.match(inside) is not None


def _with_performers(
    direction: Direction, tail: str, is_sure: bool, is_enclosed: bool, names: Names
) -> Direction | None:
    """A label such as "Chorus: Ada Vale *repeat x3*"."""
    count = _COUNT.search(tail)
    performers = (tail[: count.start()] if count else tail).strip(" :([{<*~>}])")
    if not is_sure:
        is_short = is_enclosed or (count is not None and " " not in performers)
        is_named = (is_short and is_capitalised(performers)) or names.is_performers(performers)
        if not is_named or remarks.looks_sung(performers):
            return None
    if count and (counted := parse(count[0])):
        *others, last = direction.targets
        direction = replace(direction, targets=[*others, last._replace(times=counted.times)])
    return replace(direction, is_silent=direction.is_silent or "instrumental" in tail.lower())


def _described(found: list[str]) -> Direction | None:
    """A free description, such as "Spoken Outro", labels what follows and repeats nothing."""
    kinds = [KINDS[word] for word in found if word in KINDS]
    if not kinds:
        return Direction(is_silent=True) if "repeat" in found else None
    return Direction([Target(kinds[0], " ".join(found))], is_silent="instrumental" in kinds)


def _may_be_sung(line: str, direction: Direction, place: Place, names: Names) -> bool:
    """For a line that reads as a direction, but is bare or in a backing vocal's parentheses."""
    found = words(line)
    in_parentheses = line.startswith("(")
    if not in_parentheses and _is_bare_phrase(found, direction, place):
        return True
    if any(map(str.isdigit, line)):
        if direction.targets or direction.is_repeat:
            return False
        return names.is_in_title(line) or is_shouted_count(line.strip("()"), direction)
    if names.is_in_title(line) and found != ["instrumental"]:
        return not (place.is_alone and in_parentheses)
    if len(found) > 1 and len(set(found)) == 1 and (not direction.targets or ")" not in line[:-1]):
        return True  # "repeat, repeat"
    if is_sentence(found) and not (direction.is_repeat and direction.targets):
        return True
    if direction.is_repeat:
        is_counted = not {"times", "twice", "thrice", "fade", "end", "repeats"}.isdisjoint(found)
        is_lone = len(found) == 1 and (in_parentheses or place.closes_stanza)
        return not (direction.targets or direction.last_lines or is_counted or is_lone)
    if not direction.targets:
        if direction.times:
            return not in_parentheses or is_shouted_count(line[1:], direction)
        return _may_be_sung_without_words(line, found, place)
    if ALSO_SUNG.issuperset(set(found) - _LINKING) or found == ["bass", "drop"]:
        is_known = in_parentheses and found in (["solo"], ["instrument"])
        return not (is_known or (place.is_alone and len(found) == 1))
    # "Bridge of song" and "I refrain" are words; a label needs no such help.
    has_filler = not {"of", "with", "to", "song", "music"}.isdisjoint(found)
    is_ending = found[0] == "end" or "fade" in found or "ad" in found
    return not in_parentheses and has_filler and not is_ending


def _is_bare_phrase(found: list[str], direction: Direction, place: Place) -> bool:
    """Such as "One drop" or "Steel bridge". A label would stand first in its stanza, or last."""
    if not direction.targets or direction.is_repeat or len(found) < 2 or found[0] == "end":
        return False
    sections = {word for word in found if word in KINDS}
    if found[0] in ("one", "steel", "electric") and len(found) == 2 and "solo" not in found:
        return True
    if direction.is_silent or place.is_alone or not sections:
        return False
    if sections <= ALSO_SUNG:
        return not (place.opens_stanza and found[1:] in (["1"], ["2"], ["3"]))
    if any(char.isdigit() for word in found for char in word) or direction.targets[0].times:
        return False
    is_inside = not (place.opens_stanza or place.closes_stanza)
    if found[0] in ("first", "second", "third", "last", "final"):
        return is_inside or (sections <= THINGS and not place.opens_stanza)
    return sections <= THINGS and found[-1] == "out"


def _may_be_sung_without_words(line: str, found: list[str], place: Place) -> bool:
    """For a fade or an instrument."""
    plain = " ".join(found)
    if line.startswith("("):
        return plain in _SUNG_SOUNDS and not place.is_alone
    if plain in ("fade", "fade out", "fadeout"):
        return not (place.closes_stanza and (place.is_alone or line.isupper()))
    return not (plain in ("fade to end", "music fade", "music fades") and place.closes_stanza)
