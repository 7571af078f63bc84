"""The files that a user would bring: songs, a chart and playlists, all without lyrics."""

import tomllib
from pathlib import Path

from versebase.demo.songs import demo_songs
from versebase.tables.spreadsheet import write_csv


def write_files(folder: Path) -> list[Path]:
    """Write the CSV files into an existing folder, and return their paths."""
    songs = demo_songs()
    artists = {song.title: song.artist for song in songs}
    playlists = tomllib.loads(Path(__file__).with_name("playlists.toml").read_text("utf-8"))
    tables: dict[str, list[tuple[object, ...]]] = {
        "songs.csv": [
            ("artist", "title", "year", "genre", *songs[0].acoustic),
            *((s.artist, s.title, s.year, s.genre, *s.acoustic.values()) for s in songs),
        ],
        "chart.csv": [
            ("artist", "title", "year", "rank"),
            *((song.artist, song.title, song.year, song.rank) for song in songs),
        ],
        "playlists.csv": [
            ("playlist", "artist", "title"),
            *((name, artists[title], title) for name in playlists for title in playlists[name]),
        ],
    }
    for name, (headers, *rows) in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as stream:
            write_csv(stream, list(map(str, headers)), rows)
    return [folder / name for name in tables]
