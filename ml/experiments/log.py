"""Logging a run to the `ml` schema, and finding what is left of one that was stopped."""

import ast
import contextlib
import functools
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from psycopg.types.json import Jsonb

from lyricsdb.bulk import copy_rows, merge_rows
from lyricsdb.connection import Connection, exclusive, scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.hashing import hex_id
from ml.arrays import Array
from ml.data.corpus import Corpus
from ml.data.folds import Draw
from ml.data.options import Options
from ml.model.importance import Importance
from ml.model.storage import load_model
from ml.statistics.metrics import Score


class Cell(NamedTuple):
    target: str
    variant: str
    protocol: str
    feature_set: str
    classifier: str


def _stored(value: Any) -> Any:
    """An undefined number is NULL, in a list too."""
    if isinstance(value, list):
        return list(map(_stored, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


@functools.cache
def code_version(folder: Path = Path(__file__).parents[1]) -> str:
    """The release, and a hash of the code of `ml` without its comments, docstrings and layout."""
    trees = (ast.parse(path.read_bytes()) for path in sorted(folder.rglob("*.py")))
    code = (ast.unparse(_WithoutDocstrings().visit(tree)) for tree in trees)
    return f"{version('versebase')}+{hex_id(*code)[:8]}"


@dataclass(frozen=True)
class Run:
    connection: Connection
    run_id: int
    digest: str
    is_finished: bool

    def log(
        self, table: str, columns: Sequence[str], rows: Iterable[Iterable[Any]], *key: str
    ) -> None:
        """With a `key`, a row that the run already has is passed over."""
        numbered = ((self.run_id, *map(_stored, row)) for row in rows)
        if key:
            merge_rows(self.connection, table, ["run_id", *columns], numbered, key=["run_id", *key])
        else:
            copy_rows(self.connection, table, ["run_id", *columns], numbered)

    def log_scores(self, scores: Iterable[tuple[Cell, Score]]) -> None:
        rows = (cell + score for cell, score in scores)
        self.log("ml.scores", Cell._fields + Score._fields, rows)

    def log_predictions(self, frame: pd.DataFrame, **columns: Any) -> None:
        frame = frame.assign(**columns)
        self.log("ml.predictions", list(frame.columns), frame.itertuples(index=False))

    def log_importances(self, importances: Iterable[Importance]) -> None:
        self.log("ml.importances", Importance._fields, importances, "target", "kind", "name")

    def log_folds(self, draws: Iterable[Draw], variant: str, song_ids: Array) -> None:
        columns = ["variant", "target", "protocol", "repeat", "song_ids", "folds"]
        rows = (
            (variant, target, protocol, repeat, song_ids[songs].tolist(), folds.tolist())
            for target, protocol, repeat, songs, _, folds in draws
        )
        self.log("ml.folds", columns, rows)

    def logged_draws(self) -> set[tuple[str, str, int]]:
        query = "select target, protocol, repeat from ml.folds where run_id = %s"
        return set(self.connection.execute(query, [self.run_id]))

    @property
    def model_file(self) -> Path:
        return Database.of(self.connection).folder("models") / f"{self.digest}.skops"

    def has_model(self) -> bool:
        """One that is listed, and whose file loads."""
        try:
            load_model(self.model_file)
        except UserError, FileNotFoundError:
            return False
        query = "select exists (select from ml.models where run_id = %s)"
        return bool(scalar(self.connection, query, [self.run_id]))

    def list_model_as_latest(self) -> None:
        self.connection.execute(
            "insert into ml.models (run_id, file) values (%s, %s) "
            "on conflict (run_id) do update set saved_at = now()",
            [self.run_id, self.model_file.name],
        )

    def finish(self) -> None:
        query = "update ml.runs set finished_at = now() where run_id = %s"
        self.connection.execute(query, [self.run_id])


@contextlib.contextmanager
def open_run(
    connection: Connection, options: Options, corpus: Corpus, data_digest: str, stamp: str
) -> Iterator[Run]:
    """The run with these options, data and code, new or not. `stamp` is the `marts_digest` read."""
    settings, code = options.settings(), code_version()
    digest = hex_id(json.dumps([settings, data_digest, code, corpus.versions], sort_keys=True))
    row = {
        "digest": digest,
        "task": options.task,
        "preset": options.preset,
        "settings": Jsonb(settings),
        "seed": options.seed,
        "song_count": len(corpus),
        "data_digest": data_digest,
        "code_version": code,
        "feature_versions": Jsonb(corpus.versions),
    }
    with exclusive(connection, f"experiment {digest}"):
        if not scalar(connection, "select run_id from ml.runs where digest = %s", [digest]):
            copy_rows(connection, "ml.runs", list(row), [list(row.values())])
        ((run_id, is_finished),) = connection.execute(
            "update ml.runs set marts_digest = %s where digest = %s "
            "returning run_id, finished_at is not null",
            [stamp, digest],
        )
        yield Run(connection, run_id, digest, is_finished)
