"""Pronouns, nouns and names, less the vocables and pet names that the tagger mistakes for them."""

import functools
import re

from etl.annotate.lyric import Line, Lyric, Name

_STRETCH = re.compile(r"(.)\1+")
# Matched once stretched letters are squeezed: "Whoohoo" is "whoho".
_VOCABLE = re.compile(
    r"(?:w?h?[aou]+h?|[hm]+|y[ae]+h?|yo|a?y|aye|hey?|ew|[bw]o[pm]|sh[ao]|nah|wow|dum|skrt|br)"
    r"(?:h[aeou])*|(d[aeiou]|[ln][ao])\1*"
)
_PET_NAMES = frozenset(
    {"baby", "babe", "bae", "boo", "honey", "darling", "sugar", "sweetheart", "lover", "love"}
    | {"girl", "boy", "man", "lady", "shorty", "shawty", "homie", "homey", "bro", "dude", "nigga"}
    | {"mama", "momma", "mamma", "mami", "daddy", "papa", "papi", "bitch", "hallelujah", "hell"}
)
# Personal pronouns, each under the subject form of its paradigm.
_FORMS = {
    "i": "i me my mine myself",
    "we": "we us our ours ourselves",
    "you": "you your yours yourself yourselves thou thee thy thine thyself",
    "he": "he him his himself",
    "she": "she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves",
}
_PARADIGM = {form: subject for subject, forms in _FORMS.items() for form in forms.split()}
SPEAKERS = frozenset({"i", "we", "you"})


@functools.lru_cache(maxsize=1 << 16)
def _is_vocable(word: str) -> bool:
    return all(_VOCABLE.fullmatch(_STRETCH.sub(r"\1", part)) for part in word.split("-") if part)


def is_noun(line: Line, token: int) -> bool:
    if not line.tags[token].startswith("NN"):
        return False
    norm = line.norms[token]
    return norm[0].isalnum() and (not _is_vocable(norm) or line.tokens[token] == "LA")


def true_names(lyric: Lyric) -> dict[Line, list[Name]]:
    has_capitals = not lyric.text.islower()
    return {
        line: [name for name in line.names if _is_name(line, name, has_capitals)]
        for line in lyric.line_counts
    }


def _is_name(line: Line, name: Name, has_capitals: bool) -> bool:
    words = [
        token
        for token in range(name.start, name.end)
        if line.norms[token][0].isalpha() and line.tags[token] not in ("DT", "POS")
    ]
    if not any(line.pos[token] == "PROPN" and not _is_filler(line, token) for token in words):
        return False
    return not has_capitals or line.tokens[words[-1]][0].isupper()


def _is_filler(line: Line, token: int) -> bool:
    return line.norms[token] in _PET_NAMES or not is_noun(line, token)


def pronouns_in(line: Line) -> dict[int, str]:
    """The paradigm of each personal pronoun, without look-alikes: a coal mine, the US."""
    return {
        token: _PARADIGM[norm]
        for token, norm in enumerate(line.norms)
        if norm in _PARADIGM
        and not (norm in ("mine", "us") and line.tags[token] in ("NN", "NNP", "VB"))
    }
