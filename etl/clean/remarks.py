"""Credits, links, names and stage directions: steps 4 and 5 of Wurzinger 4.3.2."""

import re
from collections import defaultdict
from functools import cached_property

from etl.clean.directions import INSTRUMENTS, KINDS
from etl.clean.language import COMMON_ENGLISH
from etl.clean.words import is_vocable, squashed, words

LINK = re.compile(r"https?://|\bwww\.\w", re.I)
_JOBS = (
    r"(?:written|sung|spoken words|words|lyrics?|music|mixed|vocals|produced|composed|arranged"
    r"|transcribed|performed|recorded|published|submitted|typed|translated|directed|mastered)"
)
_CREDIT = re.compile(
    rf"""[^\w©℗]{{0,4}}(?:
        (?:(?:original|all|lead|backing|as|song)\ )?{_JOBS}(?:(?:,|\ and|\ &|\ ?/)\ ?{_JOBS}){{0,3}}
        \ (?:by|(?<=transcribed\ )from)\b(?P<who>.*)
        |(?:copyright|producers?\b)(?P<whose>.*)
        |[©℗].*|.*\ ©\ .*|\(c\)\ ?\d{{4}}.*|.*all\ rights\ reserved\W*
        |(?:(?:song)?writers?|composers?|lyricist|publishers?|artist|album|title|song|track|lyrics)
        (?:\(s\)|/s)?\ ?:\ .+
        |(?:(?:total|running)\ )?time\ ?:?\ ?\d\d?:\d\d\W*
        |\#\d{{1,3}}\ .*\b(?:in\ (?:19|20)\d\d|hot\ 100)
        |capo:?\ (?:on\ )?\d.{{0,12}}
    )$""",
    re.I | re.X,
)
_PUBLISHER = re.compile(
    r"\b(?:Music|Publishing)\b.{0,60}\b(?:Inc|Ltd|LLC)\b|\bInc\..{0,60}\b(?:Music|Publishing)\b",
    re.I,
)
_PITCH = re.compile(
    r"(?:(?:up|down) )?(?:an? |one |two |\d |1/2 |1⁄2 |½ |half |whole |full ){0,3}"
    r"(?:step|tone|semitone|octave|key)s? (?:higher|lower)"
    r"|(?:up |down )?(?:an? )?(?:1/2|half|half a|whole)[ -](?:step|tone)(?: up| down)?"
    r"|(?:up|down) an octave|key change|change key|modulat(?:e|ion)",
    re.I,
)
_MANNER = frozenset(
    """spoken whispered whispering whispers laughing laughs laughter giggles giggling chuckles sighs
    coughs coughing shouted screamed humming hums whistling scatting scat applause scratching
    scratches inaudible unintelligible incomprehensible indistinct vocalizing harmonizing
    narration falsetto sung gunshot gunshots adlib adlibs""".split()
)
_ROLES = frozenset(
    """all both together man woman girl boy girls boys male female choir crowd everyone narrator
    announcer caller background backing duet""".split()
)
_PRODUCTION = frozenset(
    """produced directed written sample sampled samples version video segue vocals lyrics lyric
    click part credits translation""".split()
)
_PERSONAL = frozenset(
    """i im ive ill id me my you youre your we were our us they theyre he she it its dont aint cant
    wont gonna wanna is are on baby love no not that what""".split()
)
# They introduce a quotation in the song, so they are not a speaker's name.
_INTRODUCING = frozenset(
    """singing singin saying sayin sing says listen remember question answer thinking thinkin
    screaming screamin warning note lesson rule step fact""".split()
)
_STAGE = _MANNER | _PRODUCTION | INSTRUMENTS | KINDS.keys() - {"break", "drop"}
_NAME_JOINER = re.compile(r" ?(?:[,;&+/()\[\]]| x |\b(?:and|with|featuring|feat|ft)\b\.?) ?", re.I)
_GUESTS = re.compile(r"\b(?:featuring|feat|ft)\b\.? (.+)|\(with (.+)", re.I)
SPEAKER = re.compile(r"([^\W_][^:\n]{0,39}?) ?:(?: (?=\S)|$)")
_LONGEST_NAME = 200


def looks_sung(text: str) -> bool:
    """Whether words in brackets are backing vocals, and no name or stage direction."""
    found = words(text)
    if not found or is_stage_direction(text) or text.rstrip().endswith(":"):
        return False
    if all(map(is_vocable, found)) and len("".join(found)) > 1:
        return True
    return not _PERSONAL.isdisjoint(found) and not (len(found) > 1 and is_capitalised(text))


def is_stage_direction(text: str) -> bool:
    return not _STAGE.isdisjoint(words(text))


