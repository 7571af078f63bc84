"""The family mechanism, seen through a family that a user installs."""

import contextlib

import pytest

from etl.analysis import Given, analyze_texts
from etl.features.wording import diversity
from etl.registry import all_families, installed_versions
from etl.run import run_etl
from lyricsdb.connection import scalar
from lyricsdb.errors import UserError
from lyricsdb.freshness import staleness
from lyricsdb.songs.records import Record, add_records

FAMILY = """
import os
from etl.family import Family, Feature, Findings, Span, Unavailable

def compute(lyric):
    if "{poison}" in lyric.words:
        raise ValueError("cannot count these")
    count = lyric.words.count("rain") * {factor}
    return Findings({{"{column}": count, "odd": float("nan")}}, {{"rain": [Span(0, 4, 1, "wet")]}})

def lexicon():
    if "NO_WEATHER" in os.environ:
        raise Unavailable("fetch the weather")
    return "1"

FAMILY = Family(
    "weather",
    "Rain, and what's more.",
    [Feature(name, "100% wet", ("MINE",), "Me") for name in ("{column}", "odd")],
    compute,
    resources=lexicon,
)
"""
RAIN = "Rain on the roof and rain in the yard\nWe counted the buckets, the counting was hard\n"
SNOW = "Snow on the ladder and snow on the van\nI shovel the driveway as fast as I can\n"
REFRAIN = "So carry the coal from the shed to the door\nAnd tell me you love me a little bit more"


def add_song(db, title, lyrics, **more):
    add_records(db, [Record(source="test", artist="Ada Vale", title=title, lyrics=lyrics, **more)])


@pytest.fixture
def install(plug_in, db):
    add_song(db, "Buckets", RAIN + REFRAIN)
    add_song(db, "Shovel", SNOW + REFRAIN)

    def write(column="rain_count", factor=1, poison="nothing"):
        plug_in(FAMILY.format(column=column, factor=factor, poison=poison))

    write()
    return write


def values(db, column="rain_count"):
    return scalar(db, f"select array_agg({column} order by {column}) from features.weather")


def row_versions(db, table):
    return db.execute(f"select xmin::text from features.{table} order by text_id").fetchall()


def test_table_comments_catalogue_and_evidence_follow_from_the_declaration(db, install):
    assert run_etl(db).computed_texts == 2
    assert (values(db), values(db, "odd")) == ([0, 2], [None, None])
    assert scalar(db, "select col_description('features.weather'::regclass, 3)") == "100% wet"
    assert scalar(db, "select feature_sets from features.catalog where name = 'odd'") == ["MINE"]
    evidence = (
        "select starts, ends, lines, groups, labels from features.evidence where kind = 'rain'"
    )
    assert db.execute(evidence).fetchone() == ([0], [4], [1], [1], ["wet"])
    assert run_etl(db).computed_texts == 0


def test_an_edited_family_is_noticed_and_recomputed_alone(db, install):
    run_etl(db)
    before = row_versions(db, "text_style"), row_versions(db, "annotations")
    install(factor=10)
    assert "before a change to: weather" in staleness(db, installed_versions())
    run_etl(db)
    assert values(db) == [0, 20]
    assert (row_versions(db, "text_style"), row_versions(db, "annotations")) == before


def test_a_plug_ins_error_leaves_nulls_for_one_lyric_until_it_is_mended(db, install):
    install(poison="shovel")
    summary = run_etl(db)
    assert (summary.usable_songs, summary.failed_songs, values(db)) == (2, 0, [2, None])
    assert "A plug-in failed on 1 of the usable songs" in str(summary)
    assert "cannot count these" in scalar(db, "select reason from features.failures")
    assert run_etl(db).computed_texts == 0
    assert run_etl(db, recompute=["weather"]).songs_lacking_values == 1
    install()
    assert (run_etl(db).songs_lacking_values, values(db)) == (0, [0, 2])


def test_a_built_in_familys_error_fails_that_song_alone(db, install, monkeypatch):
    monkeypatch.setattr(diversity, "_mattr", lambda words: 1 / ("shovel" not in words))
    summary = run_etl(db)
    assert (summary.usable_songs, summary.failed_songs, summary.songs_lacking_values) == (1, 1, 0)
    assert run_etl(db).computed_texts == 0
    failed, usable = analyze_texts([Given(SNOW + REFRAIN), Given(RAIN + REFRAIN)])
    assert (failed.status, failed.features, usable.status) == ("failed", {}, "ok")
    assert failed.reason.startswith("diversity: ZeroDivisionError")


def test_a_family_without_its_lexicon_is_skipped_then_filled_in(db, install, monkeypatch, capsys):
    monkeypatch.setenv("NO_WEATHER", "1")
    assert (run_etl(db).usable_songs, values(db)) == (2, None)
    assert capsys.readouterr().err.count("Skipping weather: fetch the weather") == 1
    monkeypatch.delenv("NO_WEATHER")
    run_etl(db)
    assert values(db) == [0, 2]


