"""A relation that versebase did not make is refused, and stays as it was."""

import pytest

from etl.registry import installed_versions
from etl.run import run_etl
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.freshness import staleness
from lyricsdb.ownership import IS_OURS, our_tables
from tests.acceptance.snapshots import snapshot
from tests.dbt.corpus import start_plain_dbt
from tests.ml.invented import songs, write_csv
from versebase.actions.claims import dbt_relations
from versebase.actions.dbt import run_dbt

IN_MARTS = """
    create schema marts;
    create table marts.songs as select 'T1' as track_id, 99 as plays;
    create view marts.results as select 1 as mine;
    create materialized view marts.leaderboard as select 2 as mine;
    create index song_features_song_id_idx on marts.leaderboard (mine)
"""
MARTS = "marts.leaderboard, marts.results, marts.song_features_song_id_idx, marts.songs"


def state(connection):
    """Any change to a relation, a column or a comment gives its catalogue row a new xmin."""
    catalogues = [
        connection.execute(f"select xmin::text from {name} order by 1").fetchall()
        for name in ("pg_namespace", "pg_class", "pg_attribute", "pg_description")
    ]
    return catalogues, snapshot(connection, exact=True)


def test_run_names_them_all_before_it_imports(db, cli, tmp_path):
    db.execute(IN_MARTS)
    db.execute(
        """
        create schema staging;
        create table staging.genre_classes as select 'mine' as label;
        create view staging.stg_songs as select 3 as mine;
        create table features.pace as select 1::int8 as song_id, 4 as mine
        """
    )
    before = state(db)
    result = cli("run", write_csv(tmp_path / "songs.csv", songs()[:2]), check=False)
    assert result.returncode == 1
    assert f"features.pace, {MARTS}, staging.genre_classes, staging.stg_songs." in result.stderr
    assert state(db) == before


def test_plain_dbt_names_them_all_and_makes_not_even_a_schema(db):
    db.execute(IN_MARTS)
    before = state(db)
    process = start_plain_dbt("run")
    output, _ = process.communicate()
    assert process.returncode and MARTS in output
    assert state(db) == before


def test_what_took_the_place_of_ours_is_refused(built_db):
    built_db.execute(
        """
        create table marts.copy (like marts.playlist_tracks including comments);
        drop table marts.playlist_tracks cascade;
        alter table marts.copy rename to playlist_tracks;
        drop table features.pace;
        create table features.pace as select 1::int8 as song_id, 4 as mine
        """
    )
    assert "versebase dbt build" in staleness(built_db, installed_versions())
    assert "playlist_tracks" not in our_tables(built_db, "marts")
    before = state(built_db)
    with pytest.raises(UserError, match=r"has them: marts\.playlist_tracks\. Rename"):
        run_dbt(Database.named(), "build", "--full-refresh", quiet=True)
    with pytest.raises(UserError, match=r"has them: features\.pace\."):
        run_etl(built_db)
    assert state(built_db) == before


def test_the_early_check_knows_every_name_that_dbt_makes(built_db):
    made = built_db.execute(
        "select oid::regclass::text from pg_class "
        "where relnamespace in ('marts'::regnamespace, 'staging'::regnamespace)"
    )
    assert {name for (name,) in made} == set(dbt_relations())
    unmarked = (
        "select array_agg(relname) from pg_class where relkind in ('r', 'v') and "
        f"relnamespace::regnamespace::text in ('features', 'staging', 'marts') and not {IS_OURS}"
    )
    assert scalar(built_db, unmarked) is None


def test_other_peoples_schemas_keep_their_comments_and_tables(monkeypatch):
    monkeypatch.setenv("VERSEBASE_DB", "shared_schemas")
    with Database.named().connect_unmigrated(create=True) as connection:
        connection.execute(
            """
            create schema raw; comment on schema raw is 'It''s 100% :mine';
            create schema ml;
            create schema marts; comment on schema marts is 'Sales';
            create table marts.copied (lost real);
            comment on column marts.copied.lost is
                'Retired, and always NULL. It goes once no view depends on it.'
            """
        )
        run_dbt(Database.named(), "seed", quiet=True)
        run_dbt(Database.named(), "run", "--select", "results", quiet=True)
        query = "select nspname, obj_description(oid, 'pg_namespace') from pg_namespace"
        comments = dict(connection.execute(query).fetchall())
        assert [comments[name] for name in ("raw", "ml", "marts")] == [
            "It's 100% :mine",
            None,
            "Sales",
        ]
        assert comments["lyrics"] and comments["staging"]
        assert connection.execute("select lost from marts.copied").fetchall() == []


def test_the_first_migration_names_all_that_is_in_its_way(monkeypatch):
    monkeypatch.setenv("VERSEBASE_DB", "shared_names")
    with Database.named().connect_unmigrated(create=True) as connection:
        connection.execute(
            "create schema raw; create table raw.records (mine int);"
            "create schema ml; create view ml.runs as select 1 as mine"
        )
        before = state(connection)
        with pytest.raises(UserError, match=r"ml\.runs, raw\.records"):
            Database.named().connect(create=True)
        assert state(connection) == before
