"""Whom a lyric speaks of."""

from functools import partial

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings, ratio
from etl.features.wording.counts import count_of, token_counts, token_total

# Wurzinger's own lists, which lack the "thou" and "thee" that coreference knows.
_GROUPS = {
    "i": "i me my mine myself",
    "you": "you your yours yourself yourselves",
    "it": "he him his himself she her hers herself it its itself",
    "we": "we us our ours ourselves",
    "they": "they them their theirs themselves",
}
_of_wurzinger = partial(Feature, sets=("SY",), citation="Wurzinger 2017, 5.2.4", high=1)
_of_fang = partial(Feature, sets=("OR",), citation="Fang 2016, 4.5.2")
_NEITHER = "NULL where neither side occurs; the formula would give 1."

FEATURES = (
    *(
        _of_wurzinger(
            f"pronoun_{group}_ratio",
            f"Share of tokens that are one of: {', '.join(words.split())}.",
            sets=("SY", "OR") if group == "you" else ("SY",),
        )
        for group, words in _GROUPS.items()
    ),
    _of_wurzinger(
        "excentricity",
        "1 if first-person pronouns are at least twice as many as all others, 0 if at most "
        "half as many, else 0.5.",
        departure=_NEITHER,
    ),
    _of_wurzinger(
        "i_versus_you",
        "1 if forms of I are at least twice as many as forms of you, 0 if at most half as "
        "many, else 0.5.",
        departure=_NEITHER,
    ),
    _of_fang("first_person_ratio", "Share of tokens that are forms of I or we.", high=1),
    _of_fang(
        "third_person_ratio", "Share of tokens that are forms of he, she, it or they.", high=1
    ),
    _of_fang("self_to_other_ratio", "First-person pronouns over all other ones."),
    _of_fang("i_to_you_ratio", "Forms of I over forms of you."),
)


def _dominance(own: int, other: int) -> float | None:
    if not own and not other:
        return None
    return 1 if own >= 2 * other else 0 if other >= 2 * own else 0.5


def compute(lyric: Lyric) -> Findings:
    tokens = lyric.shared(token_counts)
    total = token_total(lyric)
    counts = {group: count_of(tokens, words.split()) for group, words in _GROUPS.items()}
    first = counts["i"] + counts["we"]
    third = counts["it"] + counts["they"]
    return Findings(
        {
            **{f"pronoun_{group}_ratio": ratio(count, total) for group, count in counts.items()},
            "excentricity": _dominance(first, counts["you"] + third),
            "i_versus_you": _dominance(counts["i"], counts["you"]),
            "first_person_ratio": ratio(first, total),
            "third_person_ratio": ratio(third, total),
            "self_to_other_ratio": ratio(first, counts["you"] + third),
            "i_to_you_ratio": ratio(counts["i"], counts["you"]),
        }
    )


FAMILY = Family(
    name="pronouns",
    description="Pronouns by person, and the balance between the singer and others.",
    features=FEATURES,
    compute=compute,
    version=1,
)
