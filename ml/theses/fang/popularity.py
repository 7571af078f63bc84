"""Fang 5.3: rank-sum tests and ECDFs of top songs against the rest, for every feature."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from etl.versions import installed_versions
from lyricsdb.bulk import merge_rows
from lyricsdb.connection import Connection
from lyricsdb.freshness import current_marts
from lyricsdb.process.terminal import note
from ml.arrays import Array
from ml.data.corpus import Corpus, load_corpus, sample_songs
from ml.errors import TooLittleData
from ml.experiments.running import experiment_run
from ml.experiments.songs import Skips, required_labels
from ml.folds import protocol_groups, seed_for
from ml.theses.presets import PresetOptions

IN_THESIS = ("discourse_connectives_per_word", "coreferences_per_chain", "connectives_per_word")
_FEWEST_SONGS = 10
_FEWEST_ARTISTS = 5
# Cochran's rule: the normal approximation fails for a value that nearly all songs share.
_FEWEST_EXPECTED = 5
_QUANTILES = np.linspace(0, 1, 101)


class RankTest(NamedTuple):
    top_count: int
    other_count: int
    top_median: float
    other_median: float
    effect: float
    ci_low: float
    ci_high: float
    p_value: float
    ecdf_values: list[float]
    top_shares: list[float]
    other_shares: list[float]


def rank_test(values: Array, is_top: Array, groups: Array | None = None) -> RankTest | None:
    """Wilcoxon's test with ties; None where it would mean nothing. Songs of a group are not
    independent: the variance grows by the factor by which their contributions move together.
    """
    known = np.isfinite(values)
    values, is_top = values[known], is_top[known]
    top, other = np.sort(values[is_top]), np.sort(values[~is_top])
    smaller, size = min(len(top), len(other)), len(values)
    if smaller < _FEWEST_SONGS:
        return None
    if smaller * (1 - np.unique(values, return_counts=True)[1].max() / size) < _FEWEST_EXPECTED:
        return None
    ranks = stats.rankdata(values) - (size + 1) / 2
    pairs = len(top) * len(other)
    effect = 2 * ranks[is_top].sum() / pairs
    error = 2 * (ranks.var(ddof=1) / size / pairs) ** 0.5
    freedom = np.inf
    if groups is not None:
        groups = groups[known]
        freedom = min(len(np.unique(groups[is_top])), len(np.unique(groups[~is_top]))) - 1
        if freedom < _FEWEST_ARTISTS - 1:
            return None
        parts = ranks * (is_top - is_top.mean())
        error *= max((np.bincount(groups, parts) ** 2).sum() / (parts**2).sum(), 1) ** 0.5
    margin = special.stdtrit(freedom, 0.975) * error
    points = np.unique(np.quantile(values, _QUANTILES, method="inverted_cdf"))
    return RankTest(
        *(len(top), len(other), float(np.median(top)), float(np.median(other))),
        *(effect, max(effect - margin, -1), min(effect + margin, 1)),
        2 * special.stdtr(freedom, -abs(effect) / error),
        points.tolist(),
        (top.searchsorted(points, "right") / len(top)).tolist(),
        (other.searchsorted(points, "right") / len(other)).tolist(),
    )


def _load(connection: Connection, options: PresetOptions, skips: Skips) -> tuple[Corpus, Array]:
    """Every chosen song that is not labelled top is one of the rest."""
    with current_marts(connection, installed_versions()):
        labels = required_labels(connection, options)
        songs = set(options.selection.song_ids(connection))
        top = set(labels["song_id"][labels["label"].astype(str).str.casefold() == "top"])
        if options.top_rank:
            query = "select song_id from marts.songs where best_rank <= %s"
            top = songs & {row[0] for row in connection.execute(query, [options.top_rank])}
        # Top songs are scarce, so the rest are the first to be sampled.
        kept = sample_songs(top, max(options.max_songs // 2, options.max_songs - len(songs - top)))
        kept += sample_songs(songs - top, options.max_songs - len(kept))
        corpus = load_corpus(connection, kept)
    if len(songs) > len(kept):
        skips.append((f"{len(songs) - len(kept):,} songs", "beyond --max-songs"))
    is_top = corpus.songs["song_id"].isin(top).to_numpy()
    if options.shuffle_labels:
        is_top = np.random.default_rng(seed_for(options.seed, "shuffle")).permutation(is_top)
    return corpus, is_top


def run_popularity(connection: Connection, options: PresetOptions) -> int:
    skips: Skips = []
    corpus, is_top = _load(connection, options, skips)
    names = corpus.catalog["name"].tolist()
    columns = np.flatnonzero(options.selection.features(corpus.catalog).features).tolist()
    rows, untested = [], set[str]()
    for protocol in options.protocols:
        groups = protocol_groups(corpus.songs, protocol) if protocol == "strict" else None
        tried = {names[c]: rank_test(corpus.values[:, c], is_top, groups) for c in columns}
        tests = {name: test for name, test in tried.items() if test}
        untested |= tried.keys() - tests.keys()
        q_values = stats.false_discovery_control([test.p_value for test in tests.values()])
        rows += [
            (protocol, name, name in IN_THESIS, q_value, *test)
            for (name, test), q_value in zip(tests.items(), q_values, strict=True)
        ]
    if untested:
        skips.append((f"{len(untested):,} features", "too few songs differ in them for a test"))
    if not rows:
        raise TooLittleData(
            f"Too few songs to compare: it takes {_FEWEST_SONGS} top songs and as many others, by "
            f"{_FEWEST_ARTISTS} artists. There are {is_top.sum():,} and {(~is_top).sum():,}.\n"
            "Change --top-rank, or import more songs."
        )
    digest = corpus.digest(pd.DataFrame({"is_top": is_top}))
    with experiment_run(connection, options, corpus, digest, skips) as run:
        note(f"Tested {is_top.sum():,} top songs against {(~is_top).sum():,} others.")
        key = ["run_id", "protocol", "feature"]
        fields = [*key, "is_in_thesis", "q_value", *RankTest._fields]
        numbered = ((run.run_id, *row) for row in rows)
        merge_rows(connection, "ml.rank_tests", fields, numbered, key=key)
    return run.run_id
