"""`versebase predict` and `versebase recommend`."""

import csv
import io
import logging
from dataclasses import replace

import pytest
import skops.io

from etl.registry import installed_versions
from lyricsdb.connection import scalar
from lyricsdb.errors import UserError
from ml.api.predicting import Predictor
from ml.data.corpus import load_corpus
from ml.model.blocks import Inputs, VectorBlock
from ml.model.storage import latest_model, load_model
from tests.ml.invented import lyrics, songs, write_csv
from versebase.actions.pipeline import train_defaults

NEW_SONGS = [
    {"artist": "Stranger", "title": "=1+1", "lyrics": lyrics(500, "metal", "telegram", "crying")},
    {"artist": "Stranger", "title": "Silence", "lyrics": ""},
    {"artist": "Stranger", "title": "=1+1", "lyrics": lyrics(501, "country", "laptop", "crying")},
]


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture
def new_songs(tmp_path):
    return write_csv(tmp_path / "new.csv", NEW_SONGS)


def test_predict_answers_each_row_in_order_and_stores_nothing(trained, invoke, new_songs):
    records = scalar(trained, "select count(*) from raw.records")
    rows = rows_of(invoke("predict", new_songs, "--task", "genre", "--csv"))
    assert [(row["title"], row["prediction"], row["status"]) for row in rows] == [
        ("'=1+1", "metal", "ok"),
        ("Silence", "", "no_lyrics"),
        ("'=1+1", "country", "ok"),
    ]
    chances = [float(rows[0][f"p_{genre}"]) for genre in ("metal", "country", "pop")]
    assert sum(chances) == pytest.approx(1, abs=0.001)
    assert chances[0] == float(rows[0]["probability"]) > 0.8
    assert scalar(trained, "select count(*) from raw.records") == records


def test_predict_answers_as_the_model_does_from_the_stored_features(trained, invoke, tmp_path):
    path = write_csv(tmp_path / "known.csv", songs()[:10])
    rows = rows_of(invoke("predict", path, "--task", "popularity", "--csv"))
    song_ids = dict(trained.execute("select title, song_id from marts.songs").fetchall())
    corpus = load_corpus(trained, song_ids.values())
    corpus = corpus.take(corpus.rows_of([song_ids[row["title"]] for row in rows]))
    model = load_model(latest_model(trained, "popularity", installed_versions()).path).model
    stored = model.chances(model.evidence(Inputs.of(corpus)))[:, 1]
    assert [float(row["p_top"]) for row in rows] == pytest.approx(stored, abs=1e-4)


def test_predict_takes_the_files_word_that_a_song_is_instrumental(trained, invoke, tmp_path):
    marked = [NEW_SONGS[0] | {"instrumental": mark} for mark in ("true", "false")]
    rows = rows_of(invoke("predict", write_csv(tmp_path / "marked.csv", marked), "--csv"))
    assert [(row["prediction"], row["status"]) for row in rows] == [
        ("", "instrumental"),
        ("metal", "ok"),
    ]


def test_predict_needs_only_lyrics_and_gives_a_year_a_range(trained, invoke, tmp_path):
    path = write_csv(tmp_path / "bare.csv", [{"lyrics": s["lyrics"]} for s in NEW_SONGS[::2]])
    old, new = rows_of(invoke("predict", path, "--task", "year", "--csv"))
    assert int(old["prediction"]) < 1972 and int(new["prediction"]) > 1990
    assert int(new["low"]) < int(new["prediction"]) <= int(new["high"])


@pytest.mark.parametrize("changed", ["pronouns", "cleaner"])
def test_a_model_of_other_versions_predicts_and_says_so(trained, invoke, new_songs, changed):
    saved = load_model(latest_model(trained, "genre", installed_versions()).path)
    path = new_songs.with_suffix(".skops")
    versions = saved.feature_versions | {changed: "older"}
    skops.io.dump(replace(saved, feature_versions=versions), path)
    current = invoke("predict", new_songs, "--csv")
    older = invoke("predict", new_songs, "--csv", "--model", path)
    assert older.stdout == current.stdout
    assert f"earlier release or before a change to: {changed}." in older.stderr
    assert "earlier release" not in current.stderr


