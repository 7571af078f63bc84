"""Saved models: skops files of plain arrays, listed in `ml.models`, and which of them is used."""

import io
import json
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import skops.io

from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from ml.data.corpus import Corpus, vector_only_families
from ml.model import blend, blocks, dense, labeller, ngrams, playlists, ridge
from ml.names import MOST_SONGS, TASKS

# Raise it when stored arrays would be read differently, as after a change to the n-grams. Users
# keep their models across releases, so the old way of reading them must then stay too.
FORMAT = 1

Model = labeller.Labeller | playlists.PlaylistModel


@dataclass(frozen=True)
class SavedModel:
    format: int
    task: str
    feature_versions: dict[str, str]
    # The name and family of each feature that it was trained with.
    features: list[list[str]]
    model: Model
    # The release that trained it. The first did not say.
    release: str = "0"


# Classes that only hold data. A file that names any other type is refused before it is built.
# The keys are the names in saved files. A class may move freely; a renamed one keeps its old key
# beside the new. Its fields keep their names, and a new field needs a default.
_CLASSES: dict[str, type] = {
    "SavedModel": SavedModel,
    "Labeller": labeller.Labeller,
    "PlaylistModel": playlists.PlaylistModel,
    "Matcher": playlists.PlaylistModel,
    "Blend": blend.Blend,
    "Linear": ridge.Linear,
    "TermBlock": blocks.TermBlock,
    "FeatureBlock": blocks.FeatureBlock,
    "VectorBlock": blocks.VectorBlock,
    "EmbeddingBlock": blocks.VectorBlock,
    "Kernel": dense.Kernel,
    "Ranks": dense.Ranks,
    "TfIdf": ngrams.TfIdf,
    "Classes": labeller.Classes,
    "Steps": labeller.Steps,
}


def save_model(path: Path, task: str, corpus: Corpus, model: Model) -> None:
    features = corpus.catalog[["name", "family"]].to_numpy().tolist()
    unfinished = path.with_suffix(".part")
    saved = SavedModel(FORMAT, task, corpus.versions, features, model, version("versebase"))
    skops.io.dump(saved, unfinished)
    unfinished.replace(path)


def _with_current_modules(path: Path) -> bytes:
    """The file, with each of our classes at the path that it has now. skops imports by path."""

    def relocate(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("__loader__") == "ObjectNode" and (found := _CLASSES.get(node["__class__"])):
            return node | {"__module__": found.__module__, "__class__": found.__name__}
        return node

    content = io.BytesIO()
    with zipfile.ZipFile(path) as saved, zipfile.ZipFile(content, "w") as copy:
        for name in saved.namelist():
            member = saved.read(name)
            if name == "schema.json":
                member = json.dumps(json.loads(member, object_hook=relocate)).encode()
            copy.writestr(name, member)
    return content.getvalue()


def load_model(path: Path) -> SavedModel:
    try:
        saved = skops.io.loads(_with_current_modules(path), trusted=list(_CLASSES.values()))
    except (zipfile.BadZipFile, AttributeError, LookupError, TypeError, ValueError) as error:
        raise UserError(
            f"{path} is damaged, or holds more than a versebase model, and was not loaded.\n"
            "Run `versebase train` to save the model again."
        ) from error
    if not isinstance(saved, SavedModel) or getattr(saved, "format", None) != FORMAT:
        raise UserError(f"{path} is not a model of this release.\nRun `versebase train` again.")
    return saved


class Listed(NamedTuple):
    run_id: int
    path: Path
    task: str
    settings: dict[str, Any]
    feature_versions: dict[str, str]
    data_digest: str
    saved_at: datetime
    song_count: int

    @property
    def is_side_experiment(self) -> bool:
        """Judged by the run's settings, which earlier releases logged too."""
        settings = self.settings
        return bool(
            any(settings.get(name) for name in ("where", "min_size", "max_size"))
            or settings.get("max_songs", MOST_SONGS) < MOST_SONGS
            or (settings.get("labels") and self.task in TASKS)
        )

    @property
    def variations(self) -> tuple[bool, bool]:
        """Choices that may be the only way in which a user trains the task."""
        return bool(self.settings.get("labels")), not self.settings.get("embeddings", True)


def saved_models(connection: Connection, task: str) -> list[Listed]:
    """The latest first. A database may be shared, so only those whose files are in this home."""
    rows = connection.execute(
        "select run_id, file, task, settings, feature_versions, data_digest, saved_at, song_count "
        "from ml.models join ml.runs using (run_id) "
        "where lower(task) = lower(%s) order by saved_at desc",
        [task],
    )
    folder = Database.of(connection).folder("models")
    listed = (Listed(run_id, folder / file, *rest) for run_id, file, *rest in rows)
    return [model for model in listed if model.path.exists()]


def latest_model(connection: Connection, task: str, installed: Collection[str]) -> Listed | None:
    """No side experiment's. A variation, or one that cannot run here, only for want of another."""
    usable = {*installed, *vector_only_families(connection)}

    def drawbacks(model: Listed) -> tuple[bool, ...]:
        # A playlist model reads stored values, and computes nothing.
        lacks = task != "playlist" and not usable.issuperset(model.feature_versions)
        return *model.variations, lacks

    models = [model for model in saved_models(connection, task) if not model.is_side_experiment]
    return min(models, key=drawbacks, default=None)
