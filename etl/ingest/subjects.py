"""What the rows of a table describe: songs, songs known by an id alone, artists or years."""

import re
from collections.abc import Mapping, Sequence

from etl.ingest.columns import Columns, column_key, isrc_place

_SONG_FIELDS = {"lyrics", "album", "playlist", "playlist_id"}
_ARTIST_FIELDS = {"artist", "artist_genre"}
_LEAST_DISTINCT_SHARE = 0.8
_LINES_OF_A_VERSE = 4
_SONG_ID_COLUMN = re.compile(r"track|song|isrc")

NOTES = {
    "id": "has ids in place of names, so its rows join the songs that have these ids",
    "artist": "has no titles, so each row describes all of an artist's songs",
    "year": "has no artists or titles, so each row describes all of a year's songs",
}


def _lists_each_once(place: int, head: Sequence[Sequence[str]]) -> bool:
    """A table of songs whose titles we overlooked repeats its artists, or holds lyrics."""
    names = [name for cells in head if (name := cells[place].strip())]
    has_lines = any(
        cell.strip().count("\n") >= _LINES_OF_A_VERSE - 1 for cells in head for cell in cells
    )
    return bool(names) and len(set(names)) >= _LEAST_DISTINCT_SHARE * len(names) and not has_lines


def _may_have_titles(columns: Columns, head: Sequence[Sequence[str]]) -> bool:
    """Whether a column that is no field has other words in every row."""
    unknown = set(range(len(columns.header))).difference(columns.places.values())
    texts = ({cells[p] for cells in head if any(map(str.isalpha, cells[p]))} for p in unknown)
    return any(len(distinct) == len(head) for distinct in texts)


def subject_of_table(
    columns: Columns, constants: Mapping[str, object], head: Sequence[Sequence[str]]
) -> tuple[str, dict[str, int]]:
    """The subject, and the columns that are fields. An artist's `year` is no song's year."""
    places = dict(columns.places)
    fields = places.keys() | constants.keys()
    if fields >= {"artist", "title"}:
        return "song", places
    is_about_songs = bool(fields & {"title", *_SONG_FIELDS})
    if "external_id" not in places and (place := isrc_place(columns.header)) is not None:
        places["external_id"] = place
    id_column = (
        column_key(columns.header[places["external_id"]]) if "external_id" in places else None
    )
    may_be_groups = not is_about_songs and sum(map(bool, columns.header)) > 1
    if "artist" in places and not _SONG_ID_COLUMN.search(id_column or ""):
        is_chart = "rank" in places and _may_have_titles(columns, head)
        if may_be_groups and not is_chart and _lists_each_once(places["artist"], head):
            if "genre" in places:
                places.setdefault("artist_genre", places["genre"])
            return "artist", {name: places[name] for name in places.keys() & _ARTIST_FIELDS}
    if id_column and not (id_column == "id" and "artist" in places):
        if not ("lyrics" in places and places.keys() & {"artist", "title"}):
            return "id", places
    elif may_be_groups and "year" in places and _describes_years(fields, places["year"], head):
        return "year", {"year": places["year"]}
    return "song", dict(columns.places)


def _describes_years(fields: set[str], place: int, head: Sequence[Sequence[str]]) -> bool:
    return fields.isdisjoint({"artist", "genre", "rank"}) and _lists_each_once(place, head)