def is_capitalised(text: str) -> bool:
    parts = _NAME_JOINER.sub(" ", text).split()
    return bool(parts) and not any(part[0].islower() for part in parts)


def is_hint(text: str) -> bool:
    """How something is sung, or a sound: "whispered", "1/2 step higher"."""
    found = words(text)
    is_manner = bool(found) and set(found) - {"word", "words", "softly"} <= _MANNER
    is_manner &= not _MANNER.isdisjoint(found)
    return is_manner or found in (["ad", "lib"], ["ad", "libs"]) or bool(_PITCH.fullmatch(text))


def is_credit(line: str) -> bool:
    """Credits name someone; "Written by the rain" and "Music by the river" are sung."""
    if _PUBLISHER.search(line):
        return True
    match = _CREDIT.match(line)
    if not match:
        return False
    rest = match["who"] if match["who"] is not None else match["whose"]
    if rest is None:
        return True
    if match["whose"] is not None and not rest.strip():
        return False
    is_named = re.match(r"\s*(?::|$|©|\([cC]\)|(?:by |- )?(?:[tT]he )?[A-Z\d])", rest) is not None
    return is_named and (rest.startswith(":") or _PERSONAL.isdisjoint(words(rest)[:3]))


class Names:
    """Who and what a text may name outside its sung words."""

    def __init__(self, artist: str | None, title: str | None, text: str) -> None:
        self._artist = (artist or "")[:_LONGEST_NAME]
        self._title = (title or "")[:_LONGEST_NAME]
        self._text = text

    @cached_property
    def title_words(self) -> frozenset[str]:
        return frozenset(words(self._title))

    @cached_property
    def _credits(self) -> list[str]:
        guests = _GUESTS.search(self._title)
        credit = f"{self._artist}, {guests[1] or guests[2]}" if guests else self._artist
        return [self._artist, *_NAME_JOINER.split(credit)]

    @cached_property
    def _artists(self) -> frozenset[str]:
        return frozenset(map(_name_key, self._credits)) - {""}

    @cached_property
    def _short_names(self) -> frozenset[str]:
        return frozenset(words(" ".join(self._credits))) - COMMON_ENGLISH

    @cached_property
    def _dialogue(self) -> frozenset[str]:
        """Names that take turns at the start of lines."""
        said = defaultdict(set)
        for line in self._text.split("\n"):
            if (match := SPEAKER.match(line)) and _may_be_name(match[1]):
                said[match[1]].add(line)
        speakers = frozenset(name for name, lines in said.items() if len(lines) > 1)
        return frozenset(said) if len(speakers) > 1 else frozenset()

    def is_artist(self, text: str) -> bool:
        parts = [_name_key(part) for part in _NAME_JOINER.split(text) if part.strip()]
        return _name_key(text) in self._artists or (bool(parts) and self._artists >= set(parts))

    def is_speaker(self, name: str, *, stands_alone: bool) -> bool:
        """Whether the words before a colon say who sings."""
        found = set(words(name))
        if self.is_artist(name) or is_hint(name) or name in self._dialogue:
            return True
        if found and found <= self._short_names and is_capitalised(name):
            return True
        return stands_alone and bool(found) and (found <= _ROLES or _may_be_name(name))

    def is_performers(self, text: str) -> bool:
        """Whether the words after "Chorus:" are names, and not the chorus's first line."""
        return self.is_speaker(text, stands_alone=False) or (" " in text and _may_be_name(text, 8))

    def is_heading(self, line: str) -> bool:
        """The title with the artist or with "Lyrics". The title alone may be sung."""
        name = squashed(re.split(r" - | [(\[]", self._title)[0])
        key = squashed(line)
        if not name or name not in key:
            return False
        whole = squashed(self._title)
        rest = key.replace(whole if whole in key else name, "", 1)
        artist = squashed(self._artist)
        if "lyrics" in rest:
            return rest.replace(artist, "", 1).replace("lyrics", "", 1) in (
                "",
                "by",
                "to",
                "for",
                "song",
            )
        return bool(artist) and (
            rest == f"by{artist}" or (rest == artist and bool(re.search(" [-–—] ", line)))
        )


def _name_key(name: str) -> str:
    return "".join(word for word in words(name) if word != "the")


def _may_be_name(text: str, most_words: int = 3) -> bool:
    found = words(_NAME_JOINER.sub(" ", text))
    if not 0 < len(found) <= most_words or not is_capitalised(text) or found[0].isdigit():
        return False
    is_ordinary = any(w in _PERSONAL or w in _INTRODUCING for w in found)
    return not is_ordinary and not all(
        w in COMMON_ENGLISH or (len(w) > 1 and is_vocable(w)) for w in found
    )
