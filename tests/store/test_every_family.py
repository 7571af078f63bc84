"""What must hold for all families alike."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

import versebase
from etl.reference import reference
from etl.registry import all_families
from tests.features.lexicons import write_lexicons
from tests.features.verses import lyric_of
from tests.shared_data import shared
from versebase.analysis import analyzed_families
from versebase.demo import demo_songs

LYRICS = [song.lyrics for song in demo_songs() if song.status == "ok"]
DECLARED = {f.name: f for family in all_families().values() for f in family.features}
ODD_TEXTS = {
    "empty": "",
    "blank": " \n\n ",
    "one word": "Rain",
    "punctuation": "?!\n...\n(-)",
    "flattened": " ".join(LYRICS[0].lower().split()),
    "Spanish": "La lluvia cae sobre el tejado\ny mi corazón no sabe dónde estás",
    "Japanese": "紙の舟が流れてゆく\n雨の音だけ聞こえる",
    "a song": LYRICS[40],
}


@pytest.fixture(params=["invented", "published"])
def lexicons(request, tmp_path, monkeypatch):
    folder = write_lexicons(tmp_path) if request.param == "invented" else shared("lexicons")
    monkeypatch.setenv("VERSEBASE_RESOURCES", str(folder))


@pytest.mark.parametrize("kind", ODD_TEXTS)
def test_values_are_in_range_or_undefined_and_evidence_lies_in_the_text(kind, lexicons):
    text = ODD_TEXTS[kind]
    result = versebase.analyze(text, clean=False)
    assert result["status"] == "ok", result["reason"]
    assert list(result["features"]) == list(DECLARED)
    for name, value in result["features"].items():
        low, high = DECLARED[name].low, DECLARED[name].high
        if value is not None:
            assert (-math.inf if low is None else low) <= value, name
            assert value <= (math.inf if high is None else high), name
    evidence = result["evidence"]
    spans = [span for group in evidence["chains"] + evidence["rhymes"] for span in group]
    spans += evidence["segments"] + [found["span"] for found in evidence["connectives"]]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    if kind in ("empty", "flattened"):
        assert result["features"]["tokens_per_line"] is None
    else:
        assert len(evidence["end_rhymes"]) == sum(bool(line.strip()) for line in text.split("\n"))


def test_each_family_declares_the_evidence_and_terms_that_it_returns(lexicons):
    for family in map(all_families().get, analyzed_families()):
        found = family.compute(lyric_of(LYRICS[40]))
        assert list(found.evidence) == [declared.kind for declared in family.evidence]
        assert list(found.terms) == list(family.term_models)


def test_analyze_gives_the_stored_values(built_db, cli, tmp_path):
    stored = versebase.load("songs").merge(versebase.load("song_features"), on="song_id")
    song = stored.sort_values("song_id").iloc[0]
    (tmp_path / "song.txt").write_text(song["lyrics"], encoding="utf-16", newline="\r\n")
    printed = json.loads(cli("analyze", "--json", tmp_path / "song.txt").stdout)
    assert printed | {"file": None} == versebase.analyze(song["lyrics"])
    names = [n for f in all_families().values() if f.keyed_by == "text" for n in f.feature_names]
    names = [name for name in names if name in printed["features"]]
    computed = np.array([printed["features"][name] for name in names], np.float32)
    np.testing.assert_array_equal(computed, song[names].to_numpy(np.float32))


def test_the_transformer_is_a_step_of_a_pipeline():
    step = versebase.LyricFeatures(sets=["LEN"])
    matrix = clone(step).set_output(transform="pandas").fit_transform([LYRICS[0], None, "[Solo]"])
    assert matrix["line_count"][0] == len(LYRICS[0].splitlines())
    assert matrix.iloc[1:].isna().all(axis=None)
    assert make_pipeline(step, SimpleImputer()).fit_transform(LYRICS[:3]).shape == (3, 3)
    with pytest.raises(versebase.UserError, match="Choose from"):
        versebase.LyricFeatures(sets=["nope"]).fit([])


def test_the_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "features.md"
    assert page.read_text(encoding="utf-8") == reference(), "run `make docs`"
