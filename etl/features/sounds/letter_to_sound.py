"""Pronunciations of words that no dictionary has."""

import re

from etl.features.sounds.dictionary import Phones


def guess(word: str) -> Phones:
    return ("AH1",) * max(1, len(re.findall("[aeiouy]+", word.removesuffix("e"))))
