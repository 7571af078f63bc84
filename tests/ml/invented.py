"""Invented songs whose words give away their genre, year, mood and playlist."""

import csv
import random

NOUNS = {
    "country": "truck barn river porch whiskey field horse fence creek boots".split(),
    "metal": "skull fire blade storm demon iron grave thunder chain ashes".split(),
    "pop": "party mirror candy phone summer dress heart disco kiss glitter".split(),
}
THINGS_BY_DECADE = ["telegram", "jukebox", "cassette", "pager", "laptop"]
MOODS = {"happy": "laughing", "Sad'; drop table ml.runs --": "crying"}
PLAYLISTS = {"Seaside": "ocean", "=Night": "moonlight"}
_VERBS = "see want hold leave find lose keep follow carry remember break call".split()
_PLAIN = "road window morning door letter table garden street shadow city name story".split()
_LINES = [
    "I {verb} the {noun} by the {plain}",
    "You never {verb} my {plain} or the {noun}",
    "And we {verb} a {noun} when the {plain} is gone",
    "Tell me that you {verb} the {plain} and the {noun}",
]


def lyrics(seed, genre, *marks):
    chooser = random.Random(seed)
    lines = [
        chooser.choice(_LINES).format(
            verb=chooser.choice(_VERBS),
            noun=chooser.choice(NOUNS[genre]),
            plain=chooser.choice(_PLAIN),
        )
        for _ in range(7)
    ]
    lines += [f"There is {mark} in the {chooser.choice(_PLAIN)}" for mark in marks for _ in "12"]
    chooser.shuffle(lines)
    return "\n".join(lines)


def songs():
    """120 songs by 30 artists, one cover, and two songs of a genre too small to learn."""
    chooser = random.Random(0)
    rows = []
    for number in range(120):
        genre = list(NOUNS)[number // 4 % 3]
        decade, mood = chooser.randrange(5), chooser.choice(list(MOODS))
        playlist = dict(enumerate(PLAYLISTS)).get(number % 7)
        marks = [THINGS_BY_DECADE[decade], MOODS[mood], *filter(None, [PLAYLISTS.get(playlist)])]
        rows.append(
            {
                "artist": f"Band {number // 4}",
                "title": f"Song {number}",
                "genre": genre,
                "year": 1960 + 10 * decade + chooser.randrange(3),
                "rank": 5 if number % 4 == 0 else 50,
                "mood": mood,
                "playlist": playlist,
                "lyrics": lyrics(number, genre, *marks),
            }
        )
    rows.append({**rows[2], "artist": "Band 3", "title": "A Cover"})
    for number in (1, 2):
        text = lyrics(200 + number, "pop", "ocean", "saxophone")
        rows.append({"artist": "Loner", "title": f"Solo {number}", "genre": "jazz", "lyrics": text})
    rows[-1] |= {"playlist": "Tiny", "lyrics": lyrics(300, "pop", "saxophone")}
    return rows


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path
