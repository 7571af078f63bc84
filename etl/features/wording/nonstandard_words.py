"""Words outside the dictionary, and words that stand as their own lemma."""

from functools import partial

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings, ratio
from etl.features.wording import word_lists
from etl.features.wording.counts import lemma_counts, token_counts, token_total

_declare = partial(Feature, sets=("LI",), citation="Wurzinger 2017, 5.2.2")

FEATURES = (
    _declare(
        "uncommon_word_ratio",
        "Share of tokens that are words outside the dictionary.",
        high=1,
        departure=word_lists.UNCOMMON_DEPARTURE,
    ),
    _declare(
        "unique_uncommon_word_ratio",
        "Distinct words outside the dictionary, over all tokens.",
        high=1,
        departure=word_lists.UNCOMMON_DEPARTURE,
        depends_on_length=True,
    ),
    _declare(
        "lemma_ratio",
        "Share of distinct tokens that are their own lemma, as uninflected and unknown words are.",
        high=1,
    ),
)


def compute(lyric: Lyric) -> Findings:
    counts = lyric.shared(word_lists.uncommon_counts)
    total = token_total(lyric)
    own_lemmas = sum(token == lemma for token, lemma in lyric.shared(lemma_counts))
    return Findings(
        {
            "uncommon_word_ratio": ratio(sum(counts.values()), total),
            "unique_uncommon_word_ratio": ratio(len(counts), total),
            "lemma_ratio": ratio(own_lemmas, len(lyric.shared(token_counts))),
        }
    )


FAMILY = Family(
    name="nonstandard_words",
    description="Uncommon words and the lemma ratio.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[word_lists.STOP_WORDS],
)
