"""The balance of positive and negative words in Hu and Liu's Opinion Lexicon."""

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings
from etl.features.lexical.scores import mean_token_score
from etl.resources.opinion import OPINION

FEATURES = (
    Feature(
        "opinion_score",
        "Positive minus negative tokens, over all that the Opinion Lexicon lists. NULL if none.",
        ("SE",),
        "Wurzinger 2017, 5.2.3; Hu and Liu 2004",
        low=-1,
        high=1,
    ),
)


def compute(lyric: Lyric) -> Findings:
    return Findings({"opinion_score": mean_token_score(lyric, OPINION.load())})


FAMILY = Family(
    name="opinion",
    description="Sentiment by the Opinion Lexicon.",
    features=FEATURES,
    compute=compute,
    version=1,
    resources=OPINION.version,
)
