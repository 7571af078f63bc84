"""How thickly a lyric is set with names and nouns."""

from functools import partial

from etl.annotate.lyric import Lyric, Name
from etl.family import Family, Feature, Findings, ratio
from etl.features.discourse.nominals import true_names
from etl.features.discourse.sentences import Sentences, Syntax

_declare = partial(Feature, sets=("ED",), citation="Fang 2016, Table 3.2")

FEATURES = (
    _declare("names_per_word", "Names of people, places and organisations, over words."),
    _declare(
        "name_entity_ratio",
        "Share of entities that are names. An entity is a name, or a noun outside any name.",
        high=1,
    ),
    _declare(
        "distinct_entity_ratio",
        "Different names and noun lemmas, over all their occurrences.",
        high=1,
        departure="As worded, the union of names and nouns over entities is always 1. The union "
        "is read as a set, in which a repeated entity counts once.",
        depends_on_length=True,
    ),
    _declare("names_per_sentence", "Names, over sentences."),
    _declare("entities_per_sentence", "Names and other nouns, over sentences."),
)


def _entities(syntax: Syntax, names: list[Name]) -> list[str]:
    line = syntax.line
    named = {token for name in names for token in range(name.start, name.end)}
    return [
        *(" ".join(line.norms[name.start : name.end]).removesuffix(" 's") for name in names),
        *(line.lemmas[token] for token in syntax.nouns if token not in named),
    ]


def compute(lyric: Lyric) -> Findings:
    sentences = lyric.shared(Sentences)
    name_count = entity_count = 0
    distinct: set[str] = set()
    for line, names in true_names(lyric).items():
        entities = _entities(sentences.syntax[line], names)
        name_count += len(names) * lyric.line_counts[line]
        entity_count += len(entities) * lyric.line_counts[line]
        distinct.update(entities)
    sentence_count = sentences.count if sentences.are_known else 0
    return Findings(
        {
            "names_per_word": ratio(name_count, len(lyric.words)),
            "name_entity_ratio": ratio(name_count, entity_count),
            "distinct_entity_ratio": ratio(len(distinct), entity_count),
            "names_per_sentence": ratio(name_count, sentence_count),
            "entities_per_sentence": ratio(entity_count, sentence_count),
        }
    )


FAMILY = Family(
    name="entity_density",
    description="Names and nouns, for each word and each sentence.",
    features=FEATURES,
    compute=compute,
    version=2,
)
