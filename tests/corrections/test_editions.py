"""The later word wins, and only over what it corrects."""

import gzip

import pytest

from lyricsdb.errors import UserError
from lyricsdb.freshness import raw_digest
from tests.corrections.store import FOUR, label, song, songs, verse

JUNK = "\nplease subscribe"


def with_junk(rows):
    return [{**row, "lyrics": row["lyrics"] + JUNK} for row in rows]


def clean(titles):
    return [(title, verse(title)) for title in titles.split()]


def votes(store):
    store.choose()
    return {count for (count,) in store.rows("select agreeing_source_count from lyrics.choices")}


@pytest.mark.parametrize(
    "name",
    [
        "songs.csv",
        "later/songs.csv",
        "songs (2).csv",
        "Songs_v2.csv",
        "songs-final.csv",
        "songs2.csv",
    ],
)
def test_the_same_name_corrects_every_song(store, name):
    store.load("songs.csv", with_junk(songs(FOUR, genre="pop", year=1899, energy=0.1, mood="sad")))
    store.load(name, songs(FOUR, genre="rock", year=1999, energy=0.5, mood="calm"))
    assert "0 added, 4 changed, 0 withdrawn" in store.said
    assert "new edition of songs.csv (import 1)" in store.said
    assert store.lyrics() == clean(FOUR)
    assert votes(store) == {1}
    facts = store.stated("concat(genres, release_year, ' ', energy, extra ->> 'mood')")
    assert facts == {title: ["{rock}1999 0.5calm"] for title in FOUR.split()}


@pytest.mark.parametrize("more", [{}, {"note": "x"}])
def test_another_name_with_mostly_the_same_rows_is_an_edition(store, more):
    store.load("scrape.csv", [*songs("Boat Kite Roof"), *with_junk(songs("Tide"))])
    store.load("thesis.csv", songs(FOUR, **more))
    assert store.lyrics() == clean(FOUR)
    assert store.stated("source") == {title: ["thesis.csv"] for title in FOUR.split()}


def test_a_blanked_cell_a_dropped_column_and_a_deleted_version_go(store):
    rows = [song("Boat", source="a", genre="pop", mood="sad"), song("Boat", source="b")]
    store.load("songs.csv", rows)
    store.load("songs.csv", [song("Boat", source="a", genre="")])
    assert "no longer has the columns: mood" in store.said
    assert store.stated("concat(source, genres, extra)") == {"Boat": ["a"]}


def test_lacking_songs_stay_until_replace_and_undo_brings_them_back(store):
    store.load("songs.csv", songs(FOUR))
    store.load("songs.csv", songs("Boat Kite Roof"))
    assert "Kept 1 row" in store.said and store.titles() == FOUR
    account = store.load("songs.csv", replace=True)
    assert "1 withdrawn" in store.said and store.titles() == "Boat Kite Roof"
    store.edit("undo", account.import_id)
    assert store.titles() == FOUR


def test_a_daily_file_of_new_songs_loses_nothing_and_still_corrects(store):
    store.load("new.csv", with_junk(songs("Boat Kite Roof")))
    store.load("new.csv", songs("Mast Pier Rope"))
    assert "edition" not in store.said
    store.load("new.csv", songs("Boat Gull Tide"), replace=True)
    assert "--replace withdrew nothing" in store.said
    assert store.titles() == "Boat Gull Kite Mast Pier Roof Rope Tide"
    assert dict(store.lyrics())["Boat"] == verse("Boat")


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
@pytest.mark.parametrize(
    ("name", "has_source"),
    [("site{}.csv", False), ("site{}/lyrics.csv", True), ("lyrics.csv", True)],
)
def test_sites_vote_in_any_order(store, order, name, has_source):
    texts = [str.upper, str.lower, verse]
    for site in order:
        rows = [{**row, "lyrics": texts[site](row["lyrics"])} for row in songs(FOUR, genre="pop")]
        store.load(name.format(site), rows, constants={"source": f"s{site}"} if has_source else {})
        assert "edition of" not in store.said
    assert [(title, text.lower()) for title, text in store.lyrics()] == [
        (title, text.lower()) for title, text in clean(FOUR)
    ]
    assert votes(store) == {2}


@pytest.mark.parametrize(
    ("first", "second"), [("songs.csv", "genres.csv"), ("texts/data.csv", "labels/data.csv")]
)
def test_a_file_of_labels_never_takes_lyrics_away(store, first, second):
    store.load(first, songs(FOUR, genre="pop", year=1999))
    store.load(second, [label(title, genre="pop") for title in FOUR.split()], replace=True)
    assert store.lyrics() == clean(FOUR)


