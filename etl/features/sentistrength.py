"""Thelwall's SentiStrength, line by line."""

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings
from etl.features.lexical.scores import LINE_DEPARTURE, mean_line_scores
from etl.features.lexical.strength_rules import line_strengths
from etl.resources.sentistrength import SENTISTRENGTH

_CITATION = "Wurzinger 2017, 5.2.3; Thelwall 2017"
_DEPARTURE = f"Our own code for the rules, over the word lists of 2019. {LINE_DEPARTURE}"

FEATURES = (
    Feature(
        "sentistrength_positive_per_line",
        "Mean strength of a line's most positive term: 1 for none, up to 5.",
        ("SE",),
        _CITATION,
        low=1,
        high=5,
        departure=_DEPARTURE,
    ),
    Feature(
        "sentistrength_negative_per_line",
        "Mean strength of a line's most negative term: -1 for none, down to -5.",
        ("SE",),
        _CITATION,
        low=-5,
        high=-1,
        departure=_DEPARTURE,
    ),
    Feature(
        "sentistrength_polarity_per_line",
        "Mean class of a line: 1 if more positive than negative, -1 if less, 0 if neutral.",
        ("SE",),
        _CITATION,
        low=-1,
        high=1,
        departure="SentiStrength has no neutral score, so its third output, this class, is taken "
        f"to be what the thesis calls the neutral sentiment ratio. {_DEPARTURE}",
    ),
)
_NAMES = [feature.name for feature in FEATURES]


def compute(lyric: Lyric) -> Findings:
    tables = SENTISTRENGTH.load()

    def score(text: str) -> tuple[int, int, int]:
        positive, negative = line_strengths(text, tables)
        return positive, negative, (positive > -negative) - (positive < -negative)

    return Findings(mean_line_scores(lyric, _NAMES, score))


FAMILY = Family(
    name="sentistrength",
    description="Positive and negative sentiment by SentiStrength's lexicon and rules.",
    features=FEATURES,
    compute=compute,
    version=1,
    resources=SENTISTRENGTH.version,
)
