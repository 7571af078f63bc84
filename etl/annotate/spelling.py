"""Sung spellings and their standard forms. Taggers and lexicons know only the latter."""

import functools
import gzip
import re

import orjson

from etl.resources.requirements import DataFile

DICTIONARY = DataFile("resources/en.json.gz", package="spellchecker")

# An outer apostrophe belongs to a word where it marks dropped letters, not a quotation.
WORD = re.compile(
    r"(?:(?<![^\W_])'(?=(?:cause|cuz|cos|coz|till?|em|bout|round|fore|neath|n)\b))?"
    r"[^\W_]+(?:'[^\W_]+)*"
    r"(?:(?<=in)'|(?<=\b(?:an|ol))'|(?<=\b(?:lil|gon))'|(?<='n)')?",
    re.IGNORECASE,
)
_APOSTROPHES = re.compile("[’‘ʼ`´′]")

_SPELLINGS = {
    "because": "'cause 'cuz 'cos 'coz cuz coz cos cus b'cause",
    "until": "'til 'till til",
    "them": "'em em",
    "about": "'bout bout",
    "around": "'round",
    "before": "'fore",
    "beneath": "'neath",
    "and": "'n' 'n an'",
    "old": "ol'",
    "little": "lil lil' li'l",
    "you": "ya u",
    "love": "luv",
    "through": "thru",
    "though": "tho",
    "tonight": "tonite",
    "over": "o'er",
    "never": "ne'er",
    "going": "goin",
    "doing": "doin",
    "being": "bein",
    "something": "sumthin sumthin' somethin",
    "nothing": "nuthin nuthin' nuttin nuttin' nothin",
}
_NEGATED = "ai ca could did do does had has have is should was were wo would"
_STANDARD = (
    {sung: standard for standard, forms in _SPELLINGS.items() for sung in forms.split()}
    | {f"{verb}nt": f"{verb}n't" for verb in _NEGATED.split()}
    | {
        contraction.replace("'", ""): contraction
        for contraction in ("i'm", "i've", "you're", "you've", "you'll", "they're", "that's")
    }
)

# Words sung as one: where each is cut, and the standard word of each piece.
FUSED = {
    "gonna": ((3, "going"), (2, "to")),
    "gon'": ((3, "going"), (1, "to")),
    "wanna": ((3, "want"), (2, "to")),
    "gotta": ((3, "got"), (2, "to")),
    "tryna": ((3, "trying"), (2, "to")),
    "finna": ((3, "going"), (2, "to")),
    "oughta": ((5, "ought"), (1, "to")),
    "outta": ((3, "out"), (2, "of")),
    "kinda": ((4, "kind"), (1, "of")),
    "sorta": ((4, "sort"), (1, "of")),
    "lotta": ((3, "lot"), (2, "of")),
    "gimme": ((3, "give"), (2, "me")),
    "lemme": ((3, "let"), (2, "me")),
    "gotcha": ((3, "got"), (3, "you")),
    "whatcha": ((4, "what"), (3, "you")),
    "dunno": ((2, "do"), (1, "n't"), (2, "know")),
    "coulda": ((5, "could"), (1, "have")),
    "woulda": ((5, "would"), (1, "have")),
    "shoulda": ((6, "should"), (1, "have")),
    "c'mon": ((3, "come"), (2, "on")),
    "y'all": ((2, "you"), (3, "all")),
    "imma": ((1, "I"), (3, "will")),
    "i'ma": ((1, "I"), (3, "will")),
    "i'mma": ((1, "I"), (4, "will")),
}


def straighten(text: str) -> str:
    """Make every apostrophe the plain one. Offsets stay as they were."""
    return _APOSTROPHES.sub("'", text)


@functools.cache
def dictionary() -> frozenset[str]:
    """pyspellchecker's English words, read from its file: the checker itself loads slowly."""
    return frozenset(orjson.loads(gzip.decompress(DICTIONARY.path.read_bytes())))


@functools.lru_cache(maxsize=1 << 17)
def standard_word(word: str) -> str:
    """The dictionary's spelling of a lower-case sung word."""
    if word in _STANDARD:
        return _STANDARD[word]
    if word.endswith("in'"):
        stem = word[:-1]
        is_closing_quote = stem in dictionary() and (
            len(stem) < 4 or stem + "g" not in dictionary()
        )
        return stem if is_closing_quote else stem + "g"
    if word.endswith("in") and word not in dictionary() and word + "g" in dictionary():
        return word + "g"
    return word


def _respelled_word(match: re.Match[str]) -> str:
    written = match[0]
    lower = written.lower()
    if lower in FUSED:
        standard = " ".join(word for _, word in FUSED[lower]).replace(" n't", "n't")
    else:
        standard = standard_word(lower)
    if standard == lower:
        return written
    return standard.upper() if written.isupper() else standard


@functools.lru_cache(maxsize=1 << 16)
def respelled(chunk: str) -> str:
    """A run without spaces, for scorers that read text, not tokens: "LOVIN’!" is "LOVING!"."""
    return WORD.sub(_respelled_word, straighten(chunk))
