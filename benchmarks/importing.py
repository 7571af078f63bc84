"""`versebase import` of a large CSV, beside a bare COPY and merge of the same file.

python -m benchmarks.importing DATA_FOLDER [--rows 1000000]
"""

import contextlib
import csv
import functools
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
from psycopg import Copy, sql

from benchmarks.corpus import real_songs
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from versebase.tables.terminal import print_table

_DATABASE = "importing_benchmark"
_HEADER = ("title", "tag", "artist", "year", "views", "features", "lyrics", "id")
# No checks, conversions or account: the server only drops repeated rows.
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
    songs = real_songs(data / "genres.csv.gz", rows)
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
    with Database("postgres").connect_unmigrated() as server:
        server.execute(drop)
        Database.named(_DATABASE).connect(create=True).close()
        server.execute("checkpoint")  # so that neither side pays for the other's writes
        try:
            yield
        finally:
            server.execute(drop)


def _send_bytes(copy: Copy, dump: Path) -> None:
    with dump.open("rb") as stream:
        while block := stream.read(2**20):
            copy.write(block)


def _send_rows(copy: Copy, dump: Path) -> None:
    with dump.open(encoding="utf-8", newline="") as stream:
        for row in itertools.islice(csv.reader(stream), 1, None):
            copy.write_row(row)


def _bare(send: Callable[[Copy, Path], None], options: str, dump: Path) -> None:
    with Database.named(_DATABASE).connect(create=True) as connection, connection.transaction():
        connection.execute(_BARE_TABLE)
        with connection.cursor().copy(f"copy incoming from stdin ({options})") as copy:
            send(copy, dump)
        connection.execute(_BARE_MERGE)


def _versebase_import(dump: Path) -> str:
    command = [sys.executable, "-m", "versebase", "import", "--db", _DATABASE, str(dump)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException("The import failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"peak {megabytes:.0f} MB, {usage.ru_utime + usage.ru_stime:.1f} CPU-seconds"


_LOADERS: dict[str, Callable[[Path], str | None]] = {
    "bare, the server parses": functools.partial(_bare, _send_bytes, "format csv, header"),
    "bare, Python parses": functools.partial(_bare, _send_rows, "format text"),
    "versebase import": _versebase_import,
}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rows", type=click.IntRange(1), default=1_000_000)
def main(data: Path, rows: int) -> None:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder, "song_lyrics.csv")
        write_dump(data, dump, rows)
        title = f"{rows:,} rows, {dump.stat().st_size / 2**20:,.0f} MB"
        for name, load in _LOADERS.items():
            with _empty_database():
                start = time.perf_counter()
                usage = load(dump)
                results.append((name, time.perf_counter() - start, psutil.getloadavg()[0], usage))
                with Database.named(_DATABASE).connect(create=True) as connection:
                    if scalar(connection, "select count(*) from raw.records") != rows:
                        raise click.ClickException(f"{name}: rows are missing.")
    ours = results[-1][1]
    print_table(
        ("loader", "seconds", "rows/s", "import / this", "load average", "the command"),
        [
            (
                name,
                f"{seconds:.1f}",
                f"{rows / seconds:,.0f}",
                f"{ours / seconds:.2f}",
                f"{load:.1f}",
                usage,
            )
            for name, seconds, load, usage in results
        ],
        title=title,
    )


if __name__ == "__main__":
    main()
