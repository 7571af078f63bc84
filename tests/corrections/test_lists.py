"""Charts add up week by week, and a playlist is its latest export."""

import pytest

from tests.corrections.store import FOUR, label


def chart(week, titles, **columns):
    ranked = enumerate(titles.split(), 1)
    return [
        label(title, rank=rank, **({"date": week} if week else {}), **columns)
        for rank, title in ranked
    ]


@pytest.mark.parametrize("replace", [False, True])
def test_next_weeks_chart_never_replaces_this_weeks(store, replace):
    store.load("chart.csv", chart("2001-01-06", FOUR))
    store.load("chart.csv", chart("2001-01-13", "Kite Boat Roof"), replace=replace)
    store.load("chart.csv", chart("2001-01-13", "Roof Boat Kite"))
    entries = store.stated("extract(day from chart_date) || '#' || chart_rank")
    assert entries["Kite"] == ["13#3", "6#2"] and entries["Tide"] == ["6#4"]


def test_undated_charts_with_numbered_names_are_apart(store):
    store.load("week1.csv", chart(None, FOUR + " Mast", label="x"))
    store.load("week2.csv", chart(None, "Boat Kite Roof Mast Tide", label="x"))
    assert store.stated("chart_rank")["Tide"] == [4, 5]


def test_a_week_that_rolled_off_keeps_its_entries_but_not_their_mistakes(store):
    weeks = ["2001-01-06", "2001-01-13", "2001-01-20"]
    store.load("c.csv", [row for week in weeks[:2] for row in chart(week, FOUR, genre="pop")])
    store.load("c.csv", [row for week in weeks[1:] for row in chart(week, FOUR, genre="rock")])
    assert store.stated("chart_date::text")["Boat"] == weeks
    assert store.stated("genres::text")["Boat"] == ["{rock}"]


def test_a_mistyped_chart_year_is_corrected(store):
    rows = chart(None, FOUR, year=1999)
    store.load("hits.csv", [{**rows[0], "year": 1899}, *rows[1:]])
    store.load("hits.csv", rows)
    assert store.stated("chart_year")["Boat"] == [1999]


def export(titles, adder=""):
    names = ("Track URI", "Track Name", "Artist URI(s)", "Artist Name(s)", "Added By")
    cells = (
        (f"spotify:track:{t}", t, "spotify:artist:1", "Ada Vale", adder) for t in titles.split()
    )
    return [dict(zip(names, row, strict=True)) for row in cells]


def test_a_playlist_that_changed_wholly_is_still_one_playlist(store):
    store.load("Weekly.csv", export("Boat Kite"))
    store.load("Weekly.csv", export("Roof Tide"))
    assert store.playlists() == {("Weekly", None): "Roof Tide"}
    assert store.titles() == FOUR


def test_listeners_whom_no_column_names_are_told_apart_for_good(store):
    store.load("ann/Liked.csv", export("Boat Kite Roof"))
    store.load("bo/Liked.csv", export("Boat Mast Pier"))
    assert "filed under 'bo'" in store.said
    store.load("bo/Liked.csv", export("Pier Mast"))
    store.load("ann/Liked (2).csv", export("Roof Kite Tide"))
    assert store.playlists() == {("Liked", None): "Roof Kite Tide", ("Liked", "bo"): "Pier Mast"}


def test_listeners_in_one_folder_are_told_apart(store):
    store.write("all/ann/Liked.csv", export("Boat Kite"))
    store.write("all/bo/Liked.csv", export("Boat Mast"))
    for _ in range(2):
        store.load("all")
        assert store.playlists() == {("Liked", None): "Boat Kite", ("Liked", "bo"): "Boat Mast"}


def test_listeners_with_the_same_taste_keep_their_playlists(store):
    store.load("Liked.csv", export(FOUR, "spotify:user:ann"))
    store.load("Liked.csv", export("Tide Roof Kite", "spotify:user:bo"), replace=True)
    assert store.playlists() == {("Liked", "ann"): FOUR, ("Liked", "bo"): "Tide Roof Kite"}


def test_a_table_of_playlists_replaces_only_those_that_it_holds(store):
    def tracks(**playlists):
        return [label(t, playlist=name) for name, own in playlists.items() for t in own.split()]

    store.load("lists.csv", tracks(Dawn="Boat Kite Roof", Dusk="Kite Tide"))
    store.load("lists.csv", tracks(Dawn="Roof Kite"))
    assert store.playlists() == {("Dawn", None): "Roof Kite", ("Dusk", None): "Kite Tide"}
    store.load("lists.csv", replace=True)
    assert store.playlists() == {("Dawn", None): "Roof Kite"}


@pytest.mark.parametrize(
    ("first", "second", "week", "order"),
    [
        ("2024-01-06/hot.csv", "2024-01-13/hot.csv", None, "Boat Kite Roof Mast Tide"),
        ("chart.csv", "chart (1).csv", None, "Kite Boat Mast Roof Tide"),
        ("chart.csv", "chart.csv", None, "Kite Boat Mast Roof Tide"),
        ("us/top.csv", "uk/top.csv", "2024-01-06", "Kite Boat Mast Roof Tide"),
    ],
)
def test_another_ranking_under_the_same_name_is_another_chart(store, first, second, week, order):
    store.load(first, chart(week, FOUR + " Mast"))
    store.load(second, chart(week, order))
    assert store.stated("chart_rank")["Tide"] == [4, 5]


def test_a_deleted_row_moves_the_ranks_of_the_same_list(store):
    store.load("top.csv", chart(None, "Gull " + FOUR))
    store.load("top.csv", chart(None, FOUR))
    assert store.stated("chart_rank")["Tide"] == [4]


def test_a_short_playlist_of_well_known_songs_replaces_no_long_one(store):
    store.load("ann/Liked.csv", export(FOUR + " Mast Pier Rope Gull"))
    store.load("bo/Liked.csv", export("Boat Kite Roof Sand"))
    assert len(store.playlists()) == 2
