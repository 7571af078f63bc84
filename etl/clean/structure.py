"""Writing out repeats and keeping labels as sections: steps 6 and 7 of Wurzinger 4.3.2."""

import itertools
from dataclasses import dataclass, field

from etl.annotate.lyric import Section
from etl.clean import limits
from etl.clean.changes import Changes
from etl.clean.directions import Direction, Mark, Target
from etl.clean.lines import Item, Sung
from lyricsdb.songs.wording import bigrams, overlap

_CHORUSES = ("chorus", "refrain", "hook")
# An empty label of another kind, such as an outro, is a passage without words.
_RECURRING = frozenset([*_CHORUSES, "pre-chorus", "post-chorus", "pre-hook", "post-hook", "bridge"])
_WRITTEN_OUT_OVERLAP = 0.4
# Without blank lines a label's text runs on into the verses. More than this is not one section.
_UNBROKEN_CHARACTERS = 400
_LINES_COMPARED = 12
# A shorter bridge is a shout over the band, and the next empty one is the band alone.
_BRIDGE_LINES = 3
# A count in the middle of a longer stanza is for the line above it.
_COUNTED_LINES = 8


@dataclass
class _Stanza:
    kind: str | None = None
    lines: list[str] = field(default_factory=list)


def expand(items: list[Item], changes: Changes) -> tuple[str, list[Section]]:
    writer = _Writer(items, changes)
    writer.write()
    stanzas = [stanza for stanza in writer.stanzas if stanza.lines]
    sections = []
    start = 0
    for stanza in stanzas:
        if stanza.kind:
            sections.append(Section(stanza.kind, start, start + len(stanza.lines)))
        start += len(stanza.lines)
    return "\n\n".join("\n".join(stanza.lines) for stanza in stanzas), sections


