"""Links and stage directions: steps 4 and 5 of Wurzinger 4.3.2."""

import re

from etl.clean.directions import INSTRUMENTS, KINDS
from etl.clean.language import COMMON_ENGLISH
from etl.clean.words import is_capitalised, is_vocable
from lyricsdb.songs.wording import words

LINK = re.compile(r"(?:https?://|\bwww\.[\w-]{1,63}\.\w)\S*", re.I)
_PITCH = re.compile(
    r"(?!(?:an? |one )?steps? )"  # "one step higher" is sung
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
    click part libs credits translation letra songtext paroles testo tekst""".split()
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
# What transcribers note between stars, as stems. Any other starred words are taken to be sung.
_SOUND = re.compile(
    r"""(?:announcer|radio|static|silence|pause|noise|sound|sfx|crowd|audience|background|muffled
    |music|beat|scratch|rewind|record|tape|vinyl|feedback|distort|echo|dial|phone|telephone|ring
    |ringtone|voicemail|beep|bleep|buzz|click|tick|ding|ping|pong|bell|chime|alarm|siren|honk
    |engine|rev|screech|car|tire|tyre|helicopter|train|traffic|door|knock|slam|creak|footstep
    |glass|shatter|smash|crash|bang|boom|pop|thud|thump|splash|swish|whoosh|explo(?:de|sion)
    |gun|gunfire|shot|cock|reload|lighter|flick|thunder|rain|wind|wave|heartbeat|clap|snap|stomp
    |slap|cheer|boo|applaud|chatter|laugh|giggle|chuckle|cackle|snicker|scream|shout|yell|shriek
    |cry|crie|sob|weep|sigh|gasp|groan|grunt|moan|growl|howl|roar|pant|breath|breathe|inhale
    |exhale|sniff|sniffle|snort|snore|sneeze|cough|throat|yawn|burp|belch|hiccup|gulp|slurp|spit
    |fart|kiss|gurgle|mumble|mutter|murmur|stutter|whistle|hum|yodel|beatbox|vocali[sz]ation|bark
    |woof|meow|chirp|bird|dog|censor|indecipherable|indistinguishable|gibberish
    )(?:s|es|d|[mnpv]?(?:ed|ing))?""",
    re.X,
)
_QUOTED = re.compile('["“„][^"“”]{0,200}["”“]')
_PERSON = re.compile(
    r"(?:(?<![\w.'’-])(?:[iI](?= [a-z]|['’])|me|my|your?|we|our)|^(?:My|Your?|We|Our))(?![\w-])"
)
_CALLS = frozenset(
    """let lets take bring give gimme make keep turn put get go come comes feel hear listen sing
    join watch stop dont burn under off hey oh ooh yeah yes amen hallelujah alright okay""".split()
)
_CALL_WORDS = COMMON_ENGLISH | _PERSONAL | _CALLS | {"god", "lord"}
_LINE_WORDS = 5
_ARTICLES = frozenset(["the", "a", "an", "another", "that"])
_TECHNICAL = _MANNER | _PRODUCTION | INSTRUMENTS
_STAGE = _TECHNICAL | KINDS.keys() - {"break", "drop"}


def looks_sung(text: str) -> bool:
    """Whether words in brackets are backing vocals, and no name or stage direction."""
    found = words(text)
    if not found or text.rstrip().endswith(":"):
        return False
    if _is_call(text, found):
        return True
    if is_stage_direction(text):
        return False
    if all(map(is_vocable, found)) and len("".join(found)) > 1:
        return True
    return is_personal(found) and not (len(found) > 1 and is_capitalised(text))


def _is_call(text: str, found: list[str]) -> bool:
    """Sung even with a word of the stage in it: "play my guitar", "take it to the bridge"."""
    if ":" in text or "repeat" in found or "click" in found:
        return False
    if is_capitalised(text):
        return found[0] in _CALLS and _CALL_WORDS.issuperset(found)
    if is_spoken_to_someone(text) or _is_whole_line(text, found):
        return True
    is_urged = not _CALLS.isdisjoint(found[:2]) and not _ARTICLES.isdisjoint(found)
    return is_urged and _TECHNICAL.isdisjoint(found) and not any(map(str.isdigit, text))


def _is_whole_line(text: str, found: list[str]) -> bool:
    """A note of this length would say more of the scene, quote a title or list names."""
    parts = text.split()
    if len(parts) < _LINE_WORDS or _QUOTED.search(text) or any(map(str.isdigit, text)):
        return False
    cues = {word for word in found if word in _STAGE or word in _SCENE or _is_sound(word)}
    is_sentence = 3 * sum(part[0].islower() for part in parts) >= 2 * (len(parts) - 1)
    return is_sentence and len(cues) < 2 and "by" not in found[:3]


def is_spoken_to_someone(text: str) -> bool:
    """Whether it has an "I" or a "you" that is in no title or name."""
    return not is_capitalised(text) and _PERSON.search(_QUOTED.sub("", text)) is not None


def is_plain_phrase(text: str) -> bool:
    """Whether bracketed words hold no name and nothing of the scene."""
    if ":" in text or describes_scene(text):
        return False
    if text.endswith("!") or _is_counting(text):
        return True
    return text.partition(" ")[2].islower() or (text.islower() and text.isalpha())


def _is_counting(text: str) -> bool:
    return re.fullmatch(r"\d(?:,? \d){2,9}", text) is not None


def describes_scene(text: str) -> bool:
    """Wider than a stage direction, since songs use these words too, though seldom in brackets."""
    found = words(text)
    if is_stage_direction(text) or (len(found) > 1 and not _SCENE.isdisjoint(found)):
        return True
    # "Dog barking" is a note, and "dancing in the rain" is not.
    is_chanted = len(found) > 2 and len(set(found)) == 1
    return not is_chanted and COMMON_ENGLISH.isdisjoint(found) and any(map(_is_sound, found))


def _is_sound(word: str) -> bool:
    return any(map(_SOUND.fullmatch, (word, f"{word.removesuffix('ing')}e")))


def is_stage_direction(text: str) -> bool:
    return not _STAGE.isdisjoint(words(text))


def is_personal(found: list[str]) -> bool:
    """Whether the words hold one that songs are full of, and that notes and names lack."""
    return not _PERSONAL.isdisjoint(found)


def is_hint(text: str) -> bool:
    """How something is sung, or a sound: "whispered", "1/2 step higher"."""
    found = words(text)
    telling = set(found) - {"word", "words", "softly"}
    is_manner = bool(telling) and telling <= _MANNER
    return is_manner or found in (["ad", "lib"], ["ad", "libs"]) or bool(_PITCH.fullmatch(text))
