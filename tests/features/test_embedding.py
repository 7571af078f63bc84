"""The embedding family. The default model is downloaded if it is not cached, as for a user."""

import sys
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

from etl.family import Unavailable
from etl.features.embedding import FAMILY, SETTING
from lyricsdb.errors import UserError
from tests.features.verses import lyric_of

MODEL = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture
def model_folder(monkeypatch):
    monkeypatch.delenv(SETTING)
    model_version()
    return str(Path(try_to_load_from_cache(MODEL, "tokenizer.json")).parent)


def model_version():
    (model,) = FAMILY.requires
    return model.version()


def vector(text):
    return np.array(FAMILY.compute(lyric_of(text)).vector)


def test_off_is_unavailable(monkeypatch):
    monkeypatch.setenv(SETTING, "off")
    with pytest.raises(Unavailable, match="is off"):
        model_version()


def test_without_the_extra_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv(SETTING, str(tmp_path))
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(Unavailable, match=r"\.\[embeddings\]"):
        model_version()


def test_a_folder_without_a_working_model(monkeypatch, tmp_path):
    monkeypatch.setenv(SETTING, str(tmp_path))
    with pytest.raises(Unavailable, match=r"has no tokenizer\.json"):
        model_version()
    (tmp_path / "tokenizer.json").write_text("{")
    (tmp_path / "model.onnx").write_text("")
    with pytest.raises(UserError, match="does not load"):
        vector("rain")


def test_a_folder_and_the_hub_give_the_same_version(model_folder, monkeypatch):
    from_hub = model_version()
    monkeypatch.setenv(SETTING, model_folder)
    assert model_version() == from_hub


def test_lyrics_on_one_subject_lie_close(model_folder):
    sea = vector("The waves roll over the deck\nWe sail till the harbor is near")
    ocean = vector("Our ship rides the ocean\nSailors sing to the tide")
    money = vector("I count my cash at the bank\nThe rent is due on Monday")
    assert sea.shape == (384,)
    assert np.linalg.norm(sea) == pytest.approx(1, abs=1e-5)
    assert sea @ ocean > sea @ money + 0.2


def test_the_end_of_a_long_song_counts(model_folder):
    start = "".join(f"We sail the ocean wave on day {day}\n" for day in range(70))
    end = "".join(f"The bank wants cash for loan {loan}\n" for loan in range(70))
    money = vector("money and debt")
    assert vector(start + end) @ money > vector(start) @ money + 0.1


def test_repeats_and_sung_spellings_change_nothing(model_folder):
    assert (vector("We’re sailin’\nWe’re sailin’") == vector("We're sailing")).all()
    assert FAMILY.compute(lyric_of("")).vector is None
