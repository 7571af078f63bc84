"""The tags of audio files: ID3, MP4, Vorbis comments, APE and ASF."""

from collections.abc import Iterator
from typing import Any

import mutagen
from mutagen import id3

from etl.ingest.files import File
from etl.ingest.formats.song_files import names_from_place, song_row
from etl.ingest.rows import Row, UnreadableError

# Field: its tags in lower case, the best first.
_TAGS = {
    "artist": ("tpe1", "©art", "artist", "author", "tpe2", "aart", "albumartist"),
    "title": ("tit2", "©nam", "title"),
    "album": ("talb", "©alb", "album", "wm/albumtitle"),
    "genre": ("tcon", "©gen", "genre", "wm/genre"),
    "year": ("tdor", "originaldate", "originalyear"),
    "album_year": ("tdrc", "©day", "date", "year", "wm/year"),
    "tempo": ("tbpm", "tmpo", "bpm"),
    "lyrics": ("uslt", "©lyr", "lyrics", "unsyncedlyrics", "wm/lyrics", "sylt"),
}


def _texts(tag: Any) -> list[str]:
    if isinstance(tag, id3.TCON):
        return list(tag.genres)  # resolves numbers such as (17)
    if isinstance(tag, id3.SYLT):
        return ["\n".join(words.strip("\r\n") for words, _ in tag.text)]  # type: ignore[attr-defined]
    value = getattr(tag, "text", tag)
    return [str(item) for item in value] if isinstance(value, list) else str(value).split("\0")


def read(file: File, _encoding: str, _chosen: object) -> Iterator[Row]:
    with file.on_disk() as path:
        try:
            audio = mutagen.File(path)
        except mutagen.MutagenError:
            audio = None
        try:
            tags = id3.ID3(path) if audio is None else audio.tags or {}
        except mutagen.MutagenError as error:
            raise UnreadableError("it is not an audio file with tags") from error
    found = {name.lower().partition(":")[0]: tag for name, tag in sorted(tags.items())}
    stated = {}
    for field, names in _TAGS.items():
        texts = next((_texts(found[name]) for name in names if name in found), [])
        text = "; ".join(texts if field in ("artist", "genre") else texts[:1])
        stated[field] = text.replace("\r\n", "\n").replace("\r", "\n")
    if audio is not None:
        stated["duration_ms"] = str(round(audio.info.length * 1000))
    if not (stated["artist"] or stated["lyrics"] or "artist" in names_from_place(file.place)):
        raise UnreadableError("neither its tags nor its name give an artist or lyrics")
    yield song_row(file, 1, stated)
