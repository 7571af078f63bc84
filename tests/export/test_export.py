import csv
import functools
import json
from pathlib import Path

import pandas as pd
import pytest
from pyarrow import parquet
from scipy.io import arff

from lyricsdb.connection import scalar
from lyricsdb.errors import UserError
from lyricsdb.songs.linking import link_songs
from lyricsdb.songs.records import Record, add_records
from ml.data.selection import Selection
from tests.dbt.corpus import FORMULA, KITE, MUSIC, SONGS, id_of
from versebase.demo import demo_songs
from versebase.export import contents
from versebase.export.files import export


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_command_writes_data_dictionary_versions_and_citations(marts, cli, tmp_path):
    assert "Wrote 7 songs" in cli("export", tmp_path / "out.parquet").stderr
    assert len(list(tmp_path.iterdir())) == 3
    frame = pd.read_parquet(tmp_path / "out.parquet")
    assert dict(zip(frame.song_id, frame.hum_count, strict=True)) == {
        id_of(title): SONGS[title][1] for title in MUSIC
    }
    assert "lyrics" not in frame
    assert parquet.read_table(tmp_path / "out.parquet")["sweet_ratio"].null_count == 1
    dictionary = {row["name"]: row for row in read_csv(tmp_path / "out.parquet.dictionary.csv")}
    assert list(dictionary) == list(frame.columns)
    assert all(row["description"] for row in dictionary.values())
    assert dictionary["hum_count"]["citation"] == "Fang 2016, 3.1; Vale 1999"
    assert dictionary["hum_count"]["version"] == "1"
    about = json.loads((tmp_path / "out.parquet.about.json").read_text())
    assert about["versions"]
    assert about["citations"][0].startswith("Jiakun Fang. Discourse Analysis")
    assert about["citations"][1:] == ["Vale 1999"]


def test_csv_keeps_ids_exact_formulas_inert_and_lyrics_whole(marts, tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "batched", functools.partial(contents.batched, size=2))
    export(marts, tmp_path / "out.csv", "csv", Selection(), lyrics=True)
    rows = {int(row["song_id"]): row for row in read_csv(tmp_path / "out.csv")}
    assert list(rows) == sorted(map(id_of, MUSIC))
    assert rows[id_of(FORMULA)].items() >= {"title": "'=1+1", "sweet_ratio": "", "year": ""}.items()
    assert rows[id_of("Kite")]["lyrics"] == KITE
    assert rows[id_of("Rope")]["genres"] == "rap; zydeco"


def test_arff_has_only_features_and_the_class(marts, tmp_path):
    export(marts, tmp_path / "out.arff", "arff", Selection(where=f"title <> '{FORMULA}'"))
    rows, header = arff.loadarff(tmp_path / "out.arff")
    assert header.names() == ["hum_count", "sweet_ratio", "order", "label"]
    assert header["label"] == ("nominal", ("blues", "metal", "rap"))
    classes = {row["hum_count"]: row["label"] for row in rows}
    assert classes == {1: b"rap", 2: b"rap", 5: b"?", 10: b"metal", 13: b"blues", 12: b"?"}


def test_arff_quotes_text(marts, tmp_path):
    export(marts, tmp_path / "out.arff", "arff", Selection(label="genre"), lyrics=True)
    text = (tmp_path / "out.arff").read_text(encoding="utf-8")
    assert ",4,?,7,'sea \\'n\\' shanty, 100\\%'\n" in text
    assert "we stay\\n\\nif the rope should fray',1,0,7,rap\n" in text


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (Selection(label="Mood"), [("Gull", "wild"), ("Kite", "calm")]),
        (Selection(label="Genre", where="title = 'Gull'"), [("Gull", "metal")]),
        (Selection(label="year", where="hum_count > 11"), [("Mast", 2003), ("Tide", 2002)]),
        (
            Selection(label="playlist", where="title like 'K%'"),
            [("Kite", "Dawn (ann)"), ("Kite", "Dawn (bo)")],
        ),
    ],
)
def test_labels_and_conditions(marts, tmp_path, selection, expected):
    export(marts, tmp_path / "out.parquet", "parquet", selection)
    frame = pd.read_parquet(tmp_path / "out.parquet")
    assert sorted(zip(frame.title, frame.label, strict=True)) == expected


def test_a_set_chooses_features_and_an_earlier_export_is_replaced(marts, tmp_path):
    export(marts, tmp_path / "out.csv", "csv", Selection())
    export(marts, tmp_path / "out.csv", "csv", Selection(sets=["lx"]))
    assert list(read_csv(tmp_path / "out.csv")[0])[-2:] == ["source", "hum_count"]


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        (Selection(sets=["XX"]), "named 'XX'.\nChoose from ALL, LX, SE,"),
        (Selection(sets=["absent"]), "is named 'absent'"),
        (Selection(label="it's"), "No label or imported column is named"),
        (Selection(label="mood", where="title = 'Rope'"), "None of these songs has the label"),
        (Selection(where="yaer > 1"), 'column "yaer" does not exist'),
        (Selection(where="false"), "No usable song passes"),
        (Selection(where="true)); delete from marts.songs where ((true"), "refused --where"),
    ],
)
def test_bad_options_are_explained_and_write_nothing(marts, tmp_path, selection, message):
    with pytest.raises(UserError, match=message):
        export(marts, tmp_path / "out.csv", "csv", selection)
    assert list(tmp_path.iterdir()) == []
    assert scalar(marts, "select count(*) from marts.songs") == 10


