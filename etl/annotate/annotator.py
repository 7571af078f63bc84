"""From texts to annotated lyrics. Each distinct line of a text is annotated once."""

import functools
from collections.abc import Sequence

from etl.annotate.lyric import Lyric, line_spans
from etl.annotate.pipeline import load_pipeline, pipeline_version
from etl.annotate.plain import annotate_plainly
from etl.annotate.tokens import Tokenizer, TokenLine

_VERSION = 1


def annotator_version() -> str:
    return f"{_VERSION}/{pipeline_version()}"


@functools.cache
def _tokenizer() -> Tokenizer:
    return Tokenizer(load_pipeline().tokenizer)


def tokenize(text: str) -> list[TokenLine]:
    return _tokenizer()(list(dict.fromkeys(text[start:end] for start, end in line_spans(text))))


def annotate(texts: Sequence[str]) -> list[Lyric]:
    tokenized = [tokenize(text) for text in texts]
    lines = iter(annotate_plainly(load_pipeline(), [line for text in tokenized for line in text]))
    return [
        Lyric(text, {line.text: next(lines) for line in distinct})
        for text, distinct in zip(texts, tokenized, strict=True)
    ]
