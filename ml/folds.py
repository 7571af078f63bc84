"""Dividing songs into folds, under either protocol."""

import warnings

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from lyricsdb.hashing import hash_id
from ml.arrays import Array

_LONGEST_CHAIN_SHARE = 0.02
_LONGEST_CHAIN_SONGS = 30


def seed_for(seed: int, *purpose: object) -> int:
    """A seed of its own for each purpose, so that no result depends on what else was run."""
    return hash_id(str(seed), *map(str, purpose)) % 2**32


def strict_groups(songs: pd.DataFrame) -> Array:
    """A number shared by songs that an artist or near-identical lyrics tie, however indirectly."""
    artists, artist_ids = pd.factorize(songs["artist_id"])
    texts, text_ids = pd.factorize(songs["group_id"])
    size = len(artist_ids) + len(text_ids)
    ties = sparse.coo_array((np.ones(len(songs)), (artists, len(artist_ids) + texts)), (size, size))
    groups: Array = connected_components(ties, directed=False)[1][artists]
    return groups


def chaining_covers(songs: pd.DataFrame) -> Array:
    """Marks covers that chain so many artists together that one fold would have to take them all.

    Standards can tie most of jazz into one group. One artist's version of each is left unmarked.
    """
    frame = songs[["artist_id", "group_id"]].assign(chain=strict_groups(songs))
    by_artist = frame.groupby("artist_id")["chain"].transform("size").groupby(frame["chain"])
    chained = by_artist.transform("size") - by_artist.transform("max")
    too_long = chained > max(_LONGEST_CHAIN_SONGS, _LONGEST_CHAIN_SHARE * len(songs))
    first_artist = frame.groupby("group_id")["artist_id"].transform("first")
    return np.asarray(too_long & (frame["artist_id"] != first_artist))


def protocol_groups(songs: pd.DataFrame, protocol: str) -> Array:
    """What a protocol keeps within one fold. Under `thesis` each song stands alone."""
    return strict_groups(songs) if protocol == "strict" else np.arange(len(songs))


def assign_folds(strata: Array, groups: Array, count: int, seed: int) -> Array:
    """Each song's fold, from 0. A group stays whole, and each stratum is spread evenly.

    There must be `count` groups, and some stratum must have `count` songs.
    """
    grouped = len(np.unique(groups)) < len(groups)
    splitter = (StratifiedGroupKFold if grouped else StratifiedKFold)(
        count, shuffle=True, random_state=seed
    )
    folds = np.empty(len(strata), np.int16)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # some folds go without it
        parts = splitter.split(strata, strata, groups if grouped else None)
        for fold, (_, tested) in enumerate(parts):
            folds[tested] = fold
    return folds


def random_folds(groups: Array, count: int, seed: int) -> Array:
    """Folds of about one size, where there are no strata. With few groups, some stay empty."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    fold_of_group = np.empty(len(sizes), np.int16)
    filled = [0] * count
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        emptiest = filled.index(min(filled))
        fold_of_group[group] = emptiest
        filled[emptiest] += sizes[group]
    return fold_of_group[members]
