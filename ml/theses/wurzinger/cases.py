"""Wurzinger's test cases (6.1): a playlist's songs and as many random others, in folds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml.arrays import Array
from ml.data.folds import DealtFolds, Draw
from ml.data.loading import Loader, Skips, TooLittleData
from ml.data.memberships import Memberships, load_memberships
from ml.data.options import DEFAULT_FOLDS, Options
from ml.experiments import questions
from ml.theses.columns import set_members
from ml.theses.wurzinger import features


@dataclass(frozen=True)
class Cases:
    data: Memberships
    songs: features.ValuesAndBags
    # The name of each column of `songs`.
    names: list[str]
    sets: tuple[str, ...]
    members: Array
    draws: list[Draw]


def _with_sets(
    data: Memberships, options: Options, skips: Skips
) -> tuple[Memberships, tuple[str, ...]]:
    """Songs without acoustic values are dropped, as in the thesis. Where most have none, the
    acoustic sets are dropped instead.
    """
    sets, corpus = options.selection.sets or features.SETS, data.corpus
    members = set_members(corpus.catalog, sets, features.UNIONS)
    reads_audio = members[:, np.flatnonzero(corpus.of_families(["acoustic"]))].any(axis=1)
    has_audio = corpus.has_audio()
    if not any(reads_audio) or has_audio.all():
        return data, sets
    if has_audio[data.members.indices].mean() >= 0.5:
        skips.append((f"{(~has_audio).sum():,} songs", "they have no acoustic values"))
        return data.within(corpus.take(np.flatnonzero(has_audio))), sets
    if all(reads_audio):
        raise TooLittleData(
            "Most songs have no acoustic values.\nImport them, or choose a --set without AU."
        )
    skips.append(("the sets with AU", "most songs have no acoustic values"))
    return data, tuple(name for name, reads in zip(sets, reads_audio, strict=True) if not reads)


def _cut_down(data: Memberships, sizes: range, options: Options) -> Memberships:
    """Each playlist at every size. A larger cut holds the smaller ones, so only size differs."""
    names, cuts = [], []
    for playlist, name in enumerate(data.names):
        songs = options.generator("cut", name).permutation(data.songs_of(playlist))
        names += [f"{name} ({size} songs)" for size in sizes]
        cuts += [songs[:size] for size in sizes]
    return data.of_songs(names, cuts)


def _playlists(data: Memberships, options: Options, skips: Skips) -> Memberships:
    smallest = max(options.min_size or options.plan.min_size, 2)
    largest = options.max_size or options.plan.max_size
    cuts = options.cut_down and smallest <= largest
    data = questions.testable(data, largest if cuts else smallest, None if cuts else largest, skips)
    if options.playlists and len(data.names) > options.playlists:
        skips.append((f"{len(data.names) - options.playlists:,} playlists", "beyond --playlists"))
        order = np.argsort([options.seed_for("playlists", name) for name in data.names])
        data = data.keep(sorted(order[: options.playlists].tolist()))
    if cuts:
        data = _cut_down(data, range(smallest, largest + 1), options)
    return questions.shuffled_if_asked(data, options)


def _published_draws(data: Memberships, options: Options) -> Iterator[Draw]:
    for playlist, name in enumerate(data.names):
        own, generator = data.songs_of(playlist), options.generator("negatives", name)
        others = np.delete(np.arange(len(data.corpus)), own)
        labels = np.repeat([0, 1], len(own))
        splitter = DealtFolds(options.folds or DEFAULT_FOLDS, generator)
        for repeat in range(options.repeats or 1):
            rows = np.concatenate([generator.choice(others, len(own), replace=False), own])
            yield Draw(name, "thesis", repeat, rows, labels, splitter.folds(labels))


def load_cases(loader: Loader) -> Cases:
    options, skips = loader.options, loader.skips
    data, sets = _with_sets(load_memberships(loader), options, skips)
    data = _playlists(data, options, skips)
    corpus, text_ids = data.corpus, data.corpus.songs["text_id"]
    members = set_members(corpus.catalog, sets, features.UNIONS)
    needed = set(text_ids.tolist()) if members[:, -1].any() else set()
    bags = features.read_bags(filter(None, [loader.connection, loader.background]), needed)
    songs, terms = features.with_bags(corpus.values, text_ids, bags)
    drawn: list[Draw] = []
    if "strict" in options.protocols:
        # A song is in the same fold for all playlists, so features can be ranked without it.
        drawn += questions.ask(data, options, "strict", options.repeats or 1, skips).draws
    if "thesis" in options.protocols:
        drawn += _published_draws(data, options)
    if not drawn:
        raise questions.NoTestablePlaylist(skips)
    return Cases(data, songs, [*corpus.catalog["name"], *terms], sets, members, drawn)
