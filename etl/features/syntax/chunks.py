"""How many phrases of each kind a lyric has, and how long they are.

Chunks are as CoNLL-2000 defines them, read off a line's tags and dependency tree. A chunk ends at
its head, so the line is read from the right: a token either joins the chunk after it, or is the
head of a new one.
"""

from collections import Counter
from functools import partial
from typing import NamedTuple

from etl.annotate.lyric import Line, Lyric
from etl.family import Family, Feature, Findings, ratio
from etl.features.wording.counts import count_of, token_total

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
_declare = partial(Feature, sets=("SY",), citation="Wurzinger 2017, 5.2.4", departure=_DEPARTURE)
_share = partial(_declare, high=1)

FEATURES = (
    *(
        _share(f"chunk_{kind.lower()}_ratio", f"{kind} chunks ({meaning}) over tokens.")
        for kind, meaning in _KINDS.items()
    ),
    *(
        _share(f"chunk_{group.lower()}_ratio", f"{', '.join(kinds)} chunks over tokens.")
        for group, kinds in _GROUPS.items()
    ),
    *(
        _declare(
            f"chunk_{kind.lower()}_mean_length",
            f"Tokens per {kind} chunk ({meaning}). NULL if there is none.",
            low=1,
        )
        for kind, meaning in _KINDS.items()
    ),
    _declare("chunk_mean_length", "Tokens per chunk of any kind.", low=1),
)


class Chunk(NamedTuple):
    """Tokens `[start, end)` of a line."""

    kind: str
    start: int
    end: int


_KIND_OF_TAG = {
    tag: kind
    for kind, tags in {
        "NP": "NN NNS NNP NNPS PRP PRP$ CD DT PDT EX WDT WP WP$ POS FW ADD $",
        "VP": "VB VBD VBG VBN VBP VBZ MD TO",
        "ADJP": "JJ JJR JJS AFX",
        "ADVP": "RB RBR RBS WRB",
        "PP": "IN",
        "PRT": "RP",
        "INTJ": "UH",
        "LST": "LS",
    }.items()
    for tag in tags.split()
}
_KIND_OF_DEPENDENCY = {"prep": "PP", "agent": "PP", "mark": "SBAR", "prt": "PRT"}
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "pobj"})
# The dependencies by which a word to the left of a head belongs to its chunk.
_MODIFIERS = {
    "NP": frozenset(
        {"det", "predet", "amod", "compound", "nummod", "nmod", "poss", "quantmod"}
        | {"advmod", "npadvmod", "preconj"}
    ),
    "ADJP": frozenset({"advmod", "amod", "compound"}),
    "ADVP": frozenset({"advmod", "amod", "det"}),
}
_AUXILIARIES = frozenset({"aux", "auxpass"})
_NEGATIONS = frozenset({"n't", "not"})
_DEEPEST_MODIFIER = 4
_MOST_ADVERBS = 3
_FIXED_PHRASES = {
    tuple(phrase.split()): kind
    for kind, phrases in {
        "PP": "because of, such as, instead of, rather than, due to",
        "SBAR": "even though, even if, so that, as if, as though, in order, now that, only if",
        "CONJP": "as well as, not only, but also, let alone",
    }.items()
    for phrase in phrases.split(", ")
}
_PHRASE_ENDS = frozenset(phrase[-2:] for phrase in _FIXED_PHRASES)


def chunk_line(line: Line) -> list[Chunk]:
    chunks = []
    end = len(line.tags)
    while end:
        kind, start = _chunk_before(line, end)
        if kind:
            chunks.append(Chunk(kind, start, end))
        end = start
    return chunks[::-1]


def _chunk_before(line: Line, end: int) -> tuple[str | None, int]:
    """The kind and start of the chunk that ends there. Tokens outside all chunks have no kind."""
    norms = line.norms
    last = end - 1
    if last and (norms[last - 1], norms[last]) in _PHRASE_ENDS:
        for start in (end - 2, end - 3):
            if start >= 0 and (kind := _FIXED_PHRASES.get(tuple(norms[start:end]))):
                return kind, start
    start = _word_start(line, last)
    kind = _kind(line, last if start == last else _word_head(line, start, end))
    if kind == "VP":
        return kind, _verb_group_start(line, start, end)
    if kind in _MODIFIERS:
        return kind, _phrase_start(line, kind, start, end)
    return kind, start


