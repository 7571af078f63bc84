"""Applying a saved model to songs that are in no database."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lyricsdb.errors import UserError
from ml.corpus import EMBEDDING, stack_vectors
from ml.model.inputs import Inputs
from ml.model.labeller import Labeller
from ml.model.ngrams import count_terms
from ml.model.outcomes import Classes
from ml.model.storage import SavedModel, load_model


class Song(NamedTuple):
    text: str
    features: Mapping[str, float | None]
    embedding: Sequence[float] | None


class Predictor:
    """A saved model, checked against the versions that would compute its inputs."""

    def __init__(self, path: Path, installed: Mapping[str, str]) -> None:
        saved = load_model(path)
        if not isinstance(saved.model, Labeller):
            raise UserError("A playlist model does not label songs.\nUse `versebase recommend`.")
        _check_versions(saved, installed)
        self.model = saved.model
        self.families = [name for name in saved.feature_versions if name in installed]
        self.lacks_embeddings = EMBEDDING in saved.feature_versions and EMBEDDING not in installed
        self._catalog = pd.DataFrame(saved.features, columns=["name", "family"])

    @property
    def headers(self) -> list[str]:
        outcomes = self.model.outcomes
        if not isinstance(outcomes, Classes):
            return ["prediction", "low", "high"]
        return ["prediction", "probability", *(f"p_{name}" for name in outcomes.names)]

    def predict(self, songs: Sequence[Song]) -> list[list[object]]:
        """A row under `headers` for each song."""
        if not songs:
            return []
        names = self._catalog["name"].tolist()
        inputs = Inputs(
            self._catalog,
            np.array([[song.features.get(name) for name in names] for song in songs], np.float32),
            stack_vectors([song.embedding for song in songs]),
            count_terms(song.text for song in songs),
        )
        chances, outcomes = self.model.chances(self.model.evidence(inputs)), self.model.outcomes
        if isinstance(outcomes, Classes):
            pairs = zip(outcomes.choose(chances), chances.round(4).tolist(), strict=True)
            return [[outcomes.names[best], row[best], *row] for best, row in pairs]
        rows = np.column_stack([outcomes.choose(chances, level) for level in (0.5, 0.1, 0.9)])
        return [[int(n) if n.is_integer() else n for n in row] for row in rows.tolist()]


def _check_versions(saved: SavedModel, installed: Mapping[str, str]) -> None:
    needed = saved.feature_versions
    changed = sorted(name for name in needed if installed.get(name, needed[name]) != needed[name])
    if changed:
        raise UserError(
            f"The {saved.task} model was trained before a change to: {', '.join(changed)}.\n"
            f"Run `versebase etl`, `versebase dbt build` and `versebase train {saved.task}`."
        )
    # The model has weights of its own for songs without an embedding.
    absent = sorted(needed.keys() - installed.keys() - {EMBEDDING})
    if absent:
        raise UserError(
            f"The {saved.task} model reads families that cannot run here: {', '.join(absent)}.\n"
            "Install what they lack (`versebase resources fetch`), or train again without them."
        )
