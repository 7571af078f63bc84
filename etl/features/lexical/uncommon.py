"""Words that the dictionary lacks."""

import functools
import re

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import dictionary
from etl.features.lexical.counts import token_counts
from etl.features.lexical.stop_words import stop_words
from etl.resources.packaged import packaged_version

DEPARTURE = (
    "pyspellchecker's English words, with their British spellings, stand in for Wiktionary, "
    "which is larger. Numbers and sung spellings of ordinary words are not uncommon."
)
# The dictionary is American: colour, centre, realise, travelling, defence.
_AMERICAN = tuple(
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w{2})our", "or"),
        (r"(?<=\w{2}[bt])re(?=s?$)", "er"),
        (r"(?<=\w{3}[iy])s(?=e[ds]?$|ing$|ation)", "z"),
        (r"(?<=\w{3})ll(?=ed$|ing$|ers?$|ous$)", "l"),
        (r"(?<=\w{3}en)c(?=e)", "s"),
    )
)


def dictionary_version() -> str:
    return packaged_version("spellchecker", "resources/en.json.gz")


@functools.lru_cache(maxsize=1 << 16)
def is_uncommon(token: str) -> bool:
    known = dictionary()
    if token in known or token in stop_words() or not any(map(str.isalpha, token)):
        return False
    if token[0].isdigit() or token.replace(".", "") in known:  # "21st", "mr."
        return False
    return not any(british.sub(american, token) in known for british, american in _AMERICAN)


def uncommon_counts(lyric: Lyric) -> dict[str, int]:
    counts = lyric.shared(token_counts)
    return {token: counts[token] for token in filter(is_uncommon, counts)}
