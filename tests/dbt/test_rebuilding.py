"""What survives a rebuild."""

import contextlib
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from etl.registry import installed_versions
from lyricsdb import freshness, settings
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from tests.dbt.corpus import built_template, finish, publish_toy, stamp, start_plain_dbt
from versebase.actions.dbt import run_dbt


@pytest.fixture
def marts(new_database, monkeypatch):
    """A new copy of the corpus under one name, since dbt parses anew for each name."""
    template = built_template(new_database)
    with Database("postgres").connect_unmigrated() as server:
        server.execute("drop database if exists rebuilt with (force)")
        server.execute(f"create database rebuilt template {template}")
    monkeypatch.setenv("VERSEBASE_DB", "rebuilt")
    with Database.named().connect(create=True) as connection:
        yield connection


def columns(marts, relation):
    return [column.name for column in marts.execute(f"table {relation}").description]


def is_public(marts, relation):
    return scalar(marts, "select has_table_privilege('public', %s, 'select')", [relation])


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_build_works_on_a_new_database_and_writes_nothing_in_the_package(db, cli):
    def files():
        return {path: path.stat().st_mtime for path in settings.bundled("dbt_project").rglob("*")}

    before = files()
    assert "ERROR=0" in cli("dbt", "build").stdout
    assert db.execute("table marts.feature_trends").fetchall() == []
    assert files() == before


def test_views_and_grants_survive_a_family_that_gains_and_loses_features(marts, capsys):
    marts.execute(
        """
        create view public.mine as select song_id, sweet_ratio from marts.song_features;
        create view public.scaled as select song_id, hum_count from marts.song_features_zscore;
        grant select on public.mine, marts.song_features, marts.song_features_minmax to public;
        grant select (hum_count) on marts.song_features_zscore to public
        """
    )
    publish_toy(marts, "new_ratio", "hum_count", version="2")
    marts.execute("update features.toy set version = '2', new_ratio = text_id where text_id > 0")
    run_dbt(Database.named(), "run", "--select", "song_features+", quiet=True)

    assert columns(marts, "marts.song_features") == [
        "song_id",
        "hum_count",
        "sweet_ratio",
        "new_ratio",
    ]
    assert columns(marts, "marts.song_features_minmax") == ["song_id", "hum_count", "new_ratio"]
    assert marts.execute("select count(*), count(sweet_ratio) from mine").fetchone() == (9, 0)
    # One text still has the old version, whose values must not mix with the new.
    assert scalar(marts, "select count(hum_count) from scaled") == 8
    assert scalar(marts, "select count(*) from marts.genre_profiles where feature = 'new_ratio'")
    assert all(
        is_public(marts, name)
        for name in ["mine", "marts.song_features", "marts.song_features_minmax"]
    )
    notice = capsys.readouterr().err
    assert "(sweet_ratio) are NULL from now on. They are still read by: mine." in notice

    marts.execute("drop view mine, scaled")
    run_dbt(Database.named(), "run", "--select", "song_features_zscore", quiet=True)
    for relation in ("marts.song_features", "marts.song_features_zscore"):
        assert columns(marts, relation) == ["song_id", "hum_count", "new_ratio"]
    granted = "select has_column_privilege('public', %s, 'hum_count', 'select')"
    assert scalar(marts, granted, ["marts.song_features_zscore"])
    assert capsys.readouterr().err == ""


def test_a_change_of_type_stops_and_names_the_users_view(marts):
    marts.execute(
        """
        drop view marts.song_lines;
        create view marts.song_lines as select 'of an older release' as line;
        comment on view marts.song_lines is 'Lines. [made by versebase]';
        create view public.old_lines as table marts.song_lines
        """
    )
    with pytest.raises(
        UserError, match=r"view old_lines depends on .* Nothing was dropped"
    ) as error:
        run_dbt(Database.named(), "run", "--select", "song_lines", quiet=True)
    assert len(str(error.value).splitlines()) == 2
    assert scalar(marts, "table old_lines") == "of an older release"


