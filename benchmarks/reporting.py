"""The size and time of the report on a large corpus: python -m benchmarks.reporting DATABASE

DATABASE is a built and trained one, such as the demo's. In a copy of it, the marts' songs and
playlists and the runs' results are multiplied, so the figures cost no ETL and no training.
"""

import math
import tempfile
from pathlib import Path

import click
from psycopg import sql

from benchmarks.measuring import versebase
from lyricsdb.connection import Connection, scalar
from lyricsdb.database import Database
from ml.data.selection import marts_digest

_NEW_SONG = {"song_id": "hashint8extended(song_id, copy)"}
_OF_A_PLAYLIST = "target in (select playlist from marts.playlist_tracks)"
# Table: the columns that differ in each copy, and the rows to copy.
_COPIES = {
    "ml.scores": ({"target": "target || ' ' || copy"}, _OF_A_PLAYLIST),
    "ml.importances": ({"target": "target || ' ' || copy"}, _OF_A_PLAYLIST),
    "ml.predictions": (_NEW_SONG, "true"),
    "marts.songs": (
        {
            **_NEW_SONG,
            "artist_id": "hashint8extended(artist_id, copy)",
            "year": "year - mod(copy, 40)",
        },
        "true",
    ),
    "marts.song_features": (_NEW_SONG, "true"),
    "marts.song_genres": (_NEW_SONG, "true"),
    "marts.playlist_tracks": ({**_NEW_SONG, "playlist": "playlist || ' ' || copy"}, "true"),
}


def _multiply(connection: Connection, songs: int) -> None:
    copies = math.ceil(songs / scalar(connection, "select count(*) from marts.training_songs"))
    for table, (changed, rows) in _COPIES.items():
        columns = connection.execute(f"select * from {table} limit 0").description or []
        listed = ", ".join(changed.get(column.name, f'"{column.name}"') for column in columns)
        connection.execute(
            f"insert into {table} select {listed} "
            f"from {table}, generate_series(2, {copies}) as copy where {rows}"
        )
    connection.execute("update ml.runs set marts_digest = %s", [marts_digest(connection)])
    connection.execute("vacuum analyze")


def _measure(connection: Connection, path: Path) -> None:
    name = connection.info.dbname
    (song,) = connection.execute(
        "select artist, title from marts.songs where status = 'ok' limit 1"
    )
    songs = scalar(connection, "select count(*) from marts.training_songs")
    playlists = scalar(connection, "select count(distinct playlist) from marts.playlist_tracks")
    print(f"{songs:,} usable songs, {playlists:,} playlists")
    cost = versebase("report", "--db", name, "-o", path)
    print(f"report {cost}, a file of {path.stat().st_size / 1e6:.1f} MB")
    print(f"show   {versebase('show', '--db', name, *song)}")


@click.command()
@click.argument("database")
@click.option("--songs", default=100_000)
def main(database: str, songs: int) -> None:
    name = f"{database}_multiplied"
    with (
        Database("postgres").connect_unmigrated() as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        names = map(sql.Identifier, (name, database))
        server.execute(sql.SQL("create database {} template {}").format(*names))
        try:
            with Database.named(name).connect(create=True) as connection:
                _measure(connection, Path(folder, "report.html"))
                _multiply(connection, songs)
                _measure(connection, Path(folder, "report.html"))
        finally:
            server.execute(sql.SQL("drop database {}").format(sql.Identifier(name)))


if __name__ == "__main__":
    main()
