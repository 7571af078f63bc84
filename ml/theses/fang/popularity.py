"""Fang 5.3: rank-sum tests and ECDFs of top songs against the rest, for every feature."""

import numpy as np
import pandas as pd
from scipy import stats

from lyricsdb.process.terminal import note
from ml.data.corpus import sample_songs
from ml.data.folds import strict_groups
from ml.data.loading import Loader, TooLittleData
from ml.experiments.log import Run
from ml.experiments.runner import Experiment
from ml.statistics.rank_tests import FEWEST_ARTISTS, FEWEST_SONGS, RankTest, rank_test

IN_THESIS = ("discourse_connectives_per_word", "coreferences_per_chain", "connectives_per_word")


class TopSongTests(Experiment):
    """It fits nothing, so it has no units. Every song that is not labelled top is of the rest."""

    def __init__(self, loader: Loader) -> None:
        super().__init__(loader)
        options, labels = self.options, loader.required_labels()
        top = set(labels["song_id"][labels["label"].astype(str).str.casefold() == "top"])
        rest = set(options.selection.song_ids(loader.connection)) - top
        # Top songs are scarce, so the rest are the first to be sampled.
        kept = sample_songs(top, max(options.max_songs // 2, options.max_songs - len(rest)))
        kept += sample_songs(rest, options.max_songs - len(kept))
        loader.skip_songs(len(top) + len(rest) - len(kept), "beyond --max-songs")
        self.corpus = corpus = loader.corpus(kept)
        is_top = options.shuffled_if_asked(corpus.songs["song_id"].isin(top).to_numpy())
        self.digest = corpus.digest(pd.DataFrame({"is_top": is_top}))
        self.subject = f"{is_top.sum():,} top songs against {(~is_top).sum():,} others"

        names = corpus.catalog["name"].tolist()
        columns = np.flatnonzero(options.selection.features(corpus.catalog).features).tolist()
        self.rows, untested = [], set[str]()
        for protocol in options.protocols:
            groups = strict_groups(corpus.songs) if protocol == "strict" else None
            tried = {names[c]: rank_test(corpus.values[:, c], is_top, groups) for c in columns}
            tests = {name: test for name, test in tried.items() if test}
            untested |= tried.keys() - tests.keys()
            q_values = stats.false_discovery_control([test.p_value for test in tests.values()])
            for (name, test), q_value in zip(tests.items(), q_values, strict=True):
                self.rows.append((protocol, name, name in IN_THESIS, q_value, *test))
        if untested:
            reason = "too few songs differ in them for a test"
            loader.skips.append((f"{len(untested):,} features", reason))
        if not self.rows:
            raise TooLittleData(
                f"Too few songs to compare: it takes {FEWEST_SONGS} top songs and as many others, "
                f"by {FEWEST_ARTISTS} artists. There are {self.subject}.\n"
                "Change --top-rank, or import more songs."
            )

    def conclude(self, run: Run) -> None:
        note(f"Tested {self.subject}.")
        columns = ["protocol", "feature", "is_in_thesis", "q_value", *RankTest._fields]
        run.log("ml.rank_tests", columns, self.rows)
