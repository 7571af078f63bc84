"""The report's own arithmetic and file formats, with no database."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from versebase.report.blocks import Column, Estimate, Table, highest
from versebase.report.downloads import as_csv, as_latex
from versebase.report.genres import separating_features
from versebase.report.playlists import size_bands

ROWS = [
    ["=1+1", Estimate(-1.25, -2, 0.5)],
    [r"[x] 5% & $_#{}\~^", Estimate(3.0)],
    ["-a", Estimate(None)],
]
TABLE = Table("R&B", [Column("@name"), Column("Gain", ".1f", "Strict")], ROWS, highest(ROWS))


def test_csv_keeps_numbers_whole_and_formulas_inert():
    assert as_csv(TABLE).splitlines() == [
        '\'@name,Strict: Gain,"Strict: Gain, 95% low","Strict: Gain, 95% high"',
        "'=1+1,-1.25,-2,0.5",
        r"[x] 5% & $_#{}\~^,3,,",
        "'-a,,,",
    ]


def test_latex_escapes_every_special_character():
    lines = as_latex(TABLE).splitlines()
    assert r"\caption{R\&B}" in lines
    assert r"=1+1 & $-$1.2 {\scriptsize {[}$-$2.0, 0.5{]}} \\" in lines
    assert (
        r"{[}x{]} 5\% \& \$\_\#\{\}\textbackslash{}\textasciitilde{}\textasciicircum{}"
        r" & \textbf{3.0} \\"
    ) in lines


def test_separation_is_the_kruskal_wallis_effect_without_repeats():
    generator = np.random.default_rng(0)
    numbers = np.arange(90) % 3
    telling = (numbers + generator.normal(size=90)).round()
    values = pd.DataFrame(
        {"noise": generator.normal(size=90), "telling": telling, "double": 2 * telling, "flat": 1}
    )
    genres = pd.Series(numbers).astype(str)
    assert list(separating_features(values, genres, dict.fromkeys(values, "one")).index) == [
        "telling"
    ]
    shares = separating_features(values, genres, {name: name for name in values})
    assert list(shares.index) == ["telling", "noise"]
    statistic = stats.kruskal(*(telling[numbers == number] for number in range(3))).statistic
    assert shares["telling"] == pytest.approx(statistic / 89)


def test_size_bands_have_students_interval_and_none_for_one_playlist():
    bands = size_bands(pd.DataFrame({"song_count": [8, 9, 11, 12], "score": [60, 62, 70, 90.0]}))
    assert list(bands["size"]) == [3, 1]
    expected = stats.ttest_1samp([60, 62, 70], 0).confidence_interval()
    assert tuple(bands.iloc[0][["low", "high"]]) == pytest.approx(tuple(expected))
    assert bands.iloc[1][["low", "high"]].isna().all()
