"""Every stage and family, timed through the commands that users call, beside the peers.

python -m benchmarks.speed DATA_FOLDER --peer-python peer/bin/python --size 100 --size 10000

Sizes up to the number of real songs use real songs; larger ones recombine their stanzas.
"""

import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

import click

from benchmarks import measuring
from benchmarks.corpus import real_songs, recombined, write_songs
from etl.annotate.pipeline import pipeline_folder
from etl.registry import installed_versions
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.server import control

CORPORA = ("genres", "charts", "playlist_songs")
PEER_SONGS = 500
LOAD = "import versebase; versebase.load('marts.song_features')"
READ_SQL = """
import pandas, sqlalchemy
from lyricsdb.database import Database
engine = sqlalchemy.create_engine('postgresql+psycopg://', creator=Database.named().connect)
pandas.read_sql('select * from marts.song_features', engine)
"""


def _real(data: Path) -> list[dict[str, str]]:
    songs = [
        {name: song.get(name, "") for name in ("artist", "title", "genre", "lyrics")}
        for corpus in CORPORA
        for song in real_songs(data / f"{corpus}.csv.gz", 10**6)
    ]
    distinct = list({(s["artist"].lower(), s["title"].lower()): s for s in songs}.values())
    random.Random(0).shuffle(distinct)
    return distinct


def _peer_rate(python: Path, songs: list[dict[str, str]], folder: Path) -> float:
    write_songs(folder / "peer.csv", songs[:PEER_SONGS])
    script = Path(__file__).with_name("peer.py")
    output = subprocess.check_output([python, script, pipeline_folder(), folder / "peer.csv"])
    result = json.loads(output)
    print(f"  TextDescriptives, {result['values']} values: {result['rate']:.1f} songs a CPU second")
    return result["rate"]


def _fresh_etl(file: Path, database: str, *options: str) -> measuring.Cost:
    os.environ["VERSEBASE_DB"] = database  # for the commands that are timed
    Database.named().connect(create=True).close()
    print(f"  {'import':28}{measuring.versebase('import', file)}")
    cost = measuring.versebase("etl", *options)
    print(f"  {' '.join(['etl', *options]):28}{cost}")
    return cost


def _measure(file: Path, size: int, peer: float | None, thorough: bool) -> None:
    one_core = _fresh_etl(file, f"one_core_{size}", "--workers=1") if thorough else None
    etl = _fresh_etl(file, f"songs_{size}")
    with Database.named().connect(create=True) as connection:
        usable = scalar(connection, "select count(*) from lyrics.choices where status = 'ok'")
    rate = usable / etl.cpu_seconds
    print(
        f"    {usable:,} usable: {rate:.1f} a CPU second, {etl.seconds / usable * 1e3:.2f} ms each"
    )
    if peer:
        print(f"    {rate / peer:.2f}x the peer")
    if one_core:
        print(f"    {one_core.seconds / etl.seconds:.2f}x one core")
    print(f"  {'etl, nothing to do':28}{measuring.versebase('etl')}")
    dbt = measuring.versebase("dbt", "run")
    print(f"  {'dbt run':28}{dbt}  {dbt.cpu_seconds / etl.cpu_seconds:.1%} of etl's CPU")
    with Database.named().connect(create=True) as connection:
        stored = scalar(connection, "select pg_database_size(current_database())")
    print(f"    {stored / usable / 1000:.1f} kB a song on disk")
    load, read_sql = measuring.python("-c", LOAD), measuring.python("-c", READ_SQL)
    print(f"  {'pandas.read_sql':28}{read_sql}")
    print(f"  {'versebase.load':28}{load}  {read_sql.cpu_seconds / load.cpu_seconds:.1f}x by CPU")
    print(f"  {'report':28}{measuring.versebase('report')}")
    for family in sorted(installed_versions().keys() - {"cleaner"}) if thorough else ():
        cost = measuring.versebase("etl", "--recompute", family)
        print(f"  {'recompute ' + family:28}{cost}  {etl.seconds / cost.seconds:.1f}x the full run")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--size", "sizes", type=int, multiple=True, default=(100, 10_000, 100_000))
@click.option("--peer-python", type=click.Path(exists=True, path_type=Path))
@click.option("--thorough-at", default=10_000, help="The size that also times each family.")
def main(data: Path, sizes: tuple[int, ...], peer_python: Path | None, thorough_at: int) -> None:
    real = _real(data)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ |= {"VERSEBASE_HOME": name, "VERSEBASE_EMBEDDING_MODEL": "off"}
        try:
            for size in sizes:
                print(f"{size:,} songs", flush=True)
                songs = real[:size] if size <= len(real) else recombined(real, size)
                write_songs(folder / "songs.csv", songs)
                peer = _peer_rate(peer_python, songs, folder) if peer_python else None
                _measure(folder / "songs.csv", size, peer, size == thorough_at)
        finally:
            control.stop()


if __name__ == "__main__":
    main()
