"""Saved models: skops files of plain arrays, listed in `ml.models`."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import skops.io

from lyricsdb.connection import Connection, database_folder, scalar
from lyricsdb.errors import UserError
from ml.model import blend, blocks, dense, labeller, ngrams, playlists, ridge
from ml.runlog import Run

# Raise it when stored arrays would be read differently, as after a change to the n-grams.
FORMAT = 1

Model = labeller.Labeller | playlists.Matcher


@dataclass(frozen=True)
class SavedModel:
    format: int
    task: str
    data_digest: str
    feature_versions: dict[str, str]
    model: Model


# Classes that only hold data. A file that names any other type is refused before it is built.
_TRUSTED = [
    *(SavedModel, labeller.Labeller, playlists.Matcher, blend.Blend, ridge.Linear),
    *(blocks.TermBlock, blocks.FeatureBlock, blocks.EmbeddingBlock),
    *(dense.Kernel, dense.Ranks, ngrams.TfIdf),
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


def save_model(
    run: Run, task: str, data_digest: str, feature_versions: dict[str, str], model: Model
) -> None:
    path = _file_of(run)
    unfinished = path.with_suffix(".part")
    skops.io.dump(SavedModel(FORMAT, task, data_digest, feature_versions, model), unfinished)
    unfinished.replace(path)
    run.connection.execute(
        "insert into ml.models (run_id, file) values (%s, %s) "
        "on conflict (run_id) do update set saved_at = now()",
        [run.run_id, path.name],
    )


def latest_model_file(connection: Connection, task: str) -> Path | None:
    name = scalar(
        connection,
        "select file from ml.models join ml.runs using (run_id) "
        "where lower(task) = lower(%s) order by saved_at desc limit 1",
        [task],
    )
    return database_folder("models") / name if name else None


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
