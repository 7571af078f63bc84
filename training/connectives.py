"""Rebuild the detector of discourse connectives: `python -m training.connectives GOLD_FOLDER`."""

from collections.abc import Iterator
from pathlib import Path

import click

from etl.features.discourse.connectives import MODEL, candidates, cues
from etl.features.discourse.sentences import Sentences
from gold.discourse import GUM_CREDIT, Document, read_gold
from training.linear import Choice, fit, save

PENALTY = 2.0


def choices(document: Document) -> Iterator[Choice]:
    lyric = document.lyric
    # Of "if ... then", only the first word counts, so that the relation is counted once.
    gold = {edge for connective in document.connectives for edge in connective.parts[0]}
    for line, offset in zip(lyric.lines, lyric.offsets, strict=True):
        syntax = lyric.shared(Sentences).syntax[line]
        for candidate in candidates(syntax):
            is_discourse = offset + line.ends[candidate.end - 1] in gold
            yield Choice([cues(syntax, candidate), []], [is_discourse, not is_discourse])


def train(gold: Path) -> dict[str, float]:
    examples = [choice for text in read_gold(gold, "gum/train-by") for choice in choices(text)]
    return fit(examples, penalty=PENALTY)


@click.command(help=__doc__)
@click.argument("gold", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(gold: Path) -> None:
    save(MODEL, train(gold), [GUM_CREDIT])


if __name__ == "__main__":
    main()
