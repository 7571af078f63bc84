"""Ranking the songs that fit a playlist."""

import difflib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.errors import UserError
from lyricsdb.songs.external_ids import load_ids
from ml.data.corpus import Corpus
from ml.data.loading import Loader, as_target
from ml.data.memberships import Memberships, load_memberships
from ml.model import storage
from ml.model.blocks import Inputs
from ml.model.importance import Importance, playlist_traits
from ml.model.playlists import Pairs, PlaylistClassifier, PlaylistModel

_FEWEST_SONGS = 3
_FEWEST_CANDIDATES = 10


@dataclass(frozen=True)
class Recommendation:
    name: str
    playlist: Corpus
    # song_id, artist, title, score and any ids, best first. None if there are too few other songs.
    ranked: pd.DataFrame | None
    traits: list[Importance]


def _find_playlist(connection: Connection, asked: str) -> str:
    known = connection.execute("select distinct playlist, name from marts.playlist_tracks")
    names: dict[str, str] = dict(known.fetchall())
    if asked in names:
        return asked
    matches = sorted(p for p in names if asked.casefold() in (p.casefold(), names[p].casefold()))
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UserError(
            f"Several playlists are named {asked!r}.\nChoose: {'; '.join(matches[:10])}"
        )
    near = difflib.get_close_matches(asked, names, 3) or sorted(names)[:3]
    raise UserError(
        f"No playlist is named {asked!r}.\n"
        f"Try {', '.join(map(repr, near))}, or another from marts.playlist_tracks."
    )


def _model(loader: Loader, data: Memberships, inputs: Inputs) -> PlaylistModel:
    """The saved model if it was trained on just these songs and features; else a new one."""
    latest = storage.latest_model(loader.connection, "playlist", loader.installed)
    if latest and latest.data_digest == data.digest:
        saved = storage.load_model(latest.path)
        is_current = saved.feature_versions == data.corpus.versions
        if is_current and isinstance(saved.model, PlaylistModel):
            return saved.model
    return PlaylistClassifier().fit(inputs, data.members.T).model_


def recommend(loader: Loader, playlist: str) -> Recommendation:
    data = load_memberships(loader)
    name = _find_playlist(loader.connection, playlist)
    label = as_target(name)
    place = data.names.index(label) if label in data.names else None
    if place is None or len(members := data.songs_of(place)) < _FEWEST_SONGS:
        raise UserError(
            f"{name!r} has fewer than {_FEWEST_SONGS} songs with usable lyrics.\n"
            "Fetch them with `versebase run --crawl FILE`; `versebase status` says what is missing."
        )
    songs = data.corpus.songs
    # Another version of a song that it has is no recommendation.
    candidates = np.flatnonzero(~songs["group_id"].isin(songs["group_id"].iloc[members]))
    if len(candidates) < _FEWEST_CANDIDATES:
        return Recommendation(name, data.corpus.take(members), None, [])
    inputs = Inputs.of(data.corpus)
    model, pairs = _model(loader, data, inputs), Pairs(candidates, np.zeros_like(candidates))
    scores = model.chances(model.evidence(inputs, data.members[[place]], inputs, pairs))
    ranked = (
        songs.iloc[candidates]
        .assign(score=scores)
        .sort_values(["score", "song_id"], ascending=False)
        .drop_duplicates("group_id")[["song_id", "artist", "title", "score"]]
    )
    ids = load_ids(loader.connection, ranked["song_id"].tolist())
    if loader.background:
        ids = ids.combine_first(load_ids(loader.background, ranked["song_id"].tolist()))
    traits = list(playlist_traits(inputs, songs["artist_id"].to_numpy(), {name: members}))
    return Recommendation(name, data.corpus.take(members), ranked.join(ids, on="song_id"), traits)
