"""Ranking the songs that fit a playlist."""

import difflib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lyricsdb.catalog import read_catalog
from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.songs.external_ids import load_ids
from ml.data.corpus import Corpus
from ml.experiments.matching import fit_for_recommending
from ml.experiments.memberships import Memberships, load_memberships
from ml.experiments.traits import Traits
from ml.labels import ALL, RENAMED_ALL
from ml.model import storage
from ml.model.inputs import Inputs
from ml.model.listing import latest_model
from ml.model.nearness import Pairs
from ml.model.playlists import Matcher
from ml.options import Options
from ml.runlog import Importance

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


def _matcher(connection: Connection, data: Memberships, inputs: Inputs) -> Matcher:
    """The saved model if it was trained on just these songs and features; else a new one."""
    latest = latest_model(connection, "playlist")
    if latest and latest.data_digest == data.digest:
        saved = storage.load_model(latest.path)
        if isinstance(saved.model, Matcher) and saved.feature_versions == data.corpus.versions:
            return saved.model
    return fit_for_recommending(inputs, data.members)


def _ids(connection: Connection, song_ids: list[int], background: str | None) -> pd.DataFrame:
    ids = load_ids(connection, song_ids)
    if background is None:
        return ids
    with Database.named(background).connect(create=False) as other:
        return ids.combine_first(load_ids(other, song_ids))


def recommend(
    connection: Connection, playlist: str, background: str | None = None
) -> Recommendation:
    data = load_memberships(connection, Options("playlist", background=background))
    name = _find_playlist(connection, playlist)
    label = RENAMED_ALL if name == ALL else name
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
    matcher = _matcher(connection, data, inputs)
    pairs = Pairs(candidates, np.zeros_like(candidates))
    scores = matcher.fit_of(matcher.evidence(inputs, data.members[[place]], inputs, pairs))
    ranked = (
        songs.iloc[candidates]
        .assign(score=scores)
        .sort_values(["score", "song_id"], ascending=False)
        .drop_duplicates("group_id")[["song_id", "artist", "title", "score"]]
    )
    ranked = ranked.join(_ids(connection, ranked["song_id"].tolist(), background), on="song_id")
    traits = Traits(inputs, songs).of(name, members)
    return Recommendation(name, data.corpus.take(members), ranked, traits)


def describe_traits(connection: Connection, traits: list[Importance]) -> str:
    if not traits:
        return "No single feature or word sets this playlist apart by more than chance would."
    meanings = read_catalog(connection, skipped_too=True).set_index("name")["description"]
    lines = ["What holds it together, in standard deviations from the average song:"]
    lines += [
        f"  {t.effect:+.1f} {t.name}: {meanings[t.name]}" for t in traits if t.kind == "feature"
    ]
    if words := [trait.name for trait in traits if trait.kind == "word"]:
        lines.append(f"  Words that its artists share: {', '.join(words)}")
    return "\n".join(lines)