def test_two_files_with_the_same_lyrics_keep_their_own_columns(store):
    store.load("moods.csv", songs(FOUR, mood="sad"))
    store.load("themes.csv", songs(FOUR, theme="sea"))
    assert store.stated("extra::text")["Boat"] == ['{"mood": "sad"}', '{"theme": "sea"}']


@pytest.mark.parametrize(
    "mistake",
    [
        {"title": "Paper Baot"},
        {"title": "Track 01"},
        {"artist": "Bo Finch"},
        {"title": "Paper Baot", "lyrics": verse("Paper Boat") + JUNK},
    ],
)
def test_corrected_names_leave_no_second_song_and_keep_its_edits(store, mistake):
    wrong = song("Paper Boat") | mistake
    store.load("songs.csv", [*songs("Kite Roof"), wrong])
    store.edit("set", wrong["artist"], wrong["title"], "mood=calm")
    [(old_id,)] = store.rows("select song_id from lyrics.songs where title not in ('Kite', 'Roof')")
    store.load("songs.csv", [*songs("Kite Roof"), song("Paper Boat")])
    assert store.titles() == "Kite Paper Boat Roof"
    assert store.stated("extra ->> 'mood'") == {"Paper Boat": ["calm"]}
    aliases = "select old_song_id, title from lyrics.song_aliases join lyrics.songs using (song_id)"
    assert store.rows(aliases) == [(old_id, "Paper Boat")]


def test_the_next_part_of_a_series_is_no_corrected_name(store):
    store.load(
        "labels.csv", [label(t, genre="pop") for t in ("Kite", "Roof", "Long Harbour Song 1")]
    )
    store.load(
        "labels.csv", [label(t, genre="pop") for t in ("Kite", "Roof", "Long Harbour Song 2")]
    )
    assert len(store.lyrics()) == 4


def test_replace_keeps_a_song_whose_row_is_damaged(store):
    store.load("songs.csv", songs(FOUR))
    store.load("songs.csv", [*songs("Boat Kite"), song("Roof", artist="")], replace=True)
    assert store.titles() == "Boat Kite Roof"


def test_replace_withdraws_nothing_after_a_truncated_file(store):
    rows = [song(f"Song {number}") for number in range(400)]
    whole = gzip.compress(store.write("songs.csv", rows).read_bytes())
    (store.folder / "songs.csv.gz").write_bytes(whole[:-2000])
    store.load("songs.csv")
    with pytest.raises(UserError, match="truncated"):
        store.load("songs.csv.gz", replace=True)
    assert len(store.stated("source")) == 400


def test_a_second_selection_from_a_file_adds_to_the_first(store):
    store.write("tags.csv", [label("Boat", genre="pop"), label("Boat", genre="rock")])
    for genre in ("pop", "rock"):
        store.load("tags.csv", where=(f"genre={genre}",))
    assert store.stated("genres::text") == {"Boat": ["{pop}", "{rock}"]}


def test_the_tables_of_a_folder_are_corrected_apart(store):
    store.write("data/songs.csv", with_junk(songs(FOUR)))
    store.write("data/moods.csv", [label("Boat", mood="sad")])
    store.load("data")
    store.load("data/songs.csv", songs(FOUR), replace=True)
    assert store.lyrics() == clean(FOUR)
    assert store.stated("extra ->> 'mood'") == {"Boat": ["sad"]}
    (store.folder / "data/moods.csv").unlink()
    store.load("data", replace=True)
    assert store.stated("extra") == {}


def test_a_song_file_corrects_its_folder_and_the_other_way_round(store):
    for title in ("Boat", "Kite"):
        store.write(f"texts/Ada Vale - {title}.txt", verse(title) + JUNK)
    store.load("texts")
    store.load("texts/Ada Vale - Boat.txt", verse("Boat"), replace=True)
    assert store.titles() == "Boat Kite"
    store.write("texts/Ada Vale - Kite.txt", verse("Kite"))
    store.load("texts")
    assert store.lyrics() == clean("Boat Kite")


def test_many_named_song_files_are_one_import_of_just_those_files(store):
    paths = [store.write(f"texts/Ada Vale - Song {n}.txt", verse(n) + JUNK) for n in range(30)]
    assert "texts: 25 added" in store.command("import", *paths[:25])
    store.write(paths[0], verse(0))
    store.load("texts")
    assert "5 added, 1 changed" in store.said


