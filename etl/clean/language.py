"""The language of a lyric.

Character models take "ooh la la" for French and slang for anything, and take most of a second to
load. So common English words decide first, and a model sees only the lines that they leave open.
"""

import functools
import math
import re
from collections import Counter

from etl.annotate.spelling import dictionary
from etl.clean.words import is_vocable
from lyricsdb.songs.wording import words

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
    bitch cuz finna fuck fuckin gimme homie imma lil shawty shit tryna y'all
        """
    )
)
# Sung in English songs, though not in the dictionary: rap slang, patois and text spelling.
_SLANG = frozenset(
    """ayy bando boi bredda bruh bruv cmon cray dat deh dutty guap gwaan gyal inna innit issa luv
    mandem nuh opps plz pon riddim seh shorty skrrt thicc weh yeet""".split()
)
# Scat and the refrains of folk songs, which belong to no language.
_SCAT = re.compile(
    r"(?:sh|sk|[bdwz])?(?:oo+|i)(?:b{1,2}|p{1,2}|dd)(?:y|ie|ity|idi)?|[bz]\w{2,4}ity|shoo+|br{2,}\w*"
    r"|tra|fol|rol|nonny|shaka|laka|chicka|boom"
)
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_TEXT_SHARE = 0.4
_LINE_SHARE = 0.3
_SHORT_WORD = 4
_FOREIGN_DISTINCT_WORDS = 4
_DICTIONARY_SHARE = 0.75
_MODEL_CHARACTERS = 3000
# Nigerian Pidgin, which is where the model files patois and heavy slang.
_PIDGIN = "pcm"


def identify(text: str) -> str | None:
    """The ISO 639-1 code of the language of most words; None if there are no letters."""
    repeats = Counter(text.split("\n"))
    lines = {line: words(line) for line in repeats}
    if _is_plainly_english([word for found in lines.values() for word in found], _TEXT_SHARE):
        return "en"
    if not any(map(str.isalpha, text)):
        return None
    lines = {line: list(filter(_is_telling, found)) for line, found in lines.items()}
    # A chorus weighs more than a spoken aside, but its repeats do not outweigh the verses.
    sizes = {line: _size(found) * math.sqrt(repeats[line]) for line, found in lines.items()}
    half = math.fsum(sizes.values()) / 2
    # The dictionary is loaded only if the common words leave half of the text open.
    for is_english in (functools.partial(_is_plainly_english, share=_LINE_SHARE), _is_spelled_out):
        lines = {line: found for line, found in lines.items() if found and not is_english(found)}
        if math.fsum(sizes[line] for line in lines) <= half:
            return "en"
    if not _may_be_foreign({word for found in lines.values() for word in found}):
        return "en"
    return _classify("\n".join(lines).lower()[:_MODEL_CHARACTERS])


def _is_plainly_english(found: list[str], share: float) -> bool:
    """One word that two languages share must not decide."""
    common = [word for word in found if word in COMMON_ENGLISH]
    return len(common) >= share * len(found) and len(set(common)) > 1


def _is_telling(word: str) -> bool:
    return word in COMMON_ENGLISH or not (
        is_vocable(word) or word.isdigit() or _SCAT.fullmatch(word)
    )


def _is_in_dictionary(word: str) -> bool:
    if not word.isascii():
        return False
    spellings = word, f"{word}g", _DRAWN_OUT.sub(r"\1", word), _DRAWN_OUT.sub(r"\1\1", word)
    return word in _SLANG or not _dictionary().isdisjoint(spellings)


def _is_spelled_out(found: list[str]) -> bool:
    """Short words are in the dictionary whatever their language, so it takes a longer one too."""
    is_clear = any(len(word) > _SHORT_WORD or word in COMMON_ENGLISH for word in found)
    return is_clear and all(map(_is_in_dictionary, found))


def _classify(text: str) -> str:
    import py3langid

    # Among the model's three-letter codes are dialects, which it favours for short texts.
    ranked = (str(code) for code, _ in py3langid.rank(text))
    code = next(code for code in ranked if len(code) == 2 or code == _PIDGIN)
    return "en" if code == _PIDGIN else code


def _size(found: list[str]) -> int:
    """In words. Scripts without spaces have about two characters to a word."""
    return sum(max(1, len(word) // 2) if "\u3040" <= word[0] <= "\u9fff" else 1 for word in found)


def _may_be_foreign(distinct: set[str]) -> bool:
    """Not if the words are few, or nearly all in the English dictionary."""
    if len(distinct) < _FOREIGN_DISTINCT_WORDS and all(map(str.isascii, distinct)):
        return False
    return sum(map(_is_in_dictionary, distinct)) < _DICTIONARY_SHARE * len(distinct)


@functools.cache
def _dictionary() -> frozenset[str]:
    """Spelled as `words` gives them."""
    return frozenset("\n".join(dictionary()).lower().replace("'", "").split("\n"))
