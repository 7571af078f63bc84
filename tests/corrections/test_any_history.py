"""After any history, the marts are those of a new database that was given only what is in force.

What is in force comes from a model of a few dictionaries, which shares no code with the product.
"""

import random

import pytest

from tests.corrections.store import Store, verse

TITLES = "Boat Kite Roof Tide Mast Pier Gull Rope".split()
FILES = {
    "songs.csv": ("lyrics", "genre", "year", "energy"),
    "site.csv": ("lyrics",),
    "moods.csv": ("mood",),
    "list.csv": ("playlist",),
}
MARTS = {
    "songs": "song_id, artist, title, status, lyrics, genres, year, version_count, group_id",
    "song_genres": "*",
    "song_extras": "song_id, name, value",
    "song_features": "*",
    "playlist_tracks": "playlist, song_id, position",
    "training_genres": "*",
    "term_frequencies": "*",
}


def value(draw, file, title, column):
    text = verse(title) if draw.random() < 0.8 else verse(draw.random())
    return {
        # Each site has its habits, as real ones do.
        "lyrics": text.lower() if file == "site.csv" else text + draw.choice(["", "\nOh my love"]),
        "genre": draw.choice(["pop", "rock", "jazz", "misc", ""]),
        "year": draw.choice([1970, 1985, 2001, ""]),
        "energy": draw.choice([0.25, 0.5, ""]),
        "mood": draw.choice(["sad", "calm", ""]),
        "playlist": "Mix",
    }[column]


def in_force(steps):
    """The rows of each file, by title, after the steps that were not undone."""
    files, edits = {name: {} for name in FILES}, {}
    for step in steps.values():
        if "edit" in step:
            edits.setdefault(step["title"], {}).update(step["edit"])
            continue
        rows, stored = step["rows"], files[step["file"]]
        is_edition = 2 * len(rows.keys() & stored.keys()) >= min(len(rows), len(stored))
        if step["replace"] and is_edition:
            stored.clear()
        for title, row in list(stored.items()):
            if title in rows:
                del stored[title]
            elif "playlist" in row:
                stored[title] = {"playlist": ""}
        stored.update(rows)
    return files, edits


def play(store, draw):
    steps = {}
    for step_id in range(1, 26):
        files, _ = in_force(steps)
        titles = sorted({title for rows in files.values() for title in rows})
        kind = draw.choice(["import"] * 3 + ["edit", "undo"]) if titles else "import"
        if kind == "undo":
            store.edit("undo", undone := draw.choice(sorted(steps)))
            del steps[undone]
        elif kind == "edit":
            title, column = draw.choice(titles), draw.choice(["lyrics", "genre", "year", "mood"])
            steps[step_id] = {"title": title, "edit": {column: value(draw, None, title, column)}}
            store.edit("set", "Ada Vale", title, f"{column}={steps[step_id]['edit'][column]}")
        else:
            file = draw.choice(list(FILES))
            # Any two such samples share most of their songs.
            rows = {
                title: {column: value(draw, file, title, column) for column in FILES[file]}
                for title in draw.sample(TITLES, draw.randint(6, 8))
            }
            steps[step_id] = {"file": file, "rows": rows, "replace": draw.random() < 0.4}
            load(store, file, rows, replace=steps[step_id]["replace"])
        if draw.random() < 0.4:
            store.choose()
    return in_force(steps)


def load(store, file, rows, **options):
    table = [{"artist": "Ada Vale", "title": title, **row} for title, row in rows.items()]
    if table:
        store.load(file, table, **options)


def write_in_force(store, files, edits):
    """The edits become one more file, and leave the others without the values that they set."""
    titles = {title for rows in files.values() for title in rows}
    for file, rows in files.items():
        kept = {
            title: {
                name: "" if name in edits.get(title, ()) else cell for name, cell in row.items()
            }
            for title, row in rows.items()
        }
        load(store, file, kept, separate=True)
    edited = {title: row for title, row in edits.items() if title in titles}
    load(store, "edited.csv", edited, separate=True)


def statements(store):
    """All that the marts are built from, without running dbt."""
    store.choose()
    columns = "genres::text", "release_year", "extra::text", "playlist || playlist_position"
    chosen = "select song_id, status, text_id, group_id, context from lyrics.choices order by 1"
    return store.rows(chosen), [store.stated(column) for column in columns]


def marts(store):
    store.build()
    return {
        name: sorted(store.rows(f"select {columns} from marts.{name}"), key=repr)
        for name, columns in MARTS.items()
    }


@pytest.mark.parametrize(
    ("seed", "result"), [(0, marts), *((seed, statements) for seed in range(1, 13))]
)
def test_a_history_equals_what_it_leaves_in_force(new_database, tmp_path, seed, result):
    with new_database() as connection:
        store = Store(connection, tmp_path / "corrected")
        files, edits = play(store, random.Random(seed))
        corrected = result(store)
        assert store.rows("select count(*) from lyrics.songs")[0][0] >= 6
    with new_database() as connection:
        store = Store(connection, tmp_path / "fresh")
        write_in_force(store, files, edits)
        assert result(store) == corrected
