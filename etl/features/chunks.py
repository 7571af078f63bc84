"""How many phrases of each kind a lyric has, and how long they are."""

from collections import Counter

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings, ratio
from etl.features.lexical.chunker import chunk_line
from etl.features.lexical.counts import count_of, token_total

_KINDS = {
    "NP": "noun phrases",
    "VP": "verb groups",
    "PP": "prepositions",
    "ADJP": "adjective phrases",
    "ADVP": "adverb phrases",
    "SBAR": "subordinating conjunctions",
    "PRT": "verb particles",
    "INTJ": "interjections",
    "CONJP": "conjunctions of several words",
    "LST": "list markers, which lyrics hardly have",
}
_GROUPS = {"AP": ("ADJP", "ADVP"), "XP": ("CONJP", "INTJ", "LST", "PRT")}
_DEPARTURE = (
    "Chunks are read off spaCy's parse by rules, not found by OpenNLP. The rules never give UCP, "
    "a coordination of unlike phrases."
)


def _feature(name: str, description: str, low: float, high: float | None) -> Feature:
    return Feature(name, description, ("SY",), "Wurzinger 2017, 5.2.4", low, high, _DEPARTURE)


FEATURES = (
    *(
        _feature(f"chunk_{kind.lower()}_ratio", f"{kind} chunks ({meaning}) over tokens.", 0, 1)
        for kind, meaning in _KINDS.items()
    ),
    *(
        _feature(f"chunk_{group.lower()}_ratio", f"{', '.join(kinds)} chunks over tokens.", 0, 1)
        for group, kinds in _GROUPS.items()
    ),
    *(
        _feature(
            f"chunk_{kind.lower()}_mean_length",
            f"Tokens per {kind} chunk ({meaning}). NULL if there is none.",
            1,
            None,
        )
        for kind, meaning in _KINDS.items()
    ),
    _feature("chunk_mean_length", "Tokens per chunk of any kind.", 1, None),
)


def compute(lyric: Lyric) -> Findings:
    chunks = Counter(dict.fromkeys(_KINDS, 0))
    tokens = chunks.copy()
    for line, repeats in lyric.line_counts.items():
        for kind, start, end in chunk_line(line):
            chunks[kind] += repeats
            tokens[kind] += repeats * (end - start)
    total = token_total(lyric)
    values = {"chunk_mean_length": ratio(tokens.total(), chunks.total())}
    for kind, count in chunks.items():
        values[f"chunk_{kind.lower()}_ratio"] = ratio(count, total)
        values[f"chunk_{kind.lower()}_mean_length"] = ratio(tokens[kind], count)
    for group, kinds in _GROUPS.items():
        values[f"chunk_{group.lower()}_ratio"] = ratio(count_of(chunks, kinds), total)
    return Findings(values)


FAMILY = Family(
    name="chunks",
    description="Numbers and lengths of noun, verb and other phrase chunks.",
    features=FEATURES,
    compute=compute,
    version=1,
)
