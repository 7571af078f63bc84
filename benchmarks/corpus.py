"""Real songs to time on, and corpora of any size made from their stanzas."""

import csv
import gzip
import random
import re
from pathlib import Path

# Genius's heading would show a recombined song to be the page of another title.
_HEADING = re.compile(r"\A.* Lyrics")


def real_songs(path: Path, count: int, seed: int = 0) -> list[dict[str, str]]:
    """A seeded sample of a gzipped CSV with `artist`, `title` and `lyrics` columns."""
    csv.field_size_limit(10**8)
    with gzip.open(path, "rt", newline="", encoding="utf-8") as file:
        songs = list(csv.DictReader(file))
    return random.Random(seed).sample(songs, min(count, len(songs)))


def recombined(songs: list[dict[str, str]], count: int, seed: int = 0) -> list[dict[str, str]]:
    """Songs whose stanzas are swapped for other songs', so that no two texts are equal.

    Each keeps a real song's pattern of repeats, and roughly its length.
    """
    draw = random.Random(seed)
    texts = (_HEADING.sub("", song["lyrics"]) for song in songs)
    split = [[part for part in text.split("\n\n") if part.strip()] for text in texts]
    models = [(song, parts) for song, parts in zip(songs, split, strict=True) if len(parts) > 2]
    by_size: dict[int, list[str]] = {}
    for _, parts in models:
        for part in parts:
            by_size.setdefault(part.count("\n"), []).append(part)
    made: dict[str, dict[str, str]] = {}
    while len(made) < count:
        song, parts = draw.choice(models)
        swaps = {part: draw.choice(by_size[part.count("\n")]) for part in parts}
        lyrics = "\n\n".join(swaps[part] for part in parts)
        made.setdefault(lyrics, {**song, "title": f"Song {len(made)}", "lyrics": lyrics})
    return list(made.values())


def write_songs(path: Path, songs: list[dict[str, str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(songs[0]))
        writer.writeheader()
        writer.writerows(songs)
