"""The test cases of playlists: each one's songs, and as many random others, several times over.

Every song of the corpus has one fold, so that a single vocabulary and scale, fitted on the other
folds, serves all playlists. Negatives are drawn within each fold, which keeps every fold balanced.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from ml.arrays import Array
from ml.errors import TooLittleData
from ml.experiments.memberships import SMALLEST_PLAYLIST, Memberships
from ml.folds import protocol_groups, random_folds, seed_for
from ml.options import Options

_FEWEST_GROUPS = 3
_FEWEST_FOR_TRAINING = 2


class NoNegatives(TooLittleData):
    """There are playlists, but too few other songs to tell them from."""


@dataclass(frozen=True)
class Draws:
    groups: Array
    folds: Array
    # playlist, repeat, song, fold, belongs
    cases: pd.DataFrame


def shuffled(data: Memberships, seed: int) -> Memberships:
    """Playlists of the same sizes, of random songs."""
    generator = np.random.default_rng(seed_for(seed, "shuffle"))
    members = data.members
    sizes = np.diff(members.indptr)
    songs = [generator.choice(members.shape[1], size, replace=False) for size in sizes]
    parts = (members.data, np.concatenate(songs), members.indptr)
    return replace(data, members=sparse.csr_array(parts, members.shape))


def testable(data: Memberships, options: Options) -> Memberships:
    """The playlists of a size that can be tested. The others join the skips."""
    smallest = options.min_size or SMALLEST_PLAYLIST
    kept, crowded = [], False
    for playlist, (name, size) in enumerate(
        zip(data.names, np.diff(data.members.indptr), strict=True)
    ):
        if size < smallest:
            data.skips.append((name, f"fewer than {smallest} usable songs"))
        elif options.max_size and size > options.max_size:
            data.skips.append((name, f"more than {options.max_size} usable songs"))
        elif len(data.corpus) < 2 * size:
            crowded = True
            data.skips.append((name, "fewer songs outside it than in it"))
        else:
            kept.append(playlist)
    if kept:
        return data.keep(kept)
    if crowded:
        raise NoNegatives(
            "There are too few other songs to tell a playlist from.\n"
            "Add --background DB, naming another corpus; `versebase recommend` gives a profile."
        )
    sizes = f"{smallest} to {options.max_size}" if options.max_size else f"{smallest} or more"
    raise TooLittleData(
        f"No playlist has {sizes} usable songs.\nCrawl for missing lyrics, or change --min-size."
    )


def draw_cases(
    data: Memberships, options: Options, protocol: str, fold_count: int, draw_count: int
) -> Draws:
    """Playlists that the protocol cannot divide join the skips."""
    groups = protocol_groups(data.corpus.songs, protocol)
    folds = random_folds(groups, fold_count, seed_for(options.seed, "folds"))
    lyrics = data.corpus.songs["group_id"].to_numpy()
    in_fold = [np.flatnonzero(folds == fold) for fold in range(fold_count)]
    cases = []
    for playlist, name in enumerate(data.names):
        members = data.songs_of(playlist)
        sizes = np.bincount(folds[members], minlength=fold_count)
        if len(set(groups[members])) < _FEWEST_GROUPS or (
            len(members) - sizes.max() < _FEWEST_FOR_TRAINING
        ):
            data.skips.append((name, f"too few songs or artists for {protocol} folds"))
            continue
        # Another version of one of its songs is no fair negative.
        pools = [songs[~np.isin(lyrics[songs], lyrics[members])] for songs in in_fold]
        sizes = np.minimum(sizes, [len(pool) for pool in pools])
        if np.count_nonzero(sizes) < 2:
            data.skips.append((name, f"too few other songs for {protocol} folds"))
            continue
        generator = np.random.default_rng(seed_for(options.seed, "negatives", name))
        for repeat in range(draw_count):
            for fold, size in enumerate(sizes):
                for belongs, pool in enumerate([pools[fold], members[folds[members] == fold]]):
                    songs = generator.choice(pool, size, replace=False)
                    labels = np.tile([playlist, repeat, fold, belongs], (size, 1))
                    cases.append(np.column_stack([labels, songs]).astype(np.int32))
    columns = ["playlist", "repeat", "fold", "belongs", "song"]
    table = np.vstack(cases) if cases else np.empty((0, len(columns)), np.int32)
    return Draws(groups, folds, pd.DataFrame(table, columns=columns))
