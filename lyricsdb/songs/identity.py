"""Which names mean the same artist or song.

Ids are pure functions of the names, so they agree between databases. Where a rule could join two
different songs it is left out: a duplicate costs less than a song with another's words.
"""

import functools
import re
import unicodedata

from lyricsdb.hashing import hash_id

# Raise it with any change to an id: records are then linked again, and old ids become aliases.
IDENTITY_VERSION = 3
UNKNOWN_ARTIST = "Unknown artist"

# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ё": "е"}
)
# In other scripts a mark makes another letter: й is not и, and が is not か.
_ACCENTS = re.compile(r"(?<=[a-zα-ω])[\u0300-\u036f]+")
_STYLED_S = re.compile(r"(?<=[a-z])\$|\$(?=[a-z])")
_STYLED_I = re.compile(r"(?<=[a-z])!(?=[a-z])")
_SHARP = re.compile(r"\b([a-g])[#♯]")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_IGNORED = dict.fromkeys(map(ord, "™®©ʼ\ufe0f\ufffd"), " ")

_SORT_NAME = re.compile(r"(.+), ?(the)", re.IGNORECASE)
_GUESTS = re.compile(
    r";|(?<=\S) [(\[]?(?:(?:feat|ft)\.|(?:feat|ft|featuring|duet with) (?!&|and ))| [(\[]with ",
    re.IGNORECASE,
)
# An X before another joiner is the end of a name.
_JOINER = re.compile(
    r",? (?:&|and|\+) |, | ?/ ?| (?:x(?! (?:[&+/x]|and|with|vs\.?) )|with|vs\.?) ", re.IGNORECASE
)
# A slug loses its `&`, but a plural after `the` still shows a backing band.
_SLUG_BAND = re.compile(
    r"\b(?!(?:and|of|in|on|at|to|for|from|with|by|against|under|are|is|me|all|vs)-)(\w+)"
    r"(?=-the-[\w-]{1,40}s$)"
)
_NAME_SUFFIX = re.compile(r", (?=(?:jr|sr|inc|ltd|ii|iii)\b)", re.IGNORECASE)

