"""The tasks, protocols and presets that users name. Cheap to import, so that help is instant."""

from dataclasses import dataclass

TASKS = ("genre", "year", "popularity", "playlist")
PROTOCOLS = ("strict", "thesis")
# Bounds the memory of a run. A larger corpus is sampled.
MOST_SONGS = 100_000
# In the log: the target of a whole run, and the classifier and variant that nobody picked.
ALL = "all"
DEFAULT = "default"
# The classifiers of two baselines.
CHANCE = "chance"
ARTEFACT = "artefact"
RAW = "raw"
NORMALISED = "normalised"
FANGS_SETS = tuple("VOCAB POS LEN OR STRUC TF DR TT ED CI EG DR+TT DF ALL".split())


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
