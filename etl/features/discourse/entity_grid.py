"""Barzilay and Lapata's entity grid: the roles that things play from sentence to sentence."""

from collections import Counter
from functools import partial
from itertools import product

from etl.annotate.lyric import Lyric
from etl.family import Evidence, Family, Feature, Findings, Span, ratio
from etl.features.discourse.sentences import Sentences, Syntax

_declare = partial(Feature, sets=("EG",), citation="Fang 2016, 3.3.3; Barzilay and Lapata 2008")
_ROLES = {"S": "subject", "O": "object", "X": "other", "-": "absent"}
_PRECEDENCE = "SOX"
# As in Barzilay and Lapata, a passive's subject is an object, and its agent a subject.
_ROLE_OF_LABEL = {"nsubj": "S", "dobj": "O", "dative": "O", "nsubjpass": "O"}
_TRANSITIONS = {
    (first, second): f"grid_{_ROLES[first]}_to_{_ROLES[second]}"
    for first, second in product(_ROLES, repeat=2)
}

FEATURES = (
    _declare(
        "grid_transition_count",
        "All transitions of the entity grid: entities times pairs of adjacent sentences.",
        depends_on_length=True,
    ),
    *(
        _declare(
            f"{name}_{ending}",
            f"{measure} of transitions in which an entity goes from {_ROLES[first]} ({first}) in "
            f"one sentence to {_ROLES[second]} ({second}) in the next.",
            high=high,
            depends_on_length=True,
        )
        for ending, measure, high in (("count", "Number", None), ("ratio", "Share", 1))
        for (first, second), name in _TRANSITIONS.items()
    ),
)

# A sentence's entities, each with its highest role and the token that has that role.
Row = dict[str, tuple[str, int]]


def _entities(syntax: Syntax) -> list[tuple[int, str]]:
    """Pronouns by paradigm and nouns by lemma, in order. A name counts as its last word."""
    line = syntax.line
    nouns = {
        token: line.lemmas[token]
        for token in syntax.nouns
        if line.deps[token] != "compound"
        or not line.tags[token] == line.tags[line.heads[token]] == "NNP"
    }
    return sorted((nouns | syntax.pronouns).items())


def _rows(syntax: Syntax) -> list[Row]:
    line = syntax.line
    rows: list[Row] = [{} for _ in syntax.sentence_starts]
    roles: dict[int, str] = {}
    for token, entity in _entities(syntax):
        label, head = line.deps[token], line.heads[token]
        if label == "conj":
            role = roles.get(head, "X")
        else:
            role = "S" if line.deps[head] == "agent" else _ROLE_OF_LABEL.get(label, "X")
        roles[token] = role
        row = rows[syntax.sentence_of(token)]
        if entity not in row or _PRECEDENCE.index(role) < _PRECEDENCE.index(row[entity][0]):
            row[entity] = role, token
    return rows


def compute(lyric: Lyric) -> Findings:
    sentences = lyric.shared(Sentences)
    if not sentences.are_known:
        return Findings()
    rows = {line: _rows(syntax) for line, syntax in sentences.syntax.items()}
    columns: dict[str, int] = {}
    cells = []
    seen = []
    above: Row | None = None
    for line, offset in zip(lyric.lines, lyric.offsets, strict=True):
        for row in rows[line]:
            for entity, (role, token) in row.items():
                column = columns.setdefault(entity, len(columns))
                cells.append(
                    Span(offset + line.starts[token], offset + line.ends[token], column, role)
                )
                if above is not None:
                    seen.append((above[entity][0] if entity in above else "-", role))
            if above:
                seen += [(role, "-") for entity, (role, _) in above.items() if entity not in row]
            above = row

    total = len(columns) * (sentences.count - 1)
    counts = Counter(seen)
    counts["-", "-"] = total - len(seen)
    values: dict[str, float | None] = {"grid_transition_count": total}
    for transition, name in _TRANSITIONS.items():
        values[f"{name}_count"] = counts[transition]
        values[f"{name}_ratio"] = ratio(counts[transition], total)
    return Findings(values, {"grid": sorted(cells)})


FAMILY = Family(
    name="entity_grid",
    description="How nouns and pronouns change grammatical role between adjacent sentences.",
    features=FEATURES,
    compute=compute,
    version=2,
    evidence=[Evidence("grid", "Entity grid", "column", is_default=False)],
)
