"""The small language of section labels and repeat instructions (Wurzinger A.1.1 to A.1.3).

His patterns are the same few words in every order and decoration, so a direction is read as
tokens. One word outside the vocabulary means that the text is no direction.
"""

import functools
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from anyascii import anyascii

from etl.clean import limits

_SPELLINGS = {
    "chorus": "chorus choruses chrous chours chorous corus coro estribillo refrao "
    "ritornello refren pripev",
    "refrain": "refrain",
    "hook": "hook",
    "verse": "verse veres vers verso strophe couplet strofa zwrotka kuplet",
    "bridge": "bridge brigde brige puente ponte",
    "intro": "intro introduction",
    "outro": "outro outtro coda",
    "interlude": "interlude",
    "break": "break breakdown",
    "drop": "drop",
    "skit": "skit",
    "solo": "solo solos",
    "instrumental": "instrumental instrument instrumentals",
}
KINDS = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()}
INSTRUMENTS = frozenset(
    """guitar piano violin sax saxophone organ harmonica drum drums bass fiddle trumpet keyboard
    synth flute banjo horn horns strings steel acoustic electric baritone tenor riff musical
    orchestra orchestral""".split()
)
_NUMBERS = {
    **{w: n for n, w in enumerate("one two three four five six seven eight nine ten".split(), 1)},
    "eleven": 11,
    "twelve": 12,
    "sixteen": 16,
    "twenty": 20,
}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "i": 1, "ii": 2, "iii": 3, "iv": 4}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_REPEAT = frozenset(["repeat", "repeats", "repeated", "repeating", "rpt", "reapeat"])
_ENDING = frozenset("till til until to fade fades fadeout fading out end ending song music".split())
_JOINING = frozenset("and then + & of with ad lib libs adlib adlibs final reprise".split())
# Ordinary words, which only a direction with "repeat" may hold.
_AFTER_REPEAT = frozenset("the a all above these this whole from several times again".split())
_TOKEN = re.compile(
    r"(?:pre|post)[- ]{0,2}[a-z]+|[a-z]+|\d+(?:st|nd|rd|th)?|[+&]|\*(?= ?\d)|[!?\"]"
)
_PREFIXED = re.compile(r"(pre|post)[- ]*(.+)")
_GLUED_X = re.compile(r"(?<=chorus)(?=x\d)|(?<=refrain)(?=x\d)|(?<=hook)(?=x\d)")
_MOST_TOKENS = 24


class Target(NamedTuple):
    """A section, such as chorus b. The name `last` means the latest of its kind."""

    kind: str
    name: str = ""
    times: int | None = None


@dataclass
class Direction:
    targets: list[Target] = field(default_factory=list)
    # "repeat" was written, so the targets refer back and label nothing.
    is_repeat: bool = False
    # How often the nearby line or stanza is sung in all.
    times: int | None = None
    last_lines: int | None = None
    # It marks an end, or a passage without words: nothing is repeated or labelled.
    is_silent: bool = False


class Mark(NamedTuple):
    direction: Direction
    written: str


@functools.lru_cache(maxsize=1024)
def parse(text: str) -> Direction | None:
    """The direction that the text spells out, in any decoration. It is shared: never change it."""
    plain = anyascii(text.replace("×", "x")).lower()
    tokens = _TOKEN.findall(_GLUED_X.sub(" ", plain))
    if not tokens or len(tokens) > _MOST_TOKENS:
        return None
    direction = Direction(is_repeat=not _REPEAT.isdisjoint(tokens))
    if not _Reader(tokens, direction).read():
        return None
    if not direction.targets and direction.is_repeat:
        # "Repeat 1" points to a numbered part that cannot be found.
        direction.is_silent = direction.times is None and tokens[1:2] in (["1"], ["2"], ["3"])
        direction.times = direction.times or 2
    is_fade = any(token.startswith("fade") for token in tokens)
    if not direction.targets and not direction.times and (direction.is_silent or is_fade):
        return Direction(is_silent=True)
    return direction if direction.targets or direction.times else None


