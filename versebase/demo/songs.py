"""The demo's songs. Artists, words, acoustic values and chart ranks are all invented."""

import functools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_ACOUSTIC_SHARES = ("danceability", "energy", "speechiness", "acousticness", "valence")
# Typical values of those shares, then of tempo and loudness. Songs scatter widely around them.
_TYPICAL = {
    "country": (0.56, 0.55, 0.05, 0.45, 0.58, 112, -9),
    "hip hop": (0.74, 0.66, 0.22, 0.18, 0.6, 98, -7),
    "metal": (0.42, 0.84, 0.08, 0.08, 0.35, 130, -6),
    "pop": (0.62, 0.6, 0.06, 0.3, 0.55, 116, -8),
}
# What a real list also holds: artist, year, title, genre and the status that it should end with.
_WITHOUT_WORDS = (
    ("Dell Harrowby", 1984, "Gravel Road Breakdown", "country", "instrumental"),
    ("Dubb Ledger", 2004, "Interlude for Two Turntables", "hip hop", "instrumental"),
    ("Null Harvest", 2021, "Tectonic Overture", "metal", "instrumental"),
    ("Wynona Pellgrave", 1983, "B-Side Nobody Kept", "country", "no_lyrics"),
    ("Nyla Verbatim", 2001, "Basement Tape Nine", "hip hop", "no_lyrics"),
    ("Anvil Covenant", 1982, "The Lost Rehearsal", "metal", "no_lyrics"),
)


@dataclass(frozen=True)
class DemoSong:
    artist: str
    title: str
    year: int
    genre: str
    status: str  # what `marts.songs` should say of it
    stanzas: tuple[str, ...] = ()  # first verse, chorus, second verse

    @property
    def lyrics(self) -> str | None:
        """The words as sung, with no site's noise."""
        return "\n\n".join((*self.stanzas, self.stanzas[1])) if self.stanzas else None

    @property
    def rank(self) -> int:
        """A place in its year's chart. It is drawn at random, so nothing should predict it."""
        peers = [song for song in demo_songs() if song.year == self.year]
        places = [*range(1, 31), *range(71, 101)]
        drawn: list[int] = random.Random(self.year).sample(places, len(peers))
        return drawn[peers.index(self)]

    @property
    def acoustic(self) -> dict[str, float]:
        draw = random.Random(self.title)
        *shares, tempo, loudness = _TYPICAL[self.genre]
        values = {
            name: draw.betavariate(8 * share + 0.5, 8 * (1 - share))
            for name, share in zip(_ACOUSTIC_SHARES, shares, strict=True)
        }
        values |= {
            "liveness": draw.betavariate(2, 9),
            "instrumentalness": 0.9 if self.status == "instrumental" else draw.betavariate(1, 40),
            "tempo": draw.gauss(tempo, 18),
            "loudness": draw.gauss(loudness, 2),
            "duration_ms": draw.randrange(130, 260) * 1000,
        }
        return {name: round(value, 3) for name, value in values.items()}


def _written_songs(genre: str) -> Iterator[DemoSong]:
    path = Path(__file__).with_name("lyrics") / f"{genre.replace(' ', '_')}.txt"
    for entry in path.read_text("utf-8").split("= ")[1:]:
        heading, _, words = entry.strip().partition("\n")
        artist, year, title = heading.split(" | ")
        status = "other_language" if genre == "pop" else "ok"
        yield DemoSong(artist, title, int(year), genre, status, tuple(words.split("\n\n")))


@functools.cache
def demo_songs() -> tuple[DemoSong, ...]:
    """90 usable songs (3 genres x 3 decades x 2 artists x 5), then 9 that are not usable."""
    written = (song for genre in _TYPICAL for song in _written_songs(genre))
    wordless = (
        DemoSong(artist, title, year, genre, status)
        for artist, year, title, genre, status in _WITHOUT_WORDS
    )
    return (*written, *wordless)
