"""What a plug-in can declare, from its module to what a user sees."""

import csv
import io
import json
import os

import pytest
from click.testing import CliRunner
from parsel import Selector

import versebase
from etl.analysis import Given, analyze_texts
from etl.registry import all_families, installed_families
from etl.run import run_etl
from lyricsdb.catalog import read_families
from lyricsdb.connection import scalar
from lyricsdb.errors import UserError
from tests.ml.invented import songs, write_csv
from tests.store.test_store import RAIN, REFRAIN, SNOW, add_song, values
from versebase.cli import versebase as command_line

SOURCE = """
import re
from etl.family import DataFile, Evidence, Family, Feature, Findings, Package, Span

def compute(lyric):
    if "{poison}" in lyric.words:
        raise {error}("cannot count these")
    spans = [Span(*hit.span(), 0, "<b>wet") for hit in re.finditer("[Rr]ain", lyric.text)]
    return Findings({{"rain_count": len(spans)}}, {{{kind!r}: spans}}, vector=[len(spans), 1])

BATCH_SIZES = []

def compute_all(lyrics):
    BATCH_SIZES.append(len(lyrics))
    return [compute(lyric) for lyric in lyrics]

FAMILY = Family("weather", "Rain.", [Feature("rain_count", "Rain.", ("MINE",), "Me")], {declared})
"""


@pytest.fixture
def declare(plug_in):
    def write(declared="compute", kind="rain", poison="zzz", error="ValueError"):
        plug_in(SOURCE.format(declared=declared, kind=kind, poison=poison, error=error))

    return write


@pytest.fixture
def two_songs(db):
    add_song(db, "Buckets", RAIN + REFRAIN)
    add_song(db, "Shovel", SNOW + REFRAIN)
    return db


def analyze(*arguments):
    result = CliRunner().invoke(command_line, ["analyze", "-", *arguments], input=RAIN + REFRAIN)
    assert result.exit_code == 0, (result.output, result.exception)
    return result.stdout


@pytest.mark.parametrize(
    ("declared", "kind", "heading"),
    [
        ("compute, evidence=[Evidence('rain', 'Wet words')]", "rain", "Wet words"),
        ("compute", 'a "</style> kind', 'A "</style> kind'),
    ],
)
def test_evidence_is_shown_whether_or_not_it_is_declared(declare, declared, kind, heading):
    declare(declared, kind)
    printed = analyze()
    assert "and rain«<b>wet» in" in printed and f"{heading}: 1 group" in printed
    assert "«<b>wet»" not in analyze("--layer", "chains")
    assert "«<b>wet»" in analyze("--layer", kind)
    page = Selector(analyze("--html"))
    name = page.xpath("//label[contains(., $h)]/input[@checked]/@name", h=heading).get()
    assert page.css(f".words .{name}::text").getall() == ["Rain", "rain"]
    assert page.css(f"i[data-layer={name}]::attr(data-tag)").get() == "<b>wet"
    found = json.loads(analyze("--json"))["evidence"][kind]
    assert found[0] == {"span": [0, 4], "group": 0, "label": "<b>wet"}


def test_an_unknown_layer_is_refused_with_the_choices(declare):
    declare()
    result = CliRunner().invoke(command_line, ["analyze", "-", "--layer", "sun"], input=RAIN + SNOW)
    assert result.exit_code == 2 and "rain, all" in result.output


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("compute, evidence=[Evidence('rhymes', 'Mine')]", "'rhymes' is already taken"),
        ("compute, term_models=['words']", "'words' is already taken"),
        ("compute, evidence=['rain']", "must list its evidence"),
        ("compute, languages='en'", "must list its languages"),
        ("compute, requires=['numpy']", "may require only"),
        ("compute, keyed_by='song', term_models=['wet']", "can have no evidence or terms"),
        ("compute, compute_batch=compute_all", "either compute or compute_batch"),
    ],
)
def test_a_wrong_declaration_is_refused_at_start_up(declare, declared, message):
    declare(declared)
    with pytest.raises(UserError, match=message):
        all_families()


def test_a_clash_of_undeclared_evidence_is_refused_when_it_shows(declare, two_songs):
    declare(kind="rhymes")
    with pytest.raises(UserError, match="Two families return 'rhymes'"):
        versebase.analyze(RAIN + REFRAIN)
    with pytest.raises(UserError, match=r"Two families return evidence .* rhymes"):
        run_etl(two_songs)


def test_a_family_is_null_for_a_language_that_it_does_not_know(declare, two_songs):
    declare("compute, languages=['es', 'pt'], in_default_models=False")
    assert versebase.analyze(RAIN + REFRAIN)["features"]["rain_count"] is None
    assert (run_etl(two_songs).usable_songs, values(two_songs)) == (2, [None, None])
    published = read_families(two_songs)
    query = "select languages from features.families where name = %s"
    assert [scalar(two_songs, query, [name]) for name in ("weather", "rhyme", "acoustic")] == [
        ["es", "pt"],
        ["en"],
        None,
    ]
    assert list(published.index[~published["in_default_models"]]) == ["weather"]
    two_songs.execute("update lyrics.choices set language = 'es'")
    run_etl(two_songs, recompute=["weather", "diversity"])
    assert values(two_songs) == [0, 2]
    assert scalar(two_songs, "select array_agg(mtld) from features.diversity") == [None, None]


