"""The eight values of repetitive structure."""

from functools import partial
from typing import Any

from etl.annotate.lyric import Lyric
from etl.family import Evidence, Family, Feature, Findings, Span, ratio
from etl.features.structure.bare_words import Wording, line_wordings, word_tokens

_ONE_STANZA = "NULL for a text of one stanza."
_NO_BLOCK = "NULL without a block."
_WORDS_ONLY = "Blank lines and punctuation are left out."
_declare = partial(Feature, sets=("LI",), high=1, departure=_WORDS_ONLY)


def _feature(number: int, name: str, description: str, **own: Any) -> Feature:
    citation = f"Wurzinger 2017, 5.2.2, repetitive structures, no. {number}"
    grows = name in ("block_count", "unique_block_ratio", "line_type_token_ratio")
    return _declare(name, description, citation=citation, depends_on_length=grows, **own)


FEATURES = (
    _feature(
        1,
        "block_count",
        "Runs of lines that resemble a run in another stanza, by their lemma and tag bigrams. "
        f"A chorus sung three times gives three. {_ONE_STANZA}",
        high=None,
        departure="Punctuation is left out, a one-word line aligns with the same word only, and "
        "lines more than 400 apart are not compared.",
    ),
    _feature(2, "mean_block_size", f"Mean lines in a block. {_NO_BLOCK}", low=1, high=None),
    _feature(3, "blocks_per_line", f"Blocks per line. {_ONE_STANZA}"),
    _feature(4, "repetitivity", f"Share of lines that are in a block. {_ONE_STANZA}"),
    _feature(
        5,
        "unique_block_ratio",
        f"Differently worded blocks over all blocks: block reduplication. {_NO_BLOCK}",
    ),
    _feature(
        6,
        "line_type_token_ratio",
        "Differently worded lines over all lines.",
        departure="Lines that differ only in case, punctuation or sung spelling are the same.",
    ),
    _feature(7, "inline_type_token_ratio", "Mean over the lines of distinct lemmas over words."),
    _feature(
        8,
        "mean_alignment_score",
        f"Mean similarity of a block's line to the line that it is aligned with. {_NO_BLOCK}",
        low=0.25,
    ),
)


def compute(lyric: Lyric) -> Findings:
    if not lyric.has_lines or not lyric.words:
        return Findings()
    wordings = lyric.shared(line_wordings)
    values = {
        "line_type_token_ratio": ratio(len(set(wordings)), len(wordings)),
        "inline_type_token_ratio": _inline_type_token_ratio(lyric),
    }
    if len(lyric.stanzas) == 1:
        return Findings(values)

    from etl.features.structure.alignment import find_blocks

    blocks = find_blocks(lyric)
    groups: dict[tuple[Wording, ...], int] = {}
    spans = []
    for start, size, partner, _ in blocks:
        group = groups.setdefault(tuple(wordings[start : start + size]), len(groups))
        last = start + size - 1
        end = lyric.offsets[last] + len(lyric.lines[last].text)
        spans.append(Span(lyric.offsets[start], end, group, f"like line {partner + 1}"))
    covered = sum(block.size for block in blocks)
    values |= {
        "block_count": len(blocks),
        "mean_block_size": ratio(covered, len(blocks)),
        "blocks_per_line": ratio(len(blocks), len(wordings)),
        "repetitivity": ratio(covered, len(wordings)),
        "unique_block_ratio": ratio(len(groups), len(blocks)),
        "mean_alignment_score": ratio(sum(block.score for block in blocks), covered),
    }
    return Findings(values, {"blocks": spans})


def _inline_type_token_ratio(lyric: Lyric) -> float | None:
    total = line_count = 0.0
    for line, (lemmas, _) in lyric.shared(word_tokens).items():
        if lemmas:
            times = lyric.line_counts[line]
            total += times * len(set(lemmas)) / len(lemmas)
            line_count += times
    return ratio(total, line_count)


FAMILY = Family(
    name="blocks",
    description="Runs of lines that come back in another stanza, exactly or in outline.",
    features=FEATURES,
    compute=compute,
    version=1,
    evidence=[Evidence("blocks", "Repeated blocks", "block")],
)