def test_the_users_own_file_is_never_overwritten(marts, tmp_path):
    (tmp_path / "songs.csv").write_text("mine")
    with pytest.raises(UserError, match="is not an earlier export"):
        export(marts, tmp_path / "songs.csv", "csv", Selection())
    assert (tmp_path / "songs.csv").read_text() == "mine"


def test_outdated_marts_are_refused(built_db, tmp_path):
    built_db.execute("update features.builds set digest = null where step = 'marts.songs'")
    with pytest.raises(UserError, match="older than the features"):
        export(built_db, tmp_path / "out.csv", "csv", Selection())
    assert not list(tmp_path.iterdir())


def test_a_dash_is_not_taken_for_a_file_name(marts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match="cannot be piped"):
        export(marts, Path("-"), "csv", Selection())


def test_own_columns_are_numbers_or_classes_as_in_training(built_db, tmp_path):
    built_db.execute(
        """
        drop view marts.song_extras;
        create view marts.song_extras as
        select song_id, name, value from marts.songs, lateral (values
            ('plays', (abs(song_id) % 1000)::text),
            ('mood', (array['all', 'sad', 'sad', 'sad', 'Sad'])[abs(song_id) % 5 + 1])
        ) as extras (name, value)
        """
    )
    export(built_db, tmp_path / "plays.parquet", "parquet", Selection(label="plays"))
    frame = pd.read_parquet(tmp_path / "plays.parquet")
    assert list(frame.label) == list(frame.song_id.abs() % 1000)
    for label, kind in {"plays": ("numeric", None), "mood": ("nominal", ("all", "sad"))}.items():
        export(built_db, tmp_path / "out.arff", "arff", Selection(sets=["pace"], label=label))
        assert arff.loadarff(tmp_path / "out.arff")[1]["label"] == kind


def test_embeddings_are_exported_only_when_named(built_db, tmp_path):
    built_db.execute(
        """
        update features.families set version = '7' where name = 'embedding';
        insert into features.embedding (text_id, version, vector)
        select text_id, '7', array[length_in_words, -0.5] from marts.songs where status = 'ok'
        """
    )
    path = tmp_path / "out.parquet"
    export(built_db, path, "parquet", Selection(sets=["embedding"]))
    rows = pd.read_parquet(path, columns=["song_id", "embedding_1", "embedding_2"])
    query = "select song_id, length_in_words, -0.5::real from marts.training_songs order by 1"
    assert list(rows.itertuples(False, None)) == built_db.execute(query).fetchall()
    assert read_csv(tmp_path / "out.parquet.dictionary.csv")[-1]["version"] == "7"
    export(built_db, path, "parquet", Selection())
    assert "embedding_1" not in parquet.read_schema(path).names


def test_an_acoustic_value_is_a_label_as_it_is_in_training(built_db, cli, tmp_path):
    cli("export", tmp_path / "out.parquet", "--label", "valence", "--set", "LEN+tempo")
    frame = pd.read_parquet(tmp_path / "out.parquet")
    stored = dict(built_db.execute("select song_id, valence from marts.song_features").fetchall())
    assert len(frame) == 90
    assert list(frame["label"]) == pytest.approx([stored[song_id] for song_id in frame["song_id"]])
    assert {"token_count", "tempo"} < set(frame) and "energy" not in frame


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (
            Selection(label="period", periods=((1991, 1992), (2002, 2002))),
            {"Kite": "1991-1992", "Rope": "1991-1992", "Tide": "2002-2002"},
        ),
        (Selection(label="period", where="title = 'Pier'"), {"Pier": "1990-1999"}),
        (
            Selection(label="popularity", where="best_rank > 0"),
            {"Gull": "top", "Tide": "other", "Mast": "top"},
        ),
        (
            Selection(label="popularity", where="best_rank > 0", top_rank=11),
            {"Gull": "top", "Tide": "top", "Mast": "other"},
        ),
    ],
)
def test_the_views_take_a_selections_own_thresholds(marts, selection, expected):
    labels = selection.labels(marts)
    assert dict(labels.to_numpy()) == {id_of(title): label for title, label in expected.items()}
    assert scalar(marts, "select bool_and(is_decade) from marts.training_periods")


def test_a_users_own_column_called_period_is_not_taken_for_the_decades(built_db):
    song = demo_songs()[0]
    own = Record("mine", artist=song.artist, title=song.title, extra={"Period": "early"})
    add_records(built_db, [own])
    link_songs(built_db)
    assert list(Selection(label="period").labels(built_db)["label"]) == ["early"]
    assert "1980-1989" in set(Selection(label="marts.training_periods").labels(built_db)["label"])


def test_a_family_is_not_confused_with_a_set_of_its_name(built_db, cli, tmp_path):
    built_db.execute("update features.catalog set feature_sets = '{PACE}' where name = 'mattr'")
    cli("export", tmp_path / "out.csv", "--family", "pace")
    names = read_csv(tmp_path / "out.csv")[0].keys()
    assert "words_per_minute" in names and "mattr" not in names
