"""`dbt run` and the heavy views on a large corpus, without waiting for its ETL.

    python -m benchmarks.marts DATA_FOLDER [SONGS]

A sample of real songs goes through the ETL. Its rows are then copied under new ids, and random
features are added up to 750. Use an empty VERSEBASE_HOME: all of the server's CPU time is counted.
"""

import math
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import measuring
from benchmarks.corpus import real_songs, write_songs
from lyricsdb.connection import Connection, scalar
from lyricsdb.database import Database

SAMPLE_SIZE = 500
FEATURE_COUNT = 750
DATABASE = "benchmark_marts"
TABLES = ["raw.records", "features.terms", "lyrics.artists", "lyrics.choices"]
TABLES += ["lyrics.song_records", "lyrics.songs", "lyrics.texts", "lyrics.versions"]
IDS = {"artist_id", "group_id", "input_id", "record_id", "song_id", "text_id"}
READS = {
    "one song's z-scores": "marts.song_features_zscore "
    "where song_id = (select min(song_id) from marts.song_features)",
    "one artist's profile": "marts.artist_profiles "
    "where artist_id = (select min(artist_id) from marts.songs)",
    "genre_profiles": "marts.genre_profiles",
    "feature_trends, all genres together": "marts.feature_trends where genre = 'all'",
    "lexical_novelty": "marts.lexical_novelty",
}


def pad_features(connection: Connection) -> None:
    missing = FEATURE_COUNT - scalar(connection, "select count(*) from features.catalog")
    columns = "".join(f", random()::real as padding_{number}" for number in range(missing))
    connection.execute(
        f"""
        create table features.padding as select text_id, '1' as version{columns} from lyrics.texts;
        alter table features.padding add primary key (text_id);
        insert into features.families (name, description, keyed_by, version, has_vector)
        values ('padding', 'Random.', 'text', '1', false);
        insert into features.catalog
            (name, family, position, feature_sets, description, citation, depends_on_length)
        select 'padding_' || n, 'padding', 1000 + n, '{{}}', 'Random.', '', false
        from generate_series(0, {missing - 1}) as n
        """
    )


def multiply(connection: Connection, table: str, times: int) -> None:
    names = [column.name for column in connection.execute(f"table {table} limit 0").description]
    values = [f"hashint8extended({n}, copy)" if n in IDS else f'"{n}"' for n in names]
    connection.execute(
        f"insert into {table} select {', '.join(values)} "
        f"from generate_series(1, {times - 1}) as copy, {table}"
    )


def main(data: Path, size: int) -> None:
    with Database("postgres").connect_unmigrated() as server:
        server.execute(f"drop database if exists {DATABASE}")
    os.environ["VERSEBASE_DB"] = DATABASE  # for the commands that are timed
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "sample.csv")
        write_songs(sample, real_songs(data / "charts.csv.gz", SAMPLE_SIZE))
        measuring.versebase("import", sample)
    measuring.versebase("etl")
    with Database.named().connect(create=True) as connection:
        pad_features(connection)
        times = math.ceil(size / scalar(connection, "select count(*) from lyrics.songs"))
        families = connection.execute("select name from features.families").fetchall()
        for table in TABLES + [f"features.{name}" for (name,) in families]:
            multiply(connection, table, times)
        for (name,) in families:  # the ETL writes them in the order of their keys
            connection.execute(f"cluster features.{name} using {name}_pkey")
        connection.execute("vacuum analyze")
        connection.execute("checkpoint")
        print(f"{scalar(connection, 'select count(*) from lyrics.songs'):,} songs")
    for run in ("first", "again"):
        print(f"{'dbt run, ' + run:40}{measuring.versebase('dbt', 'run')}", flush=True)
    for name, rows in READS.items():
        print(
            f"{name:40}{measuring.versebase('sql', '--csv', f'select * from {rows}')}", flush=True
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100_000)
