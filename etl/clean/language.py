"""The language of a lyric.

Character models take "ooh la la" for French and slang for anything, and take most of a second to
load. So common English words decide first, and a model sees only the lines that they leave open.
"""

import functools
from collections import Counter

from etl.clean.words import is_vocable, words

# Frequent in English songs, and rare in other languages: hence no "a", "me", "no", "in" or "so".
COMMON_ENGLISH = frozenset(
    words(
        """
    about after again ain't all alone always and another any are around at away baby back be
    because been before believe better boy but by call can can't cause could cry dance day did
    didn't does don't down dream ever every everybody everything eyes feel feeling find for free
    from get girl give go going gone gonna good got gotta had has have he's head hear heart her
    here him his hold home how I'd I'll I'm I've if into is it it's just keep know leave let let's
    life light like little live long look love made make mind more much my need never new night not
    nothing now of off old one only our out over own people please really right run said say see
    she she's should some something stay still stop take tell than that that's the their them then
    there there's these they thing things think this those through time to tonight too try turn
    up us wanna want way we we're well were what when where who why will with without won't world
    would you you'll you're you've your
        """
    )
)
_ENGLISH_TEXT_SHARE = 0.4
_ENGLISH_LINE_SHARE = 0.3
_FOREIGN_SHARE = 0.5
_FOREIGN_DISTINCT_WORDS = 4
_DICTIONARY_SHARE = 0.75
_MODEL_CHARACTERS = 3000
# English-based creoles, which is where the model files patois and heavy slang.
_READ_AS_ENGLISH = {"en", "pcm", "jam"}


def identify(text: str) -> str | None:
    """The ISO 639 code of the language of most words; None if there are no letters."""
    lines = {line: words(line) for line in dict.fromkeys(text.split("\n"))}
    counts = Counter(word for line in lines.values() for word in line)
    common = sum(counts[word] for word in COMMON_ENGLISH & counts.keys())
    if _has_many_kinds(counts) and common >= _ENGLISH_TEXT_SHARE * counts.total():
        return "en"
    if not any(map(str.isalpha, text)):
        return None
    telling = {w for w in counts if w in COMMON_ENGLISH or not (is_vocable(w) or w.isdigit())}
    english_size = 0
    open_lines = []
    open_words = []
    for line, line_words in lines.items():
        kept = [word for word in line_words if word in telling]
        known = [word for word in kept if word in COMMON_ENGLISH]
        if known and len(known) >= _ENGLISH_LINE_SHARE * len(kept) and len(set(known)) > 1:
            english_size += _size(kept)
        elif kept:
            open_lines.append(line)
            open_words += kept
    foreign_size = _foreign_size(open_words, english_size)
    if foreign_size <= _FOREIGN_SHARE * (english_size + _size(open_words)):
        return "en"
    import py3langid

    language = str(py3langid.classify("\n".join(open_lines).lower()[:_MODEL_CHARACTERS])[0])
    return "en" if language in _READ_AS_ENGLISH else language


def _has_many_kinds(counts: Counter[str]) -> bool:
    """One word that two languages share must not decide."""
    return len(COMMON_ENGLISH & counts.keys()) >= min(3, len(counts)) > 0


def _size(found: list[str]) -> int:
    """In words. Scripts without spaces have about two characters to a word."""
    return sum(max(1, len(word) // 2) if "\u3040" <= word[0] <= "\u9fff" else 1 for word in found)


def _foreign_size(open_words: list[str], english_size: int) -> int:
    """How much of the open lines may be foreign: none, if they are few or in the dictionary."""
    size = _size(open_words)
    distinct = set(open_words)
    is_latin = all(word.isascii() for word in distinct)
    if size <= english_size or (is_latin and len(distinct) < _FOREIGN_DISTINCT_WORDS):
        return 0
    dictionary = _dictionary()
    known = sum(word in dictionary or f"{word}g" in dictionary for word in distinct)
    return 0 if known >= _DICTIONARY_SHARE * len(distinct) else size


@functools.cache
def _dictionary() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(word.replace("'", "") for word in SpellChecker("en").word_frequency.keys())  # noqa: SIM118
