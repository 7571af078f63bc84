"""The end-rhyme scheme, which sees alternating and slant rhymes."""

from collections import Counter
from functools import partial

from etl.annotate.lyric import Line, Lyric
from etl.family import Evidence, Family, Feature, Findings, Span, ratio
from etl.features.sound import CONSONANT_FILES, SCHEME_WEIGHTS, VOWEL_FILES
from etl.features.sound.pronunciation import PRONUNCIATION

_CLOSENESS = {
    "identical": "repeat its last word",
    "perfect": "sound the same as it from the last stressed vowel on, in another word",
    "slant": "only come near its sound",
}
_DISTANCES = {"couplet": "the line before", "alternate": "two lines before"}
_PATTERNS = {
    "aaaa": "monorhyme",
    "aabb": "couplets",
    "abab": "alternating",
    "abba": "enclosed",
    "abcb": "ballad",
}
_declare = partial(Feature, sets=("EXTRA",), citation="versebase")
_share = partial(_declare, high=1)

FEATURES = (
    _share("end_rhymed_line_ratio", "Share of lines that end-rhyme with a line at most four away."),
    _declare(
        "lines_per_end_rhyme",
        "Mean lines in a group that shares an end rhyme. NULL without an end rhyme.",
        low=2,
    ),
    *(
        _share(
            f"{name}_end_rhyme_ratio",
            f"Of the lines that answer an earlier line, the share that {meaning}. "
            "NULL without an end rhyme.",
        )
        for name, meaning in _CLOSENESS.items()
    ),
    *(
        _share(f"{name}_rhymes_per_line", f"Lines whose latest rhyming line is {where}, per line.")
        for name, where in _DISTANCES.items()
    ),
    *(
        _share(
            f"{pattern}_scheme_ratio",
            f"Share of quatrains rhymed {pattern.upper()} ({name}). Each stanza is cut into "
            "quatrains from its start. NULL without one.",
        )
        for pattern, name in _PATTERNS.items()
    ),
)


def compute(lyric: Lyric) -> Findings:
    from etl.features.sound.endings import ending_of, is_perfect, own_word_count
    from etl.features.sound.scheme import shipped_model

    distinct = {line: ending_of(line) for line in lyric.line_counts}
    endings = [distinct[line] for line in lyric.lines]
    groups = shipped_model().groups(endings)

    closeness = [""] * len(groups)
    distances: Counter[int] = Counter()
    latest: dict[int, int] = {}
    for number, (group, ending) in enumerate(zip(groups, endings, strict=True)):
        if ending and group in latest and (answered := endings[latest[group]]):
            sound = "perfect" if is_perfect(answered, ending) else "slant"
            closeness[number] = "identical" if answered.word == ending.word else sound
            distances[number - latest[group]] += 1
        latest[group] = number

    places = {line: _closing_span(line, own_word_count(line)) for line in distinct}
    spans = [
        Span(offset + places[line][0], offset + places[line][1], group, label)
        for line, offset, group, label in zip(
            lyric.lines, lyric.offsets, groups, closeness, strict=True
        )
    ]
    if len(lyric.lines) < 2 or not any(endings):
        return Findings(evidence={"end_rhymes": spans})

    sizes = [size for size in Counter(groups).values() if size > 1]
    patterns = _quatrain_patterns(lyric, groups)
    values = {
        "end_rhymed_line_ratio": sum(sizes) / len(groups),
        "lines_per_end_rhyme": ratio(sum(sizes), len(sizes)),
        **{
            f"{n}_end_rhyme_ratio": ratio(closeness.count(n), distances.total()) for n in _CLOSENESS
        },
        **{f"{n}_rhymes_per_line": distances[d] / len(groups) for d, n in enumerate(_DISTANCES, 1)},
        **{f"{n}_scheme_ratio": ratio(patterns[n], patterns.total()) for n in _PATTERNS},
    }
    return Findings(values, {"end_rhymes": spans})


def _closing_span(line: Line, word_count: int) -> tuple[int, int]:
    return line.word_spans[word_count - 1] if word_count else (0, len(line.text))


def _quatrain_patterns(lyric: Lyric, groups: list[int]) -> Counter[str]:
    patterns: Counter[str] = Counter()
    for stanza in lyric.stanzas:
        for start in range(stanza.start, stanza.stop - 3, 4):
            quatrain = groups[start : start + 4]
            order = list(dict.fromkeys(quatrain))
            patterns["".join("abcd"[order.index(group)] for group in quatrain)] += 1
    return patterns


FAMILY = Family(
    name="end_rhyme",
    description="Which lines end-rhyme, how closely, and in what schemes.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[*PRONUNCIATION, *VOWEL_FILES, *CONSONANT_FILES, SCHEME_WEIGHTS],
    evidence=[Evidence("end_rhymes", "End rhymes", to_json=lambda spans: [s.group for s in spans])],
)
