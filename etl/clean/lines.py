"""Reading each line as sung words, a direction or a remark."""

import re
from typing import NamedTuple

from etl.clean import limits, remarks
from etl.clean.changes import Changes
from etl.clean.directions import KINDS, Direction, Target, parse
from etl.clean.remarks import Names
from etl.clean.words import words


class Sung(NamedTuple):
    text: str
    times: int = 1
    # The line with its repeat mark.
    written: str = ""


class Mark(NamedTuple):
    direction: Direction
    written: str


# None is a blank line.
Item = Sung | Mark | None


class Place(NamedTuple):
    opens_stanza: bool
    closes_stanza: bool


_BOX = (
    r"\((?:[^()]|\([^()]{0,80}\)){1,160}+\)|\[(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,240}+\]"
    r"|\{[^{}]{1,160}\}|<(?:[^<>]|<[^<>]{0,20}>){1,160}+>"
    r"|(?<![\w*])\*{1,3}[^*\s](?:[^*]{0,80}[^*\s])?\*{1,3}(?![\w*])|(?<![\w~])~[^~]{1,80}~(?!\w)"
)
_ANY_BOX = re.compile(_BOX)
_BOXED_LINE = re.compile(rf"[-=_ ]{{0,30}}({_BOX})[-=_:. ]{{0,30}}")
_OPENERS = "([{<*~"
_CUES = "|".join([*KINDS, "repeat(?:s|ed|ing)?", "fades?"])
_CUE = re.compile(rf"(?<![a-z])(?:pre|post)?(?:{_CUES})(?![a-wyz])|\dx|x ?\d|×")
_SIGN = re.compile(r"[(\[\]{<*~:©℗#]| [-–—] ")
_CREDIT_CUE = re.compile(
    r" by\b|copyright|producer|time |inc\b|ltd|llc|transcribed|lyrics|www\.|rights|capo"
)
_HEAD = re.compile(r"([^:]{1,60}?)(?::|--| ?[-–—] | [-–—]|(?<=[\ds])-(?=[A-Z])| \()(.*)")
_COUNT = re.compile(
    r"(?<![\w$])(?:repeat )?(?:[x×*] ?\d{1,9}|\d{1,9} ?[x×]|twice|\w+ times)(?!\w)", re.I
)
_BARE_COUNT = re.compile(r"(?<=[^\d\s])[ ,]?[ /-] ?([x×] ?\d{1,9}|X ?2|\d{1,9}[xX×])\.?$")
_END_OF = re.compile(r"end of ([a-z-]+)(:| (?=(?-i:[A-Z])))", re.I)
_FADE = re.compile(r"(?:^|(?<=[.…,] )|(?<=\.\.))(?:fade to end|music fades?)\W{0,4}$", re.I)
_DASHED_NAME = re.compile(r"(.{1,60}?) [-–—] (?=\S)")
_LETTER = re.compile(r"[^\W_]")
# Alone on a line these are sung as often as not.
_ALSO_SUNG = frozenset("solo break breakdown drop fade instrument repeat".split())


def read_lines(text: str, names: Names, changes: Changes) -> list[Item]:
    lines = text.split("\n")
    reader = _LineReader(names, changes)
    items: list[Item] = []
    for number, line in enumerate(lines):
        lower = line.lower()
        if not line:
            items.append(None)
        elif _SIGN.search(line) or _CUE.search(lower) or _CREDIT_CUE.search(lower):
            # What follows removed lines or a label opens the stanza in its turn.
            opens = not items or not isinstance(items[-1], Sung)
            closes = number + 1 == len(lines) or not lines[number + 1]
            items += reader.read(line, Place(opens, closes), len(lines) - number)
        elif _LETTER.search(line):
            items.append(Sung(line))
        else:
            changes.record("separator", line)
    return items


