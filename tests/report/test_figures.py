"""The report's own arithmetic, with no database."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ml.statistics.separation import separating_features
from versebase.report.playlists import size_bands


def test_separation_is_the_kruskal_wallis_effect_without_repeats():
    generator = np.random.default_rng(0)
    numbers = np.arange(90) % 3
    telling = (numbers + generator.normal(size=90)).round()
    values = pd.DataFrame(
        {"noise": generator.normal(size=90), "telling": telling, "double": 2 * telling, "flat": 1}
    )
    genres = pd.Series(numbers).astype(str)
    assert list(separating_features(values, genres, dict.fromkeys(values, "one"), 15).index) == [
        "telling"
    ]
    shares = separating_features(values, genres, {name: name for name in values}, 15)
    assert list(shares.index) == ["telling", "noise"]
    statistic = stats.kruskal(*(telling[numbers == number] for number in range(3))).statistic
    assert shares["telling"] == pytest.approx(statistic / 89)


def test_size_bands_have_students_interval_and_none_for_one_playlist():
    bands = size_bands(pd.DataFrame({"song_count": [8, 9, 11, 12], "score": [60, 62, 70, 90.0]}))
    assert list(bands["size"]) == [3, 1]
    expected = stats.ttest_1samp([60, 62, 70], 0).confidence_interval()
    assert tuple(bands.iloc[0][["low", "high"]]) == pytest.approx(tuple(expected))
    assert bands.iloc[1][["low", "high"]].isna().all()
