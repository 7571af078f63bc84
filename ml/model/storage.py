"""Saved models: skops files of plain arrays, listed in `ml.models`."""

import zipfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import skops.io

from lyricsdb.connection import Connection, database_folder
from lyricsdb.errors import UserError
from ml.corpus import Corpus
from ml.model import blend, blocks, dense, labeller, ngrams, outcomes, playlists, ridge
from ml.runlog import Run

# Raise it when stored arrays would be read differently, as after a change to the n-grams.
FORMAT = 1

Model = labeller.Labeller | playlists.Matcher


@dataclass(frozen=True)
class SavedModel:
    format: int
    task: str
    feature_versions: dict[str, str]
    # The name and family of each feature that it was trained with.
    features: list[list[str]]
    model: Model


class Listed(NamedTuple):
    run_id: int
    path: Path
    data_digest: str
    saved_at: datetime
    song_count: int
    where: str | None


# Classes that only hold data. A file that names any other type is refused before it is built.
_TRUSTED = [
    *(SavedModel, labeller.Labeller, playlists.Matcher, blend.Blend, ridge.Linear),
    *(blocks.TermBlock, blocks.FeatureBlock, blocks.EmbeddingBlock),
    *(dense.Kernel, dense.Ranks, ngrams.TfIdf, outcomes.Classes, outcomes.Steps),
]


def _file_of(run: Run) -> Path:
    return database_folder("models") / f"{run.digest}.skops"


def is_saved(run: Run) -> bool:
    """Whether the run has a model that loads. If so, it becomes the latest of its task."""
    try:
        load_model(_file_of(run))
    except (UserError, FileNotFoundError):
        return False
    update = "update ml.models set saved_at = now() where run_id = %s"
    return bool(run.connection.execute(update, [run.run_id]).rowcount)


def save_model(run: Run, task: str, corpus: Corpus, model: Model) -> None:
    features = corpus.catalog[["name", "family"]].to_numpy().tolist()
    path = _file_of(run)
    unfinished = path.with_suffix(".part")
    skops.io.dump(SavedModel(FORMAT, task, corpus.versions, features, model), unfinished)
    unfinished.replace(path)
    run.connection.execute(
        "insert into ml.models (run_id, file) values (%s, %s) "
        "on conflict (run_id) do update set saved_at = now()",
        [run.run_id, path.name],
    )


def latest_model(connection: Connection, task: str) -> Listed | None:
    row = connection.execute(
        "select run_id, file, data_digest, saved_at, song_count, settings ->> 'where' "
        "from ml.models join ml.runs using (run_id) "
        "where lower(task) = lower(%s) order by saved_at desc limit 1",
        [task],
    ).fetchone()
    return Listed(row[0], database_folder("models") / row[1], *row[2:]) if row else None


def load_model(path: Path) -> SavedModel:
    try:
        saved = skops.io.load(path, trusted=_TRUSTED)
    except (zipfile.BadZipFile, AttributeError, LookupError, TypeError, ValueError) as error:
        raise UserError(
            f"{path} is damaged, or holds more than a versebase model, and was not loaded.\n"
            "Run `versebase train` to save the model again."
        ) from error
    if not isinstance(saved, SavedModel) or getattr(saved, "format", None) != FORMAT:
        raise UserError(f"{path} is not a model of this release.\nRun `versebase train` again.")
    return saved
