"""How much of a text repeats word for word, whatever its line breaks."""

import zlib

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings
from etl.features.structure.bare_words import bare_words

_CHORUS_WORDS = 12

FEATURES = (
    Feature(
        "compression_repetitiveness",
        "Share of the words' bytes that is saved by pointing back to earlier text (DEFLATE with "
        "its fixed codes, so letter frequencies save nothing). High in a repetitive song.",
        ("EXTRA",),
        "Ziv and Lempel 1977, as specified in RFC 1951",
        high=1,
        depends_on_length=True,
    ),
    Feature(
        "has_chorus",
        f"1 if some {_CHORUS_WORDS} words in a row are sung again later, else 0.",
        ("STRUC",),
        "Fang 2016, 4.5.2",
        high=1,
        departure="The thesis asks for a long exact match without giving a length.",
    ),
)


def compute(lyric: Lyric) -> Findings:
    words = lyric.shared(bare_words)
    if not words:
        return Findings()
    return Findings(
        {"compression_repetitiveness": _saving(words), "has_chorus": float(_has_chorus(words))}
    )


def _saving(words: list[str]) -> float:
    text = " ".join(words).encode()
    packer = zlib.compressobj(level=9, wbits=-zlib.MAX_WBITS, strategy=zlib.Z_FIXED)
    return max(0.0, 1 - len(packer.compress(text) + packer.flush()) / len(text))


def _has_chorus(words: list[str]) -> bool:
    firsts: dict[tuple[str, ...], int] = {}
    passages = zip(*(words[shift:] for shift in range(_CHORUS_WORDS)), strict=False)
    return any(
        place - firsts.setdefault(passage, place) >= _CHORUS_WORDS
        for place, passage in enumerate(passages)
    )


FAMILY = Family(
    name="repetition",
    description="Word-for-word repetition.",
    features=FEATURES,
    compute=compute,
    version=1,
)
