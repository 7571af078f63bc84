"""What a user chooses about an experiment. Cheap to import, so that help is instant."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ml.data.selection import Selection

PROTOCOLS = ("strict", "thesis")
TASKS = ("genre", "year", "popularity", "playlist")
# Bounds the memory of a run. A larger corpus is sampled.
MOST_SONGS = 100_000


@dataclass(frozen=True)
class Options:
    """Where an option is None or empty, the default experiment or the preset decides."""

    task: str
    protocols: tuple[str, ...] = PROTOCOLS
    sets: tuple[str, ...] = ()
    classifiers: tuple[str, ...] = ()
    where: str | None = None
    labels: str | None = None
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

    @property
    def selection(self) -> "Selection":
        from ml.data.selection import Selection

        periods, top_rank = getattr(self, "periods", ()), getattr(self, "top_rank", None)
        return Selection(self.where, self.sets, self.task, self.labels, periods, top_rank)

    def settings(self) -> dict[str, Any]:
        return asdict(self)
