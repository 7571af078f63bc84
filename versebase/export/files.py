"""An export's three files: the data, its dictionary, and its versions and citations."""

import dataclasses
import json
from importlib.metadata import version
from pathlib import Path

from etl.registry import installed_versions
from lyricsdb import freshness
from lyricsdb.connection import Connection, scalar
from lyricsdb.errors import UserError
from lyricsdb.outputs import check_destination, drafting
from ml.data.selection import Selection, has_label
from versebase.export.contents import LABEL, Column, Contents, batches, contents_of
from versebase.export.writers import WRITERS
from versebase.tables import spreadsheet

_REFERENCES = {
    "Fang 2016": "Jiakun Fang. Discourse Analysis of Lyric and Lyric-Based Classification of "
    "Music. Master's thesis, National University of Singapore, 2016.",
    "Wurzinger 2017": "Stefan Wurzinger. Analyzing the Characteristics of Music Playlists using "
    "Song Lyrics and Content-based Features. Master's thesis, University of Innsbruck, 2017.",
}


def companions(path: Path) -> tuple[Path, Path]:
    """The data dictionary, and the file of versions and citations."""
    return path.with_name(f"{path.name}.dictionary.csv"), path.with_name(f"{path.name}.about.json")


def _about(connection: Connection, selection: Selection, contents: Contents) -> str:
    features = [column for column in contents.columns if column.family]
    cited = (part for feature in features for part in (feature.citation or "").split("; "))
    works = sorted({part.partition(",")[0] for part in cited} - {"versebase", ""})
    has_lyrics = any(column.name == "lyrics" for column in contents.columns)
    about = {
        "versebase_version": version("versebase"),
        "data_digest": scalar(connection, "select digest from features.builds where step = 'etl'"),
        "options": dataclasses.asdict(selection) | {"lyrics": has_lyrics},
        "song_count": len(contents.song_ids),
        "feature_count": len(features),
        "versions": freshness.built_versions(connection),
        "citations": [_REFERENCES.get(work, work) for work in works],
    }
    return json.dumps(about, indent=2) + "\n"


def _contents_for_weka(connection: Connection, selection: Selection, *, lyrics: bool) -> Contents:
    """Weka learns from every attribute but the last, so ids and other labels must stay out."""
    usual = next((name for name in ("genre", "year") if has_label(connection, name)), None)
    labelled = dataclasses.replace(selection, label=selection.label or usual)
    contents = contents_of(connection, labelled, lyrics=lyrics, keep_unlabelled=not selection.label)
    kept = [c for c in contents.columns if c.family or c.name in ("lyrics", LABEL)]
    return dataclasses.replace(contents, columns=kept)


def export(
    connection: Connection,
    path: Path,
    file_format: str,
    selection: Selection,
    *,
    lyrics: bool = False,
) -> Contents:
    """Write the files. Each appears whole or not at all."""
    if str(path) == "-":
        raise UserError("An export is three files, so it cannot be piped.\nName a file.")
    check_destination(path, "export", lambda earlier: companions(earlier)[1].exists())
    with (
        drafting(connection, path) as data,
        freshness.current_marts(connection, installed_versions()),
    ):
        gather = _contents_for_weka if file_format == "arff" else contents_of
        contents = gather(connection, selection, lyrics=lyrics)
        dictionary, about_file = companions(data)
        about = _about(connection, selection, contents)
        about_file.write_text(about, encoding="utf-8")
        with dictionary.open("w", encoding="utf-8", newline="") as file:
            spreadsheet.write_csv(file, Column._fields, contents.columns)
        WRITERS[file_format](data, contents, batches(connection, contents), about)
    return contents
