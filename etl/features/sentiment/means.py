"""Averaging a lexicon's scores over tokens, and a scorer's over lines."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import mul

from etl.annotate.lyric import Lyric
from etl.family import ratio
from etl.features.wording.counts import token_counts

LINE_DEPARTURE = "The mean leaves out blank lines, and sung spellings are first made standard."


def mean_token_score(lyric: Lyric, scores: Mapping[str, int]) -> float | None:
    """The mean over the tokens that have a score."""
    hits = {token: count for token, count in lyric.shared(token_counts).items() if token in scores}
    return ratio(sum(scores[token] * count for token, count in hits.items()), sum(hits.values()))


def mean_line_scores(
    lyric: Lyric, names: Iterable[str], score: Callable[[str], Sequence[float]]
) -> dict[str, float]:
    """`score` gives one value for each name. Repeats of a line count, but are scored once."""
    if not lyric.has_lines:
        return {}
    counts = lyric.line_counts
    columns = zip(*(score(line.text) for line in counts), strict=True)
    return {
        name: sum(map(mul, column, counts.values())) / len(lyric.lines)
        for name, column in zip(names, columns, strict=True)
    }
