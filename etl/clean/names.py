"""The names of artists, speakers and the song, where they stand outside the sung words."""

import re
from collections import defaultdict
from functools import cached_property

from etl.clean import remarks
from etl.clean.language import COMMON_ENGLISH
from etl.clean.words import NAME_JOINER, is_capitalised, is_vocable, squashed, title_stem
from lyricsdb.songs.wording import bigrams, words

SPEAKER = re.compile(r"([^\W_][^:\n]{0,59}?) ?:(?: (?=\S)|$)")

_ROLES = frozenset(
    words(
        """all both together man woman girl boy girls boys male female choir crowd everyone
        narrator announcer caller background backing duet"""
    )
)
# They introduce what is sung next, so they are not a speaker's name.
_INTRODUCING = frozenset(
    words(
        """singing singin saying sayin sing says listen remember question answer thinking thinkin
        screaming screamin warning caution note lesson rule step fact so first second third two
        three four five six seven eight nine ten dear chapter attention confession news gentlemen
        hello goodbye hallelujah amen today tomorrow yesterday truth lies monday tuesday
        wednesday thursday friday saturday sunday"""
    )
)
_GUESTS = re.compile(r"\b(?:featuring|feat|ft)\b\.? (.+)|\(with (.+)", re.I)
_SET_OFF = re.compile(r"\*[^*\n]{1,90}\*|\[[^\[\]\n]{1,90}\]")
_CALLING = re.compile("[,!?]")
_JOINED = re.compile(r"&|\band\b")
_DASH = re.compile(" [-–—] ")
_ALSO_THINGS = re.compile(r"\b(?:bridge|hook)\b(?=.* the )|(?<=the )(?:bridge|hook)\b", re.I)
_LONGEST_NAME = 200


class Names:
    def __init__(self, artist: str | None, title: str | None, text: str) -> None:
        self._artist = (artist or "")[:_LONGEST_NAME]
        self._title = (title or "")[:_LONGEST_NAME]
        self._text = text

    @cached_property
    def _title_words(self) -> frozenset[str]:
        return frozenset(words(self._title))

    @cached_property
    def _credits(self) -> list[str]:
        guests = _GUESTS.search(self._title)
        credit = f"{self._artist}, {guests[1] or guests[2]}" if guests else self._artist
        return [self._artist, *NAME_JOINER.split(credit)]

    @cached_property
    def _artists(self) -> frozenset[str]:
        return frozenset(map(_name_key, self._credits)) - {""}

    @cached_property
    def _short_names(self) -> frozenset[str]:
        return frozenset(words(" ".join(self._credits))) - COMMON_ENGLISH

    @cached_property
    def _lines_by_name(self) -> dict[str, set[str]]:
        said = defaultdict(set)
        for line in dict.fromkeys(self._text.split("\n")):
            if (match := SPEAKER.match(line)) and _may_be_name(match[1]):
                said[match[1]].add(line)
        return said

    @property
    def has_cast(self) -> bool:
        return len(self._lines_by_name) > 1

    @cached_property
    def _dialogue(self) -> frozenset[str]:
        """Names that take turns at the start of lines."""
        said = self._lines_by_name
        returning = sum(len(lines) > 1 for lines in said.values())
        return frozenset(said) if returning > 1 else frozenset()

    @cached_property
    def _plainly_sung(self) -> frozenset[str]:
        return bigrams(_SET_OFF.sub("", self._text))

    def is_in_title(self, text: str) -> bool:
        return self._title_words.issuperset(words(text))

    def is_backing_vocal(self, text: str) -> bool:
        """Whether words in stars or square brackets are sung: by their kind, or as an echo."""
        capitalised = words(" ".join(filter(is_capitalised, text.split())))
        is_named = self.is_artist(text) or not self._short_names.isdisjoint(capitalised)
        if is_named and not remarks.is_personal(words(text)):
            return False
        if remarks.looks_sung(text) or remarks.is_plain_phrase(text):
            return True
        is_note = text.istitle() or remarks.is_stage_direction(text) or ":" in text
        return not is_note and self.is_echo(text)

    def is_sung_in_stars(self, text: str) -> bool:
        """Stars seldom hold a name, so capitals are no sign of a note as in square brackets."""
        if self.is_backing_vocal(text):
            return True
        is_scene = remarks.describes_scene(_ALSO_THINGS.sub("", text))
        is_note = is_scene or self.is_artist(text) or ":" in text
        return not is_note and any(map(str.isalpha, text))

    def is_echo(self, text: str) -> bool:
        return " " in text and bigrams(text) <= self._plainly_sung

    def is_artist(self, text: str) -> bool:
        parts = {_name_key(part) for part in NAME_JOINER.split(text) if part.strip()}
        return _name_key(text) in self._artists or (bool(parts) and parts <= self._artists)

    def is_speaker(self, name: str, *, stands_alone: bool) -> bool:
        """Whether the words before a colon say who sings."""
        found = set(words(name))
        if self.is_artist(name) or remarks.is_hint(name) or name in self._dialogue:
            return True
        if found and found <= self._short_names | _ROLES and (stands_alone or is_capitalised(name)):
            return True
        return stands_alone and _may_be_name(name)

    def is_performers(self, text: str) -> bool:
        """Whether the words after "Chorus:" are names, and not the chorus's first line."""
        if self.is_speaker(text, stands_alone=False):
            return True
        if " " not in text or not _may_be_name(text) or self.is_in_title(text):
            return False
        # "Row Row Row", "Burning Down": few names repeat a word or end in an everyday one.
        found = words(text)
        return bool(_JOINED.search(text)) or (
            len(set(found)) == len(found) and found[-1] not in COMMON_ENGLISH - _ROLES
        )

    def is_heading(self, line: str) -> bool:
        """Two of the title, the artist and "Lyrics". The title alone may be sung."""
        lower = line.lower()
        if not ("lyrics" in lower or " by " in lower or _DASH.search(line)):
            return False
        name, key = squashed(title_stem(self._title)), squashed(line)
        whole, artist = squashed(self._title), squashed(self._artist)
        if artist and key == f"{artist}lyrics":
            return True
        if not name or name not in key:
            return False
        rest = key.replace(whole if whole in key else name, "", 1)
        if "lyrics" in rest:
            left = rest.replace("lyrics", "", 1).replace(artist, "", 1)
            return left in ("", "by", "to", "toby", "for", "song")
        return bool(artist) and rest == (artist if _DASH.search(line) else f"by{artist}")


def _name_key(name: str) -> str:
    return "".join(word for word in words(name) if word != "the")


def _may_be_name(text: str) -> bool:
    """Capitalised words, few to a name, that are not everyday ones."""
    parts = [found for part in NAME_JOINER.split(text) if (found := words(part))]
    if not parts or not is_capitalised(text) or max(map(len, parts)) > 3:
        return False
    if _CALLING.search(text) and not _JOINED.search(text):  # "Hello, Mister Marsh:"
        return False
    found = [word for part in parts for word in part]
    if remarks.is_personal(found) or not _INTRODUCING.isdisjoint(found):
        return False
    return not all(
        word in COMMON_ENGLISH or word.isdigit() or (len(word) > 1 and is_vocable(word))
        for word in found
    )
