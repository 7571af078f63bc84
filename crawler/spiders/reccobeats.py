"""ReccoBeats: acoustic values, by Spotify id."""

from collections.abc import Sequence
from typing import Any

import orjson

from crawler.answer import Answer, LookupFailed, Outcome, WantedSong, found
from crawler.spiders.base import SourceSpider

_SHARES = "acousticness danceability energy instrumentalness liveness speechiness valence"
_RANGES = {**dict.fromkeys(_SHARES.split(), (0, 1)), "loudness": (-100, 20), "tempo": (1, 500)}


def _read(row: dict[str, Any] | None) -> Answer:
    if row is None:
        return Answer(Outcome.NOT_FOUND)
    values = {
        name: float(row[name])
        for name, (least, most) in _RANGES.items()
        if row.get(name) is not None and least <= row[name] <= most
    }
    return found(**values) if values else Answer(Outcome.NO_TEXT, "the track has no values")


class ReccoBeatsSpider(SourceSpider):
    name = "reccobeats"
    home = "https://api.reccobeats.com"
    gives = ("acoustic",)
    stance = "An API with no key. Its terms, and where its values come from, are not known."
    delay = 1
    obeys_robots = False
    needs_spotify_id = True
    batch_size = 40
    known_song = WantedSong(
        "Carly Rae Jepsen", "Cut To The Feeling", spotify_id="11dFghVXANMlKmJXsNCbNl"
    )

    async def look_up_batch(self, songs: Sequence[WantedSong]) -> list[Answer]:
        ids = ",".join(song.spotify_id for song in songs if song.spotify_id)
        page = await self.fetch(self.url(f"/v1/audio-features?ids={ids}"))
        if page is None:
            raise LookupFailed(Outcome.LAYOUT_CHANGED, "the API is gone")
        # Unknown tracks are left out, and a row's `id` is not the one that was asked for.
        rows = {row["href"].rpartition("/")[2]: row for row in orjson.loads(page.text)["content"]}
        return [_read(rows.get(song.spotify_id)) for song in songs]
