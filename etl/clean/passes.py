"""The cleaning steps in order, repeated until they change nothing.

One removal can uncover another, as when a credit stands beneath a link. Stopping only at a text
that a whole pass leaves alone is what makes cleaning idempotent.
"""

from rapidfuzz.distance import Indel

from etl.annotate.lyric import Section
from etl.clean import characters, chords, limits, lines, sites, structure
from etl.clean.changes import Changes
from etl.clean.names import Names


def settle(
    text: str, artist: str | None, title: str | None, page: sites.Page, changes: Changes
) -> tuple[str, list[Section]] | None:
    """The text and its sections; None if it still changes after the last pass allowed."""
    sections: list[Section] = []
    for _ in range(limits.PASSES):
        bare = sites.strip_page(characters.repair(text, changes), title, page, changes)
        bare = characters.tidy(chords.strip_chords(characters.tidy(bare), changes))
        items = lines.read_lines(bare, Names(artist, title, bare), changes)
        written, found = structure.expand(items, changes)
        if written == text or len(written) > limits.CLEAN_CHARACTERS:
            return written, sections
        sections = _moved(sections, text, written) if sections else found
        text = written
    return None


def _moved(sections: list[Section], old: str, new: str) -> list[Section]:
    """The same sections, after lines were removed or added."""
    old_lines, new_lines = ([line for line in text.split("\n") if line] for text in (old, new))
    if len(old_lines) == len(new_lines):
        return sections
    places = [len(new_lines)] * (len(old_lines) + 1)
    for step in Indel.opcodes(old_lines, new_lines):
        for offset in range(step.src_end - step.src_start):
            places[step.src_start + offset] = min(step.dest_start + offset, step.dest_end)
    moved = (Section(kind, places[start], places[end]) for kind, start, end in sections)
    return [section for section in moved if section.start < section.end]