def test_a_users_view_survives_the_loss_of_its_column(db, install):
    run_etl(db)
    db.execute("create view mine as select rain_count from features.weather")
    install(column="drop_count")
    run_etl(db)
    assert values(db, "drop_count") == [0, 2]
    assert db.execute("select * from mine").fetchall() == [(None,), (None,)]


def test_new_facts_about_a_song_recompute_only_what_is_keyed_by_song(db, install):
    run_etl(db)
    before = row_versions(db, "weather")
    add_song(db, "Buckets", None, duration_ms=90_000, tempo=120)
    assert "imported or crawled after" in staleness(db, installed_versions())
    assert run_etl(db).computed_texts == 1
    assert scalar(db, "select max(tempo) from features.acoustic") == 120
    assert row_versions(db, "weather") == before


@pytest.mark.parametrize(("name", "message"), [("token_count", "taken"), ("Rain!", "cannot name")])
def test_bad_feature_names_are_refused(db, install, name, message):
    install(column=name)
    with pytest.raises(UserError, match=message):
        run_etl(db)


def test_the_thesis_rule_holds_until_it_is_turned_off(db, install):
    assert run_etl(db, thesis_rule=True).usable_songs == 0
    assert run_etl(db).usable_songs == 0
    assert run_etl(db, thesis_rule=False).usable_songs == 2


@pytest.fixture(params=["lexicon", "plug-in"])
def lacking(request, install, tmp_path, monkeypatch):
    """`with lacking():` is another installation, which cannot compute the family."""
    entry_points = tmp_path / "weather-1.dist-info" / "entry_points.txt"

    @contextlib.contextmanager
    def other_installation():
        registered = entry_points.read_text()
        with monkeypatch.context() as patch:
            if request.param == "lexicon":
                patch.setenv("NO_WEATHER", "1")
            else:
                entry_points.write_text("")
            all_families.cache_clear()
            yield
        entry_points.write_text(registered)
        all_families.cache_clear()

    return other_installation


def stored(db):
    queries = [
        "features.weather",
        "features.families where name = 'weather'",
        "features.catalog where family = 'weather'",
        "features.evidence where family = 'weather'",
    ]
    return [db.execute(f"select xmin::text, * from {query}").fetchall() for query in queries]


def test_a_family_that_cannot_run_here_is_left_alone_and_filled_in_later(db, lacking):
    run_etl(db)
    stamp = "select digest from features.builds where step = 'etl'"
    before = stored(db), scalar(db, stamp)
    with lacking():
        run_etl(db)
        assert (stored(db), scalar(db, stamp)) == before
        with pytest.raises(UserError, match="weather"):
            run_etl(db, recompute=["weather"])
        add_song(db, "Both", RAIN + SNOW)
        assert run_etl(db).usable_songs == 3
        assert stored(db) == before[0]
        assert "marts are older" in staleness(db, installed_versions())
    assert "could not run: weather" in staleness(db, installed_versions())
    assert (run_etl(db).computed_texts, values(db)) == (1, [0, 2, 2])


def test_a_text_that_is_gone_leaves_a_kept_family_too(db, lacking):
    run_etl(db)
    db.execute("insert into features.weather (text_id, rain_count) values (7, 9)")
    with lacking():
        run_etl(db)
    assert values(db) == [0, 2]


def test_a_family_is_dropped_only_when_it_is_named_absent_and_unused(db, lacking):
    run_etl(db)
    before = stored(db)
    db.execute("create view mine as table features.weather; create table features.own ()")
    with pytest.raises(UserError, match="runs here"):
        run_etl(db, drop=["weather"])
    with lacking():
        with pytest.raises(UserError, match="view mine depends"):
            run_etl(db, drop=["weather"])
        db.execute("drop view mine")
        for other in ("own", "catalog"):
            with pytest.raises(UserError, match=f"no family {other} to drop"):
                run_etl(db, drop=["weather", other])
        assert stored(db) == before
        run_etl(db, drop=["weather"])
    assert not scalar(db, "select version from features.families where name = 'weather'")
    assert not scalar(db, "select count(*) from features.evidence where family = 'weather'")
    assert (run_etl(db).computed_texts, values(db)) == (2, [0, 2])


def test_a_renamed_family_takes_its_features_once_the_old_is_dropped(db, install, tmp_path):
    run_etl(db)
    install()
    module = tmp_path / "weather.py"
    module.write_text(module.read_text().replace('"weather"', '"climate"'))
    with pytest.raises(UserError, match="--drop-family weather"):
        run_etl(db)
    run_etl(db, drop=["weather"])
    assert scalar(db, "select sum(rain_count) from features.climate") == 2
    assert scalar(db, "select to_regclass('features.weather')") is None
