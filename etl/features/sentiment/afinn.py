"""Valence by Nielsen's AFINN-111."""

import functools

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings
from etl.features.sentiment.means import mean_token_score
from etl.resources.requirements import DataFile

_LEXICON = DataFile("data/AFINN-111.txt", package="afinn")

FEATURES = (
    Feature(
        "afinn_valence",
        "Mean valence of the tokens that AFINN-111 lists. NULL if it lists none.",
        ("SE",),
        "Wurzinger 2017, 5.2.3; Nielsen 2011",
        low=-5,
        high=5,
    ),
)


@functools.cache
def _valences() -> dict[str, int]:
    lines = _LEXICON.path.read_text(encoding="utf-8").splitlines()
    return {word: int(valence) for word, valence in (line.split("\t") for line in lines)}


def compute(lyric: Lyric) -> Findings:
    return Findings({"afinn_valence": mean_token_score(lyric, _valences())})


FAMILY = Family(
    name="afinn",
    description="Sentiment by AFINN-111.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[_LEXICON],
)