class _LineReader:
    def __init__(self, names: Names, changes: Changes) -> None:
        self.names = names
        self.changes = changes

    def read(self, line: str, place: Place, lines_left: int) -> list[Item]:
        if len(line) <= limits.LINE_CHARACTERS:
            if direction := self._whole_direction(line, place):
                return [Mark(direction, line)]
            if rule := self._remark(line, place, lines_left):
                self.changes.record(rule, line)
                return []
        before: list[Item] = []
        after: list[Item] = []
        line = self._strip_start(line.strip(), place, before)
        written = line
        line, times = self._strip_boxes(line, before, after)
        if len(line) <= limits.LINE_CHARACTERS:
            if (count := _BARE_COUNT.search(line)) and not self._is_title(count[1]):
                line, times = line[: count.start()], _times(parse(count[1])) or 1
            if place.closes_stanza:
                line = self.changes.replace("remark", _FADE, line).strip()
        if not _LETTER.search(line):
            if line:
                self.changes.record("separator", line)
            return before + after
        return [*before, Sung(line, times, written if times > 1 else ""), *after]

    def _is_title(self, text: str) -> bool:
        return self.names.title_words >= set(words(text))

    def _whole_direction(self, line: str, place: Place) -> Direction | None:
        boxed = _BOXED_LINE.fullmatch(line)
        is_boxed = line.lstrip("-=_ ")[:1] in _OPENERS or line.endswith("]") and "[" not in line
        if not is_boxed and not _CUE.search(line.lower()):
            return None
        if direction := parse(line):
            is_plain = line[0] not in "[{<*~" and not line.endswith(":")
            return None if is_plain and self._may_be_sung(line, direction, place) else direction
        inside = boxed[1][1:-1] if boxed else line
        if (head := _HEAD.match(inside)) and (direction := parse(head[1])) and direction.targets:
            return self._with_performers(direction, head[1], head[2], boxed[1][0] if boxed else "")
        if boxed and boxed[1][0] == "[" and not remarks.looks_sung(inside):
            return _loose_label(inside)
        return None

    def _with_performers(
        self, direction: Direction, head: str, tail: str, opener: str
    ) -> Direction | None:
        """A label such as "Chorus: Ada Vale *repeat x3*"."""
        count = _COUNT.search(tail)
        performers = (tail[: count.start()] if count else tail).strip(" :([{<*~>}])")
        if opener != "[":
            if set(words(head)) <= _ALSO_SUNG or remarks.looks_sung(performers):
                return None
            is_name = opener or (count and len(performers.split()) < 2)
            if not (remarks.is_capitalised(performers) if is_name else False) and not (
                self.names.is_performers(performers)
            ):
                return None
        if count and (times := _times(parse(count[0]))):
            direction.targets[-1] = direction.targets[-1]._replace(times=times)
        direction.is_silent |= "instrumental" in tail.lower()
        return direction

    def _may_be_sung(self, line: str, direction: Direction, place: Place) -> bool:
        """For a line that reads as a direction, but is bare or in a backing vocal's parentheses."""
        found = words(line)
        in_parentheses = line.startswith("(")
        if any(character.isdigit() for character in line):
            return not direction.targets and not direction.is_repeat and self._is_title(line)
        is_alone = place.opens_stanza and place.closes_stanza
        if self._is_title(line) or (len(found) > 1 and len(set(found)) == 1 and "," in line):
            return not is_alone or not in_parentheses
        if direction.is_repeat:
            is_ordinary = not direction.targets and not direction.last_lines
            has_more = not {"times", "twice", "thrice", "fade", "end"}.isdisjoint(found)
            is_sure = has_more or (len(found) == 1 and (in_parentheses or place.closes_stanza))
            return is_ordinary and not is_sure
        if not direction.targets:
            if direction.times:
                return not in_parentheses or _is_shouted_count(line[1:], direction)
            if "fade" in found or "fades" in found:
                is_cue = " ".join(found) in ("fade", "fade out", "fade to end", "music fade")
                is_set_off = is_alone or line.islower() or len(found) > 2 or "music" in found
                return not (in_parentheses or (is_cue and is_set_off and place.closes_stanza))
            return not in_parentheses or (found[0] in ("bass", "drums", "drum") and not is_alone)
        if _ALSO_SUNG.issuperset(set(found) - {"and", "to", "out", "a", "i", "then", "of", "with"}):
            is_known = in_parentheses and found in (["solo"], ["instrument"])
            return not (is_known or (is_alone and len(found) == 1))
        # "Bridge of song" and "I refrain" are words; a label needs no such help.
        has_filler = not {"of", "with", "to", "song", "out", "music"}.isdisjoint(found)
        is_ending = found[0] == "end" or "fade" in found or "ad" in found
        return not in_parentheses and (found[0] in ("i", "and") or (has_filler and not is_ending))

    def _remark(self, line: str, place: Place, lines_left: int) -> str | None:
        """The rule by which the whole line goes."""
        if remarks.LINK.search(line):
            return "link"
        if self.names.is_heading(line):
            return "heading"
        is_at_edge = place.opens_stanza or place.closes_stanza or lines_left <= 6
        if is_at_edge and remarks.is_credit(line):
            return "credit"
        boxed = _BOXED_LINE.fullmatch(line)
        if not boxed:
            return None
        opener, inside = boxed[1][0], boxed[1][1:-1].strip("* ")
        if opener in "[*" and not remarks.looks_sung(inside):
            return "remark"
        if remarks.is_hint(inside.rstrip(":")):
            return "remark"
        name = inside.rstrip(":- ")
        if name != inside or line.endswith(":"):
            return "performer" if self.names.is_speaker(name, stands_alone=True) else None
        return (
            "performer"
            if self.names.is_artist(name) and (place.opens_stanza or opener != "(")
            else None
        )

    def _strip_start(self, line: str, place: Place, before: list[Item]) -> str:
        """A label or a name in front of the words."""
        if (end := _END_OF.match(line)) and end[1].lower().removeprefix("pre-") in KINDS:
            before.append(Mark(Direction([Target(end[1].lower())], is_silent=True), end[0]))
            return line[end.end() :].strip()
        if speaker := remarks.SPEAKER.match(line):
            rest = line[speaker.end() :]
            if (direction := parse(speaker[1])) and (direction.targets or direction.is_repeat):
                before.append(Mark(direction, speaker[0]))
                return rest
            if self.names.is_speaker(speaker[1], stands_alone=not rest and place.opens_stanza):
                self.changes.record("performer", speaker[0])
                return rest
        if (dashed := _DASHED_NAME.match(line)) and self.names.is_artist(dashed[1]):
            self.changes.record("performer", dashed[0])
            return line[dashed.end() :]
        if line.endswith((" -", " –")) and self.names.is_artist(line[:-2]):
            self.changes.record("performer", line)
            return ""
        return line

    def _strip_boxes(self, line: str, before: list[Item], after: list[Item]) -> tuple[str, int]:
        """Bracketed marks among the words, and how often they say that the line is sung."""
        times = 1
        is_short = len(line) <= limits.LINE_CHARACTERS
        end = len(line.rstrip(" .…:"))
        kept = []
        position = 0
        for box in _ANY_BOX.finditer(line):
            written, opener, inside = box[0], box[0][0], box[0][1:-1].strip("* ")
            is_first, is_last = box.start() == 0, box.end() >= end
            direction = parse(written)
            if direction and opener == "(" and self._is_echo(inside, direction, line, is_short):
                direction = None
            if opener == "[" and not direction and not remarks.looks_sung(inside):
                direction = self._whole_direction(written, Place(True, True))
            replacement = ""
            if direction and is_short and (is_first or is_last) and not direction.is_silent:
                if direction.targets or direction.last_lines:
                    (before if is_first else after).append(Mark(direction, written))
                elif (times := direction.times or 1) == 1:
                    self.changes.record("label", written)
            elif direction:
                self.changes.record("label", written)
            else:
                is_name = is_first and line[box.end() : box.end() + 1] == ":"
                replacement = self._box_words(written, inside, is_first, is_name)
                if replacement != written:
                    rule = "brackets" if replacement else "remark"
                    self.changes.record(rule, written, replacement)
            kept += [line[position : box.start()], replacement]
            position = box.end()
            if is_first and not replacement:
                position = len(line) - len(line[position:].lstrip(":- "))
        return " ".join("".join([*kept, line[position:]]).split()), times

    def _is_echo(self, inside: str, direction: Direction, line: str, is_short: bool) -> bool:
        """A backing vocal that happens to be a direction's word: "all alone, solo (solo)"."""
        if any(map(str.isdigit, inside)):
            return False
        if is_short and all(words(line).count(word) > 1 for word in words(inside)):
            return True
        if not direction.targets and direction.times and not direction.is_repeat:
            return _is_shouted_count(inside, direction)
        is_section = any(target.kind not in _ALSO_SUNG for target in direction.targets)
        return not (
            is_section
            or direction.is_repeat
            or "fade" in inside.lower()
            or " solo" in inside.lower()
        )

    def _box_words(self, written: str, inside: str, is_first: bool, has_colon: bool) -> str:
        """What stays of a box that is no direction."""
        opener = written[0]
        name = inside.rstrip(":")
        if remarks.is_hint(name) or (opener == "*" and not remarks.looks_sung(inside)):
            return ""
        if (
            is_first
            and (has_colon or name != inside)
            and self.names.is_speaker(name, stands_alone=True)
        ):
            return ""
        if opener != "(" and self.names.is_artist(name):
            return ""
        if opener != "[":
            return written
        if remarks.looks_sung(inside) and " " in inside:
            return f"({inside})"
        is_name = name != inside or (
            is_first and remarks.is_capitalised(inside) and "?" not in inside
        )
        if is_name or remarks.is_stage_direction(inside) or not any(map(str.isalpha, inside)):
            return ""
        # A transcriber's guess, or a word that the radio edit mutes.
        return inside.rstrip("?")


def _times(direction: Direction | None) -> int | None:
    return direction.times if direction else None


def _is_shouted_count(inside: str, direction: Direction) -> bool:
    """ "(One time)" and "(Two times)" are calls that singers make."""
    return direction.times == 1 or inside.startswith("Two")


def _loose_label(inside: str) -> Direction | None:
    """A free description in square brackets, such as "Spoken Outro", labels but repeats nothing."""
    found = words(inside.partition(":")[0])
    kinds = [KINDS[word] for word in found if word in KINDS]
    if not kinds:
        return None
    return Direction([Target(kinds[0], " ".join(found))], is_silent="instrumental" in kinds)
