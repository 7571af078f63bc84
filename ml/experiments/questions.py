"""The test cases of playlists: each one's songs, and as many random others, several times over.

Every song of the corpus has one fold, so that a single vocabulary and scale, fitted on the other
folds, serves all playlists. Negatives are drawn within each fold, which keeps every fold balanced.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ml.arrays import Array
from ml.data.folds import Draw, GroupFolds, protocol_groups
from ml.data.loading import Skips, TooLittleData
from ml.data.memberships import Memberships
from ml.data.options import DEFAULT_FOLDS, Options

_FEWEST_GROUPS = 3
_FEWEST_FOR_TRAINING = 2


class NoNegatives(TooLittleData):
    """There are playlists, but too few other songs to tell them from."""


class NoTestablePlaylist(TooLittleData):
    def __init__(self, skips: Skips) -> None:
        _, last_reason = skips[-1]
        super().__init__(f"No playlist can be tested: {last_reason}.\nImport more songs.")


@dataclass(frozen=True)
class Questions:
    """Whether songs belong in playlists, under one protocol."""

    # Of each song of the corpus.
    groups: Array
    folds: Array
    # playlist, repeat, song, fold, belongs
    cases: pd.DataFrame
    # The same cases, for each playlist and repeat.
    draws: list[Draw]


def shuffled_if_asked(data: Memberships, options: Options) -> Memberships:
    """Playlists of the same sizes, of random songs."""
    if not options.shuffle_labels:
        return data
    generator, sizes = options.generator("shuffle"), np.diff(data.members.indptr)
    songs = [generator.choice(len(data.corpus), size, replace=False) for size in sizes]
    return data.of_songs(data.names, songs)


def testable(data: Memberships, smallest: int, largest: int | None, skips: Skips) -> Memberships:
    """The playlists of a size that can be tested. The others join the skips."""
    kept, crowded = [], False
    for playlist, size in enumerate(np.diff(data.members.indptr)):
        name = data.names[playlist]
        if size < smallest:
            skips.append((name, f"fewer than {smallest} usable songs"))
        elif largest and size > largest:
            skips.append((name, f"more than {largest} usable songs"))
        elif len(data.corpus) < 2 * size:
            crowded = True
            skips.append((name, "fewer songs outside it than in it"))
        else:
            kept.append(playlist)
    if kept:
        return data.keep(kept)
    if crowded:
        raise NoNegatives(
            "There are too few other songs to tell a playlist from.\n"
            "Add --background DB, naming another corpus; `versebase recommend` gives a profile."
        )
    sizes = f"{smallest} to {largest}" if largest else f"{smallest} or more"
    raise TooLittleData(
        f"No playlist has {sizes} usable songs.\nCrawl for missing lyrics, or change --min-size."
    )


def ask(
    data: Memberships, options: Options, protocol: str, draw_count: int, skips: Skips
) -> Questions:
    """Playlists that the protocol cannot divide join the skips."""
    fold_count = options.folds or DEFAULT_FOLDS
    groups = protocol_groups(data.corpus.songs, protocol)
    folds = GroupFolds(fold_count, options.seed_for("folds")).folds(None, groups)
    lyrics = data.corpus.songs["group_id"].to_numpy()
    in_fold = [np.flatnonzero(folds == fold) for fold in range(fold_count)]
    draws, cases = [], []
    for playlist, name in enumerate(data.names):
        members = data.songs_of(playlist)
        sizes = np.bincount(folds[members], minlength=fold_count)
        fewest_trained = len(members) - sizes.max()
        if len(set(groups[members])) < _FEWEST_GROUPS or fewest_trained < _FEWEST_FOR_TRAINING:
            skips.append((name, f"too few songs or artists for {protocol} folds"))
            continue
        # Another version of one of its songs is no fair negative.
        pools = [songs[~np.isin(lyrics[songs], lyrics[members])] for songs in in_fold]
        sizes = np.minimum(sizes, [len(pool) for pool in pools])
        if np.count_nonzero(sizes) < 2:
            skips.append((name, f"too few other songs for {protocol} folds"))
            continue
        generator = options.generator("negatives", name)
        for repeat in range(draw_count):
            parts = [
                generator.choice(pool, size, replace=False)
                for fold, size in enumerate(sizes)
                for pool in (pools[fold], members[folds[members] == fold])
            ]
            songs = np.concatenate(parts)
            belongs = np.isin(songs, members).astype(np.int32)
            draws.append(Draw(name, protocol, repeat, songs, belongs, folds[songs]))
            cases.append(np.broadcast_arrays(playlist, repeat, folds[songs], belongs, songs))
    columns = ["playlist", "repeat", "fold", "belongs", "song"]
    table = np.hstack(cases).T if cases else np.empty((0, len(columns)))
    return Questions(groups, folds, pd.DataFrame(table.astype(np.int32), columns=columns), draws)
