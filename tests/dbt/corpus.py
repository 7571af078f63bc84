"""A corpus small enough to check by hand, written into the ETL's tables without running it."""

import datetime
import functools
import os
import subprocess
import sys
from pathlib import Path

from etl.family import Family, Feature
from etl.registry import Installed, installed_versions
from etl.store.publish import publish
from lyricsdb import freshness
from lyricsdb.database import Database
from lyricsdb.songs.identity import song_id
from lyricsdb.songs.linking import link_songs
from lyricsdb.songs.records import Record, add_records
from versebase.actions.dbt import dbt_environment

ARTIST = "The Tin Larks"
FORMULA = "=1+1"
ODD_LABEL = "Sea 'n' Shanty, 100%"
KITE = "Kites climb ☂ but we stay\n\nif the rope should fray"
# Title: words, hum_count, sweet_ratio. A tenth of the words hum, plus 0 to 2, in both decades.
SONGS = {
    "Kite": (11, 1, 0.0),
    "Rope": (20, 2, 0.25),
    "Pier": (30, 5, 0.5),
    "Gull": (100, 10, 0.5),
    "Tide": (110, 13, 0.75),
    "Mast": (120, 12, 1.0),
    FORMULA: (40, 4, None),
    "Essay": (900, 500, 0.5),
    "Broken": (50, 5, 0.5),
}
MUSIC = [title for title in SONGS if title not in ("Essay", "Broken")]
TERMS = {"Kite": ["kite", "sea"], "Rope": ["rope", "sea"], "Pier": ["sea"], "Essay": ["kite"]}
LOGGED_RUNS = """
    insert into ml.runs (run_id, digest, task, settings, seed, song_count, data_digest,
                         code_version, feature_versions, finished_at)
    select id, id, 'year', '{}', 0, 9, '', '', '{}', finished::timestamptz
    from (values (1, '2020-01-02'), (2, '2020-01-01'), (3, null)) as runs (id, finished);
    insert into ml.scores (run_id, target, variant, protocol, feature_set, classifier,
                           metric, score, ci_low, ci_high)
    select run_id, 'all', 'default', 'strict', 'LX', classifier, metric, score, 0, 1
    from ml.runs,
        (values ('low', 0.1), ('high', 0.9)) as models (classifier, score),
        unnest(array['mae', 'accuracy']) as metric
"""


def about(title, **facts):
    return Record(artist=ARTIST, title=title, **facts)


def id_of(title):
    return song_id(ARTIST, title)


RECORDS = [
    about("Kite", genres=["Hip-Hop"], album_year=2005, release_year=1991, extra={"mood": "calm"}),
    about("Kite", genres=["RAP"], release_year=702, energy=0.5),
    about("Kite", genres=["Jazz"], genre_level="artist"),
    about("Rope", genres=["hip hop", "Zydeco"], album_year=1900, chart="year-end", chart_year=1992),
    about("Pier", genres=["pop", "hip-hop/rnb"], release_year=1993),
    about("Gull", genres=["Heavy Metal"], album_year=2001, extra={"mood": "wild"}),
    about("Gull", chart="weekly", chart_date=datetime.date(2003, 5, 3), chart_rank=10),
    about("Tide", genres=["Not Available"], release_year=2002),
    about("Tide", genres=["blues"], genre_level="album"),
    about("Tide", chart="year-end", chart_year=2002, chart_rank=11),
    about("Mast", release_year=2003, chart="top songs", chart_rank=77),
    about(FORMULA, genres=[ODD_LABEL], release_year=2099),
    about("Essay", genres=["misc"], release_year=1995, playlist="Dawn", playlist_owner="ann"),
    about("Broken", genres=["rap"], release_year=1995),
    about("Unsung", genres=["rap"], playlist="Dawn", playlist_owner="ann", playlist_position=3),
    about("Kite", playlist="Dawn", playlist_owner="ann", playlist_position=1, source="old.csv"),
    about("Kite", playlist="Dawn", playlist_owner="ann", playlist_position=4, source="new.csv"),
    about("Rope", playlist="Dawn", playlist_owner="ann", playlist_position=2, source="new.csv"),
    about("Kite", playlist="Dawn", playlist_owner="bo", playlist_position=1),
    about("Gull", playlist="Dusk", playlist_external_id="1"),
    about("Tide", playlist="Dusk", playlist_external_id="2"),
]