def test_users_replace_the_seed_and_keep_their_views_on_it(marts, tmp_path, monkeypatch):
    marts.execute("create view public.classes as table staging.genre_classes")
    marts.execute("grant select on staging.genre_classes to public")
    saved = "Genre;Label\r\nspoken;Hip Hop\r\n\r\nl'accordéon;zydeco\r\n"
    (tmp_path / "mine.csv").write_text(saved, encoding="utf-8-sig", newline="")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VERSEBASE_GENRES", "mine.csv")
    run_dbt(
        Database.named(),
        "build",
        "--full-refresh",
        "--select",
        "genre_classes",
        "song_genres",
        quiet=True,
    )
    assert marts.execute("select * from classes where label is not null").fetchall() == [
        ("Hip Hop", "spoken"),
        ("zydeco", "l'accordéon"),
    ]
    assert is_public(marts, "staging.genre_classes")
    assert scalar(marts, "select count(*) from marts.song_genres where genre = 'spoken'") == 2

    (tmp_path / "mine.csv").write_text("rap,spoken\n")
    with pytest.raises(UserError, match="must begin with the header label,genre"):
        run_dbt(Database.named(), "seed", quiet=True)
    monkeypatch.setenv("VERSEBASE_GENRES", "absent.csv")
    with pytest.raises(UserError, match=r"absent\.csv, which is missing"):
        run_dbt(Database.named(), "seed")


def test_the_seed_is_found_after_the_package_has_moved(marts, tmp_path, monkeypatch):
    bundled = settings.bundled
    old = shutil.copytree(bundled("dbt_project"), tmp_path / "old")
    target = ["--target-path", str(tmp_path / "target")]
    with monkeypatch.context() as patch:
        patch.setattr(settings, "bundled", lambda n: old if n == "dbt_project" else bundled(n))
        run_dbt(Database.named(), "parse", *target, quiet=True)
    shutil.rmtree(old)
    marts.execute("truncate staging.genre_classes")
    run_dbt(Database.named(), "run", "--select", "song_genres", *target, quiet=True)
    assert scalar(marts, "select count(*) from staging.genre_classes") > 0


def test_standing_vars_apply_when_none_are_given(marts, monkeypatch):
    monkeypatch.setenv("VERSEBASE_DBT_VARS", "{min_genre_songs: 99}")
    run_dbt(Database.named(), "run", "--select", "training_genres", quiet=True)
    assert scalar(marts, "select count(*) from marts.training_genres") == 0
    run_dbt(Database.named(), "run", "--select", "training_genres", "--vars", "{}", quiet=True)
    assert scalar(marts, "select count(*) from marts.training_genres") > 0


def test_a_killed_run_leaves_the_old_table_and_no_process(marts):
    before = marts.execute("table marts.song_features").fetchall()
    stamp(marts, "after the kill")
    # Holds dbt at the worst moment: the table is emptied, and not yet filled again.
    marts.execute(
        """
        create function hold() returns trigger language plpgsql
        as 'begin perform pg_advisory_xact_lock(42); return null; end';
        create trigger hold before insert on marts.song_features execute function hold();
        select pg_advisory_lock(42)
        """
    )
    waiting = (
        "select exists (select from pg_locks where objid = 42 and not granted "
        "and database = (select oid from pg_database where datname = current_database()))"
    )
    command = [sys.executable, "-m", "versebase", "dbt", "run", "--select", "song_features"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as parent:
        wait_until(lambda: scalar(marts, waiting))
        (child,) = parent.children()
        parent.kill()
    wait_until(lambda: not scalar(marts, waiting))
    with contextlib.suppress(psutil.NoSuchProcess):
        wait_until(lambda: child.status() == psutil.STATUS_ZOMBIE)
    assert marts.execute("table marts.song_features").fetchall() == before
    assert "older than the features" in freshness.staleness(marts, installed_versions())


def test_a_table_built_from_an_outdated_one_is_outdated(marts):
    stamp(marts, "out of order")
    run_dbt(Database.named(), "run", "--select", "songs", "playlist_tracks", quiet=True)
    digests = dict(marts.execute("select step, digest from features.builds").fetchall())
    assert digests["marts.playlist_tracks"] == digests["etl"]
    assert digests["marts.songs"] is None


def test_two_plain_runs_at_once_take_turns_and_follow_the_vars(marts):
    stamp(marts, "two at once")
    thresholds = (
        "{top_rank: 11, min_genre_songs: 2, periods: [[1992, 2001]], max_playlist_songs: 1}"
    )
    selection = ["--select", "config.materialized:table", "path:models/marts/training"]
    runs = [start_plain_dbt("run", "--vars", thresholds, *selection) for _ in range(2)]
    for run in runs:
        finish(run)
    assert freshness.staleness(marts, installed_versions()) is None

    def sizes(view):
        return dict(
            marts.execute(f"select label, count(*) from marts.{view} group by 1").fetchall()
        )

    assert sizes("training_genres") == {"rap": 2}
    assert sizes("training_periods") == {"1992-2001": 3}
    assert sizes("training_popularity") == {"top": 3, "other": 4}
    assert set(sizes("training_playlists").values()) == {1}
