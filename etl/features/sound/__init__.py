"""How words sound, and which sounds rhyme."""

from pathlib import Path

from etl.resources.requirements import DataFile

FAMILY_MODULES = ("alliteration", "echoisms", "end_rhyme", "readability", "rhyme")

# Named here, since the modules that read them are too slow to import for a version.
_FOLDER = Path(__file__).parent
LETTER_TO_SOUND = DataFile(_FOLDER / "letter_to_sound.npz")
SCHEME_WEIGHTS = DataFile(_FOLDER / "scheme.json")
# For stressed syllables, and for unstressed ones.
VOWEL_FILES = [DataFile(_FOLDER / f"{kind}vowel_scores.txt") for kind in ("", "unstressed_")]
CONSONANT_FILES = [
    DataFile(_FOLDER / f"{kind}consonant_scores.txt") for kind in ("", "unstressed_")
]
