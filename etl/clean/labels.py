"""Whether a whole line is a label or a repeat instruction, or only looks like one."""

import re
from dataclasses import replace
from typing import NamedTuple

from etl.clean import remarks
from etl.clean.directions import KINDS, Direction, Target, parse
from etl.clean.names import Names
from etl.clean.words import is_capitalised, words

# Words in any of Wurzinger's decorations. Stars inside a word are censorship.
BOX = re.compile(
    r"\((?:[^()]|\([^()]{0,80}\)){1,160}+\)|\[(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,290}+\]"
    r"|\{[^{}]{1,160}\}|<(?:[^<>]|<[^<>]{0,20}>){1,160}+>"
    r"|(?<![\w*])\*{1,3}[^*\s](?:[^*]{0,80}[^*\s])?\*{1,3}(?![\w*])|(?<![\w~])~[^~]{1,80}~(?!\w)"
)
BOXED_LINE = re.compile(rf"[-=_ ]{{0,30}}+({BOX.pattern})[-=_:. ]{{0,30}}")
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


class Place(NamedTuple):
    opens_stanza: bool
    closes_stanza: bool

    @property
    def is_alone(self) -> bool:
        return self.opens_stanza and self.closes_stanza


def read_label(line: str, place: Place, names: Names) -> Direction | None:
    boxed = BOXED_LINE.fullmatch(line)
    if not boxed and line[0] not in "([{<*~" and not CUE.search(line.lower()):
        return None
    if direction := parse(line):
        is_plain = line[0] not in "[{<*~" and not line.endswith((":", ":)"))
        return None if is_plain and _may_be_sung(line, direction, place, names) else direction
    opener, inside = (boxed[1][0], boxed[1][1:-1]) if boxed else ("", line)
    if (head := _HEAD.match(inside)) and (direction := parse(head[1])) and direction.targets:
        is_sure = opener == "[" or (line.endswith("):") and not boxed)
        if not is_sure and set(words(head[1])) <= ALSO_SUNG:
            return None
        return _with_performers(direction, head[2], is_sure, bool(boxed), names)
    if opener and not remarks.looks_sung(inside):
        found = words(inside.partition(":")[0])
        if opener == "[" or (_OF_THE_SHEET & set(found) and not remarks.is_personal(found)):
            return _described(found)
    return None


def is_shouted_count(inside: str, direction: Direction) -> bool:
    """Singers call "(One time)", "(Two times)" and "(One more time)"."""
    return direction.times == 1 or inside.startswith("Two") or "more" in inside.lower()


def _with_performers(
    direction: Direction, tail: str, is_sure: bool, is_boxed: bool, names: Names
) -> Direction | None:
    """A label such as "Chorus: Ada Vale *repeat x3*"."""
    count = _COUNT.search(tail)
    performers = (tail[: count.start()] if count else tail).strip(" :([{<*~>}])")
    if not is_sure:
        is_short = is_boxed or (count is not None and " " not in performers)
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
    if any(map(str.isdigit, line)):
        return not direction.targets and not direction.is_repeat and names.is_in_title(line)
    if names.is_in_title(line) and found != ["instrumental"]:
        return not (place.is_alone and in_parentheses)
    if len(found) > 1 and len(set(found)) == 1 and (not direction.targets or ")" not in line[:-1]):
        return True  # "repeat, repeat"
    if direction.is_repeat:
        is_counted = not {"times", "twice", "thrice", "fade", "end"}.isdisjoint(found)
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
    return not in_parentheses and (found[0] in ("i", "and") or (has_filler and not is_ending))


def _may_be_sung_without_words(line: str, found: list[str], place: Place) -> bool:
    """For a fade or an instrument."""
    plain = " ".join(found)
    if line.startswith("("):
        return plain in ("bass", "drum", "drums") and not place.is_alone
    if plain in ("fade", "fade out", "fadeout"):
        return not (place.closes_stanza and (place.is_alone or line.isupper()))
    return not (plain in ("fade to end", "music fade", "music fades") and place.closes_stanza)
