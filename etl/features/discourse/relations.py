"""How a lyric joins its clauses: the explicit relations of the Penn Discourse Treebank."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, product

from etl.annotate.lyric import Lyric
from etl.family import Evidence, Family, Feature, Findings, Span, ratio
from etl.features.discourse.connectives import MODEL, Candidate, candidates, is_discourse_use
from etl.features.discourse.inventory import CLASS_OF, TYPES_BY_CLASS, USUAL_TYPE
from etl.features.discourse.senses import sense_type
from etl.features.discourse.sentences import Sentences, Syntax, mean_and_deviation
from etl.features.discourse.weights import model_file

_declare = partial(Feature, sets=("DR",), citation="Fang 2016, 3.1")
_UNTAUGHT = "Always 0: the openly licensed gold data has next to no examples of the type {}."
_RARE = "May be 0 throughout a corpus: lyrics seldom use the type {}."
_RARE_TYPES = ("Instantiation", "Exception", "Restatement")
_CONNECTIVES = {
    "connective": "words that can be connectives",
    "discourse_connective": "connectives that join clauses",
}

# Each class and type, and each ordered pair of classes and of types.
_COUNT_NAMES = {
    senses: "_then_".join(senses).lower().replace(" ", "_") + "_count"
    for level in (TYPES_BY_CLASS, CLASS_OF)
    for length in (1, 2)
    for senses in product(level, repeat=length)
}
_NEVER_FOUND = CLASS_OF.keys() - USUAL_TYPE.values()


def _features() -> Iterator[Feature]:
    for senses, name in _COUNT_NAMES.items():
        level = "type" if senses[0] in CLASS_OF else "class"
        description = f"Discourse connectives of the {level} {senses[0]}"
        if len(senses) == 2:
            description += f" whose next one is of the {level} {senses[1]}"
        notes = [_UNTAUGHT.format(sense) for sense in senses if sense in _NEVER_FOUND]
        notes += [_RARE.format(sense) for sense in senses if sense in _RARE_TYPES]
        note = notes[0] if notes else None
        yield _declare(name, f"{description}.", departure=note, depends_on_length=True)
    for name, meaning in _CONNECTIVES.items():
        for ending, description in {
            "count": f"Number of {meaning}.",
            "position_mean": f"Mean sentence number, from 1, of the {meaning}.",
            "position_deviation": f"Standard deviation of the sentence numbers of the {meaning}.",
        }.items():
            yield _declare(f"{name}_{ending}", description, depends_on_length=True)
        yield Feature(
            f"{name}s_per_word", f"Number of {meaning}, over words.", ("DR",), "Fang 2016, 5.3"
        )


def _read(syntax: Syntax) -> list[tuple[Candidate, str | None]]:
    """A line's candidates, each with its type if it is a discourse use."""
    return [
        (found, sense_type(syntax, found) if is_discourse_use(syntax, found) else None)
        for found in candidates(syntax)
    ]


def compute(lyric: Lyric) -> Findings:
    sentences = lyric.shared(Sentences)
    readings = {line: _read(syntax) for line, syntax in sentences.syntax.items()}
    positions: dict[str, list[int]] = {name: [] for name in _CONNECTIVES}
    types: list[str] = []
    spans: list[Span] = []
    for line, offset, first in zip(lyric.lines, lyric.offsets, sentences.firsts, strict=True):
        for found, kind in readings[line]:
            position = first + sentences.syntax[line].sentence_of(found.start) + 1
            positions["connective"].append(position)
            if kind:
                positions["discourse_connective"].append(position)
                start, end = offset + line.starts[found.start], offset + line.ends[found.end - 1]
                spans.append(Span(start, end, len(spans), f"{CLASS_OF[kind]}.{kind}"))
                types.append(kind)

    values: dict[str, float | None] = dict.fromkeys(_COUNT_NAMES.values(), 0)
    for senses in (types, [CLASS_OF[kind] for kind in types]):
        counts = Counter([*zip(senses), *pairwise(senses)])
        values.update((_COUNT_NAMES[key], count) for key, count in counts.items())
    for name, numbers in positions.items():
        values[f"{name}_count"] = len(numbers)
        values[f"{name}s_per_word"] = ratio(len(numbers), len(lyric.words))
        values[f"{name}_position_mean"], values[f"{name}_position_deviation"] = mean_and_deviation(
            numbers if sentences.are_known else []
        )
    return Findings(values, {"connectives": spans})


def _with_senses(spans: Sequence[Span]) -> list[dict[str, object]]:
    return [
        {"span": [span.start, span.end], "sense_class": sense_class, "sense_type": sense}
        for span in spans
        for sense_class, _, sense in [span.label.partition(".")]
    ]


FAMILY = Family(
    name="relations",
    description="Explicit discourse relations by class and type, alone and in adjacent pairs.",
    features=tuple(_features()),
    compute=compute,
    version=2,
    requires=[model_file(MODEL)],
    evidence=[Evidence("connectives", "Connectives", "use", to_json=_with_senses)],
)
