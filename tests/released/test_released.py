"""What the first release backed up still opens, builds and predicts. See make_backup.py."""

import csv
import io
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from psycopg import sql

from etl.registry import installed_versions
from lyricsdb import migrations
from lyricsdb.backup import restore
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.freshness import staleness
from lyricsdb.ownership import IS_OURS
from ml.model.storage import latest_model
from tests.ml.invented import write_csv
from versebase.actions import predicting
from versebase.cli import versebase

HERE = Path(__file__).parent
NEW_SONGS = HERE / "new_songs.csv"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def labels(text):
    return [(row["title"], row["prediction"]) for row in rows_of(text)]


RELEASED_LABELS = labels((HERE / "predictions.csv").read_text("utf-8"))


@pytest.fixture
def unmigrated(request, monkeypatch):
    """The database just as the release left it. A connection then upgrades it in place."""
    monkeypatch.setenv("VERSEBASE_DB", request.node.name[-40:])
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "is_current", lambda _connection: True)
        restore(Database.named(), HERE / "backup.zip")
    with Database.named().connect_unmigrated(create=True) as connection:
        yield connection


def row_queries(connection, *schemas):
    """For each table, a query of the columns that it has now, less those that a run renews."""
    tables = connection.execute(
        """
        select table_schema, table_name, array_agg(column_name::text)
        from information_schema.columns
        join information_schema.tables using (table_schema, table_name)
        where table_type = 'BASE TABLE' and table_schema = any(%s)
            and column_name not in ('finished_at', 'saved_at', 'marts_digest')
        group by 1, 2
        """,
        [list(schemas)],
    )
    return [
        sql.SQL("select row({})::text from {}").format(
            sql.SQL(", ").join(map(sql.Identifier, columns)), sql.Identifier(*table)
        )
        for *table, columns in tables
    ]


def all_rows(connection, queries):
    return {(q.as_string(), row) for q in queries for (row,) in connection.execute(q)}


def test_an_upgrade_and_a_run_keep_every_row_view_and_song_id(unmigrated, cli):
    everything = row_queries(unmigrated, "raw", "lyrics", "features", "marts", "ml")
    logs = row_queries(unmigrated, "raw", "ml")
    stored, logged = all_rows(unmigrated, everything), all_rows(unmigrated, logs)
    song_ids = {song_id for (song_id,) in unmigrated.execute("select song_id from my_songs")}
    tokens = set(unmigrated.execute("table marts.my_features"))
    assert (len(song_ids), len(tokens)) == (31, 25)
    assert scalar(unmigrated, "select count(*) from raw.answers") == 20

    with Database.named().connect(create=True) as connection:
        assert all_rows(connection, everything) >= stored
        cli("run")
        assert staleness(connection, installed_versions()) is None
        assert all_rows(connection, logs) >= logged
        known = connection.execute(
            "select song_id from my_songs union "
            "select old_song_id from lyrics.song_aliases join my_songs using (song_id)"
        )
        assert {song_id for (song_id,) in known} >= song_ids
        assert scalar(connection, "select count(token_count) from marts.my_features") >= 20


def test_an_upgrade_claims_all_that_the_release_made_and_nothing_else(unmigrated):
    unmigrated.execute(
        """
        drop view marts.song_rhymes;
        create view marts.song_rhymes as select 1 as mine;
        comment on view marts.song_rhymes is 'One row for each of my rhymes.';
        create table features.copied (like features.pace including all);
        alter table features.slang rename to uninstalled;
        create table features.slang (like features.uninstalled including all);
        comment on table features.slang is 'My own slang.'
        """
    )
    with Database.named().connect(create=True) as connection:
        others = connection.execute(
            "select oid::regclass::text from pg_class where relkind in ('r', 'v') "
            "and relnamespace::regnamespace::text in ('features', 'staging', 'marts') "
            f"and not {IS_OURS}"
        )
        assert {name for (name,) in others} == {
            "features.copied",
            "features.slang",
            "marts.my_features",
            "marts.song_rhymes",
        }


def test_an_upgrade_frees_the_songs_that_only_a_plug_in_had_failed(unmigrated):
    failures = "insert into features.failures values (1, 'rhyme', '1', ''), (1, 'weather', '1', '')"
    unmigrated.execute(failures)
    with Database.named().connect(create=True) as connection:
        fatal = dict(
            connection.execute("select family, fails_song from features.failures").fetchall()
        )
    assert fatal == {"rhyme": True, "weather": False}


def test_its_model_predicts_as_it_did_and_says_once_that_it_is_old(released_db, cli, tmp_path):
    # More than one batch, for two workers.
    songs = rows_of(NEW_SONGS.read_text("utf-8"))
    padding = [{**songs[0], "lyrics": ""}] * 250
    path = write_csv(tmp_path / "many.csv", songs + padding + songs)
    result = cli("predict", path, "--csv", "--workers", 2)
    assert [pair for pair in labels(result.stdout) if pair[1]] == RELEASED_LABELS * 2
    assert result.stderr.count("an earlier release trained it") == 1


@pytest.mark.parametrize("changed", ["cleaner", "text_style"])
def test_its_model_outlasts_a_new_version(released_db, monkeypatch, changed):
    versions = predicting.installed_versions() | {changed: "later"}
    monkeypatch.setattr(predicting, "installed_versions", lambda: versions)
    line = ["predict", str(NEW_SONGS), "--csv", "--workers", "1"]
    result = CliRunner().invoke(versebase, line, obj={})
    assert labels(result.stdout) == RELEASED_LABELS
    assert result.stderr.count("earlier release") == 1


def test_its_model_loads_wherever_its_classes_lived(released_db, cli, tmp_path):
    moved = tmp_path / "moved.skops"
    with (
        zipfile.ZipFile(latest_model(released_db, "genre", installed_versions()).path) as saved,
        zipfile.ZipFile(moved, "w") as copy,
    ):
        assert b'"ml.model.' in saved.read("schema.json")
        for name in saved.namelist():
            copy.writestr(name, saved.read(name).replace(b'"ml.model.', b'"gone.since.'))
    assert labels(cli("predict", NEW_SONGS, "--csv", "--model", moved).stdout) == RELEASED_LABELS


def test_a_side_experiment_that_the_release_logged_is_not_used(released_db):
    assert latest_model(released_db, "genre", installed_versions()).run_id == 1
    released_db.execute("""update ml.runs set settings = settings || '{"where": "year > 1"}'""")
    assert latest_model(released_db, "genre", installed_versions()) is None
