"""Words that Urban Dictionary has and the ordinary dictionary lacks."""

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings, ratio
from etl.features.lexical import uncommon
from etl.features.lexical.counts import token_total
from etl.resources.urban import URBAN

FEATURES = (
    Feature(
        "slang_word_ratio",
        "Distinct words in Urban Dictionary but outside the ordinary dictionary, over all tokens.",
        ("LI",),
        "Wurzinger 2017, 5.2.2",
        high=1,
        departure=uncommon.DEPARTURE,
        depends_on_length=True,
    ),
)


def compute(lyric: Lyric) -> Findings:
    headwords = URBAN.load()
    slang_count = sum(word in headwords for word in lyric.shared(uncommon.uncommon_counts))
    return Findings({"slang_word_ratio": ratio(slang_count, token_total(lyric))})


FAMILY = Family(
    name="slang",
    description="Slang, by Urban Dictionary's headwords.",
    features=FEATURES,
    compute=compute,
    version=1,
    resources=lambda: f"{URBAN.version()}/{uncommon.dictionary_version()}",
)