@pytest.mark.parametrize(
    ("family", "message"),
    [("plugin", "cannot run here: plugin"), ("pronouns", "no longer exist: lost_count")],
)
def test_a_model_of_a_missing_feature_is_refused(trained, invoke, new_songs, family, message):
    saved = load_model(latest_model(trained, "genre", installed_versions()).path)
    saved.features.append(["lost_count", family])
    saved.model.blocks["features"].names.append("lost_count")
    skops.io.dump(saved, path := new_songs.with_suffix(".skops"))
    with pytest.raises(UserError, match=message):
        invoke("predict", new_songs, "--model", path)


@pytest.mark.parametrize(("here", "is_read"), [("1", True), ("2", False), (None, False)])
def test_only_the_embeddings_that_a_model_learnt_from_are_read(trained, tmp_path, here, is_read):
    saved = load_model(latest_model(trained, "genre", installed_versions()).path)
    saved.model.blocks["embedding"] = VectorBlock(saved.model.blocks["features"].kernel)
    installed = saved.feature_versions | ({"embedding": here} if here else {})
    saved.feature_versions["embedding"] = "1"
    skops.io.dump(saved, tmp_path / "model.skops")
    predictor = Predictor(tmp_path / "model.skops", installed, dict(saved.features))
    assert ("embedding" in predictor.families) == is_read
    assert any("goes without them" in line for line in predictor.notes) != is_read


@pytest.mark.parametrize("foreign", [logging.shutdown, logging.Filter()])
def test_a_file_that_names_other_code_is_not_loaded(trained, tmp_path, foreign):
    saved = load_model(latest_model(trained, "genre", installed_versions()).path)
    skops.io.dump(replace(saved, model=foreign), tmp_path / "model.skops")
    with pytest.raises(UserError, match="was not loaded"):
        load_model(tmp_path / "model.skops")


def test_predict_without_a_model_says_how_to_get_one(trained, invoke, new_songs):
    with pytest.raises(UserError, match="versebase train mood"):
        invoke("predict", new_songs, "--task", "mood")


def test_recommend_ranks_the_one_outsider_that_fits_first(trained, invoke):
    result = invoke("recommend", "seaside", "--csv")
    rows = rows_of(result)
    assert rows[0]["title"] == "Solo 1"
    assert len(rows) == 123 - 18 - 1  # neither its own songs, nor a song and its cover both
    assert "Words that its artists share: ocean" in result.stderr


@pytest.mark.parametrize(("name", "message"), [("Seasid", "'Seaside'"), ("Tiny", "fewer than 3")])
def test_recommend_explains_a_playlist_that_it_cannot_use(trained, invoke, name, message):
    with pytest.raises(UserError, match=message):
        invoke("recommend", name)


def test_one_playlist_gets_a_profile_alone_and_scores_with_a_background(
    untrained, untrained_name, invoke, capsys
):
    untrained.execute("delete from marts.playlist_tracks where playlist <> 'Seaside'")
    untrained.execute(
        "delete from marts.songs where song_id not in (select song_id from marts.playlist_tracks)"
    )
    assert train_defaults(untrained) == {}
    printed = capsys.readouterr()
    assert "Profile of Seaside" in printed.out and "--background" in printed.err
    profile = rows_of(invoke("recommend", "Seaside", "--csv"))
    assert {"aspect": "word", "name": "ocean", "value": "in 18 of 18 songs"} in profile

    assert list(train_defaults(untrained, background=untrained_name)) == ["playlist"]
    accuracy = """
        select min(ci_low) from marts.results
        where target = 'all' and classifier = 'default' and metric = 'accuracy'
    """
    assert scalar(untrained, accuracy) > 0.6
    assert scalar(untrained, "select song_count from ml.runs") == 123
    ranked = rows_of(invoke("recommend", "Seaside", "--csv", "--background", untrained_name))
    assert ranked[0]["title"] == "Solo 1"
