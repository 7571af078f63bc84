"""Credits, links and stage directions: steps 4 and 5 of Wurzinger 4.3.2."""

import re

from etl.clean.directions import INSTRUMENTS, KINDS
from etl.clean.language import COMMON_ENGLISH
from etl.clean.words import is_capitalised, is_vocable, words

LINK = re.compile(r"(?:https?://|\bwww\.\w)\S*", re.I)
_JOBS = (
    r"(?:written|sung|spoken\ words|words|lyrics?|music|mixed|vocals|produced|composed|arranged"
    r"|transcribed|performed|recorded|published|submitted|typed|translated|directed|mastered)"
)
_CREDIT = re.compile(
    rf"""[^\w©℗]{{0,4}}(?:
        (?:(?:original|all|lead|backing|as|song)\ )?{_JOBS}(?:(?:,|\ and|\ &|\ ?/)\ ?{_JOBS}){{0,3}}
        \ (?:by|(?<=transcribed\ )from)\b(?P<who>.*)
        |(?:copyright|producers?\b)(?P<whose>.*)
        |[©℗].*|.*\ ©\ .*|\(c\)\ ?\d{{4}}.*|.*all\ rights\ reserved\W*
        |(?:(?:song)?writers?|composers?|lyricist|publishers?|composição|autor|source)
        (?:\(s\)|/s)?\ ?:\ .+
        |(?:artist|album|title|song|track|lyrics)(?:\(s\)|/s)?\ ?:\ (?P<field>.+)
        |(?:作词|作詞|作曲|编曲|編曲|制作人)\ ?[:：].+
        |(?:(?:total|running)\ )?time\ ?:?\ ?\d\d?:\d\d\W*
        |\#\d{{1,3}}\ .*\b(?:in\ (?:19|20)\d\d|hot\ 100)
        |capo:?\ (?:on\ )?\d.{{0,12}}
    )$""",
    re.I | re.X,
)
_NAME_START = re.compile(r"\s*(?:©|\([cC]\)|(?:by |- )?(?:[tT]he )?[A-Z\d])")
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
    narration falsetto sung gunshot gunshots adlib adlibs sic moaning moans""".split()
)
_PRODUCTION = frozenset(
    """produced directed written sample sampled samples version video segue vocals lyrics lyric
    click part credits translation letra songtext paroles testo tekst""".split()
)
_PERSONAL = frozenset(
    """i im ive ill id me my you youre your we were our us they theyre he she it its dont aint cant
    wont gonna wanna is are on baby love no not that what""".split()
)
_SCENE = frozenset(
    """sound sounds noise noises background crowd audience phone door engine playing plays ringing
    rings cheering cheers talking speaking singing voice voices beat music song track line lines
    repeat repeats repeated fades fading""".split()
)
_STRESSED = frozenset(["so", "do", "am", "was", "very", "mine", "both", "must"])
_STAGE = _MANNER | _PRODUCTION | INSTRUMENTS | KINDS.keys() - {"break", "drop"}


def looks_sung(text: str) -> bool:
    """Whether words in brackets are backing vocals, and no name or stage direction."""
    found = words(text)
    if not found or is_stage_direction(text) or text.rstrip().endswith(":"):
        return False
    if all(map(is_vocable, found)) and len("".join(found)) > 1:
        return True
    return is_personal(found) and not (len(found) > 1 and is_capitalised(text))


def is_everyday_phrase(text: str) -> bool:
    """Whether bracketed words are ordinary speech, with no name and nothing of the scene."""
    if COMMON_ENGLISH.isdisjoint(words(text)) or describes_scene(text):
        return False
    return text.partition(" ")[2].islower() and ":" not in text


def describes_scene(text: str) -> bool:
    """Wider than a stage direction, since songs use these words too, though seldom in brackets."""
    return is_stage_direction(text) or (" " in text and not _SCENE.isdisjoint(words(text)))


def is_stressed_word(text: str) -> bool:
    """Whether stars put weight on a word, as in "I *really* mean it"."""
    word = "".join(words(text))
    return " " not in text and (word in COMMON_ENGLISH or word in _PERSONAL or word in _STRESSED)


def is_stage_direction(text: str) -> bool:
    return not _STAGE.isdisjoint(words(text))


def is_personal(found: list[str]) -> bool:
    """Whether the words hold one that songs are full of, and that notes and names lack."""
    return not _PERSONAL.isdisjoint(found)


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
    if match["field"]:
        return not looks_sung(match["field"])
    rest = match["who"] if match["who"] is not None else match["whose"]
    if rest is None:
        return True
    if match["whose"] is not None and not rest.strip():
        return False
    found = words(rest)
    if rest.startswith(":") or not found:
        return True
    # Where the case is lost, a name is two words or more, and none of them everyday.
    is_lower_name = line.islower() and len(found) > 1 and COMMON_ENGLISH.isdisjoint(found)
    is_named = _NAME_START.match(rest) or (is_lower_name and found[0] not in ("a", "an"))
    return bool(is_named) and not is_personal(found[:3])
