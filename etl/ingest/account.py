"""What became of the rows of an import, in words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from etl.editions.settling import Outcome
from etl.ingest.rows import Rejection
from lyricsdb.process.terminal import counted

_MOST_NAMED = 3


@dataclass
class Account:
    """One file or folder. Its counts are of rows."""

    path: Path
    import_id: int
    added_count: int = 0
    known_count: int = 0
    rejected_count: int = 0
    left_out_count: int = 0
    forgotten_count: int = 0
    outcome: Outcome = field(default_factory=Outcome)
    first_rejections: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failure: str | None = None
    is_replacing: bool = False
    is_truncated: bool = False

    @property
    def is_news(self) -> bool:
        outcome = self.outcome
        corrected = outcome.changed_count or outcome.withdrawn_count or outcome.dropped_track_count
        return bool(self.added_count or corrected)

    def __str__(self) -> str:
        outcome = self.outcome
        counts = [(self.added_count, "added")]
        if outcome.editions and self.is_news:
            counts += [(outcome.changed_count, "changed"), (outcome.withdrawn_count, "withdrawn")]
        counts += [(self.known_count, "already there"), (self.rejected_count, "rejected")]
        rare = (self.left_out_count, "not selected"), (self.forgotten_count, "forgotten")
        counts += [(count, name) for count, name in rare if count]
        total = ", ".join(f"{count:,} {name}" for count, name in counts)
        return "\n  ".join([f"{self.path}: {total}.", *self._corrections()])

    def _corrections(self) -> Iterator[str]:
        outcome = self.outcome
        if outcome.editions and self.is_news:
            names = list(
                dict.fromkeys(f"{e.name} (import {e.import_id})" for e in outcome.editions)
            )
            more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
            yield (
                f"Taken as a new edition of {', '.join(names[:_MOST_NAMED])}{more}.\n  "
                f"If it is a source of its own, run `versebase edit undo {self.import_id}` "
                "and import it with --separate."
            )
        if outcome.renamed_count:
            yield f"Songs whose artist or title it corrects: {outcome.renamed_count:,}."
        if outcome.lost_columns:
            yield f"It no longer has the columns: {', '.join(sorted(outcome.lost_columns))}."
        if outcome.dropped_track_count:
            yield f"Tracks that left their playlist: {outcome.dropped_track_count:,}."
        for owners in outcome.owners.values():
            for (_, name), owner in list(owners.items())[:_MOST_NAMED]:
                yield f"Another playlist is named {name!r}, so this one is filed under {owner!r}."
        if outcome.spared_count and self.rejected_count:
            spared = counted(outcome.spared_count, "row")
            yield f"Kept {spared} of the earlier edition, damaged in this one."
        yield from self._lacking()

    def _lacking(self) -> Iterator[str]:
        lacking = counted(self.outcome.lacking_count, "row")
        if not self.is_replacing:
            if self.outcome.lacking_count:
                yield f"Kept {lacking} that it lacks. With --replace, such rows are withdrawn."
        elif self.is_truncated:
            yield "--replace withdrew nothing that it lacks, since it could not be read to the end."
        elif self.outcome.lacking_count or not self.outcome.editions:
            yield (
                "--replace withdrew nothing, since no earlier import is much like it. To name one, "
                "give --edition-of ID; `versebase edit log` lists them."
            )
