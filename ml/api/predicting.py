"""Applying a saved model to songs that are in no database."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lyricsdb.errors import UserError
from ml.data.corpus import stack_vectors
from ml.model.blocks import FeatureBlock, Inputs, VectorBlock
from ml.model.labeller import Classes, Labeller
from ml.model.ngrams import count_terms
from ml.model.storage import SavedModel, load_model


class NewSong(NamedTuple):
    text: str
    features: Mapping[str, float | None]
    vectors: Mapping[str, Sequence[float]]


class Predictor:
    """A saved model, which goes on working for as long as the features that it reads exist.

    `installed` has the version of the cleaner and of each family that can run here, and
    `family_of` the family of each feature that those compute.
    """

    def __init__(
        self, path: Path, installed: Mapping[str, str], family_of: Mapping[str, str]
    ) -> None:
        saved = load_model(path)
        if not isinstance(saved.model, Labeller):
            raise UserError("A playlist model does not label songs.\nUse `versebase recommend`.")
        self.model = saved.model
        self._catalog = pd.DataFrame(saved.features, columns=["name", "family"])
        blocks = self.model.blocks.values()
        read = {name for block in blocks if isinstance(block, FeatureBlock) for name in block.names}
        _refuse_if_missing(saved, read - family_of.keys(), installed)
        self.families = {family_of[name] for name in read}
        # What the user should hear once.
        self.notes = list(_notes_on_age(saved, installed, {"cleaner", *self.families}))
        self._vector_families = []
        for name in (block.family for block in blocks if isinstance(block, VectorBlock)):
            # Another version's vectors have the same name, and mean something else.
            if installed.get(name) == saved.feature_versions[name]:
                self._vector_families.append(name)
            else:
                cause = "have changed" if name in installed else "cannot be computed here"
                self.notes.append(f"The {name} vectors {cause}, so the model goes without them.")
        self.families.update(self._vector_families)

    @property
    def headers(self) -> list[str]:
        outcomes = self.model.outcomes
        if not isinstance(outcomes, Classes):
            return ["prediction", "low", "high"]
        return ["prediction", "probability", *(f"p_{name}" for name in outcomes.names)]

    def predict(self, songs: Sequence[NewSong]) -> list[list[object]]:
        """A row under `headers` for each song."""
        if not songs:
            return []
        names = self._catalog["name"].tolist()
        values = np.array([[song.features.get(n) for n in names] for song in songs], np.float32)
        vectors = {name: [s.vectors.get(name) for s in songs] for name in self._vector_families}
        terms = count_terms(song.text for song in songs)
        inputs = Inputs(self._catalog, values, stack_vectors(vectors), terms)
        chances, outcomes = self.model.chances(self.model.evidence(inputs)), self.model.outcomes
        if isinstance(outcomes, Classes):
            pairs = zip(outcomes.choose(chances), chances.round(4).tolist(), strict=True)
            return [[outcomes.names[best], row[best], *row] for best, row in pairs]
        rows = np.column_stack([outcomes.choose(chances, level) for level in (0.5, 0.1, 0.9)])
        return [[int(n) if n.is_integer() else n for n in row] for row in rows.tolist()]


def _refuse_if_missing(saved: SavedModel, missing: Set[str], installed: Mapping[str, str]) -> None:
    families = {family for name, family in saved.features if name in missing}
    if absent := sorted(families - installed.keys()):
        raise UserError(
            f"The {saved.task} model reads families that cannot run here: {', '.join(absent)}.\n"
            "Install their plug-ins or lexicons (`versebase resources fetch`), or run "
            f"`versebase train {saved.task}` here, which leaves them out."
        )
    if missing:
        raise UserError(
            f"The {saved.task} model reads features that no longer exist: "
            f"{', '.join(sorted(missing))}.\nRun `versebase run` to train it again."
        )


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)]


def _notes_on_age(saved: SavedModel, installed: Mapping[str, str], used: Set[str]) -> Iterator[str]:
    changed = sorted(name for name in used if saved.feature_versions.get(name) != installed[name])
    renewal = f"`versebase train {saved.task}` renews it."
    if _numbers(saved.release) < _numbers(version("versebase")):
        yield f"This model still works, though an earlier release trained it. {renewal}"
    elif changed:
        yield (
            "This model still works, though it was trained by an earlier release or before a "
            f"change to: {', '.join(changed)}. {renewal}"
        )