def publish_toy(connection, *names, version="1"):
    """Declare a family with these features, and another that is skipped."""
    features = [
        Feature(name, f"It's {name}.", ("LX" if "hum" in name else "SE",),
                "Fang 2016, 3.1; Vale 1999", depends_on_length=name.endswith("_count"))
        for name in names
    ]  # fmt: skip
    absent = [Feature("absent_ratio", "Needs a lexicon.", ("SE",), "Nobody")]
    publish(
        connection,
        [
            Installed(Family("toy", "A toy.", features, dict), version),
            Installed(Family("absent", "Skipped.", absent, dict), None, "No lexicon."),
        ],
    )


def stamp(connection, state=""):
    freshness.mark_started(connection)
    versions = installed_versions()
    freshness.mark_built(connection, freshness.raw_digest(connection), versions, state)


def _choose(connection, title, status, record_id=None, text_id=None):
    connection.execute(
        "insert into lyrics.choices (song_id, status, record_id, text_id, group_id, "
        "agreeing_source_count, contradicting_source_count, rule, records_digest) "
        "values (%s, %s, %s, %s, %s, 1, 0, '', 0)",
        [id_of(title), status, record_id, text_id, text_id],
    )


def fill(connection):
    texts = {title: " ".join(["la"] * words) for title, (words, _, _) in SONGS.items()}
    texts["Kite"] = KITE
    versions = {title: about(title, lyrics=text, source="site") for title, text in texts.items()}
    add_records(connection, [*RECORDS, *versions.values()], file_name="songs.csv")
    link_songs(connection)
    publish_toy(connection, "hum_count", "sweet_ratio", "order")
    _choose(connection, "Unsung", "no_lyrics")
    for text_id, (title, (_, hums, sweet)) in enumerate(SONGS.items()):
        record_id = versions[title].record_id
        _choose(connection, title, "ok", record_id, text_id)
        statements = {
            "lyrics.texts (text_id, text)": (text_id, texts[title]),
            "lyrics.versions (record_id, cleaner_version, status, text_id)":
                (record_id, "1", "ok", text_id),
            "features.toy": (text_id, "1", hums, sweet, 7),
        }  # fmt: skip
        if terms := TERMS.get(title):
            statements["features.terms"] = (
                text_id,
                "content_lemmas",
                "toy",
                terms,
                [1, 3][: len(terms)],
            )
        for table, row in statements.items():
            connection.execute(f"insert into {table} values ({','.join(['%s'] * len(row))})", row)
    connection.execute(
        """
        insert into features.failures values (8, 'toy', '1', 'It broke.');
        insert into features.evidence values
            (0, 'connectives', 'toy', '{14,27}', '{17,29}', '{1,2}', '{0,1}',
             '{Comparison.Contrast,Contingency.Condition}'),
            (0, 'rhymes', 'toy', '{21,46}', '{25,50}', '{1,2}', '{0,0}', '{end,end}')
        """
    )
    stamp(connection)


def start_plain_dbt(*arguments):
    """dbt as a user runs it after `eval "$(versebase env)"`."""
    return subprocess.Popen(
        [Path(sys.executable).with_name("dbt"), *arguments],
        env={**os.environ, **dbt_environment(Database.named())},
        stdout=subprocess.PIPE,
        text=True,
    )


def finish(process):
    output, _ = process.communicate()
    assert process.returncode == 0, output


@functools.cache
def built_template(new_database):
    """The name of a database that holds the corpus after a plain `dbt run`, with no `dbt seed`."""
    with new_database() as connection:
        fill(connection)
        finish(start_plain_dbt("run"))
        return connection.info.dbname
