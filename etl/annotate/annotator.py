"""From texts to annotated lyrics. Each distinct line of a text is annotated once."""

import functools
from collections.abc import Callable, Sequence

from etl.annotate.lyric import Line, Lyric, distinct_lines
from etl.annotate.pipeline import (
    is_default_pipeline,
    load_pipeline,
    pipeline_version,
    run_pipeline,
)
from etl.annotate.spelling import DICTIONARY
from etl.annotate.tokens import Tokenizer, TokenLine

_VERSION = 1
# Stored annotations and embeddings from before the dictionary was versioned used this one.
_FIRST_DICTIONARY = "4686eddf"


def annotator_version() -> str:
    """Part of every family's version. Respelling reads the dictionary, so it is in here too."""
    version = f"{_VERSION}/{pipeline_version()}"
    spellings = DICTIONARY.version()
    return version if spellings == _FIRST_DICTIONARY else f"{version}/{spellings}"


@functools.cache
def load_annotator() -> tuple[Tokenizer, Callable[[Sequence[TokenLine]], list[Line]]]:
    pipeline = load_pipeline()
    tokenizer = Tokenizer(pipeline.tokenizer)
    if not is_default_pipeline():
        return tokenizer, functools.partial(run_pipeline, pipeline)
    from etl.annotate.fast import FastAnnotator

    return tokenizer, FastAnnotator(pipeline)


def annotate(texts: Sequence[str]) -> list[Lyric]:
    tokenize, annotate_lines = load_annotator()
    tokenized = [tokenize(distinct_lines(text)) for text in texts]
    lines = iter(annotate_lines([line for text in tokenized for line in text]))
    return [
        Lyric(text, {line.text: next(lines) for line in distinct})
        for text, distinct in zip(texts, tokenized, strict=True)
    ]
