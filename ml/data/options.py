"""What a user chooses about an experiment."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np

from lyricsdb.errors import UserError
from lyricsdb.hashing import hash_id
from ml.arrays import Array
from ml.data.selection import Selection
from ml.names import BY_SIZE, DEFAULT, MOST_SONGS, PRESETS, PROTOCOLS, TASKS, Preset

DEFAULT_FOLDS = 5
# The task whose presets read each of these options.
_READERS = {
    "periods": "year",
    "genre": "year",
    "top_rank": "popularity",
    "playlists": "playlist",
    "cut_down": "playlist",
}
_UNREAD = {
    "genre": ("classifiers",),
    "year": ("classifiers", "labels"),
    "popularity": ("classifiers", "folds", "repeats"),
}


@dataclass(frozen=True)
class Options:
    """Where an option is None or empty, the default experiment or the preset decides."""

    selection: Selection
    protocols: tuple[str, ...] = PROTOCOLS
    classifiers: tuple[str, ...] = ()
    folds: int | None = None
    repeats: int | None = None
    seed: int = 0
    min_size: int | None = None
    max_size: int | None = None
    max_songs: int = MOST_SONGS
    background: str | None = None
    embeddings: bool = True
    shuffle_labels: bool = False
    preset: str | None = None
    genre: tuple[str, ...] = ()
    playlists: int | None = None
    cut_down: bool = False

    @classmethod
    def of(cls, task: str, labels: str | None = None, **settings: Any) -> Self:
        """From settings by the names that the command line and ml.runs give them."""
        selecting = {field.name for field in fields(Selection)}.intersection(settings)
        selected = {name: settings.pop(name) for name in selecting}
        if settings.get("preset"):
            settings["embeddings"] = False  # neither thesis has any
        return cls(Selection(label=task, label_query=labels, **selected), **settings)

    def _flat(self) -> dict[str, Any]:
        flat = asdict(self)
        flat.update(flat.pop("selection"))
        flat["task"], flat["labels"] = flat.pop("label"), flat.pop("label_query")
        return flat

    def settings(self) -> dict[str, Any]:
        """As ml.runs keeps them."""
        return {name: v for name, v in self._flat().items() if self.preset or name not in _READERS}

    @property
    def task(self) -> str:
        return str(self.selection.label)

    @property
    def plan(self) -> Preset:
        return PRESETS[str(self.preset)]

    @property
    def uses_default_model(self) -> bool:
        return not (self.preset or self.selection.sets or self.classifiers)

    def variant(self, name: str = DEFAULT) -> str:
        if not self.shuffle_labels:
            return name
        return f"{name}, shuffled" if self.preset else "shuffled"

    def seed_for(self, *purpose: object) -> int:
        """A seed of its own for each purpose, so that no result depends on what else was run."""
        return hash_id(str(self.seed), *map(str, purpose)) % 2**32

    def generator(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(self.seed_for(*purpose))

    def shuffled_if_asked(self, labels: Array) -> Array:
        return self.generator("shuffle").permutation(labels) if self.shuffle_labels else labels

    def check(self) -> None:
        """Refuse what would be ignored. A label of the user's own can stand in for genre."""
        task, given = self.plan.task if self.preset else None, self._flat()
        for field, reader in _READERS.items():
            if given[field] and task != reader:
                names = ", ".join(name for name, plan in PRESETS.items() if plan.task == reader)
                raise UserError(
                    f"--{field.replace('_', '-')} is an option of the presets for {reader}.\n"
                    f"Leave it out, or choose a --preset from {names}."
                )
        if task and task != (self.task if self.task in TASKS else "genre"):
            raise UserError(
                f"{self.preset} is an experiment on {task}, not on {self.task}.\n"
                f"Run `versebase train {task} --preset {self.preset}`."
            )
        if self.cut_down and not self.max_size and self.preset != BY_SIZE:
            raise UserError(
                "--cut-down needs a largest size.\nAdd --max-size, or use wurzinger-6.3."
            )
        for field in _UNREAD.get(str(task), ()):
            if given[field]:
                raise UserError(f"{self.preset} takes no --{field}.\nLeave out that or --preset.")
        if given["top_rank"] and given["labels"]:
            raise UserError("--top-rank and --labels both choose the top songs.\nGive one of them.")
