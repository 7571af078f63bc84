"""Rebuild the antecedent ranker: `python -m training.coreference GOLD_FOLDER`."""

from collections.abc import Sequence
from pathlib import Path

import click

from etl.features.discourse.antecedents import Mention, cues_for_link, cues_for_none
from etl.features.discourse.resolver import MODEL, chains
from gold.discourse import GUM_CREDIT, LITBANK_CREDIT, Document, read_gold
from training.linear import Choice, fit, save

PENALTY = 2.0


def choices(document: Document, *, people_only: bool = False) -> list[Choice]:
    """Resolve the document by its gold chains, and note each choice on the way."""
    by_span = {span: number for number, chain in enumerate(document.chains) for span in chain}
    # A phrase that the parser cut at another place still starts where the gold one does.
    by_start = {start: by_span[start, end] for start, end in sorted(by_span)}
    made = []

    def chain_of(mention: Mention) -> int | None:
        exact = by_span.get((mention.start, mention.end))
        is_loose = mention.phrase.form != "pronoun" and mention.phrase.role != "conj"
        if exact is None and is_loose and mention.phrase.has_tail:
            return by_start.get(mention.start)
        return exact

    def choose(mention: Mention, candidates: Sequence[Mention]) -> Mention | None:
        chain = chain_of(mention)
        are_right = [chain is not None and chain_of(other) == chain for other in candidates]
        phrase = mention.phrase
        if not people_only or phrase.word in ("he", "she") or phrase.kind == "named":
            links = [cues_for_link(mention, other, rank) for rank, other in enumerate(candidates)]
            made.append(Choice([cues_for_none(mention), *links], [not any(are_right), *are_right]))
        return candidates[are_right.index(True)] if any(are_right) else None

    chains(document.lyric, choose)
    return made


@click.command(help=__doc__)
@click.argument("gold", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(gold: Path) -> None:
    examples = [choice for text in read_gold(gold, "gum/train-by") for choice in choices(text)]
    # LitBank marks few things but people, so it can teach only their names, "he" and "she".
    for text in read_gold(gold, "litbank/train"):
        examples += choices(text, people_only=True)
    save(MODEL, fit(examples, penalty=PENALTY, fewest_uses=4), [GUM_CREDIT, LITBANK_CREDIT])


if __name__ == "__main__":
    main()
