"""The default pipeline with shortcuts. `benchmarks.annotation` compares it with the plain one."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import NumpyOps

from etl.annotate import decoding
from etl.annotate.lyric import Line, Name
from etl.annotate.network import Encoder, Word
from etl.annotate.pipeline import NAME_LABELS
from etl.annotate.tokens import TokenLine

_TOKENS_AT_ONCE = 2048
_PROPER_NOUNS = frozenset({"NNP", "NNPS"})
# The parser handles a crossing arc by lifting it, under a label such as "pobj||prep".
_LIFTED = "||"
_REMEMBERED_USAGES = 200_000
_FORMS_OF_BE = frozenset({"is", "are", "was", "were", "'s", "'re"})

Usage = tuple[str, str, str]  # form, tag and dependency label


def _parts(lines: Sequence[TokenLine]) -> Iterator[Sequence[TokenLine]]:
    first = tokens = 0
    for after, line in enumerate(lines, 1):
        tokens += len(line.forms)
        if tokens >= _TOKENS_AT_ONCE or after == len(lines):
            yield lines[first:after]
            first, tokens = after, 0


def _edges(lines: Sequence[Sequence[Word]]) -> decoding.Ints:
    return np.cumsum([0, *map(len, lines)])


def _may_hold_a_name(forms: Sequence[str], tags: Sequence[str]) -> bool:
    return not _PROPER_NOUNS.isdisjoint(tags) or any(
        form[0].isupper() and form != "I" for form in forms
    )


def _lower_arc(heads: list[int], deps: list[str], token: int) -> None:
    """Hang a lifted token on the nearest descendant of its head that has the label it names."""
    deps[token], _, wanted = deps[token].partition(_LIFTED)
    children: dict[int, list[int]] = {}
    for child, head in enumerate(heads):
        if child not in (head, token):
            children.setdefault(head, []).append(child)
    queue = list(children.get(heads[token], ()))
    for candidate in queue:
        if deps[candidate] == wanted:
            heads[token] = candidate
            return
        queue += children.get(candidate, ())


class WordClasses:
    """Parts of speech and lemmas by the pipeline's rules, worked out once for each usage."""

    def __init__(self, pipeline: Language) -> None:
        self._vocab = pipeline.vocab
        pipes: dict[str, Any] = dict(pipeline.pipeline)
        self._ruler, self._lemmatizer = pipes["attribute_ruler"], pipes["lemmatizer"]
        # Rules about neighbours cannot be remembered by usage; see `apply_neighbour_rules`.
        lone = [rule for rule in self._ruler.patterns if max(map(len, rule["patterns"])) == 1]
        self._ruler.clear()
        self._ruler.add_patterns(lone)
        index = self._lemmatizer.lookups.get_table("lemma_index")
        for word_class in list(index):  # lists, which the lemmatizer would search word by word
            index[word_class] = frozenset(index[word_class])
        self._known: dict[Usage, tuple[str, str]] = {}

    def __call__(self, usages: Sequence[Usage]) -> list[tuple[str, str]]:
        if len(self._known) > _REMEMBERED_USAGES:
            self._known.clear()
        known = self._known
        if new := [usage for usage in dict.fromkeys(usages) if usage not in known]:
            forms, tags, deps = map(list, zip(*new, strict=True))
            doc = self._ruler(Doc(self._vocab, forms, tags=tags, deps=deps))
            for usage, token in zip(new, doc, strict=True):
                lemma = token.lemma_ or self._lemmatizer.lemmatize(token)[0]
                known[usage] = token.pos_, lemma.lower()
        return [known[usage] for usage in usages]


def apply_neighbour_rules(line: Line) -> None:
    """Those of the pipeline's two-token rules that respelled text can meet."""
    norms = line.norms
    if "expl" in line.deps or "let" in norms or "ai" in norms:
        for index, (before, norm) in enumerate(itertools.pairwise(norms), 1):
            if line.deps[index - 1] == "expl" and norm in _FORMS_OF_BE:
                line.pos[index] = "VERB"
            elif (before, norm) == ("let", "'s"):
                line.lemmas[index] = "us"
            elif (before, norm) == ("ai", "n't") and line.tags[index - 1] in ("VBP", "VBZ"):
                line.lemmas[index - 1] = "be"


