"""Makes `backup.zip` and `predictions.csv` with the released code, commit 395e4f4.

    git worktree add /tmp/release 395e4f4
    PYTHONPATH=/tmp/release python tests/released/make_backup.py

All songs are invented. The files stand for what users have, so no later code may make them again.
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from lyricsdb.migrations import revisions
from versebase.demo import demo_songs, serve_lyrics

HERE = Path(__file__).resolve().parent
IMPORTS = [
    "before/songs.csv",
    "after/songs.csv",
    "namesakes.csv",
    "first_listener/liked_songs.csv",
    "second_listener/liked_songs.csv",
]
USERS_VIEWS = [
    "create view public.my_songs as select song_id, artist, title, year, genre from marts.songs",
    "create view marts.my_features as select song_id, token_count from marts.song_features",
]


def versebase(*arguments):
    command = [sys.executable, "-m", "versebase", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def write_songs(path, songs, crawled=()):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["artist", "title", "genre", "lyrics"])
        for song in songs:
            lyrics = None if song in crawled else song.lyrics
            writer.writerow([song.artist, song.title, song.genre, lyrics])


def compress(source, target):
    """The release stores its members as they are, and the marts' SQL alone takes megabytes."""
    with ZipFile(source) as plain, ZipFile(target, "w", ZIP_DEFLATED, compresslevel=9) as small:
        for name in plain.namelist():
            small.writestr(name, plain.read(name))


def make():
    # Two songs by each of five artists in two genres: the least from which a genre is learnt.
    by_genre = [[s for s in demo_songs() if s.genre == genre] for genre in ("country", "metal")]
    known = [song for songs in by_genre for song in (*songs[0:25:5], *songs[1:25:5])]
    write_songs(Path("demo.csv"), known, crawled=known[:2])
    write_songs(HERE / "new_songs.csv", [song for songs in by_genre for song in songs[25:28]])
    versebase("import", "demo.csv")
    with serve_lyrics() as url:
        versebase("crawl", "--base-url", f"lrclib={url}")
    for name in IMPORTS:
        versebase("import", name)
    versebase("run")
    for statement in USERS_VIEWS:
        versebase("sql", statement)
    predictions = versebase("predict", HERE / "new_songs.csv", "--csv")
    (HERE / "predictions.csv").write_text(predictions, encoding="utf-8")
    versebase("db", "backup", "backup.zip")
    compress(Path("backup.zip"), HERE / "backup.zip")


if __name__ == "__main__":
    assert revisions()[-1] == "0008", "Put the released code on PYTHONPATH."
    with tempfile.TemporaryDirectory(prefix="released-", dir="/tmp") as folder:
        shutil.copytree(HERE / "imports", folder, dirs_exist_ok=True)
        os.chdir(folder)
        os.environ.pop("VERSEBASE_DATABASE_URL", None)
        os.environ |= {
            "VERSEBASE_HOME": f"{folder}/home",
            "VERSEBASE_RESOURCES": f"{folder}/no-lexicons",
            "VERSEBASE_EMBEDDING_MODEL": "off",
        }
        try:
            make()
        finally:
            versebase("db", "stop")
