"""GUM, LitBank and TED-MDB as plain text, with their labels at character offsets."""

import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from etl.annotate.annotator import annotate
from etl.annotate.lyric import Lyric

Offsets = tuple[int, int]

GUM_CREDIT = (
    "Trained on the academic, court, interview and news documents of GUM, the Georgetown "
    "University Multilayer Corpus (Amir Zeldes and its annotators; github.com/amir-zeldes/gum). "
    "Annotations CC BY 4.0; texts CC BY 4.0 or 2.5."
)
LITBANK_CREDIT = (
    "Trained on LitBank (David Bamman, Olivia Lewke and Anya Mansoor; "
    "github.com/dbamman/litbank), CC BY 4.0."
)

_SENTENCES_PER_PARAGRAPH = 5
# LitBank keeps no spacing, so it is restored from the tokens.
_NO_SPACE_BEFORE = frozenset(
    {*",.;:!?)”’", "n't", "'s", "'m", "'d", "'ll", "'re", "'ve"}
    | {"n’t", "’s", "’m", "’d", "’ll", "’re", "’ve"}
)
_NO_SPACE_AFTER = frozenset("(“‘")


class GoldConnective(NamedTuple):
    """`parts` has two spans for "if ... then". `senses` are PDTB-2's, as Class.Type."""

    parts: tuple[Offsets, ...]
    senses: tuple[str, ...]


class Document(NamedTuple):
    lyric: Lyric
    connectives: list[GoldConnective]
    chains: list[list[Offsets]]


def read_gold(folder: Path, name: str, *, paragraphs: bool = False) -> list[Document]:
    """Annotate a split such as `gum/dev`, set a sentence a line or as paragraphs."""
    with gzip.open(folder / f"{name}.jsonl.gz") as file:
        rows = [orjson.loads(line) for line in file]
    return [_from_text(row) if "text" in row else _from_tokens(row, paragraphs) for row in rows]


def _from_text(row: dict[str, Any]) -> Document:
    connectives = [
        GoldConnective(tuple(map(tuple, sorted(found["chars"]))), _senses(found))
        for found in row["connectives"]
    ]
    return Document(annotate([row["text"]])[0], connectives, [])


def _from_tokens(row: dict[str, Any], paragraphs: bool) -> Document:
    text, starts, ends = "", [], []
    for word, gap in zip(row["words"], _gaps(row, paragraphs), strict=True):
        starts.append(len(text))
        ends.append(len(text) + len(word))
        text += word + gap
    connectives = [
        GoldConnective(
            tuple((starts[first], ends[last]) for first, last in _runs(found["tokens"])),
            _senses(found),
        )
        for found in row.get("connectives", ())
    ]
    chains = [
        sorted((starts[start], ends[end - 1]) for start, end in chain)
        for chain in row["coref_ontogum" if "coref_ontogum" in row else "coref"]
    ]
    return Document(annotate([text])[0], connectives, chains)


def _gaps(row: dict[str, Any], paragraphs: bool) -> list[str]:
    words = row["words"]
    spaces = row.get("spaces") or [
        word not in _NO_SPACE_AFTER and following not in _NO_SPACE_BEFORE
        for word, following in zip(words, [*words[1:], ""], strict=True)
    ]
    gaps = [" " if space else "" for space in spaces]
    for number, (_, end) in enumerate(row["sentences"], 1):
        gaps[end - 1] = " " if paragraphs and number % _SENTENCES_PER_PARAGRAPH else "\n"
    return gaps


def _runs(tokens: Sequence[int]) -> Iterator[tuple[int, int]]:
    firsts = sorted(token for token in tokens if token - 1 not in tokens)
    lasts = sorted(token for token in tokens if token + 1 not in tokens)
    return zip(firsts, lasts, strict=True)


def _senses(connective: dict[str, Any]) -> tuple[str, ...]:
    return tuple(sense for sense in connective["pdtb2"] if sense)