class FastAnnotator:
    """Takes over the pipeline, which is not fit for plain use afterwards."""

    def __init__(self, pipeline: Language) -> None:
        pipes: dict[str, Any] = dict(pipeline.pipeline)
        # NumPy's matrix product is about three times as fast as the one that Thinc bundles.
        ops = NumpyOps(use_blis=False)
        for node in (*pipes["tok2vec"].model.walk(), *pipes["ner"].model.walk()):
            node.ops = ops
        self._encode = Encoder(pipeline.vocab, pipes["tok2vec"].model)
        name_encoder = pipes["ner"].model.get_ref("tok2vec").layers[0]
        self._encode_for_names = Encoder(pipeline.vocab, name_encoder)
        output = pipes["tagger"].model.get_ref("softmax")
        self._tag_weights, self._tag_bias = output.get_param("W").T, output.get_param("b")
        self._tag_names = np.array(pipes["tagger"].labels, object)
        self._parser = decoding.Scorer(pipes["parser"], decoding.ARC_MOVES)
        self._dep_names = np.array([*self._parser.labels, "ROOT"], object)
        self._is_lifted = np.array([_LIFTED in name for name in self._dep_names])
        self._recogniser = decoding.Scorer(pipes["ner"], decoding.NAME_MOVES)
        self._word_classes = WordClasses(pipeline)

    def __call__(self, lines: Sequence[TokenLine]) -> list[Line]:
        return [line for part in _parts(lines) for line in self._annotate(part)]

    def _annotate(self, lines: Sequence[TokenLine]) -> list[Line]:
        words = [list(zip(t.forms, t.model_norms, t.spaces, strict=True)) for t in lines]
        edges = _edges(words)
        parts = list(itertools.starmap(slice, itertools.pairwise(edges.tolist())))
        vectors = self._encode(words)
        tags = self._tag_names[(vectors @ self._tag_weights + self._tag_bias).argmax(1)].tolist()

        attached, labels = decoding.parse(self._parser.network(vectors), edges)
        line_of = np.repeat(np.arange(len(lines)), np.diff(edges))
        own = np.arange(len(attached))
        heads = (np.where(attached == decoding.NONE, own, attached) - edges[line_of]).tolist()
        deps = self._dep_names[labels].tolist()
        for token in np.flatnonzero(self._is_lifted[labels]).tolist():
            part = parts[line_of[token]]
            line_heads, line_deps = heads[part], deps[part]
            _lower_arc(line_heads, line_deps, token - part.start)
            heads[part], deps[part] = line_heads, line_deps

        forms = [form for line in lines for form in line.forms]
        classes = self._word_classes(list(zip(forms, tags, deps, strict=True)))
        pos, lemmas = map(list, zip(*classes, strict=True))
        norms = list(map(str.lower, forms))
        annotated = [
            Line(t.text, t.starts, t.ends, norms[p], lemmas[p], tags[p], pos[p], heads[p], deps[p])
            for t, p in zip(lines, parts, strict=True)
        ]
        for line in annotated:
            apply_neighbour_rules(line)

        named = [i for i, t in enumerate(lines) if _may_hold_a_name(t.forms, annotated[i].tags)]
        if named:
            roots = decoding.sentence_roots(attached)[np.isin(line_of, named)]
            self._add_names([annotated[i] for i in named], [words[i] for i in named], roots)
        return annotated

    def _add_names(self, lines: list[Line], words: list[list[Word]], roots: decoding.Ints) -> None:
        edges = _edges(words)
        network = self._recogniser.network(self._encode_for_names(words))
        for start, end, label in decoding.find_entities(network, roots).tolist():
            if (kind := self._recogniser.labels[label]) in NAME_LABELS:
                number = int(edges.searchsorted(start, "right")) - 1
                first = int(edges[number])
                lines[number].names.append(Name(start - first, end - first, kind))
