"""A database and a folder of files, as a user who corrects a corpus has them."""

import csv
import random
from pathlib import Path

from click.testing import CliRunner

from etl.clean.refresh import refresh_lyrics
from etl.ingest.importer import import_files
from etl.ingest.options import ImportOptions
from etl.run import run_etl
from lyricsdb.database import Database
from lyricsdb.process.executor import Workers
from lyricsdb.songs.linking import link_songs
from versebase.actions.dbt import run_dbt
from versebase.cli import versebase

CASES = Path(__file__).with_name("cases")
RELEASED = Path(__file__).parents[1] / "released" / "imports"
FOUR = "Boat Kite Roof Tide"
_WORDS = (
    "rain roof light porch name tide letter drawer window road morning river summer train garden "
    "shadow fire stone field door winter silver harbour candle bridge mountain paper boat wire "
    "walk keep leave count carry follow open call hold find wait turn burn sing watch bring"
).split()


def verse(seed):
    """Four invented lines that share next to no word pair with another seed's."""
    draw = random.Random(str(seed))
    lines = ("I {} the {} {} and {} {}".format(*draw.sample(_WORDS, 5)) for _ in range(4))
    return "\n".join(lines)


def song(title, artist="Ada Vale", **columns):
    return {"artist": artist, "title": title, "lyrics": verse(title), **columns}


def label(title, artist="Ada Vale", **columns):
    return {"artist": artist, "title": title, **columns}


def songs(titles, **columns):
    return [song(title, **columns) for title in titles.split()]


class Store:
    def __init__(self, connection, folder):
        self.db, self.folder = connection, folder
        self.said = ""

    def write(self, name, rows):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(rows, str):
            path.write_text(rows, encoding="utf-8")
            return path
        with path.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, list(dict.fromkeys(k for row in rows for k in row)))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def load(self, name, rows=None, **options):
        """Import a file, after writing it if there are rows. `said` is then its account."""
        path = self.folder / name if rows is None else self.write(name, rows)
        lines = []
        [account] = import_files(self.db, [path], ImportOptions(**options), report=lines.append)
        self.said = "\n".join(lines)
        return account

    def command(self, *arguments, succeeds=True):
        result = CliRunner().invoke(versebase, list(map(str, arguments)))
        assert (result.exit_code == 0) == succeeds, (result.output, result.exception)
        return result.output if succeeds else f"{result.output}{result.exception}"

    def edit(self, *arguments, succeeds=True):
        return self.command("edit", *arguments, succeeds=succeeds)

    def rows(self, query, *values):
        return self.db.execute(query, values or None).fetchall()

    def choose(self):
        link_songs(self.db)
        refresh_lyrics(self.db, Workers(1))

    def build(self):
        run_etl(self.db, Workers(1))
        run_dbt(Database.named(), "run", quiet=True)

    def lyrics(self):
        """Each song's title and chosen text, or its status if it is not usable."""
        self.choose()
        return sorted(
            self.rows(
                "select title, case status when 'ok' then text else status end from lyrics.songs "
                "join lyrics.choices using (song_id) left join lyrics.texts using (text_id)"
            )
        )

    def titles(self):
        return " ".join(title for title, _ in self.lyrics())

    def stated(self, expression):
        """For each title, the distinct values that are in force."""
        link_songs(self.db)
        return dict(
            self.rows(
                f"select songs.title, array_agg(distinct {expression}) "
                "from lyrics.songs join lyrics.statements using (song_id) "
                f"where {expression} is not null group by 1"
            )
        )

    def playlists(self):
        """The titles of each playlist in order, by its name and owner."""
        link_songs(self.db)
        rows = self.rows(
            "select playlist, playlist_owner, string_agg(title, ' ' order by playlist_position) "
            "from lyrics.statements where playlist is not null group by 1, 2"
        )
        return {(name, owner): titles for name, owner, titles in rows}
