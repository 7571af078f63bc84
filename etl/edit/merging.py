"""`edit merge` and `edit split`, of songs and of artists."""

from etl.edit.log import AlreadyDone, Entry, append_edit, editing, is_latest
from etl.edit.targets import find_artist, marks_among_namesakes, rows_by_song
from lyricsdb.connection import Connection, scalars
from lyricsdb.errors import UserError
from lyricsdb.songs import identity
from lyricsdb.songs.finding import find_namesakes, find_song, songs_named
from lyricsdb.songs.keys import plain_id
from lyricsdb.songs.namesakes import mark
from lyricsdb.songs.refiling import marks_of, spelling_mark

_CREDITS = """
    select distinct records.artist
    from lyrics.songs join lyrics.song_records using (song_id) join raw.records using (record_id)
    where artist_id = %s and records.artist is not null
    order by 1
"""
_MOST_NAMED = 10


def merge_artists(connection: Connection, artist: str, into: str) -> Entry:
    with editing(connection):
        (old_id, old), (new_id, new) = (find_artist(connection, name) for name in (artist, into))
        if old_id == new_id:
            raise AlreadyDone(f"{artist!r} and {into!r} are one artist already.")
        return append_edit(connection, "merge", f"{old} into {new}", artist=artist, new_artist=new)


def merge_songs(
    connection: Connection,
    names: tuple[str, str],
    into: tuple[str, str],
    known_id: str | None = None,
) -> Entry:
    """With the same names on both sides, all of the namesakes become one song."""
    with editing(connection):
        targets = find_namesakes(connection, *into)
        target, marks = targets[0], None
        if songs_named(connection, *names) == targets and not known_id:
            if len(targets) == 1:
                raise AlreadyDone(f"These are one song already: {target}.")
            summary = f"the {len(targets)} songs named {target}"
        else:
            song = find_song(connection, *names, known_id)
            marks = marks_among_namesakes(connection, song)
            summary = f"{song} into {target}"
        return append_edit(
            connection,
            "merge",
            summary,
            artist=names[0],
            title=names[1],
            new_artist=target.artist,
            new_title=target.title,
            marks=marks,
        )


def split_artist(connection: Connection, credit: str) -> Entry:
    """The songs under just this credit get an artist of their own."""
    with editing(connection):
        if is_latest(connection, "split", artist=credit, title=None):
            raise AlreadyDone("That is split already.")
        artist_id, name = find_artist(connection, credit)
        credits = scalars(connection, _CREDITS, [artist_id])
        key = identity.normalise(credit)
        is_merged = identity.artist_id(credit) != artist_id
        if key not in map(identity.normalise, credits) or (
            key == identity.artist_key(credit) and not is_merged
        ):
            raise UserError(
                f"{credit!r} is not a credit that was joined to {name}.\n"
                f"That artist's songs have the credits: {'; '.join(credits[:_MOST_NAMED])}."
            )
        return append_edit(connection, "split", f"{credit} from {name}", artist=credit)


def split_song(
    connection: Connection,
    artist: str,
    title: str,
    *,
    album: str | None = None,
    source: str | None = None,
    track_id: str | None = None,
) -> Entry:
    """The rows of this album, source or id, or else with just these names, become another song."""
    picks = {
        f"album {album}": album and mark("album", identity.title_key(album)),
        f"source {source}": source and mark("source", source),
        f"id {track_id}": track_id and mark("id", plain_id(track_id)),
        "these names": spelling_mark(artist, title),
    }
    which, picked = next((which, picked) for which, picked in picks.items() if picked)
    with editing(connection):
        if is_latest(connection, "split", artist=artist, title=title, marks=[picked]):
            raise AlreadyDone("That is split already.")
        song = find_namesakes(connection, artist, title)[0]
        rows = [list(own.values()) for own in rows_by_song(connection, song).values()]
        is_picked = [{picked in marks_of(row) for row in own} for own in rows]
        if {True, False} not in is_picked:
            shown = ((r.artist, r.title, r.source, r.album, *r.ids) for own in rows for r in own)
            listed = sorted({"; ".join(filter(None, cells)) for cells in shown})
            raise UserError(
                f"{'All' if any(map(any, is_picked)) else 'None'} of the rows of {song} have "
                f"{which}. Pick some by their spelling, --album, --source or --id:\n  "
                + "\n  ".join(listed[:_MOST_NAMED])
            )
        summary = f"the rows of {title!r} by {artist} that have {which}"
        return append_edit(connection, "split", summary, artist=artist, title=title, marks=[picked])