class _Writer:
    def __init__(self, items: list[Item], changes: Changes) -> None:
        self.items = items
        self.changes = changes
        self.stanzas = [_Stanza()]
        self.previous: _Stanza | None = None
        self.openings: set[str] = set()  # the first line of each finished stanza
        self.labelled: dict[tuple[str, str], _Stanza] = {}
        self.has_stanzas = None in items or sum(isinstance(item, Mark) for item in items) > 3
        self.has_gaps_under_labels = any(map(_opens_verse_after_gap, items, items[1:], items[2:]))
        # A count that stood above the current stanza, and is due at its end.
        self.due: tuple[int, str] | None = None
        self.room = limits.CLEAN_CHARACTERS - sum(
            len(item.text) + 1 if isinstance(item, Sung) else 1 for item in items
        )

    @property
    def current(self) -> _Stanza:
        return self.stanzas[-1]

    def write(self) -> None:
        for position, item in enumerate(self.items):
            if isinstance(item, Sung):
                self.current.lines.append(item.text)
                if item.written:
                    copies = self._copies([item.text], item.times - 1)
                    self.current.lines += copies
                    self.changes.record(
                        "repeated line", item.written, "\n".join([item.text, *copies])
                    )
            elif isinstance(item, Mark):
                self._follow(item, position)
            elif self.current.lines:
                self._close()
        self._close()

    def _copies(self, lines: list[str], count: int) -> list[str]:
        """As many as fit, so that repeats never push a song past the limit."""
        if self.room < 2 * len(lines):
            return []
        size = sum(map(len, lines)) + len(lines) + 1
        fitting = max(0, min(count, self.room // size))
        self.room = self.room - fitting * size if fitting == count else 0
        return lines * fitting

    def _close(self) -> None:
        stanza, due, self.due = self.current, self.due, None
        self.stanzas.append(_Stanza())
        if stanza.lines:
            self.previous = stanza
            self.openings.add(stanza.lines[0])
        if due:
            times, written = due
            is_wanted = self._is_bounded(stanza) and not _is_periodic(stanza.lines, times)
            self._record(written, self._again(stanza, times - 1) if is_wanted else [])

    def _again(self, stanza: _Stanza, count: int) -> list[str]:
        added: list[str] = []
        for _ in range(count):
            if lines := self._copies(stanza.lines, 1):
                self.previous = _Stanza(stanza.kind, lines)
                self.stanzas += [self.previous, _Stanza()]
                added += lines
        return added

    def _record(self, written: str, added: list[str]) -> None:
        self.changes.record("repeated section" if added else "label", written, "\n".join(added))

    def _is_bounded(self, stanza: _Stanza) -> bool:
        return self.has_stanzas or sum(map(len, stanza.lines)) <= _UNBROKEN_CHARACTERS

    def _lines_from(self, position: int) -> list[str]:
        ahead = self.items[position : position + _LINES_COMPARED]
        sung = itertools.takewhile(lambda item: isinstance(item, Sung), ahead)
        return [item.text for item in sung if isinstance(item, Sung)]

    def _follow(self, mark: Mark, position: int) -> None:
        direction = mark.direction
        beneath = self._lines_from(position + 1)
        if direction.is_silent:
            if direction.targets:
                self._close()
            self._record(mark.written, [])
        elif not direction.targets:
            self._repeat_nearby(mark, beneath)
        else:
            added = []
            if direction.times and direction.is_repeat:  # "repeat, and then chorus"
                added = self._repeat_stanza(direction.times)
            self._close()
            is_gap = self.items[position + 1 : position + 2] == [None]
            below_gap = self._lines_from(position + 2) if is_gap else []
            sources = [self._source(target, direction) for target in direction.targets]
            if self._refers_back(direction, sources, beneath, below_gap):
                for target, source in zip(direction.targets, sources, strict=True):
                    added += self._again(source, target.times or 1) if source else []
            elif (beneath or below_gap) and not (direction.is_repeat and not any(sources)):
                self._label(direction.targets[0], mark.written)
            if not self.due:
                self._record(mark.written, added)

    def _refers_back(
        self,
        direction: Direction,
        sources: list[_Stanza | None],
        beneath: list[str],
        below_gap: list[str],
    ) -> bool:
        """A label is expanded only if its text is not there already."""
        source = next(filter(None, sources), None)
        has_own_text = beneath or (below_gap and self.has_gaps_under_labels)
        if source is None or (has_own_text and not direction.is_repeat):
            return False
        following = bigrams("\n".join(beneath or below_gap))
        known = bigrams("\n".join(source.lines[:_LINES_COMPARED])[:2000])
        return overlap(following, known) < _WRITTEN_OUT_OVERLAP

    def _label(self, target: Target, written: str) -> None:
        self.current.kind = target.kind
        for name in (target.name, "last"):
            self.labelled[target.kind, name] = self.current
        self.labelled.setdefault((target.kind, "first"), self.current)
        if target.times and target.times > 1:
            self.due = target.times, written

    def _source(self, target: Target, direction: Direction) -> _Stanza | None:
        """The earlier section that a label names."""
        is_named = target.kind == "verse" and target.name.isdigit()
        if not (target.kind in _RECURRING or is_named or direction.is_repeat or target.times):
            return None
        kinds = (target.kind, *_CHORUSES) if target.kind in _CHORUSES else (target.kind,)
        names = {"": ("", "last"), "1": ("1", "first"), "a": ("a", "first")}.get(
            target.name, (target.name,)
        )
        if is_named and not (direction.is_repeat or target.times):
            names = (target.name,)
        for key in itertools.product(kinds, names):
            if (stanza := self.labelled.get(key)) and stanza.lines:
                is_aside = target.kind == "bridge" and len(stanza.lines) < _BRIDGE_LINES
                is_wanted = direction.is_repeat or target.times or not is_aside
                return stanza if is_wanted and self._is_bounded(stanza) else None
        if direction.is_repeat and target.kind == "verse":  # verses often have no label
            unlabelled = {"last": self.previous, "1": self.stanzas[0]}.get(target.name)
            if unlabelled and unlabelled.lines and self._is_bounded(unlabelled):
                return unlabelled
        return None

    def _repeat_nearby(self, mark: Mark, beneath: list[str]) -> None:
        """A count with no section: for the stanza that it opens or closes, or the line above."""
        times = mark.direction.times or 1
        if beneath and not (mark.direction.is_repeat or self.due) and beneath[0] in self.openings:
            self._close()  # a stanza returns, and the count is for that
        is_inside = beneath and len(self.current.lines) > _COUNTED_LINES
        count = mark.direction.last_lines or (1 if is_inside else None)
        if count:
            stanza = self.current if self.current.lines else self.previous or self.current
            added = self._copies(stanza.lines[-count:], times - 1)
            self.current.lines += added
            self._record(mark.written, added)
        elif beneath and not self.current.lines and not self.due:
            self.due = times, mark.written
        else:
            self._record(mark.written, self._repeat_stanza(times))

    def _repeat_stanza(self, times: int) -> list[str]:
        if self.current.lines:
            self._close()
        stanza = self.previous
        return self._again(stanza, times - 1) if stanza and self._is_bounded(stanza) else []


def _opens_verse_after_gap(label: Item, gap: Item, line: Item) -> bool:
    """A verse is seldom a bare reference, so this shows a text that leaves a gap under labels."""
    if not (isinstance(label, Mark) and gap is None and isinstance(line, Sung)):
        return False
    kinds = [target.kind for target in label.direction.targets]
    return kinds == ["verse"] and not label.direction.is_repeat


def _is_periodic(lines: list[str], times: int) -> bool:
    """Whether the repeats of a passage are written out already."""
    period = len(lines) // times
    return period > 1 and lines[:period] * times == lines
