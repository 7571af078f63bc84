"""Every query of the manual's cookbook gives the right answer.

The corpus is the demo's, with a few songs that were written to come first.
"""

import itertools
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from etl.run import run_etl
from lyricsdb.database import Database
from lyricsdb.frames import read_frame
from lyricsdb.songs.records import Record, add_records
from tests.dbt.corpus import LOGGED_RUNS
from versebase.actions.dbt import run_dbt
from versebase.demo import demo_songs

PAGE = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^### (.+)\n\n```sql\n([^`]+)```", PAGE, re.MULTILINE))
CHECKS = {}

ROUND = "We walk around the little town\nAnd then we turn and walk back down\n" * 12
RARE = """The quince and the marmot were there in the gazebo
With a zither, a sextant, a flask of placebo
The cobbler had barnacles under his turban
The walrus had nutmeg and gherkins and bourbon
An ocelot juggled a plinth and a trowel
The vicar had porridge and kelp on a towel
A pelican yodelled beside the harpsichord
And all of the lemurs were watching the fjord"""
DARK = """I hate the cruel and ugly war that killed my only friend
The murder and the agony and terror never end
The evil and the misery, the horror and the pain
The torture and the tragedy will hurt us all again"""
RHYMED = [
    "The fat cat sat on the flat mat with a rat\nThat bat in the hat had a chat with the gnat\n"
    "The slow crow in the snow will go low, we know\nSo throw a bow to the doe in the show below",
    "The bright light in the night might bite the white kite\nA tight fight at the height is quite "
    "a sight\nThe old gold that we sold was cold, I am told\nThe bold will hold the fold and mold",
    "We see the tree by the sea and the bee is free\nThe key to the tea will be three for me\n"
    "The rain on the train is a pain in the brain\nThe chain on the crane is a stain on the lane",
]
PLANTED = [
    Record(artist="Ada Vale", title="Round", lyrics=ROUND),
    Record(artist="Bo Finch", title="Rare", lyrics=RARE),
    Record(artist="Cy Marsh", title="Sunny", lyrics=DARK, valence=1.0),
    *(Record(artist="Echo Ellis", title=f"Echo {n}", lyrics=t) for n, t in enumerate(RHYMED)),
]


@pytest.fixture(scope="module")
def corpus(new_database, built_template):
    with new_database(built_template) as connection:
        add_records(connection, [record._replace(source="test") for record in PLANTED])
        run_etl(connection)
        run_dbt(Database.of(connection), "run", "-s", "config.materialized:table", quiet=True)
        connection.execute(LOGGED_RUNS)
        yield connection


def answers(question):
    return lambda check: CHECKS.setdefault(question, check)


def features_by(corpus, query):
    """Each song's values as floats, indexed by the `label` that the query gives it."""
    joined = f"select * from ({query}) as labels right join marts.song_features using (song_id)"
    return read_frame(corpus, joined).drop(columns="song_id").set_index("label").astype(float)


def z_scores(values):
    """Of each label's means, among all songs."""
    return (values.groupby("label").mean() - values.mean()) / values.std(ddof=0)


@answers("How many songs are usable, and why not the rest?")
def _(found, _corpus):
    expected = Counter(song.status for song in demo_songs()) + Counter(ok=len(PLANTED))
    assert dict(zip(found.status, found.songs, strict=True)) == expected


@answers("Which songs repeat themselves most?")
def _(found, _corpus):
    assert found.title[0] == "Round"
    assert found.compression_repetitiveness.is_monotonic_decreasing


@answers("What sets each genre's lyrics apart?")
def _(found, corpus):
    expected = z_scores(features_by(corpus, "select song_id, label from marts.training_genres"))
    assert set(found.genre) == {"country", "metal", "rap"}
    for genre, own in found.groupby("genre"):
        assert list(own.z_score) == pytest.approx(list(expected.loc[genre, own.feature]), abs=0.02)
        assert own.z_score.abs().max() == pytest.approx(expected.loc[genre].abs().max(), abs=0.02)


