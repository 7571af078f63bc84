"""Stop words, and the words that the dictionary lacks."""

import functools
import re
import runpy

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import dictionary
from etl.features.wording.counts import token_counts
from etl.resources.requirements import DataFile

STOP_WORDS = DataFile("lang/en/stop_words.py", package="spacy")
STOP_WORDS_DEPARTURE = (
    "spaCy's 326 stop words stand in for the thesis's 732, which were not published."
)
UNCOMMON_DEPARTURE = (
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
# The first tokens of "ain't", "won't" and "shan't". spaCy lists only that of "can't".
_NEGATED_STEMS = frozenset({"ai", "wo", "sha"})


@functools.cache
def stop_words() -> frozenset[str]:
    return _NEGATED_STEMS.union(runpy.run_path(str(STOP_WORDS.path))["STOP_WORDS"])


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