def test_going_back_to_an_earlier_edition(store):
    for name, genre in (("songs.csv", "pop"), ("songs.csv", "rock"), ("backup.csv", "pop")):
        store.load(name, songs(FOUR, genre=genre))
    assert store.stated("genres::text")["Boat"] == ["{pop}"]


def test_the_same_rows_again_leave_the_marts_current(store):
    store.load("songs.csv", songs(FOUR))
    before = raw_digest(store.db)
    for name in ("songs.csv", "renamed.csv"):
        store.load(name, songs(FOUR))
        assert store.said.endswith("0 added, 4 already there, 0 rejected.")
    assert raw_digest(store.db) == before


def test_the_user_overrules_the_guess_either_way(store):
    store.load("songs.csv", songs(FOUR))
    account = store.load("b/songs.csv", with_junk(songs(FOUR)))
    store.edit("undo", account.import_id)
    store.load("b/songs.csv", separate=True)
    assert votes(store) == {2}
    store.load("fixes.csv", [song("Boat", genre="rock")], edition_of=1, replace=True)
    assert len(store.stated("record_id")["Kite"]) == 1
    with pytest.raises(UserError, match="no import 99"):
        store.load("fixes.csv", edition_of=99)


def test_the_account_names_what_joins_nothing_and_what_contradicts(store):
    store.load("songs.csv", songs(FOUR, genre="hip hop", year=1999))
    store.edit("set", "Ada Vale", "Roof", "year=1980")
    rows = [label("Boat", genre="Rap"), label("Kite", genre="jazz"), label("Kyte", genre="pop")]
    store.load("labels.csv", [*rows, label("Roof", year=1999)])
    assert "1 row joined no song of another file, such as 'Ada Vale - Kyte'" in store.said
    assert (
        "contradicts another source on genre in 1 song, such as 'Kite' in songs.csv" in store.said
    )
    assert "Your edits override its year in 1 song" in store.said


def test_one_text_of_a_songs_three_makes_no_edition(store):
    habits = {"a": str, "b": str.upper, "c": str.lower}
    rows = [
        {**row, "source": s, "lyrics": habits[s](row["lyrics"])}
        for s in habits
        for row in songs(FOUR)
    ]
    store.load("sites.csv", rows)
    store.load("hits.csv", songs(FOUR, genre="pop"))
    assert store.stated("source")["Boat"] == ["a", "b", "c", "hits.csv"]


def test_a_union_does_not_let_one_part_withdraw_the_other(store):
    rock, pop = songs(FOUR + " Gull"), songs("Mast Pier Rope")
    for name, rows in (("rock.csv", rock), ("pop.csv", pop), ("everything.csv", rock + pop)):
        store.load(name, rows)
    store.load("rock.csv", rock[:-1], replace=True)
    assert store.titles() == "Boat Kite Mast Pier Roof Rope Tide"


def test_a_small_annotated_part_is_no_edition(store):
    store.load("corpus.csv", songs(FOUR))
    store.load("notes.csv", songs("Boat", mood="sad"), replace=True)
    store.load("corpus.csv")
    assert store.titles() == FOUR
    assert store.stated("extra ->> 'mood'") == {"Boat": ["sad"]}


def test_a_file_corrects_its_annotated_copy_and_leaves_the_annotations(store):
    store.load("corpus.csv", with_junk(songs(FOUR, genre="pop")))
    store.load("annotated.csv", with_junk(songs(FOUR, genre="pop", mood="sad")))
    store.choose()
    store.load("corpus.csv", songs(FOUR, genre="rock"))
    assert "4 changed" in store.said and "columns" not in store.said
    assert store.lyrics() == clean(FOUR)
    assert store.stated("genres::text")["Boat"] == ["{rock}"]
    assert store.stated("extra ->> 'mood'")["Boat"] == ["sad"]
    store.edit("undo", 3)
    assert store.lyrics() == [(title, text + JUNK) for title, text in clean(FOUR)]


@pytest.mark.parametrize("ids", [({"id": "T1"}, {"id": "T2"}), ({}, {})])
def test_a_daily_file_loses_no_namesake(store, ids):
    store.load("today.csv", [song("Intro", lyrics=verse(1), **ids[0]), *songs("Boat Kite")])
    store.load("today.csv", [song("Intro", lyrics=verse(2), **ids[1]), *songs("Roof Tide")])
    assert store.titles() == "Boat Intro Intro Kite Roof Tide"