@answers("Has vocabulary narrowed, or have songs only grown longer?")
def _(found, corpus):
    decades = "select song_id, label / 10 * 10 as label from marts.training_years"
    means = features_by(corpus, decades)["unique_token_ratio"].groupby("label").mean()
    assert list(found.decade) == [1980, 2000, 2020]
    assert list(found.song_count) == [30, 30, 30]
    assert list(found.raw_value) == pytest.approx(list(means))
    assert found.value.between(found.ci_low, found.ci_high, inclusive="neither").all()


@answers("Which artists rhyme most densely?")
def _(found, _corpus):
    assert (found.artist[0], found.songs[0]) == ("Echo Ellis", 3)
    assert "Ada Vale" not in set(found.artist)


@answers("What are the most worn end rhymes?")
def _(found, _corpus):
    def has_couplet(text):
        ends = re.findall(r"(\w+)\W*$", text, re.MULTILINE)
        return {"down", "town"} in map(set, itertools.pairwise(ends))

    texts = [ROUND, *(song.lyrics or "" for song in demo_songs())]
    assert (found.one[0], found.other[0]) == ("down", "town")
    assert found.songs[0] == sum(map(has_couplet, texts))


@answers("Which lines set a condition?")
def _(found, _corpus):
    lines = {song.title: (song.lyrics or "").replace("\n\n", "\n") for song in demo_songs()}
    assert Counter(found.connective).most_common(1)[0][0] == "if"
    for title, line, connective, text in found.to_numpy():
        assert lines[title].split("\n")[line - 1] == text
        assert connective in text.lower()


@answers("Which words belong to one genre?")
def _(found, _corpus):
    rows = found.set_index(["genre", "term"])
    songs = [song for song in demo_songs() if re.search(r"\b[Yy]eah\b", song.lyrics or "")]
    assert {song.genre for song in songs} == {"hip hop"}
    assert list(rows.loc["rap", "yeah"]) == [len(songs), 1]
    assert {("metal", "die"), ("country", "town")} < set(rows.index)


@answers("Which songs use the rarest words?")
def _(found, _corpus):
    assert found.title[0] == "Rare"


@answers("Which cheerful tunes have the darkest words?")
def _(found, _corpus):
    assert found.title[0] == "Sunny"
    assert found.valence[0] > 1 and found.vader_compound_score[0] < -1


@answers("On which features do a playlist's songs agree most?")
def _(found, corpus):
    overall = features_by(corpus, "select song_id, 0 as label from marts.songs")
    values = features_by(corpus, "select song_id, label from marts.training_playlists")
    assert list(found.playlist) == sorted(values.index.dropna().unique())
    for playlist, feature, z_score in found.to_numpy():
        own, everyones = values.loc[playlist], overall.std(ddof=0)
        distances = (own.mean() - overall.mean()) / everyones
        agreed = distances[(own.count() >= 5) & (own.std() < everyones)]
        assert z_score == pytest.approx(distances[feature], abs=0.02)
        assert abs(z_score) >= agreed.abs().max() - 0.02


@answers("What did the cleaner change most often?")
def _(found, corpus):
    chosen = "select changes from lyrics.choices join lyrics.versions using (record_id)"
    rules = Counter(change["rule"] for (own,) in corpus.execute(chosen) for change in own)
    assert dict(found.to_numpy()) == rules
    assert found.rule[0] == "label"


@answers("Which model does best, and by how much?")
def _(found, _corpus):
    expected = pd.DataFrame({"place": [1, 2], "classifier": ["low", "high"], "score": [0.1, 0.9]})
    pd.testing.assert_frame_equal(found[list(expected)], expected, check_dtype=False)


def test_every_query_of_the_page_has_a_check():
    assert len(RECIPES) == PAGE.count("```sql")
    assert RECIPES.keys() == CHECKS.keys()


@pytest.mark.parametrize("question", RECIPES)
def test_recipe(corpus, question):
    CHECKS[question](read_frame(corpus, RECIPES[question].rstrip().rstrip(";")), corpus)
