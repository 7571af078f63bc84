"""Songs as experiments read them. Load them inside `lyricsdb.freshness.current_marts`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xxhash
from psycopg import sql

from lyricsdb.bulk import column_list
from lyricsdb.catalog import read_catalog
from lyricsdb.connection import Connection
from lyricsdb.frames import read_frame
from lyricsdb.freshness import built_versions
from ml.arrays import Array

EMBEDDING = "embedding"
_SONGS_A_QUERY = 5_000
_ARRAY_HEADER_BYTES = 20


@dataclass(frozen=True)
class Corpus:
    """`songs`, `values` and `embeddings` have a row for each song. NaN stands for NULL."""

    # song_id, artist_id, group_id, text_id, artist, title, source, year, lyrics
    songs: pd.DataFrame
    # A row for each column of `values`.
    catalog: pd.DataFrame
    values: Array
    embeddings: Array | None
    versions: dict[str, str]

    def __len__(self) -> int:
        return len(self.songs)

    def take(self, rows: Array) -> "Corpus":
        return replace(
            self,
            songs=self.songs.iloc[rows].reset_index(drop=True),
            values=self.values[rows],
            embeddings=None if self.embeddings is None else self.embeddings[rows],
        )

    def without(self, families: Collection[str]) -> "Corpus":
        kept = ~self.catalog["family"].isin(families).to_numpy()
        return replace(
            self,
            catalog=self.catalog[kept].reset_index(drop=True),
            values=np.ascontiguousarray(self.values[:, kept]),
            versions={name: v for name, v in self.versions.items() if name not in families},
        )

    def rows_of(self, song_ids: Iterable[int]) -> Array:
        """The row of each song; -1 for one that is not here."""
        return np.asarray(pd.Index(self.songs["song_id"]).get_indexer(pd.Index(song_ids)))

    def digest(self, labels: pd.DataFrame) -> str:
        """Changes with any song, text, value or label."""
        state = xxhash.xxh3_64()
        identity = self.songs[["song_id", "artist_id", "group_id", "text_id", "source"]]
        for frame in (identity, self.catalog[["name"]], labels):
            state.update(frame.to_csv(index=False).encode())
        for array in (self.values, self.embeddings):
            if array is not None:
                state.update(np.ascontiguousarray(array).reshape(-1).data)
        return state.hexdigest()


def lacking_families(versions: Iterable[str], installed: Collection[str]) -> list[str]:
    """Those that a model could not do without here. It has weights for songs with no embedding."""
    return sorted(set(versions).difference(installed, [EMBEDDING]))


def _load_embeddings(connection: Connection, text_ids: Sequence[int], version: str) -> Array | None:
    found = {}
    for start in range(0, len(text_ids), _SONGS_A_QUERY):
        rows = connection.execute(
            "select text_id, array_send(vector) from features.embedding "
            "where text_id = any(%s) and version = %s and cardinality(vector) > 0",
            [text_ids[start : start + _SONGS_A_QUERY], version],
            binary=True,
        )
        for text_id, packed in rows:
            # PostgreSQL sends a length before each item.
            found[text_id] = np.frombuffer(packed, ">f4", offset=_ARRAY_HEADER_BYTES)[1::2]
    return stack_vectors([found.get(text_id) for text_id in text_ids])


def stack_vectors(vectors: Sequence[Array | Sequence[float] | None]) -> Array | None:
    width = max((len(vector) for vector in vectors if vector is not None), default=0)
    absent = np.full(width, np.nan)
    return np.array([absent if v is None else v for v in vectors], np.float32) if width else None


def load_corpus(
    connection: Connection, song_ids: Iterable[int], *, embeddings: bool = False
) -> Corpus:
    """These usable songs, once each, in order of `song_id`."""
    ids = sorted(set(map(int, song_ids)))
    catalog = read_catalog(connection)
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
    versions = built_versions(connection)
    vectors = None
    if embeddings and EMBEDDING in versions:
        vectors = _load_embeddings(connection, songs["text_id"].tolist(), versions[EMBEDDING])
    if vectors is None:
        versions.pop(EMBEDDING, None)
    return Corpus(songs, catalog, values, vectors, versions)


def sample_songs(song_ids: Iterable[int], most: int) -> list[int]:
    """At most `most` songs. Ids are hashes, so the lowest are a fair sample, and a stable one."""
    return sorted(set(song_ids))[:most]
