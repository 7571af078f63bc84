"""Playlists and the songs that they are told apart from, here and in a background database."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from etl.versions import installed_versions
from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.freshness import current_marts
from ml.arrays import Array, Matrix
from ml.data.corpus import EMBEDDING, Corpus, load_corpus, sample_songs
from ml.data.selection import Selection
from ml.experiments.songs import Skips, required_labels, without_label_sources
from ml.labels import ALL, RENAMED_ALL
from ml.options import Options

SMALLEST_PLAYLIST = 8


@dataclass(frozen=True)
class Memberships:
    corpus: Corpus
    names: list[str]
    # Playlists x songs.
    members: Matrix
    digest: str
    skips: Skips

    def songs_of(self, playlist: int) -> Array:
        return np.sort(self.members[[playlist]].indices)

    def keep(self, playlists: list[int]) -> "Memberships":
        names = [self.names[playlist] for playlist in playlists]
        return replace(self, names=names, members=self.members[playlists])


def _load_background(own: Connection, name: str, options: Options, most: int) -> Corpus:
    if name == own.info.dbname:
        raise UserError("--background names the database in use.\nName another corpus's database.")
    try:
        with (
            Database.named(name).connect(create=False) as connection,
            current_marts(connection, installed_versions()),
        ):
            song_ids = sample_songs(Selection().song_ids(connection), most)
            return load_corpus(connection, song_ids, embeddings=options.embeddings)
    except UserError as error:
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"The background {name!r} cannot be used. {cause}\n"
            f"Fill or update it with `versebase run --db {name} FILE`."
        ) from error


def _joined(own: Corpus, background: Corpus, tracks: list[int]) -> Corpus:
    """Keeps only what both have, lest a value's absence give a song's database away.

    The background loses every version of our songs, and of the playlists' `tracks` that have no
    lyrics here: they would be tested as negatives, and recommended to their own playlist.
    """
    repeats = background.songs["song_id"].isin(tracks)
    for key in ("song_id", "text_id", "group_id"):
        repeats |= background.songs[key].isin(own.songs[key])
    groups = background.songs["group_id"]
    other = background.take(np.flatnonzero(~groups.isin(groups[repeats])))
    versions = {name: v for name, v in own.versions.items() if other.versions.get(name) == v}
    shared = own.catalog["family"].isin(versions).to_numpy()
    theirs = pd.Index(other.catalog["name"]).get_indexer(pd.Index(own.catalog["name"][shared]))
    values = np.vstack([own.values[:, shared], other.values[:, theirs]])
    known = [np.isfinite(part).mean(axis=0) for part in np.split(values, [len(own)]) if len(part)]
    values[:, np.min(known, axis=0) < np.max(known, axis=0) / 2] = np.nan
    embeddings = None
    if EMBEDDING in versions and own.embeddings is not None and other.embeddings is not None:
        embeddings = np.vstack([own.embeddings, other.embeddings])
    songs = pd.concat([own.songs, other.songs], ignore_index=True)
    return Corpus(songs, own.catalog[shared].reset_index(drop=True), values, embeddings, versions)


def _absent_playlists(connection: Connection, present: set[str]) -> Skips:
    playlists = connection.execute(
        "select playlist, count(songs.song_id) from marts.playlist_tracks "
        "left join marts.training_songs as songs using (song_id) group by 1 order by 1"
    )
    filtered = "it does not pass --where, or the dbt vars that limit a playlist's size"
    return [
        (name, filtered if usable else "no song of it has usable lyrics")
        for name, usable in playlists
        if (RENAMED_ALL if name == ALL else name) not in present
    ]


def load_memberships(connection: Connection, options: Options) -> Memberships:
    """All playlists. Past `max_songs`, songs outside any playlist are the first to be left out."""
    skips: Skips = []
    with current_marts(connection, installed_versions()):
        tracks = required_labels(connection, options)
        listed = sample_songs(tracks["song_id"], options.max_songs)
        unlisted = set(options.selection.song_ids(connection)).difference(tracks["song_id"])
        song_ids = listed + sample_songs(unlisted, options.max_songs - len(listed))
        corpus = load_corpus(connection, song_ids, embeddings=options.embeddings)
        corpus = without_label_sources(corpus, options, skips)
        if not options.labels:
            skips += _absent_playlists(connection, set(tracks["label"]))
        all_tracks = connection.execute("select distinct song_id from marts.playlist_tracks")
        track_ids = [song_id for (song_id,) in all_tracks]
    if beyond := tracks["song_id"].nunique() + len(unlisted) - len(song_ids):
        skips.append((f"{beyond:,} songs", "beyond --max-songs"))
    if options.background:
        room = max(options.max_songs - len(corpus), 1)
        corpus = _joined(
            corpus, _load_background(connection, options.background, options, room), track_ids
        )
    tracks = tracks[tracks["song_id"].isin(listed)]
    playlists, names = pd.factorize(tracks["label"], sort=True)
    places = (playlists, corpus.rows_of(tracks["song_id"]))
    members = sparse.csr_array(
        (np.ones(len(tracks), np.float32), places), (len(names), len(corpus))
    )
    return Memberships(corpus, list(names), members, corpus.digest(tracks), skips)