def _word_start(line: Line, index: int) -> int:
    """The tokenizer splits a word at its hyphens, but no chunk does."""
    norms, starts, ends = line.norms, line.starts, line.ends
    while index > 1 and norms[index - 1] == "-" and ends[index - 2] + 1 == starts[index]:
        index -= 2
    return index


def _word_head(line: Line, start: int, end: int) -> int:
    outward = (i for i in range(end - 1, start - 1, -2) if not start <= line.heads[i] < end)
    return next(outward, end - 1)


def _kind(line: Line, index: int) -> str | None:
    tag, dependency = line.tags[index], line.deps[index]
    kind = _KIND_OF_TAG.get(tag)
    if kind == "NP" or kind is None:
        return kind
    if dependency in _KIND_OF_DEPENDENCY:
        return _KIND_OF_DEPENDENCY[dependency]
    if line.norms[index] in _NEGATIONS:
        return None
    if kind in ("ADJP", "ADVP") and dependency in _ARGUMENTS:
        return "NP"
    if (
        kind == "ADJP"
        and index
        and line.deps[index - 1] == "det"
        and line.heads[index - 1] == index
    ):
        return "NP"  # "the same"
    if kind == "VP" and dependency in _AUXILIARIES and _is_inverted(line, index):
        return None
    return kind


def _is_inverted(line: Line, auxiliary: int) -> bool:
    """True for "do" in "do you know", which stands outside all chunks."""
    verb = line.heads[auxiliary]
    between = range(auxiliary + 1, min(verb, auxiliary + 1 + _DEEPEST_MODIFIER))
    return any(line.heads[i] == verb and line.deps[i].startswith("nsubj") for i in between)


def _verb_group_start(line: Line, start: int, end: int) -> int:
    """Auxiliaries, verbs that govern the next one, and the adverbs between them."""
    tags, heads, deps = line.tags, line.heads, line.deps
    while start:
        before = start - 1
        while before and start - before <= _MOST_ADVERBS and tags[before] == "RB":
            before -= 1
        if tags[before] == "CC" and before and heads[start] == before - 1:
            before -= 1
        if _KIND_OF_TAG.get(tags[before]) != "VP":
            break
        helps = deps[before] in _AUXILIARIES and start <= heads[before] < end
        first_verb = heads[start] if deps[start] in _AUXILIARIES else start
        governs = heads[first_verb] == before and deps[first_verb] in ("xcomp", "conj")
        if not (helps or governs):
            break
        start = _word_start(line, before)
    return start


def _phrase_start(line: Line, kind: str, start: int, end: int) -> int:
    tags = line.tags
    # A possessive ending opens the chunk of what is owned: [the moon] ['s light].
    while start and tags[start] != "POS":
        before = start - 1
        if kind == "NP" and tags[before] == "POS":
            return before
        is_numbered = tags[start] == "CD" and tags[before] == "NNP" and line.heads[start] == before
        if is_numbered or _modifies(line, before, end, _MODIFIERS[kind]):
            start = _word_start(line, before)
        elif before and _links_to_previous(line, before, end, kind):
            start = _word_start(line, before - 1)
        else:
            break
    return start


def _modifies(line: Line, index: int, end: int, modifiers: frozenset[str]) -> bool:
    """Whether the token is a modifier in the chunk after it, or a part of one."""
    heads = line.heads
    token = index
    for _ in range(_DEEPEST_MODIFIER):
        head = heads[token]
        if head > index:
            return head < end and line.deps[token] in modifiers
        if head == token or line.deps[token] in ("prep", "pobj"):
            break
        token = head
    return False


def _links_to_previous(line: Line, index: int, end: int, kind: str) -> bool:
    """Whether a mark or a conjunction lies inside a chunk, which goes on before it."""
    tags = line.tags
    if line.deps[index] == "punct":  # "a cold, dark night"
        return index < line.heads[index] < end and _modifies(line, index - 1, end, _MODIFIERS[kind])
    # "salt and smoke" is one chunk, unlike "the salt and the smoke" and "you and me".
    return (
        tags[index] == "CC"
        and index + 2 == end
        and line.heads[index + 1] == index - 1
        and tags[index - 1] == tags[index + 1] != "PRP"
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
