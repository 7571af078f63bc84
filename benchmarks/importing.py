"""`versebase import` of a large CSV, beside a bare COPY and merge of the same file.

python -m benchmarks.importing DATA_FOLDER [--rows 1000000]
"""

import contextlib
import csv
import gzip
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import psutil
from psycopg import sql

from lyricsdb.connection import connect, connect_unmigrated, scalar
from lyricsdb.terminal import print_table

_DATABASE = "importing_benchmark"
_HEADER = ("title", "tag", "artist", "year", "views", "features", "lyrics", "id")
# No checks, parsing or account: the file's bytes go to the server, which drops repeated rows.
_BARE_TABLE = """
    create temp table incoming (
        title text, tag text, artist text, year int, views int, features text, lyrics text, id text
    )
"""
_BARE_MERGE = """
    insert into raw.records (
        record_id, source, external_id, artist, title, lyrics, genres, genre_level, release_year,
        extra
    )
    select
        hashtextextended(concat(artist, title, lyrics, tag, year, views, id), 0), 'genius', id,
        artist, title, lyrics, array[tag], 'song', year,
        jsonb_build_object('views', views, 'features', features)
    from incoming
    on conflict do nothing
"""


def write_dump(data: Path, target: Path, rows: int) -> None:
    """Real lyrics in the layout of the Genius dump, each row another song."""
    csv.field_size_limit(2**24)
    with gzip.open(data / "genres.csv.gz", "rt", encoding="utf-8") as stream:
        songs = list(csv.DictReader(stream))
    with target.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(_HEADER)
        for number, song in zip(range(rows), itertools.cycle(songs), strict=False):
            title, artist = f"{song['title']} {number}", f"{song['artist']} {number % 97}"
            year, views = 1960 + number % 63, number * 7919 % 100_000
            writer.writerow(
                (title, song["genre"], artist, year, views, "{}", song["lyrics"], number)
            )


@contextlib.contextmanager
def _empty_database() -> Iterator[None]:
    drop = sql.SQL("drop database if exists {} with (force)").format(sql.Identifier(_DATABASE))
    with connect_unmigrated("postgres") as server:
        server.execute(drop)
        connect(_DATABASE).close()
        server.execute("checkpoint")  # so that neither side pays for the other's writes
        try:
            yield
        finally:
            server.execute(drop)


def _bare_copy(dump: Path) -> None:
    with connect(_DATABASE) as connection, connection.transaction(), dump.open("rb") as stream:
        connection.execute(_BARE_TABLE)
        with connection.cursor().copy("copy incoming from stdin (format csv, header)") as copy:
            while block := stream.read(2**20):
                copy.write(block)
        connection.execute(_BARE_MERGE)


def _versebase_import(dump: Path) -> float:
    """Returns the command's peak memory in MB."""
    command = [sys.executable, "-m", "versebase", "import", "--db", _DATABASE, str(dump)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException("The import failed.")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _measure(load: Callable[[Path], float | None], dump: Path, rows: int) -> tuple[float, float]:
    with _empty_database():
        start = time.perf_counter()
        megabytes = load(dump)
        seconds = time.perf_counter() - start
        with connect(_DATABASE) as connection:
            if scalar(connection, "select count(*) from raw.records") != rows:
                raise click.ClickException("Rows are missing.")
    return seconds, megabytes or 0


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rows", type=click.IntRange(1), default=1_000_000)
def main(data: Path, rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder, "song_lyrics.csv")
        write_dump(data, dump, rows)
        size = dump.stat().st_size / 2**20
        bare, _ = _measure(_bare_copy, dump, rows)
        ours, megabytes = _measure(_versebase_import, dump, rows)
    print_table(
        ("loader", "seconds", "rows/s", "ratio", "peak MB"),
        [
            ("bare COPY and merge", f"{bare:.1f}", f"{rows / bare:,.0f}", "1.00", None),
            (
                "versebase import",
                f"{ours:.1f}",
                f"{rows / ours:,.0f}",
                f"{ours / bare:.2f}",
                f"{megabytes:.0f}",
            ),
        ],
        title=f"{rows:,} rows, {size:,.0f} MB; load average {psutil.getloadavg()[0]:.1f}",
    )


if __name__ == "__main__":
    main()
