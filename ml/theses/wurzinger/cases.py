"""Wurzinger's test cases (6.1): a playlist's songs and as many random others, in folds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from etl.versions import installed_versions
from lyricsdb.catalog import resolve
from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.freshness import current_marts
from ml.arrays import Array
from ml.errors import TooLittleData
from ml.experiments import draws
from ml.experiments.memberships import Memberships, load_memberships
from ml.experiments.running import DEFAULT_FOLDS
from ml.folds import seed_for
from ml.theses.jobs import dealt_folds
from ml.theses.presets import PresetOptions
from ml.theses.wurzinger import features


class Key(NamedTuple):
    target: str
    protocol: str


class Draw(NamedTuple):
    rows: Array
    labels: Array
    folds: Array


@dataclass(frozen=True)
class Cases:
    data: Memberships
    songs: features.Songs
    # The name of each column of `songs`.
    names: list[str]
    sets: tuple[str, ...]
    members: Array
    draws: dict[Key, list[Draw]]


def _with_sets(data: Memberships, options: PresetOptions) -> tuple[Memberships, tuple[str, ...]]:
    """Songs without acoustic values are dropped, as in the thesis. Where most have none, the
    acoustic sets are dropped instead.
    """
    sets, corpus = options.sets or features.SETS, data.corpus
    acoustic = np.flatnonzero(resolve(corpus.catalog, "AU").features)
    members = features.wurzinger_members(corpus.catalog, sets)
    reads_audio = [bool(marks[acoustic].any()) for marks in members]
    has_audio = 2 * np.isfinite(corpus.values[:, acoustic]).sum(axis=1) > len(acoustic)
    if not any(reads_audio) or has_audio.all():
        return data, sets
    if has_audio[data.members.indices].mean() >= 0.5:
        data.skips.append((f"{(~has_audio).sum():,} songs", "they have no acoustic values"))
        rows = np.flatnonzero(has_audio)
        return replace(data, corpus=corpus.take(rows), members=data.members[:, rows]), sets
    if all(reads_audio):
        raise TooLittleData(
            "Most songs have no acoustic values.\nImport them, or choose a --set without AU."
        )
    data.skips.append(("the sets with AU", "most songs have no acoustic values"))
    return data, tuple(name for name, reads in zip(sets, reads_audio, strict=True) if not reads)


def _sampled(data: Memberships, options: PresetOptions) -> Memberships:
    if not options.playlists or len(data.names) <= options.playlists:
        return data
    data.skips.append((f"{len(data.names) - options.playlists:,} playlists", "beyond --playlists"))
    order = np.argsort([seed_for(options.seed, "playlists", name) for name in data.names])
    return data.keep(sorted(order[: options.playlists].tolist()))


def _cut_down(data: Memberships, sizes: range, seed: int) -> Memberships:
    """Each playlist at every size. A larger cut holds the smaller ones, so only size differs."""
    names, cuts = [], []
    for playlist, name in enumerate(data.names):
        generator = np.random.default_rng(seed_for(seed, "cut", name))
        songs = generator.permutation(data.songs_of(playlist))
        names += [f"{name} ({size} songs)" for size in sizes]
        cuts += [songs[:size] for size in sizes]
    starts = np.cumsum([0, *map(len, cuts)])
    parts = (np.ones(starts[-1], np.float32), np.concatenate(cuts), starts)
    return replace(
        data, names=names, members=sparse.csr_array(parts, (len(cuts), len(data.corpus)))
    )


def _playlists(data: Memberships, options: PresetOptions) -> Memberships:
    smallest = max(options.min_size or options.plan.min_size, 2)
    largest = options.max_size or options.plan.max_size
    if options.cut_down and smallest <= largest:
        long_enough = draws.testable(data, replace(options, min_size=largest, max_size=None))
        data = _cut_down(_sampled(long_enough, options), range(smallest, largest + 1), options.seed)
    else:
        sized = replace(options, min_size=smallest, max_size=largest)
        data = _sampled(draws.testable(data, sized), options)
    return draws.shuffled(data, options.seed) if options.shuffle_labels else data


def _published_draws(
    data: Memberships, seed: int, fold_count: int, draw_count: int
) -> Iterator[tuple[str, Draw]]:
    for playlist, name in enumerate(data.names):
        own = data.songs_of(playlist)
        others = np.delete(np.arange(len(data.corpus)), own)
        generator = np.random.default_rng(seed_for(seed, "negatives", name))
        labels = np.repeat([0, 1], len(own))
        for _ in range(draw_count):
            rows = np.concatenate([generator.choice(others, len(own), replace=False), own])
            yield name, Draw(rows, labels, dealt_folds(labels, fold_count, generator))


def _strict_draws(
    data: Memberships, options: PresetOptions, fold_count: int, draw_count: int
) -> Iterator[tuple[str, Draw]]:
    """A song is in the same fold for all playlists, so features can be ranked without it."""
    cases = draws.draw_cases(data, options, "strict", fold_count, draw_count).cases
    for _, rows in cases.groupby(["playlist", "repeat"]):
        columns = (rows[name].to_numpy() for name in ("song", "belongs", "fold"))
        yield data.names[rows["playlist"].to_numpy()[0]], Draw(*columns)


def _bags(
    connection: Connection, text_ids: set[int], background: str | None
) -> Iterator[features.Bag]:
    found = set()
    for bag in features.read_bags(connection, list(text_ids)):
        found.add(bag[0])
        yield bag
    if background:
        with Database.named(background).connect(create=False) as other:
            yield from features.read_bags(other, list(text_ids - found))


def load_cases(connection: Connection, options: PresetOptions) -> Cases:
    with current_marts(connection, installed_versions()):
        data, sets = _with_sets(load_memberships(connection, options), options)
        data = _playlists(data, options)
        corpus = data.corpus
        members = features.wurzinger_members(corpus.catalog, sets)
        text_ids = corpus.songs["text_id"]
        needed = set(text_ids.tolist()) if members[:, -1].any() else set()
        bags = _bags(connection, needed, options.background)
        songs, terms = features.with_bags(corpus.values, text_ids, bags)
    counts = (options.folds or DEFAULT_FOLDS, options.repeats or 1)
    drawn: dict[Key, list[Draw]] = {}
    for protocol in options.protocols:
        for name, draw in (
            _strict_draws(data, options, *counts)
            if protocol == "strict"
            else _published_draws(data, options.seed, *counts)
        ):
            drawn.setdefault(Key(name, protocol), []).append(draw)
    if not drawn:
        raise TooLittleData(f"No playlist can be tested: {data.skips[-1][1]}.\nImport more songs.")
    return Cases(data, songs, [*corpus.catalog["name"], *terms], sets, members, drawn)
