"""Two installations share a database, and only one has a plug-in and a lexicon."""

import os

import numpy as np

from etl.registry import installed_versions
from etl.run import run_etl
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.freshness import staleness
from ml.data.corpus import load_corpus
from tests.ml.invented import songs, write_csv
from versebase.actions.dbt import run_dbt

PLUGIN = """
from etl.family import Family, Feature, Findings

def compute(lyric):
    return Findings({"door_count": lyric.words.count("door")})

FAMILY = Family("doors", "Doors.", [Feature("door_count", "Doors.", ("MINE",), "Me")], compute)
"""
LACKED = "select count(door_count), count({}), count(*) from marts.song_features"


def full_environment(folder):
    (folder / "doors-1.dist-info").mkdir(parents=True)
    (folder / "doors-1.dist-info/METADATA").write_text("Name: doors\nVersion: 1\n")
    (folder / "doors-1.dist-info/entry_points.txt").write_text("[versebase.families]\nd = doors\n")
    (folder / "doors.py").write_text(PLUGIN)
    (folder / "positive-words.txt").write_text("the\n")
    (folder / "negative-words.txt").write_text("shadow\n")
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    return {**os.environ, "PYTHONPATH": path, "VERSEBASE_RESOURCES": str(folder)}


def test_the_poorer_one_works_and_harms_nothing(db, cli, tmp_path):
    full = full_environment(tmp_path / "extras")
    rows = [{k: row[k] for k in ("artist", "title", "genre", "lyrics")} for row in songs()[:63]]
    first, later = (
        write_csv(tmp_path / "a.csv", rows[:60]),
        write_csv(tmp_path / "b.csv", rows[60:]),
    )
    cli("run", first, env=full)
    catalog = "select * from features.catalog order by position"
    declared = db.execute(catalog).fetchall()
    counts = LACKED.format(scalar(db, "select name from features.catalog where family = 'opinion'"))

    assert "Keeping the stored values of doors, opinion" in cli("run", later).stderr
    assert db.execute(catalog).fetchall() == declared
    assert db.execute(counts).fetchone() == (60, 60, 63)
    assert "The marts are up to date" in cli("status").stdout
    assert cli("predict", later, "--csv").stdout.count(",ok") == 3
    cli("train", "genre", "--set", "MINE", "--protocol", "strict")
    cli("export", tmp_path / "out.csv")
    assert "door_count" in (tmp_path / "out.csv").read_text("utf-8")
    for row in (rows[0], rows[-1]):
        cli("show", row["artist"], row["title"])

    assert "could not run: doors, opinion" in cli("status", env=full).stdout
    assert "Computed features for 3 texts" in cli("run", env=full).stderr
    assert db.execute(counts).fetchone() == (63, 63, 63)
    # The latest model reads both families, so the poorer installation goes on with its own.
    assert "model of run 4" in cli("predict", later, env=full).stderr
    assert "model of run 2" in cli("predict", later).stderr

    cli("etl", "--drop-family", "doors")
    cli("dbt", "run", "--select", "song_features+")
    columns = [column.name for column in db.execute("table marts.song_features").description]
    assert "door_count" not in columns


def test_stored_embeddings_are_kept_and_read_without_the_extra(built_db):
    built_db.execute(
        """
        update features.families set version = '7' where name = 'embedding';
        insert into features.embedding (text_id, version, vector)
        select text_id, '7', '{1,0}' from marts.songs where status = 'ok' and genre = 'rap';
        insert into features.embedding (text_id, version, vector)
        select text_id, '6', '{1,0,0}' from marts.songs where status = 'ok' and genre = 'metal'
        """
    )
    run_etl(built_db)
    run_dbt(Database.named(), "run", "--select", "config.materialized:table", quiet=True)
    assert staleness(built_db, installed_versions()) is None
    song_ids = scalar(built_db, "select array_agg(song_id) from marts.training_songs")
    corpus = load_corpus(built_db, song_ids, vectors=True)
    assert corpus.versions["embedding"] == "7"
    assert np.nansum(corpus.vectors["embedding"], axis=0).tolist() == [30, 0]
