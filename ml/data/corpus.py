"""Songs as experiments read them. Load them inside `lyricsdb.freshness.current_marts`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import xxhash
from psycopg import sql

from lyricsdb.bulk import batched, column_list
from lyricsdb.catalog import read_catalog, read_families
from lyricsdb.connection import Connection
from lyricsdb.errors import UserError
from lyricsdb.frames import read_frame
from lyricsdb.freshness import built_versions
from ml.arrays import Array

# Words a minute need the recording's length, which a file of lyrics alone does not give.
AUDIO_FAMILIES = ("acoustic", "pace")
_SONGS_A_QUERY = 5_000
_ARRAY_HEADER_BYTES = 20


@dataclass(frozen=True)
class Features:
    """`values` and each family's `vectors` have a row for each song. NaN stands for NULL."""

    # A row for each column of `values`.
    catalog: pd.DataFrame
    values: Array
    vectors: dict[str, Array]

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Array) -> Self:
        vectors = {family: its[rows] for family, its in self.vectors.items()}
        return replace(self, values=self.values[rows], vectors=vectors)

    def of_families(self, families: Collection[str]) -> Array:
        """Marks their columns."""
        return self.catalog["family"].isin(families).to_numpy()

    def columns(self, names: Iterable[str]) -> Array:
        return self.values[:, pd.Index(self.catalog["name"]).get_indexer(pd.Index(names))]

    def has_audio(self) -> Array:
        """A duration alone, which lyric sites give, does not count as audio."""
        known = np.isfinite(self.values[:, self.of_families(["acoustic"])])
        return np.asarray(2 * known.sum(axis=1) > known.shape[1])


@dataclass(frozen=True)
class Corpus(Features):
    # song_id, artist_id, group_id, text_id, artist, title, source, year, lyrics
    songs: pd.DataFrame
    # Of the cleaner, and of each family that was read.
    versions: dict[str, str]

    @property
    def song_ids(self) -> Array:
        return self.songs["song_id"].to_numpy()

    def take(self, rows: Array) -> Self:
        return replace(super().take(rows), songs=self.songs.iloc[rows].reset_index(drop=True))

    def without(self, families: Collection[str]) -> Self:
        kept = ~self.of_families(families)
        return replace(
            self,
            catalog=self.catalog[kept].reset_index(drop=True),
            values=np.ascontiguousarray(self.values[:, kept]),
            vectors={name: its for name, its in self.vectors.items() if name not in families},
            versions={name: its for name, its in self.versions.items() if name not in families},
        )

    def rows_of(self, song_ids: Iterable[int]) -> Array:
        """The row of each song; -1 for one that is not here."""
        return np.asarray(pd.Index(self.song_ids).get_indexer(pd.Index(song_ids)))

    def digest(self, labels: pd.DataFrame) -> str:
        """Changes with any song, text, value or label."""
        state = xxhash.xxh3_64()
        identity = self.songs[["song_id", "artist_id", "group_id", "text_id", "source"]]
        for frame in (identity, self.catalog[["name"]], labels):
            state.update(frame.to_csv(index=False).encode())
        for array in (self.values, *self.vectors.values()):
            state.update(np.ascontiguousarray(array).reshape(-1).data)
        return state.hexdigest()


def vector_only_families(connection: Connection) -> set[str]:
    """A model can do without these, as it also has weights for songs with no vector."""
    families, catalog = read_families(connection), read_catalog(connection, skipped_too=True)
    return set(families.index[families["has_vector"]]).difference(catalog["family"])


def stack_vectors(by_family: Mapping[str, Sequence[Sequence[float] | None]]) -> dict[str, Array]:
    """A matrix for each family of which any song has a vector."""
    stacked = {}
    for family, vectors in by_family.items():
        widths = {len(vector) for vector in vectors if vector is not None} - {0}
        if len(widths) > 1:
            raise UserError(
                f"The vectors of the family {family} differ in length.\n"
                "Give them one length, or leave them out with --no-embeddings."
            )
        if widths:
            absent = np.full(widths.pop(), np.nan)
            rows = [absent if vector is None or not len(vector) else vector for vector in vectors]
            stacked[family] = np.array(rows, np.float32)
    return stacked


def _read_vectors(
    connection: Connection, family: str, version: str, keys: pd.Series
) -> list[Sequence[float] | None]:
    query = sql.SQL(
        "select {key}, array_send(vector) from {table} "
        "where {key} = any(%s) and version = %s and cardinality(vector) > 0"
    ).format(key=sql.Identifier(str(keys.name)), table=sql.Identifier("features", family))
    found: dict[int, Any] = {}
    for part in batched(keys.tolist(), _SONGS_A_QUERY):
        for key, packed in connection.execute(query, [part, version], binary=True):
            # PostgreSQL sends a length before each item.
            found[key] = np.frombuffer(packed, ">f4", offset=_ARRAY_HEADER_BYTES)[1::2]
    return [found.get(key) for key in keys]


def load_corpus(
    connection: Connection,
    song_ids: Iterable[int],
    *,
    vectors: bool = False,
    without: Collection[str] = (),
) -> Corpus:
    """These usable songs, once each, in order of `song_id`, and `without` those families."""
    ids = sorted(set(map(int, song_ids)))
    catalog = read_catalog(connection)
    catalog = catalog[~catalog["family"].isin(without)].reset_index(drop=True)
    songs = read_frame(
        connection,
        """
        select
            song_id, artist_id, coalesce(group_id, text_id) as group_id, text_id,
            artist, title, source, year, lyrics
        from marts.songs where song_id = any(%s::bigint[]) order by song_id
        """,
        [ids],
    )
    query = sql.SQL(
        "select {} from marts.song_features where song_id = any(%s::bigint[]) order by song_id"
    ).format(column_list(catalog["name"]))
    values = np.empty((len(ids), len(catalog)), np.float32)
    for start in range(0, len(ids), _SONGS_A_QUERY):
        part = slice(start, start + _SONGS_A_QUERY)
        values[part] = read_frame(connection, query, [ids[part]]).to_numpy(np.float32)
    versions = {name: v for name, v in built_versions(connection).items() if name not in without}
    families = read_families(connection).query("has_vector")
    stored = {
        name: _read_vectors(connection, name, versions[name], songs[f"{keyed_by}_id"])
        for name, keyed_by in zip(families.index, families["keyed_by"], strict=True)
        if vectors and name in versions
    }
    found = stack_vectors(stored)
    for unread in vector_only_families(connection) - found.keys():
        versions.pop(unread, None)
    return Corpus(catalog, values, found, songs, versions)


def sample_songs(song_ids: Iterable[int], most: int) -> list[int]:
    """At most `most` songs. Ids are hashes, so the lowest are a fair sample, and a stable one."""
    return sorted(set(song_ids))[:most]
