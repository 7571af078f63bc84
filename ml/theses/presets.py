"""The presets and their options. Cheap to import, so that help is instant."""

import re
from dataclasses import dataclass, fields
from itertools import pairwise

from lyricsdb.errors import UserError
from ml.options import TASKS, Options

RAW = "raw"
NORMALISED = "normalised"


@dataclass(frozen=True)
class Preset:
    task: str
    title: str
    # Fang's: how the features are scaled, and whether a song may have several genres.
    variants: tuple[str, ...] = ()
    multi_genre: bool = False
    # Wurzinger's: the sizes of playlists, feature selection, and classifiers if not all eight.
    min_size: int = 2
    # The inner products of a larger playlist would take a worker past 1 GB.
    max_size: int = 1_500
    selects: bool = False
    classifiers: tuple[str, ...] = ()


POPULARITY = "fang-5.3"
BY_SIZE = "wurzinger-6.3"
BY_METRIC = "wurzinger-6.6"
PRESETS = {
    "fang-5.1": Preset("genre", "Genres, raw features", (RAW,)),
    "fang-5.2": Preset("genre", "Genres, normalised features", (NORMALISED,)),
    "fang-5.4": Preset("genre", "Several genres a song", (RAW, NORMALISED), multi_genre=True),
    "fang-5.5": Preset("year", "Periods, raw features", (RAW,)),
    "fang-5.6": Preset("year", "Periods, normalised features", (NORMALISED,)),
    POPULARITY: Preset("popularity", "Top songs against the rest"),
    "wurzinger-6.2": Preset("playlist", "Playlists of any size"),
    BY_SIZE: Preset("playlist", "Accuracy by playlist size", max_size=12),
    "wurzinger-6.4": Preset("playlist", "Playlists of 8 to 100 songs", min_size=8, max_size=100),
    "wurzinger-6.5": Preset(
        "playlist", "Selected features", min_size=8, max_size=100, selects=True
    ),
    BY_METRIC: Preset(
        "playlist",
        "Precision, recall and F1",
        min_size=8,
        max_size=100,
        selects=True,
        classifiers=("linear_svm", "nu_svm", "naive_bayes"),
    ),
}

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
class PresetOptions(Options):
    periods: tuple[tuple[int, int], ...] = ()
    genre: tuple[str, ...] = ()
    top_rank: int | None = None
    playlists: int | None = None
    cut_down: bool = False

    @property
    def plan(self) -> Preset:
        return PRESETS[str(self.preset)]

    def variant(self, name: str) -> str:
        return f"{name}, shuffled" if self.shuffle_labels else name

    def without_preset(self) -> Options:
        return Options(**{field.name: getattr(self, field.name) for field in fields(Options)})

    def check(self) -> None:
        """Refuse what would be ignored. A label of the user's own can stand in for genre."""
        task = self.plan.task if self.preset else None
        for field, reader in _READERS.items():
            if getattr(self, field) and task != reader:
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
            if getattr(self, field):
                raise UserError(f"{self.preset} takes no --{field}.\nLeave out that or --preset.")


def parse_periods(text: str) -> tuple[tuple[int, int], ...]:
    """`1960-1969,1990-1999` as pairs of first and last year."""
    found = [re.fullmatch(r"(\d{4})(?: ?[-–] ?(\d{4}))?", part.strip()) for part in text.split(",")]
    periods = sorted((int(match[1]), int(match[2] or match[1])) for match in found if match)
    if (
        len(periods) < max(len(found), 2)
        or any(first > last for first, last in periods)
        or any(earlier[1] >= later[0] for earlier, later in pairwise(periods))
    ):
        raise UserError(
            f"--periods needs two or more ranges of years that do not overlap, not {text!r}.\n"
            "For example: --periods 1960-1969,1985-1994,2006-2015"
        )
    return tuple(periods)
