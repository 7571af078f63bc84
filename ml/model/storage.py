"""Saved models: skops files of plain arrays, listed in `ml.models`."""

import io
import json
import zipfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import skops.io

from lyricsdb.database import Database
from lyricsdb.errors import UserError
from ml.data.corpus import Corpus
from ml.model import blend, blocks, dense, labeller, ngrams, outcomes, playlists, ridge
from ml.runlog import Run

# Raise it when stored arrays would be read differently, as after a change to the n-grams. Users
# keep their models across releases, so the old way of reading them must then stay too.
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
    # The release that trained it. The first did not say.
    release: str = "0"


# Classes that only hold data. A file that names any other type is refused before it is built.
# The keys are the names in saved files. A class may move freely; a renamed one keeps its old key
# beside the new. Its fields keep their names, and a new field needs a default.
_CLASSES: dict[str, type] = {
    "SavedModel": SavedModel,
    "Labeller": labeller.Labeller,
    "Matcher": playlists.Matcher,
    "Blend": blend.Blend,
    "Linear": ridge.Linear,
    "TermBlock": blocks.TermBlock,
    "FeatureBlock": blocks.FeatureBlock,
    "EmbeddingBlock": blocks.EmbeddingBlock,
    "Kernel": dense.Kernel,
    "Ranks": dense.Ranks,
    "TfIdf": ngrams.TfIdf,
    "Classes": outcomes.Classes,
    "Steps": outcomes.Steps,
}


def _file_of(run: Run) -> Path:
    return Database.of(run.connection).folder("models") / f"{run.digest}.skops"


def is_saved(run: Run) -> bool:
    """Whether the run has a model that loads. If so, it counts as saved just now."""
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
    saved = SavedModel(FORMAT, task, corpus.versions, features, model, version("versebase"))
    skops.io.dump(saved, unfinished)
    unfinished.replace(path)
    run.connection.execute(
        "insert into ml.models (run_id, file) values (%s, %s) "
        "on conflict (run_id) do update set saved_at = now()",
        [run.run_id, path.name],
    )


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
