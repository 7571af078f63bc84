import pytest
from hypothesis import given
from hypothesis import strategies as st

from lyricsdb.songs.identity import artist_id, bare_title, primary_artist, song_id


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Inès Valé", "INES VALE"),
        ("Inès Valé", "ines-vale"),
        ("Bjørn Łoś", "Bjorn Los"),
        ("The Lanterns", "Lanterns"),
        ("The Lanterns", "Lanterns, The"),
        ("The Lanterns", "the-lanterns"),
        ("Ada Vale", "Ada Vale feat. Bo Finch"),
        ("Ada Vale", "Ada Vale Featuring Bo"),
        ("Ada", "Ada (ft. Bo)"),
        ("Ada", "Ada;Bo"),
        ("Ada", "Ada, Bo Finch"),
        ("Ada Vale", "Ada Vale & Bo Finch"),
        ("Ada Vale", "Ada Vale, Bo"),
        ("Ada Vale", "Ada Vale/Bo Finch"),
        ("Ada Vale", "Ada Vale and The Lanterns"),
        ("Salt, Smoke & Rain", "Salt, Smoke and Rain"),
        ("Salt, Smoke & Rain", "salt-smoke-rain"),
        ("Of Boats & Men", "Of Boats and Men"),
        ("AB/CD", "ab-cd"),
        ("Ada Vale & The Lanterns", "ada-vale-the-lanterns"),
        ("Ada & The Lanterns", "ada-the-lanterns"),
        ("Last Boat to the Isles", "last-boat-to-the-isles"),
        ("Lil Ada X", "Lil Ada X & Bo Finch"),
        ("Lil Ada", "Lil Ada X Bo Finch"),
        ("Ke$t", "Kest"),
        ("Hal Finch, Jr.", "Hal Finch Jr"),
        ("Ｌｉ Ｗｅｎ", "Li Wen"),
    ],
)
def test_spellings_of_one_artist(one, other):
    assert artist_id(one) == artist_id(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Salt, Smoke & Rain", "Salt"),
        ("Milo, The Maker", "Milo"),
        ("AB/CD", "AB"),
        ("Vale & Finch", "Vale"),
        ("Sleeping with Owls", "Sleeping"),
        ("Hal Finch, Jr.", "Hal Finch"),
        ("Finch, Ada", "Finch, Bo"),
        ("Little Feat", "Little"),
        ("!!!", "???"),
        ("李文", "李雯"),
    ],
)
def test_different_artists(one, other):
    assert artist_id(one) != artist_id(other)


@pytest.mark.parametrize(
    "title",
    [
        "DON’T ROCK THE BOAT",
        "dont-rock-the-boat",
        "don-t-rock-the-boat",
        "dont-rock-the-boat-2011-remaster",
        "Don't Rock the Boat - 2011 Remaster",
        "Don't Rock the Boat - Remastered 2009",
        "Don't Rock the Boat (2009 Digital Remaster)",
        "Don't Rock the Boat - Single Version / Mono",
        "Don't Rock the Boat (feat. Bo Finch) - Radio Edit",
        "Don't Rock the Boat feat. Bo Finch",
        "Don't Rock the Boat (with Bo Finch)",
        'Don\'t Rock the Boat - From "Harbour"',
    ],
)
def test_spellings_of_one_title(title):
    assert song_id("Ada", title) == song_id("Ada", "Don't Rock the Boat")


def test_different_songs_stay_apart():
    titles = [
        *("Stay", "Stay (With Me)", "Stay, Part 2", "Stay (Part 3)", "Stay - Live", "The Stay"),
        *("Stay (Finch Remix)", "Stay feat. Bo (Part 4)", "Stay (From the Rain)", "Remastered"),
        *("Stay feat. Bo, Pt. 5", "Stay (feat. Bo - Part 6)", "stay-feat-bo-remix"),
        *("Stay - feat. Bo / Live", 'Stay - From "Harbour" / Reprise'),
        *("紙の舟", "紙の船", "かき", "かぎ", "мой", "мои", "कल", "काल", "?", "…", "÷"),
        *(
            "1.5",
            "15",
            "Air in C",
            "Air in C#",
            "No Mean",
            "No Mean Feat Tonight",
            "6",
            "6 ft. Down",
        ),
    ]
    assert len({song_id("Ada", title) for title in titles}) == len(titles)
    assert song_id("Ada", "Stay") != song_id("Bo", "Stay")
    assert song_id("Ada V", "Ale") != song_id("Ada", "Vale")


def test_short_names_keep_their_spelling():
    assert primary_artist("Inès Valé & Bo Finch") == "Inès Valé"
    assert bare_title("L'été (Part 2) - 2011 Remaster") == "L'été (Part 2)"


@given(st.text(st.sampled_from("ab ()[]-;,&/.") | st.characters(), min_size=1))
def test_no_name_is_cut_to_nothing(name):
    assert primary_artist(name)
    assert bare_title(name)
    assert -(2**63) <= song_id(name, name) < 2**63
