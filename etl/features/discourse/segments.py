"""Where a lyric changes its topic."""

from bisect import bisect_left, bisect_right
from functools import partial
from itertools import accumulate, pairwise

from etl.annotate.lyric import Lyric
from etl.family import Evidence, Family, Feature, Findings, Span, ranges
from etl.features.discourse.sentences import Sentences, mean_and_deviation
from etl.features.wording.word_lists import STOP_WORDS, stop_words

_declare = partial(Feature, sets=("TT",), citation="Fang 2016, 3.2; Hearst 1997")
_DEPARTURE = (
    "A boundary moves to the nearest line break, where NLTK moves it to a blank line. Stop "
    "words are spaCy's."
)
_FEWEST_WORDS = 28
_UNBROKEN_LINE_WORDS = 7

FEATURES = (
    _declare(
        "segment_count",
        "Topic segments found by TextTiling.",
        low=1,
        departure=_DEPARTURE,
        depends_on_length=True,
    ),
    _declare("segment_words_mean", "Mean number of words in a topic segment."),
    _declare(
        "segment_words_deviation",
        "Standard deviation of the numbers of words in the topic segments.",
    ),
)


def terms(lyric: Lyric) -> list[str]:
    """A term for each word. A contraction counts as its stem: "night's" is "night"."""
    return [
        word if "'" not in word else "not" if word.endswith("n't") else word.partition("'")[0]
        for word in lyric.standard_words
    ]


def pseudo_sentence_size(lyric: Lyric) -> int:
    if not lyric.has_lines:
        return _UNBROKEN_LINE_WORDS
    return max(1, round(len(lyric.words) / lyric.shared(Sentences).count))


def _sentence_starts(lyric: Lyric, line_firsts: list[int]) -> dict[int, int]:
    """The offset of each sentence, by the index of its first word."""
    sentences = lyric.shared(Sentences)
    starts = {}
    for line, offset, first in zip(lyric.lines, lyric.offsets, line_firsts, strict=True):
        starts[first] = offset
        for token in sentences.syntax[line].sentence_starts[1:]:
            start = line.starts[token]
            starts[first + bisect_left(line.word_spans, (start,))] = offset + start
    return starts


def _cuts(lyric: Lyric) -> dict[int, int]:
    """The offset at which each later segment starts, by the index of its first word."""
    from etl.features.discourse.tiling import boundaries

    if len(lyric.words) < _FEWEST_WORDS:
        return {}
    found = boundaries(terms(lyric), pseudo_sentence_size(lyric), stop_words())
    if not lyric.shared(Sentences).are_known:
        return {word: lyric.offsets[0] + lyric.lines[0].word_spans[word][0] for word in found}
    *line_firsts, total = accumulate((len(line.words) for line in lyric.lines), initial=0)
    starts = _sentence_starts(lyric, line_firsts)
    firsts = list(starts)
    cuts = {}
    for word in found:
        after = bisect_right(firsts, word)
        nearest = min(firsts[after - 1 : after + 1], key=lambda first: abs(first - word))
        if 0 < nearest < total:
            cuts[nearest] = starts[nearest]
    return cuts


def compute(lyric: Lyric) -> Findings:
    if not lyric.words:
        return Findings()
    cuts = _cuts(lyric)
    sizes = [end - start for start, end in pairwise([0, *cuts, len(lyric.words)])]
    edges = pairwise([lyric.offsets[0], *cuts.values(), len(lyric.text)])
    spans = [
        Span(start, start + len(lyric.text[start:end].rstrip()), number)
        for number, (start, end) in enumerate(edges)
    ]
    mean, deviation = mean_and_deviation(sizes)
    return Findings(
        {
            "segment_count": len(sizes),
            "segment_words_mean": mean,
            "segment_words_deviation": deviation,
        },
        {"segments": spans},
    )


FAMILY = Family(
    name="segments",
    description="Topic segments by TextTiling: how many, and how long.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[STOP_WORDS],
    evidence=[Evidence("segments", "Topic segments", "segment", to_json=ranges)],
)
