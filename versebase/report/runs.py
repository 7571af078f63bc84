"""The runs that the report shows, and whether each still describes this database."""

import dataclasses
import datetime
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
from psycopg.rows import dict_row

from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame
from lyricsdb.freshness import built_versions
from lyricsdb.process.terminal import counted
from ml.data.options import Options
from ml.experiments.log import marts_digest
from versebase.report.blocks import Block, Column, Table, Text, shortened

PROTOCOL_NAMES = {"strict": "By artist (strict)", "thesis": "Random folds (thesis)"}
_MOST_OF_A_KIND = 4
_MOST_SKIPS = 40
_LATEST = """
    select distinct on (task, preset, settings)
        run_id, task, preset, settings, seed, song_count, data_digest, code_version, finished_at,
        marts_digest is distinct from %s as is_stale
    from ml.runs
    where finished_at is not null and not settings @> '{"shuffle_labels": true}'
    order by task, preset, settings, finished_at desc, run_id desc
"""
_SKIPS = """
    select reason, count(*), (array_agg(target order by target))[:5]
    from ml.skips where run_id = %s
    group by reason order by count(*) desc, reason limit %s
"""


@dataclasses.dataclass(frozen=True)
class Run:
    run_id: int
    task: str
    preset: str | None
    settings: Mapping[str, Any]
    seed: int
    song_count: int
    data_digest: str
    code_version: str
    finished_at: datetime.datetime
    is_stale: bool

    @property
    def options(self) -> str:
        """The settings that differ from the defaults."""
        usual = Options.of(self.task, preset=self.preset).settings()
        changed = {
            name: ", ".join(map(str, value)) if isinstance(value, list) else value
            for name, value in sorted(self.settings.items())
            if value is not None
            and (tuple(value) if isinstance(value, list) else value) != usual.get(name)
        }
        return "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in changed.items())

    @property
    def source(self) -> str:
        """The end of each caption, so that a table copied into a paper says where it is from."""
        options = f" ({self.options})" if self.options else ""
        stale = " Out of date: the data has changed since." if self.is_stale else ""
        return f"Run {self.run_id}{options}.{stale}"

    def scores(self, connection: Connection, *, overall_only: bool = False) -> pd.DataFrame:
        query = """
            select
                target, variant, protocol, feature_set, classifier, metric,
                score, ci_low, ci_high, song_count
            from ml.scores where run_id = %s and (target = 'all' or not %s)
            order by 1, 2, 3, 4, 5, 6
        """
        return read_frame(connection, query, [self.run_id, overall_only])


def latest_runs(connection: Connection) -> list[Run]:
    """The last finished run with each choice of options; current and plain ones come first."""
    rows = connection.cursor(row_factory=dict_row).execute(_LATEST, [marts_digest(connection)])
    runs = sorted((Run(**row) for row in rows), key=lambda run: run.finished_at, reverse=True)
    kinds: dict[tuple[str, str], list[Run]] = {}
    for run in sorted(runs, key=lambda run: (run.is_stale, bool(run.options))):
        kinds.setdefault((run.task, run.preset or ""), []).append(run)
    return [run for kind in sorted(kinds) for run in kinds[kind][:_MOST_OF_A_KIND]]


def warn_if_stale(run: Run) -> Iterator[Block]:
    if run.is_stale:
        yield Text(
            f"Run {run.run_id} is out of date: the songs, labels or features have changed since, "
            "so its scores may not hold for the corpus above. "
            "Repeat its `versebase train` command.",
            "warning",
        )


def skipped(connection: Connection, run: Run) -> Iterator[Block]:
    parts = [
        ", ".join(map(shortened, names)) + f" and {count - 5:,} more" * (count > 5) + f" ({reason})"
        for reason, count, names in connection.execute(_SKIPS, [run.run_id, _MOST_SKIPS])
    ]
    if parts:
        yield Text(f"Left out of run {run.run_id}: {'; '.join(parts)}.", "muted")


def provenance(connection: Connection, runs: list[Run]) -> Iterator[Block]:
    if runs:
        yield Table(
            "The runs shown above. The data digest is a hash of the songs, features and labels "
            "that a run read.",
            [
                *(Column("Run", "d"), Column("Task"), Column("Preset")),
                Column("Options", is_prose=True),
                *(Column("Songs", ","), Column("Seed", "d"), Column("Finished")),
                *(Column("Code"), Column("Data digest"), Column("State")),
            ],
            [
                [
                    *(run.run_id, run.task, run.preset, run.options, run.song_count, run.seed),
                    *(run.finished_at.date(), run.code_version, run.data_digest),
                    "out of date" if run.is_stale else "current",
                ]
                for run in sorted(runs, key=lambda run: run.run_id)
            ],
        )
    total, unfinished = connection.execute(
        "select count(*), count(*) - count(finished_at) from ml.runs"
    ).fetchall()[0]
    if total > len(runs):
        yield Text(
            f"Not shown: {counted(total - len(runs), 'run')}, of which {unfinished:,} unfinished; "
            "any others are earlier ones, or controls with shuffled labels. "
            "All are in marts.results.",
            "muted",
        )
    yield Table(
        "The version of the cleaner and of each feature family behind this report.",
        [Column("Part"), Column("Version")],
        sorted(built_versions(connection).items()),
    )
