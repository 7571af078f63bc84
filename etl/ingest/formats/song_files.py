"""A song in a file of its own: plain text, LRC or ChordPro."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from etl.ingest.files import File, text_blocks
from etl.ingest.rows import MAX_ROW_CHARACTERS, TOO_LONG, Rejection, Row

_TRACK_NUMBER = re.compile(r"^(?:0\d[ ._-]+|\d\d?(?:\. | - ))")
_VERSION_NOTE = re.compile(
    r"^(?:(?:\d{4} )?remaster|(?:live|remix|demo|\w+ (?:version|edit))$)", re.I
)
# Sixteen random letters and digits, rather than a title such as PaperBoatSailing.
_MUSIC4ALL_ID = re.compile(r"(?![A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*$)[A-Za-z0-9]{16}")
_GENERIC_FOLDERS = {"lyrics", "songs", "txt", "lrc", "texts", "data", "music", "audios"}

_LRC_TAG = re.compile(r"^\[(ar|ti|al|length):([^\]\n]*)\][ \t]*$", re.MULTILINE | re.IGNORECASE)
_LRC_FIELDS = {"ar": "artist", "ti": "title", "al": "album", "length": "duration"}

_DIRECTIVE = re.compile(r"\{\s*+([\w-]++)[:\s]*+(.*)\}")
_CHORD = re.compile(
    r"\[(?:N\.?C\.?|\*[^\[\]]{0,30}|[|/ ]*+|[A-H][#b♯♭]?"
    r"(?:maj|min|dim|aug|sus|add|[mM\d#b♯♭+°ø()*^-]){0,12}(?:/[A-H\d][#b♯♭]?)?)\]"
)
_DIRECTIVE_FIELDS = {
    "t": "title",
    "st": "subtitle",
    **{name: name for name in ("title", "subtitle", "artist", "album", "year", "tempo")},
    **{name: name for name in ("duration", "composer", "lyricist", "key", "copyright")},
}
_SECTIONS = {
    **dict.fromkeys(("start_of_chorus", "soc", "chorus"), "[Chorus]"),
    **dict.fromkeys(("start_of_verse", "sov"), "[Verse]"),
    **dict.fromkeys(("start_of_bridge", "sob"), "[Bridge]"),
}
_SECTION_COMMENT = re.compile(r"(?:repeat )?(?:chorus|verse|bridge|refrain|intro|outro)\b", re.I)
_UNSUNG_BLOCK = re.compile(r"(start|end)_of_(?:tab|grid|abc|ly|svg|textblock)|([se])o[tg]")


def names_from_place(place: PurePath) -> dict[str, str]:
    """`Artist - Title.txt`, or else `Artist/Title.txt` or `Artist/Album/Title.txt`."""
    stem = _TRACK_NUMBER.sub("", place.stem)
    folders = [part for part in place.parts[:-1] if part.lower() not in _GENERIC_FOLDERS]
    parts = re.split(r" [-–—] |_-_", stem, maxsplit=1)
    if len(parts) == 2 and not _VERSION_NOTE.search(parts[1].split(" - ")[0]):
        return {"artist": parts[0], "title": parts[1], "folder": "/".join(folders)}
    return {"title": stem, **dict(zip(("artist", "album"), folders[-2:], strict=False))}


def song_row(file: File, line: int, stated: Mapping[str, str]) -> Row:
    """What the file states of its song comes before what its name suggests."""
    cells = names_from_place(file.place.with_name(file.name.name))
    cells |= {name: text for name, text in stated.items() if text.strip()}
    cells.setdefault("lyrics", "")  # an empty file is a song that waits for the crawler
    cells.setdefault("artist", stated.get("composer") or stated.get("lyricist") or "")
    return line, tuple(cells), list(cells.values())


def _text(file: File, encoding: str) -> str | Rejection:
    text = ""
    for block in text_blocks(file, encoding):
        text += block
        if len(text) > MAX_ROW_CHARACTERS:
            return Rejection(file.label, 1, TOO_LONG, text)
    return text.removeprefix("\ufeff")


def _is_of_music4all(file: File) -> bool:
    has_index = (file.path.absolute().parent.parent / "id_information.csv").exists()
    return file.folder_name == "lyrics" and (
        has_index or bool(_MUSIC4ALL_ID.fullmatch(file.name.stem))
    )


def read_text(file: File, encoding: str, _chosen: object) -> Iterator[Row | Rejection]:
    """Plain text or LRC. The time stamps stay, for the cleaner to remove."""
    text = _text(file, encoding)
    if isinstance(text, Rejection):
        yield text
    elif _is_of_music4all(file):
        yield 1, ("source", "id", "lyrics"), ["music4all", file.name.stem, text]
    else:
        tags = {_LRC_FIELDS[name.lower()]: value for name, value in _LRC_TAG.findall(text)}
        yield song_row(file, 1, {**tags, "lyrics": text})


def read_chordpro(file: File, encoding: str, _chosen: object) -> Iterator[Row | Rejection]:
    text = _text(file, encoding)
    if isinstance(text, Rejection):
        yield text
        return
    line = 1
    for song in re.split(r"\{(?:new_song|ns)\}", text):
        if song.strip():
            yield song_row(file, line, _chordpro_song(song))
        line += song.count("\n")


def _chordpro_song(song: str) -> dict[str, str]:
    """The directives and the sung words. Sections become the labels that the cleaner knows."""
    stated: dict[str, str] = {}
    lines, is_sung = [], True
    for line in map(str.strip, song.split("\n")):
        if directive := _DIRECTIVE.fullmatch(line):
            name, value = directive[1].lower(), directive[2].strip()
            if name == "meta":
                name, _, value = value.partition(" ")
            if block := _UNSUNG_BLOCK.fullmatch(name):
                is_sung = (block[1] or block[2]).startswith("e")
            elif name in _DIRECTIVE_FIELDS:
                stated.setdefault(_DIRECTIVE_FIELDS[name], value)
            elif name in _SECTIONS:
                lines += ["", _SECTIONS[name]]
            elif name in ("c", "ci", "cb", "comment") and _SECTION_COMMENT.match(value):
                lines += ["", f"[{value.rstrip(':')}]"]
            elif name.startswith(("end_of_", "eo")):
                lines.append("")
        elif is_sung and not line.startswith("#"):
            words = " ".join(_CHORD.sub("", line).split())
            if not line or words.strip("|/ "):
                lines.append(words)
    return {**stated, "lyrics": re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()}
