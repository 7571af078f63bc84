"""Which saved model `predict` and `recommend` use."""

import shlex

import pytest

from etl.registry import installed_versions
from lyricsdb.errors import UserError
from ml.model.storage import latest_model, saved_models
from tests.ml.invented import songs, write_csv

QUICKLY = ["--protocol", "strict", "--folds", 2]
TWO_GENRES = "genre in ('metal', 'pop')"
RELABELLED = "select song_id, upper(genre) || '!' from songs"


@pytest.fixture
def predict(invoke, tmp_path):
    path = write_csv(tmp_path / "new.csv", songs()[:2])
    return lambda *options: invoke("predict", path, "--csv", *options).stdout


def test_side_experiments_leave_predict_as_it_was(untrained, invoke, predict):
    assert "side experiment" not in invoke("train", "genre", *QUICKLY).stderr
    before = predict()
    assert "p_country" in before
    for options in [
        ["--no-embeddings"],
        ["--labels", RELABELLED],
        ["--max-songs", 100],
        ["--where", TWO_GENRES],
    ]:
        told = invoke("train", "genre", *QUICKLY, *options).stderr
        assert "side experiment" in told
        assert latest_model(untrained, "genre", installed_versions()).run_id == 1
    assert predict() == before
    (file,) = shlex.split(told.partition("--model")[2].splitlines()[0])
    assert "p_metal,p_pop" in predict("--model", file)
    assert "p_country" not in predict("--model", file)


def test_a_side_experiment_alone_is_named_but_not_used(untrained, invoke, predict):
    invoke("train", "genre", *QUICKLY, "--where", TWO_GENRES)
    with pytest.raises(UserError, match=r"side experiments.\n.*--model .*\.skops"):
        predict()


def test_a_query_defines_a_new_task_but_does_not_replace_a_column(untrained, invoke, predict):
    assert "side" not in invoke("train", "style", *QUICKLY, "--labels", RELABELLED).stderr
    invoke("train", "style", *QUICKLY, "--labels", RELABELLED, "--where", TWO_GENRES)
    assert "p_COUNTRY!" in predict("--task", "style")
    invoke("train", "mood", *QUICKLY)
    invoke("train", "MOOD", *QUICKLY, "--labels", RELABELLED)
    assert "p_happy" in predict("--task", "mood")


@pytest.mark.parametrize("limit", [["--min-size", 9], ["--max-size", 50]])
def test_limits_on_playlists_make_a_side_experiment(untrained, invoke, limit):
    told = invoke("train", "playlist", *QUICKLY, "--repeats", 1, *limit).stderr
    assert "`versebase recommend` will not use" in told
    assert len(saved_models(untrained, "playlist")) == 1
    assert latest_model(untrained, "playlist", installed_versions()) is None
