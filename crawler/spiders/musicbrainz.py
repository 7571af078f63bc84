"""MusicBrainz: the year of a song's first release, and its genres."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import orjson

from crawler.answer import Answer, LookupFailed, Outcome, WantedSong, found
from crawler.names import is_same_song, spellings
from crawler.spiders.base import SourceSpider

Entity = dict[str, Any]

_MOST_CLEAR_GENRES = 3
_FIRST_YEAR = 1860  # of recorded sound


def _phrase(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _year(date: str | None) -> int | None:
    digits = (date or "")[:4]
    return int(digits) if digits.isdecimal() and int(digits) >= _FIRST_YEAR else None


def _date_order(date: str | None) -> str:
    """Sorts a bare year after the exact dates in it, and no date last."""
    return f"{date}~" if _year(date) else "~"


def earliest_recording(song: WantedSong, recordings: list[Entity]) -> Entity | None:
    def credit(recording: Entity) -> str:
        parts = recording.get("artist-credit") or []
        return "".join(
            (part.get("name") or part["artist"]["name"]) + (part.get("joinphrase") or "")
            for part in parts
        )

    return min(
        (r for r in recordings if is_same_song(song, credit(r), r.get("title") or "")),
        key=lambda recording: (_date_order(recording.get("first-release-date")), recording["id"]),
        default=None,
    )


def leading_genres(entity: Entity) -> list[str]:
    """The genres with at least half the votes of the winner, most votes first."""
    votes = {
        genre["name"].replace("\0", ""): genre.get("count", 1)
        for genre in entity.get("genres") or []
    }
    least = max([1, *votes.values()]) / 2
    return sorted((name for name in votes if votes[name] >= least), key=lambda n: (-votes[n], n))


def _places_with_genres(recording: Entity) -> Iterator[tuple[str, str, str]]:
    """Each genre level, with the kind and id of its entity."""
    yield "song", "recording", recording["id"]
    # A compilation's genres are mostly those of other people's songs.
    releases = [
        release
        for release in recording.get("releases") or []
        if "release-group" in release
        and "Compilation" not in (release["release-group"].get("secondary-types") or [])
    ]
    if releases:
        first = min(releases, key=lambda release: _date_order(release.get("date")))
        yield "album", "release-group", first["release-group"]["id"]
    if artist_id := recording["artist-credit"][0].get("artist", {}).get("id"):
        yield "artist", "artist", artist_id


class MusicBrainzSpider(SourceSpider):
    name = "musicbrainz"
    home = "https://musicbrainz.org"
    gives = ("year", "genres")
    stance = "An open API: one request a second. Years are CC0; genres are CC BY-NC-SA."
    delay = 1.1
    is_default = True
    obeys_robots = False

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._shared_genres: dict[tuple[str, str], list[str]] = {}

    async def look_up(self, song: WantedSong) -> Answer:
        for artist, title in spellings(song):
            query = f"recording:{_phrase(title)} AND artist:{_phrase(artist)}"
            page = await self.fetch(self.url("/ws/2/recording", query=query, limit=100, fmt="json"))
            if page is None:
                raise LookupFailed(Outcome.LAYOUT_CHANGED, "the search API is gone")
            if recording := earliest_recording(song, orjson.loads(page.text)["recordings"]):
                return await self._describe(recording)
        return Answer(Outcome.NOT_FOUND)

    async def _describe(self, recording: Entity) -> Answer:
        genres: list[str] = []
        genre_level = None
        for level, kind, entity_id in _places_with_genres(recording):
            leaders = await self._genres(kind, entity_id)
            is_clear = 0 < len(leaders) <= _MOST_CLEAR_GENRES
            if is_clear or (leaders and (not genres or len(leaders) < len(genres))):
                genres, genre_level = leaders, level
            if is_clear:
                break
        year = _year(recording.get("first-release-date"))
        if year is None and not genres:
            return Answer(Outcome.NO_TEXT, "the recording has neither a date nor genres")
        return found(
            release_year=year,
            genres=tuple(genres) or None,
            genre_level=genre_level,
            extra={"musicbrainz_recording_id": recording["id"]},
        )

    async def _genres(self, kind: str, entity_id: str) -> list[str]:
        if (kind, entity_id) in self._shared_genres:
            return self._shared_genres[kind, entity_id]
        path = f"/ws/2/{kind}/{quote(entity_id, safe='')}"
        page = await self.fetch(self.url(path, inc="genres", fmt="json"))
        genres = leading_genres(orjson.loads(page.text)) if page else []
        if kind != "recording":
            self._shared_genres[kind, entity_id] = genres
        return genres