_REMASTER = r"(?:\d{4} )?(?:digital(?:ly)? )?re-?master(?:ed)?(?: (?:in )?\d{4})?(?: version)?"
# Notes that leave the words as they are. A remix or a live version is another song.
_EDITION = re.compile(
    rf"""{_REMASTER.replace(" ", "[ ]")}
    | (?:original[ ])?(?:single|album|lp|radio|mono|stereo|original|explicit)
      [ ](?:version|edit|mix)
    | mono | stereo | explicit | bonus[ ]track | deluxe(?:[ ]edition)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CREDIT = re.compile(
    r"""(?:feat|ft)[. ] | featuring[ ]
    # Services write `with Bo`, and titles `With Fire`. After `With`, only a name is a guest.
    | (?:(?-i:with[ ](?!the[ ]) | With[ ](?=[A-Z.]{2}))
      | with[ ](?!the[ ])(?=\S+[ ]\S|[^\0-\u052f]))
      (?!(?:me|you|u|him|her|us|them|it|my|your|his|our|their|an?|no|all|this|that|these|those
        |one|both|each|another|love|some\w*|every\w*|any\w*)\b)
    | from[ ](?:["“]|.*\b(?:soundtrack|motion[ ]picture)\b)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What may follow the guests' names with no bracket of its own, and makes another song.
_SEQUEL = re.compile(
    r" (?:(?:part|pt\.?) ?(?:\d+|[ivx]+|one|two|three)|remix|live|reprise|acoustic|instrumental)"
    r"(?: version)?$",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_DASH = re.compile(r" [-–—] ")
# `Ft.` also stands for feet and for Fort.
_TITLE_GUESTS = re.compile(
    r"""(?<=[^\d\s])[ ](?:feat\.|featuring[ ]|(?<!\bto[ ])(?<!\bof[ ])(?<!\bfrom[ ])ft\.
      (?![ ]?(?:tall|under|underground|deep|high|long|wide|thick|down|up|away|apart|above|below
        |beneath|behind|ahead|off|of|from|to|in|and|waves?|pole|worth|lauderdale|knox|myers)\b))
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SLUG_NOTE = re.compile(rf" (?:(?:feat|featuring) .+|{_REMASTER})$")
_SLUG = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)+")


def is_slug(name: str) -> bool:
    return _SLUG.fullmatch(name) is not None


def _spaced(name: str) -> str:
    return re.sub("[-_]", " ", name) if is_slug(name) else " ".join(name.split())


def name_words(name: str) -> list[str]:
    """The words of a name, without case, accents or punctuation."""
    if name.isascii():
        folded = name.lower()
    else:
        folded = unicodedata.normalize("NFKC", name.translate(_IGNORED)).casefold()
        folded = _ACCENTS.sub("", unicodedata.normalize("NFD", folded))
        folded = unicodedata.normalize("NFC", folded).translate(_PLAIN_LETTERS)
    folded = _SHARP.sub(r"\1 sharp", _STYLED_I.sub("i", _STYLED_S.sub("s", folded)))
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    kinds = map(unicodedata.category, folded)
    return "".join(
        letter if kind[0] in "LMN" or kind == "So" else " "
        for letter, kind in zip(folded, kinds, strict=True)
    ).split()


def normalise(name: str) -> str:
    """A key shared by the spellings of a name. Slugs lose `&` and spaces, so keys do too."""
    key = ""
    for word in name_words(name):
        if key[-1:].isdigit() and word[0].isdigit() and len(word) != 3:
            key += " "  # 1.5 is not 15, though 10,000 is 10000
        if word != "and" or not key:
            key += word
    return key or "".join(name.casefold().split())  # a name of punctuation alone, such as "!!!"


def _is_full_name(name: str) -> bool:
    return len(name.lower().removeprefix("the ").split()) > 1


def primary_artist(credit: str) -> str:
    """The first artist of a credit, as spelled there.

    `&`, `and`, `/` and a comma also occur inside names, so they part artists only beside a name
    of several words: `Ada Vale & Bo Finch`, but not `Earth, Wind & Fire` or `AC/DC`.
    """
    name = _spaced(_SLUG_BAND.sub(r"\1-and", credit) if is_slug(credit) else credit)
    name = _NAME_SUFFIX.sub(" ", _GUESTS.split(name, 1)[0].strip(" ,"))
    if sort_name := _SORT_NAME.fullmatch(name):
        name = f"{sort_name[2]} {sort_name[1]}"
    if joiner := _JOINER.search(name):
        first, rest = name[: joiner.start()], name[joiner.end() :]
        if joiner[0].strip(", ").lower() in ("&", "and", "+"):
            parts = _is_full_name(first) and " " in rest
        elif joiner[0] == ", " and not _is_full_name(first):
            is_band = re.search(r"^the | (?:&|and) ", rest, re.IGNORECASE)
            parts = " " in rest and not is_band
        else:
            parts = _is_full_name(first)
        if parts:
            name = first
    return name or credit


def is_shared_credit(credit: str) -> bool:
    return len(name_words(primary_artist(credit))) < len(name_words(credit))


def _is_note(text: str) -> bool:
    editions = re.split("[/;,]", text)
    is_credit = bool(_CREDIT.match(text)) and not _SEQUEL.search(text)
    return is_credit or all(_EDITION.fullmatch(part.strip()) for part in editions)


def bare_title(title: str) -> str:
    """The title without guests, or notes on the edition such as `- 2011 Remaster`."""
    if is_slug(title):
        words = _spaced(title)
        return words if _SEQUEL.search(words) else _SLUG_NOTE.sub("", words)
    bare = _BRACKETED.sub(lambda note: "" if _is_note(note[1]) else note[0], _spaced(title))
    first, *notes = _DASH.split(bare)
    kept = [first, *(note for note in notes if not _is_note(note))]
    return " - ".join(map(_without_guests, kept)).strip() or title


def _without_guests(title: str) -> str:
    guests = _TITLE_GUESTS.search(title)
    if guests is None or _SEQUEL.search(title):
        return title
    return title[: guests.start()] + "".join(
        note[0] for note in _BRACKETED.finditer(title, guests.end())
    )


@functools.lru_cache(maxsize=2**16)
def artist_key(credit: str) -> str:
    name = primary_artist(credit)
    return normalise(name[4:] if name[:4].lower() in ("the ", "the-", "the_") else name)


def title_key(title: str) -> str:
    return normalise(bare_title(title))


def artist_id(artist: str) -> int:
    return hash_id(artist_key(artist))


def song_id(artist: str, title: str) -> int:
    return hash_id(artist_key(artist), title_key(title))