def test_what_a_family_requires_skips_it_or_is_in_its_version(declare, tmp_path):
    def installed(requirement):
        declare(f"compute, version=1, requires=[{requirement}]")
        return installed_families()[-1]

    words = tmp_path / "words.txt"
    assert "pip install no-such-thing" in installed("Package('no-such-thing')").skip_reason
    assert f"cannot read {words}" in installed(f"DataFile({str(words)!r})").skip_reason
    versions = []
    for content in ("rain", "snow", "rain"):
        words.write_text(content)
        versions.append(installed(f"DataFile({str(words)!r}), Package('numpy')").version)
    assert versions[0] == versions[2] != versions[1]


def test_a_vector_stands_beside_scalars(declare, two_songs):
    declare("compute, has_vector=True")
    assert versebase.analyze(RAIN + REFRAIN)["features"]["rain_count"] == 2
    run_etl(two_songs)
    rows = two_songs.execute("select rain_count, vector from features.weather order by 1")
    assert rows.fetchall() == [(0, [0, 1]), (2, [2, 1])]


def test_a_batch_is_computed_at_once_and_its_bad_text_fails_alone(declare, two_songs):
    declare("compute_batch=compute_all", poison="shovel", error="OSError")
    texts = [Given(RAIN + REFRAIN), Given(SNOW + REFRAIN)]
    assert [found.features["rain_count"] for found in analyze_texts(texts)] == [2, None]
    assert all_families()["weather"].compute_batch.__globals__["BATCH_SIZES"] == [2, 1, 1]
    assert (run_etl(two_songs).usable_songs, values(two_songs)) == (2, [2, None])


def test_songs_that_share_a_text_reach_a_batch_with_their_own_titles(plug_in, db):
    plug_in(
        "from etl.family import Family, Feature, Findings\n"
        "def count(lyrics):\n"
        "    return [Findings({'rain_count': 24 / len(each.song.title[4:])}) for each in lyrics]\n"
        "features = [Feature('rain_count', 'Rain.', (), 'Me')]\n"
        "FAMILY = Family('weather', 'Rain.', features, keyed_by='song', compute_batch=count)"
    )
    for title in ("Pail", "Buckets", "Bucket"):
        add_song(db, title, RAIN + REFRAIN)
    assert (run_etl(db).usable_songs, values(db)) == (3, [8, 12, None])


def test_every_command_keeps_a_song_on_which_a_plug_in_failed_and_says_so(
    declare, db, cli, tmp_path, monkeypatch
):
    rows = [{k: row[k] for k in ("artist", "title", "genre", "lyrics")} for row in songs()[:60]]
    rows[0]["lyrics"] += "\nI shovel the rain"
    rows[1]["lyrics"] += "\nI swallow the rain"
    declare(poison="shovel")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    file = write_csv(tmp_path / "songs.csv", rows)
    assert "60 of 60 songs are usable. A plug-in failed on 1 " in cli("run", file).stderr
    query = "select count(*), count(token_count), count(rain_count) from marts.song_features"
    assert db.execute(query).fetchone() == (60, 60, 59)
    assert "the plug-in weather failed" in cli("status").stdout
    assert "cannot count these" in cli("show", rows[0]["artist"], rows[0]["title"]).stdout
    assert "rain«<b>wet»" in cli("show", rows[1]["artist"], rows[1]["title"]).stdout

    result = versebase.analyze(rows[0]["lyrics"])
    assert (result["status"], result["features"]["rain_count"]) == ("ok", None)
    assert result["failures"] == {"weather": "ValueError('cannot count these')"}

    predicted = cli("predict", file, "--csv")
    first = next(csv.DictReader(io.StringIO(predicted.stdout)))
    assert (first["status"], first["prediction"]) == ("ok", rows[0]["genre"])
    assert "The plug-in weather gives no values" in predicted.stderr


@pytest.mark.parametrize(
    "result",
    [
        "Findings(evidence={'rain': [Span(0, 1, 2**40)]})",
        "Findings(terms={'wet': {'rain': 2**40}})",
        "Findings(terms={'wet': {chr(0): 1}})",
        "Findings(vector=[1e300])",
        "exit(0)",
    ],
)
def test_a_result_that_cannot_be_stored_costs_only_its_values(declare, two_songs, result):
    declare(f"lambda lyric: {result}, has_vector=True")
    summary = run_etl(two_songs)
    assert (summary.usable_songs, summary.songs_lacking_values) == (2, 2)


def test_a_partial_function_and_a_numbered_requirement_have_a_version(declare):
    def version(number):
        needed = f"type('List', (), dict(version=lambda _: {number}))()"
        declare(f"__import__('functools').partial(compute), requires=[{needed}]")
        return installed_families()[-1].version

    assert version(3) == version(3) != version(4)