def _number(token: str) -> int | None:
    return int(token[:9]) if token.isdigit() else _NUMBERS.get(token)


def _kind(token: str) -> str | None:
    prefixed = _PREFIXED.fullmatch(token)
    if prefixed and prefixed[2] in KINDS:
        return f"{prefixed[1]}-{KINDS[prefixed[2]]}"
    return KINDS.get(token)


class _Reader:
    def __init__(self, tokens: list[str], direction: Direction) -> None:
        self.tokens = [*tokens, "", "", ""]
        self.position = 0
        self.direction = direction
        self.targets = direction.targets
        # What stood before a section's word: "2x chorus", "first verse".
        self.next_times: int | None = None
        self.next_name = ""

    def read(self) -> bool:
        while self.tokens[self.position]:
            ahead = self.tokens[self.position : self.position + 3]
            used = self._count(*ahead) or self._lines(*ahead) or self._word(*ahead)
            if not used:
                return False
            self.position += used
        if self.next_times:
            self.direction.times = self.next_times
        return True

    def _count(self, token: str, second: str, third: str) -> int:
        number = _number(token)
        if token in ("x", "*") and second.isdigit():
            times, used = int(second[:9]), 2
        elif number is not None and second == "more" and third in ("time", "times", "x"):
            times, used = number + (not self.targets), 3
        elif number is not None and second in ("times", "time"):
            times, used = number, 2
        elif token.isdigit() and second == "x" and not third.isdigit():
            times, used = int(token[:9]), 2
        elif token in _TIMES:
            times, used = _TIMES[token] + (second == "more"), 1 + (second == "more")
            if times == 1 and self.direction.is_repeat and not self.targets:
                times = 2
        else:
            return 0
        times = max(1, min(times, limits.REPEATS))
        if self.targets and self.targets[-1].times is None:
            self.targets[-1] = self.targets[-1]._replace(times=times)
        else:
            self.next_times = times
        return used

    def _lines(self, token: str, second: str, third: str) -> int:
        if not self.direction.is_repeat or token not in ("last", "previous"):
            return 0
        if second == "line":
            self.direction.last_lines = 1
            return 2
        if third == "lines" and (number := _number(second)):
            self.direction.last_lines = number
            return 3
        return 0

    def _word(self, token: str, second: str, third: str) -> int:
        direction = self.direction
        if kind := _kind(token):
            direction.is_silent |= kind == "instrumental"
            self.targets.append(Target(kind, self.next_name, self.next_times))
            self.next_name, self.next_times = "", None
        elif (
            token == "end" and self.position == 0 and (_kind(second) or _kind(third))
        ) or token in INSTRUMENTS:
            direction.is_silent = True
        elif token in _REPEAT:
            if (second, third) == ("and", "then") or second == "then":
                direction.times = 2
        elif name := self._name(token, second):
            self._add_name(name, second)
        elif direction.is_repeat and token in ("lines", "line", "stanza", "last"):
            direction.last_lines = 1 if token == "line" else direction.last_lines
        else:
            known = token in _ENDING or token in _JOINING
            return int(known or (direction.is_repeat and token in _AFTER_REPEAT))
        return 1

    def _name(self, token: str, second: str) -> str | None:
        if token in ("last", "previous"):
            return "last" if _kind(second) else None
        if token in ("a", "b", "c", "d"):
            return token if self.targets and second != "fade" else None
        number = _number(token) or _ORDINALS.get(token)
        if not number and token[0].isdigit():
            number = _number(token.rstrip("stndrh"))
        is_placed = self.targets or _kind(second) or (self.direction.is_repeat and token.isdigit())
        return str(number) if number and is_placed else None

    def _add_name(self, name: str, second: str) -> None:
        if self.targets and not self.targets[-1].name:
            self.targets[-1] = self.targets[-1]._replace(name=name)
        elif _kind(second):
            self.next_name = name
        elif self.targets:
            self.targets.append(Target(self.targets[-1].kind, name))  # "chorus 1 + 2"
