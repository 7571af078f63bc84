"""Choosing and reading the songs of an experiment, and noting what is left out."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lyricsdb.catalog import named, read_catalog, read_families
from lyricsdb.connection import Connection, scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.freshness import current_marts
from ml.data.corpus import AUDIO_FAMILIES, Corpus, load_corpus, sample_songs, vector_only_families
from ml.data.folds import chaining_covers
from ml.data.labels import is_quantity
from ml.data.options import Options
from ml.names import ALL

_MISSING = {
    "genre": "No usable song has a single genre.\nImport a file with a genre column, or crawl.",
    "year": "No usable song has a year.\nImport a file with a year column, or crawl.",
    "popularity": "No usable song has a chart rank.\nImport a chart or a list of top songs.",
    "playlist": "No usable song is in a playlist.\nImport a playlist, and crawl for its lyrics.",
}

# Pairs of what was left out and why.
Skips = list[tuple[str, str]]


class TooLittleData(UserError):
    """A score would mean nothing. `versebase run` says so and goes on to the next task."""


class NoValues(TooLittleData):
    def __init__(self, feature_set: str) -> None:
        super().__init__(
            f"These songs have no value of {feature_set} that a model may read.\n"
            "Choose another --set. A label that comes from a feature rules out its family."
        )


def as_target(name: str) -> str:
    """`all` is the target of a whole run, so a class or playlist of that name goes by another."""
    return "all (label)" if name == ALL else name


@dataclass(frozen=True)
class Loader:
    """Reads from marts that cannot change meanwhile. `open_marts` gives one."""

    connection: Connection
    background: Connection | None
    options: Options
    installed: Mapping[str, str]
    skips: Skips = field(default_factory=list)

    def labels(self, **instead: Any) -> pd.DataFrame:
        """Those of the selection, or of one that differs from it in these fields."""
        labels = replace(self.options.selection, **instead).labels(self.connection)
        if is_quantity(labels):
            return labels
        labels = labels.replace({"label": {ALL: as_target(ALL)}})
        return labels.sort_values(["song_id", "label"], ignore_index=True)

    def required_labels(self) -> pd.DataFrame:
        labels, selection, task = self.labels(), self.options.selection, self.options.task
        if len(labels):
            return labels
        if task in _MISSING and not (selection.where or selection.label_query):
            raise TooLittleData(_MISSING[task])
        raise TooLittleData(
            f"None of the chosen usable songs has a {task}.\nCheck --where and --labels."
        )

    def single_labels(self) -> pd.DataFrame:
        """One label for each song. Several numbers are averaged, and several classes are none."""
        labels, selection = self.required_labels(), self.options.selection
        if is_quantity(labels):
            return labels.groupby("song_id")[["label"]].mean().reset_index()
        torn = labels["song_id"].duplicated(keep=False)
        count = labels["song_id"][torn].nunique()
        if selection.label == "genre" and not selection.label_query:
            count = scalar(
                self.connection,
                "select count(*) from marts.songs "
                "where genre is null and genres <> '{}' and song_id = any(%s::bigint[])",
                [selection.song_ids(self.connection)],
            )
        self.skip_songs(count, f"each has more than one {selection.label}")
        return labels[~torn]

    def skip_songs(self, count: int, reason: str) -> None:
        if count:
            self.skips.append((f"{count:,} songs", reason))

    def corpus(self, song_ids: Iterable[int]) -> Corpus:
        """A family that default models do not read is there only if a --set names some of it."""
        families = read_families(self.connection)
        catalog = read_catalog(self.connection)
        asked = catalog["family"][named(catalog, *"+".join(self.options.selection.sets).split("+"))]
        unread = set(families.index[~families["in_default_models"]]).difference(asked)
        vectors = self.options.embeddings
        return load_corpus(self.connection, song_ids, vectors=vectors, without=unread)

    def labelled_corpus(self, labels: pd.DataFrame) -> Corpus:
        """The songs that every protocol can use, with the features that models may read."""
        song_ids = sample_songs(labels["song_id"], self.options.max_songs)
        self.skip_songs(labels["song_id"].nunique() - len(song_ids), "beyond --max-songs")
        return self.without_label_sources(self.without_chains(self.corpus(song_ids)))

    def without_chains(self, corpus: Corpus) -> Corpus:
        if not len(corpus) or "strict" not in self.options.protocols:
            return corpus
        covers = chaining_covers(corpus.songs)
        if not covers.any():
            return corpus
        reason = "they would tie too many artists into one fold"
        self.skips.append((f"{covers.sum():,} covers", reason))
        return corpus.take(np.flatnonzero(~covers))

    def without_label_sources(self, corpus: Corpus) -> Corpus:
        """Blanks the families of the features that the label is, or that its query names.

        A model that may read valence scores very well at telling valence. Whole families go,
        because their features follow from one another.
        """
        query = self.options.selection.label_query or ""
        words = {self.options.task.lower(), *re.findall(r"\w+", query.lower())}
        sources = corpus.catalog[corpus.catalog["name"].isin(words)]
        families = set(sources["family"])
        if not families:
            return corpus
        if families.intersection(AUDIO_FAMILIES):
            families.update(AUDIO_FAMILIES)
        reason = f"the label comes from {', '.join(sources['name'])}"
        self.skips.extend((f"the {family} features", reason) for family in sorted(families))
        values = np.where(corpus.of_families(families), np.float32("nan"), corpus.values)
        vectors = {name: its for name, its in corpus.vectors.items() if name not in families}
        return replace(corpus, values=values, vectors=vectors)

    def without_lacking_families(self, corpus: Corpus) -> Corpus:
        """`predict` computes a song's features, so a saved model reads only those that run here."""
        optional = vector_only_families(self.connection)
        lacking = sorted(set(corpus.versions).difference(self.installed, optional))
        self.skips.extend((f"the {n} features", "they cannot be computed here") for n in lacking)
        return corpus.without(lacking) if lacking else corpus


@contextlib.contextmanager
def open_marts(
    connection: Connection, options: Options, installed: Mapping[str, str]
) -> Iterator[Loader]:
    """Holds this database's marts, and those of any background, as they are for the whole block."""
    with current_marts(connection, installed), contextlib.ExitStack() as stack:
        name, background = options.background, None
        if name == connection.info.dbname:
            raise UserError(
                "--background names the database in use.\nName another corpus's database."
            )
        try:
            if name:
                background = stack.enter_context(Database.named(name).connect(create=False))
                stack.enter_context(current_marts(background, installed))
        except UserError as error:
            cause = str(error).partition("\n")[0]
            raise UserError(
                f"The background {name!r} cannot be used. {cause}\n"
                f"Fill or update it with `versebase run --db {name} FILE`."
            ) from error
        yield Loader(connection, background, options, installed)
