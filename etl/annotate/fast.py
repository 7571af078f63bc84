"""The default pipeline with shortcuts. `benchmarks.annotation` compares it with the plain one."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from etl.annotate.lyric import Line, Name
from etl.annotate.network import Encoder, Floats, Word
from etl.annotate.plain import NAME_LABELS
from etl.annotate.tokens import TokenLine

Usage = tuple[str, str, str]  # form, tag and dependency label

_REMEMBERED_USAGES = 300_000
_LINES_AT_ONCE = 512
_PROPER_NOUNS = frozenset({"NNP", "NNPS"})
_FORMS_OF_BE = frozenset({"is", "are", "was", "were", "'s", "'re"})


class _Labels(dict[int, str]):
    def __init__(self, pipeline: Language) -> None:
        self._strings = pipeline.vocab.strings

    def __missing__(self, key: int) -> str:
        self[key] = label = self._strings[key]
        return label


def _slices(lines: Sequence[Sequence[Any]]) -> Iterator[slice]:
    edges = itertools.accumulate(map(len, lines), initial=0)
    return itertools.starmap(slice, itertools.pairwise(edges))


def _may_hold_a_name(line: TokenLine, tags: Sequence[str]) -> bool:
    return not _PROPER_NOUNS.isdisjoint(tags) or any(
        form[0].isupper() and form != "I" for form in line.forms
    )


def _apply_context_rules(line: Line) -> None:
    """The attribute ruler's rules that look at a neighbour, which `_word_classes` cannot see."""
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
    """Takes over the pipeline, whose entity recogniser it rewires."""

    def __init__(self, pipeline: Language) -> None:
        self._vocab = pipeline.vocab
        self._pipes: dict[str, Any] = dict(pipeline.pipeline)
        # NumPy's matrix product is about three times as fast as the one that Thinc bundles.
        ops = NumpyOps(use_blis=False)
        for name in ("tok2vec", "parser", "ner"):
            for node in self._pipes[name].model.walk():
                node.ops = ops
        self._encode = Encoder(self._vocab, self._pipes["tok2vec"].model)
        name_input = self._pipes["ner"].model.get_ref("tok2vec")
        self._encode_for_names = Encoder(self._vocab, name_input.layers[0])
        name_input.layers[0] = Model(
            "tensors", lambda _, docs, is_train: ([doc.tensor for doc in docs], lambda grads: [])
        )
        tagger = self._pipes["tagger"]
        output = tagger.model.get_ref("softmax")
        self._tag_weights, self._tag_bias = output.get_param("W").T, output.get_param("b")
        self._tag_names = np.array(tagger.labels, object)
        self._labels = _Labels(pipeline)
        self._known: dict[Usage, tuple[str, str]] = {}

    def __call__(self, lines: Sequence[TokenLine]) -> list[Line]:
        parts = range(0, len(lines), _LINES_AT_ONCE)
        return [line for i in parts for line in self._annotate(lines[i : i + _LINES_AT_ONCE])]

    def _predict(self, name: str, docs: list[Doc], vectors: Floats) -> list[Any]:
        for doc, part in zip(docs, _slices(docs), strict=True):
            doc.tensor = vectors[part]
        states: list[Any] = self._pipes[name].predict(docs)
        self._pipes[name].set_annotations(docs, states)
        return states

    def _word_classes(self, usages: list[Usage]) -> list[tuple[str, str]]:
        """Part of speech and lemma, from the pipeline's rules, once for each new usage."""
        if len(self._known) > _REMEMBERED_USAGES:
            self._known.clear()
        known = self._known
        if new := [usage for usage in dict.fromkeys(usages) if usage not in known]:
            # A full stop after each keeps rules from reading unrelated words as neighbours.
            spaced = [item for usage in new for item in (usage, (".", ".", "punct"))]
            forms, tags, deps = map(list, zip(*spaced, strict=True))
            doc = Doc(self._vocab, forms, tags=tags, deps=deps, heads=list(range(len(forms))))
            self._pipes["attribute_ruler"](doc)
            lemmatize = self._pipes["lemmatizer"].lemmatize
            for index, usage in enumerate(new):
                token = doc[2 * index]
                known[usage] = token.pos_, (token.lemma_ or lemmatize(token)[0]).lower()
        return [known[usage] for usage in usages]

    def _annotate(self, lines: Sequence[TokenLine]) -> list[Line]:
        spaces = [line.spaces for line in lines]
        words: list[list[Word]] = [
            list(zip(line.forms, line.model_norms, after, strict=True))
            for line, after in zip(lines, spaces, strict=True)
        ]
        vectors = self._encode(words)
        best_tags = (vectors @ self._tag_weights + self._tag_bias).argmax(axis=1)
        tags = self._tag_names[best_tags].tolist()
        docs = [Doc(self._vocab, line.forms, s) for line, s in zip(lines, spaces, strict=True)]
        self._predict("parser", docs, vectors)
        arcs = np.concatenate([doc.to_array(["HEAD", "DEP"]) for doc in docs])
        places = np.concatenate([np.arange(len(doc)) for doc in docs])
        heads = (arcs[:, 0].astype(np.int64) + places).tolist()
        deps = list(map(self._labels.__getitem__, arcs[:, 1].tolist()))
        forms = [form for line in lines for form in line.forms]
        classes = self._word_classes(list(zip(forms, tags, deps, strict=True)))
        pos, lemmas = map(list, zip(*classes, strict=True))
        norms = list(map(str.lower, forms))
        annotated = [
            Line(
                line.text,
                line.starts,
                line.ends,
                norms[part],
                lemmas[part],
                tags[part],
                pos[part],
                heads[part],
                deps[part],
                names=[],
            )
            for line, part in zip(lines, _slices(words), strict=True)
        ]
        for line in annotated:
            _apply_context_rules(line)
        named = [i for i, line in enumerate(lines) if _may_hold_a_name(line, annotated[i].tags)]
        if named:
            vectors = self._encode_for_names([words[i] for i in named])
            self._predict("ner", [docs[i] for i in named], vectors)
        for i in named:
            annotated[i].names += [
                Name(e.start, e.end, e.label_) for e in docs[i].ents if e.label_ in NAME_LABELS
            ]
        return annotated
