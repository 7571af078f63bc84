"""Marks in brackets or stars among the sung words of a line."""

from typing import NamedTuple

from etl.clean import limits, remarks
from etl.clean.changes import Changes
from etl.clean.directions import Direction, Mark, parse
from etl.clean.labels import ALSO_SUNG, ENCLOSED, Place, is_sentence, is_shouted_count, read_label
from etl.clean.names import Names
from etl.clean.words import is_capitalised
from lyricsdb.songs.wording import words


class Stripped(NamedTuple):
    before: list[Mark]
    text: str
    times: int
    after: list[Mark]


def strip_marks(line: str, names: Names, changes: Changes) -> Stripped:
    """The words, the labels at either end of them, and how often they are to be sung."""
    before: list[Mark] = []
    after: list[Mark] = []
    times = 1
    is_short = len(line) <= limits.LINE_CHARACTERS
    end = len(line.rstrip(" .…:"))
    kept = []
    position = 0
    for part in ENCLOSED.finditer(line):
        written = part[0]
        is_first, is_last = part.start() == 0, part.end() >= end
        has_colon = line[part.end() : part.end() + 1] == ":"
        direction = _direction(written, has_colon, line if is_short else "", names)
        left = ""
        if is_short and _is_sung_aside(written, line, direction):
            left = written
        elif direction is None:
            left = _sung_part(written, is_first, is_last, has_colon, names, changes)
        elif not is_short or not (is_first or is_last) or direction.is_silent:
            changes.record("label", written)
        elif direction.targets or direction.last_lines:
            (before if is_first else after).append(Mark(direction, written))
        elif (times := direction.times or 1) == 1:
            changes.record("label", written)
        kept += [line[position : part.start()], left]
        position = part.end()
        if is_first and not left:
            position = len(line) - len(line[position:].lstrip(":- "))
    return Stripped(before, " ".join("".join([*kept, line[position:]]).split()), times, after)


def _is_sung_aside(written: str, line: str, direction: Direction | None) -> bool:
    if written[0] != "(":
        return False
    if direction:
        return written == line  # the line was read as a whole before, and was no direction
    return remarks.is_hint(written[1:-1]) and _is_echo(written, line)


def _is_echo(inside: str, line: str) -> bool:
    return set(words(inside)) <= set(words(ENCLOSED.sub(" ", line)))


def _direction(written: str, has_colon: bool, line: str, names: Names) -> Direction | None:
    if written[0] == "[":
        return read_label(written, Place(True, True), names)
    direction = parse(written)
    if direction and written[0] == "(" and not has_colon:
        return None if _is_backing_vocal(written[1:-1], direction, line) else direction
    return direction


def _is_backing_vocal(inside: str, direction: Direction, line: str) -> bool:
    """A direction's word may be sung as an echo: "all alone, solo (solo)"."""
    if any(map(str.isdigit, inside)):
        return not direction.targets and is_shouted_count(inside, direction)
    found = words(inside)
    if _is_echo(inside, line) or is_sentence(found):
        return True
    if not direction.targets and direction.times and not direction.is_repeat:
        return is_shouted_count(inside, direction)
    is_section = any(target.kind not in ALSO_SUNG for target in direction.targets)
    return not (is_section or direction.is_repeat or "fade" in found or "solo" in found[1:])


def _sung_part(
    written: str, is_first: bool, is_last: bool, has_colon: bool, names: Names, changes: Changes
) -> str:
    """What stays of an enclosed part that is no direction."""
    opener, inside = written[0], written[1:-1].strip("* ")
    name = inside.rstrip(":")
    is_introduced = is_first and (has_colon or name != inside)
    if is_introduced and names.is_speaker(name, stands_alone=True):
        changes.record("performer", written)
        return ""
    if remarks.is_hint(name) or (opener != "(" and names.is_artist(name)):
        left = ""
    elif is_starred(written):
        left = _from_stars(inside, opener != "*" or (is_first and is_last), names)
    elif opener == "[":
        left = _from_square_brackets(inside, is_first, names)
    elif "[" in inside or "*" in inside:
        nested = ENCLOSED.sub(
            lambda part: _sung_part(part[0], False, True, False, names, changes), written[1:-1]
        )
        return f"{opener}{nested.strip()}{written[-1]}" if nested.strip() else ""
    else:
        return written
    changes.record("brackets" if left else "remark", written, left)
    return left


def is_starred(part: str) -> bool:
    return part[0] == "*" or (part[1] == part[-2] == "*" and part.count("*") == 2)


def _from_stars(inside: str, is_aside: bool, names: Names) -> str:
    if not names.is_sung_in_stars(inside):
        return ""
    is_stressed = " " not in inside and not is_aside
    return inside if is_stressed else f"({inside})"


def _from_square_brackets(inside: str, is_first: bool, names: Names) -> str:
    is_guess = inside.endswith("?")
    is_sung = remarks.looks_sung(inside) if is_guess else names.is_backing_vocal(inside)
    if is_sung and (" " in inside or (is_first and not is_guess and is_capitalised(inside))):
        return f"({inside})"
    is_name = is_capitalised(inside) and (is_first or " " in inside) and not is_guess
    # One word among sung ones is sung, even if it could name a sound.
    is_word = is_guess or " " not in inside
    is_remark = remarks.is_stage_direction(inside) if is_word else remarks.describes_scene(inside)
    if is_name or is_remark or inside.endswith(":"):
        return ""
    # A transcriber's guess, or a word that the radio edit mutes.
    return inside.rstrip("?") if any(map(str.isalpha, inside)) else ""
