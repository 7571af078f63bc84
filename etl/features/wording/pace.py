"""The three text-style values that need the song's duration."""

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings, ratio
from etl.features.wording.counts import character_total, line_total, token_total

_MINUTE_MS = 60_000

FEATURES = tuple(
    Feature(
        f"{unit}_per_minute",
        f"{counted} per minute of the recording. NULL where its duration is unknown.",
        ("LX",),
        f"Wurzinger 2017, 5.2.1, no. {number}",
    )
    for number, unit, counted in (
        (17, "words", "Tokens, punctuation included,"),
        (18, "lines", "Lines, blank ones included,"),
        (19, "characters", "Characters other than white space"),
    )
)


def compute(lyric: Lyric) -> Findings:
    minutes = (lyric.song.acoustic.get("duration_ms") or 0) / _MINUTE_MS
    if minutes <= 0:
        return Findings()
    return Findings(
        {
            "words_per_minute": ratio(token_total(lyric), minutes),
            "lines_per_minute": ratio(line_total(lyric), minutes) if lyric.has_lines else None,
            "characters_per_minute": ratio(lyric.shared(character_total), minutes),
        }
    )


FAMILY = Family(
    name="pace",
    description="Words, lines and characters per minute.",
    features=FEATURES,
    compute=compute,
    version=1,
    keyed_by="song",
)
