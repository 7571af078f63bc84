"""Parts of speech and lemmas by the default pipeline's rules, worked out once for each usage."""

import itertools
from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from etl.annotate.lyric import Line

Usage = tuple[str, str, str]  # form, tag and dependency label

_REMEMBERED_USAGES = 200_000
_FORMS_OF_BE = frozenset({"is", "are", "was", "were", "'s", "'re"})


class WordClasses:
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
