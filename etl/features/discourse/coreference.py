"""Chains of words that refer to one person or thing."""

from bisect import bisect_left, bisect_right
from functools import partial
from itertools import accumulate, pairwise
from statistics import fmean

from etl.annotate.lyric import Lyric
from etl.family import Evidence, Family, Feature, Findings, Span, by_group, ratio
from etl.features.discourse.antecedents import Mention
from etl.features.discourse.resolver import MODEL, chains
from etl.features.discourse.sentences import Sentences
from etl.features.discourse.weights import model_file

_declare = partial(Feature, sets=("CI",), citation="Fang 2016, Table 3.3")

FEATURES = (
    _declare(
        "chain_count",
        "Coreference chains: people and things that are mentioned more than once.",
        depends_on_length=True,
    ),
    _declare(
        "long_chain_count",
        "Chains that span more than half of the lyric's words.",
        depends_on_length=True,
    ),
    _declare(
        "coreferences_per_chain",
        "Mean number of mentions in a chain, the first included.",
        low=2,
        depends_on_length=True,
    ),
    _declare(
        "inference_distance_per_chain",
        "Sentences from a pronoun back to the nearest mention in its chain, averaged within "
        "each chain and then over the chains that have such a pronoun.",
    ),
    _declare(
        "active_chains_per_word",
        "Mean number of chains that span a word, from their first mention to their last.",
        depends_on_length=True,
    ),
)


def _words_spanned(lyric: Lyric, found: list[list[Mention]]) -> list[int]:
    line_firsts = list(accumulate((len(line.words) for line in lyric.lines), initial=0))

    def words_started_before(offset: int) -> int:
        number = bisect_right(lyric.offsets, offset) - 1
        within = (offset - lyric.offsets[number],)
        return line_firsts[number] + bisect_left(lyric.lines[number].word_spans, within)

    return [
        words_started_before(chain[-1].end) - words_started_before(chain[0].start)
        for chain in found
    ]


def _inference_distance(found: list[list[Mention]]) -> float | None:
    distances = [
        [
            mention.sentence - before.sentence
            for before, mention in pairwise(chain)
            if mention.phrase.form == "pronoun"
        ]
        for chain in found
    ]
    means = [fmean(within) for within in distances if within]
    return ratio(sum(means), len(means))


def compute(lyric: Lyric) -> Findings:
    found = lyric.shared(chains)
    spanned = _words_spanned(lyric, found)
    has_sentences = lyric.shared(Sentences).are_known
    return Findings(
        {
            "chain_count": len(found),
            "long_chain_count": sum(2 * words > len(lyric.words) for words in spanned),
            "coreferences_per_chain": ratio(sum(map(len, found)), len(found)),
            "inference_distance_per_chain": _inference_distance(found) if has_sentences else None,
            "active_chains_per_word": ratio(sum(spanned), len(lyric.words)),
        },
        {
            "chains": [
                Span(mention.start, mention.end, number)
                for number, chain in enumerate(found)
                for mention in chain
            ]
        },
    )


FAMILY = Family(
    name="coreference",
    description="Coreference chains: how many, how long and how close-knit.",
    features=FEATURES,
    compute=compute,
    version=2,
    requires=[model_file(MODEL)],
    evidence=[Evidence("chains", "Coreference", "chain", is_default=False, to_json=by_group)],
)
