"""Chunk accuracy on CoNLL-2000 or GUM, from plain text through our own tokens, tags and parse.

python -m benchmarks.chunks DATA_FOLDER [--corpus conll2000|gum] [--split dev|test]
"""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from etl.annotate.annotator import annotate
from etl.annotate.lyric import Line
from etl.features.syntax.chunks import Chunk, chunk_line
from versebase.tables.terminal import print_table

_OPENING = {"``": '"', "`": "'", "-LRB-": "(", "-LCB-": "{", "$": "$", "#": "#"}
_CLOSING = {"''": '"', "-RRB-": ")", "-RCB-": "}"} | {
    token: token for token in (*".,;:?!%'", "'s", "'S", "'re", "'ve", "'ll", "'d", "'m", "n't")
}


class Sentence(NamedTuple):
    text: str
    chunks: set[Chunk]  # in characters, since our tokens are not the corpus's


def _sentence(labelled: Iterable[Sequence[str]]) -> Sentence:
    """Typed as prose is, without the spaces and escapes of the Treebank's tokens."""
    text = ""
    chunks: list[Chunk] = []
    attached = True
    for token, *_, label in labelled:
        if not attached and token not in _CLOSING:
            text += " "
        start = len(text)
        text += _OPENING.get(token) or _CLOSING.get(token) or token.replace("\\", "")
        attached = token in _OPENING
        if label.startswith("B-"):
            chunks.append(Chunk(label[2:], start, len(text)))
        elif label.startswith("I-"):
            chunks[-1] = chunks[-1]._replace(end=len(text))
    return Sentence(text, set(chunks))


def read_conll(path: Path) -> list[Sentence]:
    blocks = gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")
    return [_sentence(map(str.split, block.splitlines())) for block in blocks]


def read_gum(path: Path) -> list[Sentence]:
    """GUM's chunks are converted from parsed trees, and so are only approximately right."""
    documents = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return [
        _sentence(zip(text["words"][start:end], text["chunks_silver"][start:end], strict=True))
        for text in documents
        for start, end in text["sentences"]
    ]


def found_chunks(line: Line) -> set[Chunk]:
    return {
        Chunk(kind, line.starts[start], line.ends[end - 1]) for kind, start, end in chunk_line(line)
    }


class Score(NamedTuple):
    kind: str
    gold_count: int
    precision: float
    recall: float
    f1: float


def scores(sentences: Sequence[Sentence], lines: Sequence[Line]) -> Iterator[Score]:
    """For all chunks, then for each kind. A chunk is right if its kind and both ends are."""
    gold, found, right = Counter[str](), Counter[str](), Counter[str]()
    for sentence, line in zip(sentences, lines, strict=True):
        ours = found_chunks(line)
        for counts, chunks in (
            (gold, sentence.chunks),
            (found, ours),
            (right, ours & sentence.chunks),
        ):
            counts["all"] += len(chunks)
            counts.update(chunk.kind for chunk in chunks)
    for kind, count in gold.most_common():
        hits = 100 * right[kind]
        yield Score(
            kind, count, hits / (found[kind] or 1), hits / count, 2 * hits / (count + found[kind])
        )


def annotated(sentences: Sequence[Sentence]) -> list[Line]:
    return [lyric.lines[0] for lyric in annotate([sentence.text for sentence in sentences])]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--corpus", type=click.Choice(["conll2000", "gum"]), default="conll2000")
@click.option("--split", type=click.Choice(["dev", "test"]), default="test")
def main(data: Path, corpus: str, split: str) -> None:
    read, suffix = (read_gum, "jsonl") if corpus == "gum" else (read_conll, "txt")
    sentences = read(data / "gold" / corpus / f"{split}.{suffix}.gz")
    print_table(
        ("chunk", "gold", "precision", "recall", "F1"),
        (
            (kind, count, *(f"{share:.1f}" for share in shares))
            for kind, count, *shares in scores(sentences, annotated(sentences))
        ),
    )


if __name__ == "__main__":
    main()
