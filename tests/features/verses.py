"""Running a family on an invented verse, and writing out an annotation by hand."""

import functools

from etl.annotate.annotator import annotate
from etl.annotate.lyric import Line, Lyric


@functools.cache
def lyric_of(text):
    return annotate([text])[0]


def values_of(module, verse):
    """Every declared value of the module's family, for a text or a Lyric."""
    lyric = lyric_of(verse) if isinstance(verse, str) else verse
    found = module.FAMILY.compute(lyric).values
    declared = [feature.name for feature in module.FAMILY.features]
    assert set(found) <= set(declared)
    return {name: found.get(name) for name in declared}


def line_of(description):
    """A line from tokens written `word|TAG` or `word|TAG|dependency|index of the head`."""
    rows = [token.split("|") for token in description.split()]
    words = [row[0] for row in rows]
    starts = [sum(len(word) + 1 for word in words[:index]) for index in range(len(words))]
    return Line(
        text=" ".join(words),
        starts=starts,
        ends=[start + len(word) for start, word in zip(starts, words, strict=True)],
        norms=words,
        lemmas=words,
        tags=[row[1] for row in rows],
        pos=["X"] * len(rows),
        heads=[int(row[3]) if row[2:] else index for index, row in enumerate(rows)],
        deps=[row[2] if row[2:] else "ROOT" for row in rows],
        names=[],
    )


def tagged(*descriptions):
    lines = [line_of(description) for description in descriptions]
    return Lyric("\n".join(line.text for line in lines), {line.text: line for line in lines})
