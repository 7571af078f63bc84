"""Logging a run to the `ml` schema, and finding what is left of one that was stopped."""

import contextlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from lyricsdb.bulk import copy_rows, merge_rows
from lyricsdb.connection import Connection, exclusive, scalar
from lyricsdb.hashing import hash_id
from ml.data.selection import VIEWS
from ml.options import TASKS

DEFAULT = "default"


class Cell(NamedTuple):
    target: str
    variant: str
    protocol: str
    feature_set: str
    classifier: str


class Score(NamedTuple):
    metric: str
    score: float | None
    ci_low: float | None = None
    ci_high: float | None = None
    song_count: int | None = None
    fold_scores: Sequence[float] | None = None


class Split(NamedTuple):
    target: str
    variant: str
    protocol: str
    repeat: int
    song_ids: Iterable[int]
    folds: Iterable[int]


class Importance(NamedTuple):
    target: str
    kind: str
    name: str
    rank: int
    weight: float
    effect: float | None


def _defined(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def _hex_hash(*parts: str) -> str:
    return f"{hash_id(*parts) % 2**64:016x}"


def code_version() -> str:
    sources = (path.read_text("utf-8") for path in sorted(Path(__file__).parent.rglob("*.py")))
    return f"{version('versebase')}+{_hex_hash(*sources)[:8]}"


def marts_digest(connection: Connection) -> str:
    """A quick stamp of the features, and of the labels, which dbt's vars and seeds also shape."""
    labels = "select bit_xor(hashtextextended(song_id || ' ' || label, 0)) from {}"
    queries = ["select digest from features.builds where step = 'etl'"]
    queries += map(labels.format, (VIEWS[task] for task in TASKS))
    return _hex_hash(*(str(scalar(connection, query)) for query in queries))


@dataclass(frozen=True)
class Run:
    """Each method commits whole. Put several in `connection.transaction()` to join them."""

    connection: Connection
    run_id: int
    digest: str

    def done_cells(self) -> set[Cell]:
        query = f"select distinct {', '.join(Cell._fields)} from ml.scores where run_id = %s"
        return {Cell(*row) for row in self.connection.execute(query, [self.run_id])}

    def _append(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        copy_rows(self.connection, table, ["run_id", *columns], ((self.run_id, *r) for r in rows))

    def _merge(
        self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]], key_width: int
    ) -> None:
        numbered = ((self.run_id, *row) for row in rows)
        key = ["run_id", *columns[:key_width]]
        merge_rows(self.connection, table, ["run_id", *columns], numbered, key=key)

    def log_scores(self, scores: Iterable[tuple[Cell, Score]]) -> None:
        """All of a cell's scores must commit together, as any one of them marks it done."""
        rows = (
            (
                *cell,
                score.metric,
                *map(_defined, (score.score, score.ci_low, score.ci_high)),
                score.song_count,
                None if score.fold_scores is None else list(map(_defined, score.fold_scores)),
            )
            for cell, score in scores
        )
        self._append("ml.scores", [*Cell._fields, *Score._fields], rows)

    def log_predictions(self, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """A row is a cell's fields, then the repeat, song_id and fold, then `columns`."""
        self._append("ml.predictions", [*Cell._fields, "repeat", "song_id", "fold", *columns], rows)

    def log_folds(self, splits: Iterable[Split]) -> None:
        """Safe to repeat."""
        rows = ((*s[:4], list(map(int, s.song_ids)), list(map(int, s.folds))) for s in splits)
        self._merge("ml.folds", Split._fields, rows, 4)

    def log_importances(self, importances: Iterable[Importance]) -> None:
        """Safe to repeat."""
        rows = (row._replace(effect=_defined(row.effect)) for row in importances)
        self._merge("ml.importances", Importance._fields, rows, 3)

    def log_skips(self, skips: Iterable[tuple[str, str]]) -> None:
        """Pairs of what was left out and why. Safe to repeat."""
        self._merge("ml.skips", ["target", "reason"], skips, 2)


@contextlib.contextmanager
def open_run(
    connection: Connection,
    *,
    task: str,
    preset: str | None = None,
    settings: Mapping[str, Any],
    seed: int,
    song_count: int,
    data_digest: str,
    feature_versions: Mapping[str, str],
) -> Iterator[Run]:
    """The run with these settings, data and code, new or not. A block that ends finishes it."""
    code = code_version()
    identity = [task, preset, settings, seed, data_digest, code, feature_versions]
    digest = _hex_hash(json.dumps(identity, sort_keys=True))
    with exclusive(connection, f"experiment {digest}"):
        find = "select run_id from ml.runs where digest = %s"
        run_id = scalar(connection, find, [digest]) or scalar(
            connection,
            """
            insert into ml.runs (
                digest, task, preset, settings, seed, song_count, data_digest, code_version,
                feature_versions
            )
            values (%s, %s, %s, %s, %s, %s, %s, %s, %s) returning run_id
            """,
            [
                *(digest, task, preset, Jsonb(settings), seed, song_count),
                *(data_digest, code, Jsonb(feature_versions)),
            ],
        )
        stamp = "update ml.runs set marts_digest = %s where run_id = %s"
        connection.execute(stamp, [marts_digest(connection), run_id])
        yield Run(connection, run_id, digest)
        connection.execute("update ml.runs set finished_at = now() where run_id = %s", [run_id])
