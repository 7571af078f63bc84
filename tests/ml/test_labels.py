"""Users' own labels, and what an experiment may read beside them."""

import numpy as np
import pandas as pd
import pytest

from lyricsdb.catalog import resolve
from ml.data.labels import read_labels
from ml.data.loading import NoValues
from ml.data.memberships import load_memberships
from ml.data.options import Options
from ml.experiments.labels import LabelExperiment
from tests.ml.running import load, train

SMALL = list(range(12))


def read(*cells):
    return read_labels(pd.Series(list(map(str, cells))), "mine").tolist()


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["12,345", "1,234,567.5", "0.25"], [12_345, 1_234_567.5, 0.25]),
        (["12,345", "0,25"], [12.345, 0.25]),
        (["12.345", "1.234.567"], [12_345, 1_234_567]),
        (["1.234,5", "−2"], [1_234.5, -2]),
        (["12.345", "12\N{NO-BREAK SPACE}345", "1'000", "1e3"], [12.345, 12_345, 1_000, 1_000]),
        (["NA"] * 20 + ["unknown"] * 20, []),
    ],
)
def test_numbers_are_read_as_their_column_writes_them(cells, numbers):
    assert read(*SMALL, *cells) == [*SMALL, *numbers]


def test_a_class_has_one_spelling_and_a_gap_is_no_class(capsys):
    assert read("sad", " Sad", "sad", "NA", "#N/A", "", "none") == ["sad", "sad", "sad", "none"]
    assert "Left out 2 values of mine" in capsys.readouterr().err
    assert read("1", "1.0", "1.5") == ["1", "1", "1.5"]


@pytest.mark.parametrize(
    "options",
    [
        Options.of("Valence"),
        Options.of("mood", labels="select song_id, VALENCE > 0.5 from song_features"),
    ],
)
def test_a_label_cannot_be_read_back_from_the_feature_that_it_comes_from(untrained, options):
    untrained.execute(
        "update marts.song_features set valence = abs(song_id % 100) / 100.0, words_per_minute = 1"
    )
    data, skips = load(LabelExperiment, untrained, options)
    assert len(data.labels) == 123
    values, catalog = data.corpus.values, data.corpus.catalog
    assert np.isnan(values[:, resolve(catalog, "acoustic+pace").features]).all()
    assert np.isfinite(values[:, resolve(catalog, "token_count").features]).all()
    assert ("the acoustic features", "the label comes from valence") in skips


@pytest.mark.parametrize("task", ["genre", "playlist"])
def test_a_set_without_values_gets_no_score(trained, task):
    with pytest.raises(NoValues, match="no value of AU"):
        train(trained, Options.of(task, sets=("AU",)))


def test_songs_of_several_genres_are_counted_as_left_out(untrained):
    untrained.execute(
        "update marts.songs set genre = null, genres = '{metal,pop}' where artist = 'Band 1'"
    )
    _, skips = load(LabelExperiment, untrained, Options.of("genre"))
    assert ("4 songs", "each has more than one genre") in skips


def test_a_playlist_that_a_filter_empties_is_named(trained):
    _, skips = load(load_memberships, trained, Options.of("playlist", where="artist <> 'Loner'"))
    assert "does not pass --where" in dict(skips)["Tiny"]


def test_a_background_gives_no_version_of_a_playlists_own_tracks(untrained, untrained_name):
    """Here, one track has no lyrics and another has no cover. The background has both."""
    untrained.execute(
        """
        insert into marts.playlist_tracks (playlist, song_id)
        select 'Seaside', song_id from marts.songs where title = 'Song 2';
        delete from marts.songs where title in ('Song 7', 'A Cover', 'Song 3');
        update marts.songs set text_id = 0, group_id = 0 where title = 'Song 2'
        """
    )
    data, _ = load(load_memberships, untrained, Options.of("playlist", background=untrained_name))
    assert set(data.corpus.songs["title"]) & {"Song 7", "A Cover", "Song 3"} == {"Song 3"}


def test_a_label_of_noise_is_called_so(untrained, invoke):
    labels = "select song_id, 2 ^ abs(song_id % 20) from songs"
    result = invoke("train", "plays", "--labels", labels, "--protocol", "strict", "--set", "LEN")
    assert "No model is clearly better than chance" in result.stderr
    assert "better than chance" not in invoke("train", "genre", "--set", "LEN").stderr
