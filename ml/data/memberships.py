"""Playlists and the songs that they are told apart from, here and in a background database."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from lyricsdb.connection import Connection
from ml.arrays import Array, Matrix
from ml.data.corpus import Corpus, load_corpus, sample_songs
from ml.data.loading import Loader, Skips, as_target
from ml.data.selection import Selection


@dataclass(frozen=True)
class Memberships:
    corpus: Corpus
    names: list[str]
    # Playlists x songs.
    members: Matrix
    digest: str

    def songs_of(self, playlist: int) -> Array:
        return np.sort(np.asarray(self.members[[playlist]].indices))

    def keep(self, playlists: list[int]) -> Memberships:
        names = [self.names[playlist] for playlist in playlists]
        return replace(self, names=names, members=self.members[playlists])

    def within(self, corpus: Corpus) -> Memberships:
        """The same playlists, among some of the songs."""
        members = self.members[:, self.corpus.rows_of(corpus.song_ids)]
        return replace(self, corpus=corpus, members=members)

    def of_songs(self, names: list[str], songs: list[Array]) -> Memberships:
        """Other playlists in the same corpus."""
        starts = np.cumsum([0, *map(len, songs)])
        parts = (np.ones(starts[-1], np.float32), np.concatenate(songs), starts)
        members = sparse.csr_array(parts, (len(names), len(self.corpus)))
        return replace(self, names=names, members=members)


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
    own = own.without([name for name, v in own.versions.items() if other.versions.get(name) != v])
    values = np.vstack([own.values, other.columns(own.catalog["name"])])
    known = [np.isfinite(part).mean(axis=0) for part in np.split(values, [len(own)]) if len(part)]
    values[:, np.min(known, axis=0) < np.max(known, axis=0) / 2] = np.nan
    both = sorted(own.vectors.keys() & other.vectors.keys())
    vectors = {name: np.vstack([own.vectors[name], other.vectors[name]]) for name in both}
    songs = pd.concat([own.songs, other.songs], ignore_index=True)
    return replace(own, values=values, vectors=vectors, songs=songs)


def _absent_playlists(connection: Connection, present: set[str]) -> Skips:
    playlists = connection.execute(
        "select playlist, count(songs.song_id) from marts.playlist_tracks "
        "left join marts.training_songs as songs using (song_id) group by 1 order by 1"
    )
    filtered = "it does not pass --where, or the dbt vars that limit a playlist's size"
    return [
        (name, filtered if usable else "no song of it has usable lyrics")
        for name, usable in playlists
        if as_target(name) not in present
    ]


def load_memberships(loader: Loader) -> Memberships:
    """All playlists. Past `max_songs`, songs outside any playlist are the first to be left out."""
    connection, options = loader.connection, loader.options
    tracks = loader.required_labels()
    listed = sample_songs(tracks["song_id"], options.max_songs)
    selected = options.selection.song_ids(connection)
    unlisted = set(selected).difference(tracks["song_id"])
    song_ids = listed + sample_songs(unlisted, options.max_songs - len(listed))
    corpus = loader.without_label_sources(loader.corpus(song_ids))
    if not options.selection.label_query:
        loader.skips.extend(_absent_playlists(connection, set(tracks["label"])))
    loader.skip_songs(len(selected) - len(song_ids), "beyond --max-songs")
    if loader.background:
        room = max(options.max_songs - len(corpus), 1)
        others = sample_songs(Selection().song_ids(loader.background), room)
        background = load_corpus(loader.background, others, vectors=bool(corpus.vectors))
        all_tracks = connection.execute("select distinct song_id from marts.playlist_tracks")
        corpus = _joined(corpus, background, [song_id for (song_id,) in all_tracks])
    tracks = tracks[tracks["song_id"].isin(listed)]
    playlists, names = pd.factorize(tracks["label"], sort=True)
    places = (playlists, corpus.rows_of(tracks["song_id"]))
    members = sparse.csr_array(
        (np.ones(len(tracks), np.float32), places), (len(names), len(corpus))
    )
    return Memberships(corpus, list(names), members, corpus.digest(tracks))
