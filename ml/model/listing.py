"""The saved models of a task, and which of them `predict` and `recommend` use."""

from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from etl.versions import installed_versions
from lyricsdb.connection import Connection
from lyricsdb.database import Database
from ml.data.corpus import lacking_families
from ml.options import MOST_SONGS, TASKS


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


def latest_model(connection: Connection, task: str) -> Listed | None:
    """No side experiment's. A variation, or one that cannot run here, only for want of another."""
    installed = installed_versions()

    def drawbacks(model: Listed) -> tuple[bool, ...]:
        # A playlist model reads stored values, and computes nothing.
        lacks = task != "playlist" and bool(lacking_families(model.feature_versions, installed))
        return *model.variations, lacks

    models = [model for model in saved_models(connection, task) if not model.is_side_experiment]
    return min(models, key=drawbacks, default=None)
