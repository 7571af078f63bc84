"""Annotation by running the spaCy pipeline as it is."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from etl.annotate.lyric import Line, Name
from etl.annotate.tokens import TokenLine

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

NAME_LABELS = frozenset({"PERSON", "ORG", "GPE", "LOC", "FAC"})


def make_doc(pipeline: "Language", line: TokenLine) -> "Doc":
    from spacy.tokens import Doc

    doc = Doc(pipeline.vocab, words=line.forms, spaces=line.spaces)
    for token, norm in zip(doc, line.model_norms, strict=True):
        token.norm_ = norm
    return doc


def annotate_plainly(pipeline: "Language", lines: Sequence[TokenLine]) -> list[Line]:
    docs = pipeline.pipe(make_doc(pipeline, line) for line in lines)
    return [
        Line(
            text=line.text,
            starts=line.starts,
            ends=line.ends,
            norms=[form.lower() for form in line.forms],
            lemmas=[token.lemma_.lower() for token in doc],
            tags=[token.tag_ for token in doc],
            pos=[token.pos_ for token in doc],
            heads=[token.head.i for token in doc],
            deps=[token.dep_ for token in doc],
            names=[Name(e.start, e.end, e.label_) for e in doc.ents if e.label_ in NAME_LABELS],
        )
        for line, doc in zip(lines, docs, strict=True)
    ]
