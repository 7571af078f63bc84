"""A worker's share of the refresh: from songs and their records to rows. It needs no database."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from etl.clean.choosing import Choice, Version, choose
from etl.clean.cleaner import CLEANER_VERSION, Cleaned, clean_row
from etl.clean.grouping import fingerprint
from lyricsdb.hashing import hash_id
from lyricsdb.songs.records import EDIT_SOURCE

Row = dict[str, Any]


class Statement(NamedTuple):
    record_id: int
    source: str
    artist: str | None
    title: str | None
    lyrics: str | None
    is_instrumental: bool | None
    has_shared_url: bool | None
    acoustic: dict[str, float]
    # What the current cleaner made of it in an earlier run.
    stored: Cleaned | None


class PendingSong(NamedTuple):
    song_id: int
    title: str
    records_digest: int
    records: list[Statement]


@dataclass
class Rows:
    texts: list[Row] = field(default_factory=list)
    versions: list[Row] = field(default_factory=list)
    choices: list[Row] = field(default_factory=list)


def rule_name(thesis_rule: bool) -> str:
    return f"{'thesis' if thesis_rule else 'default'} rule, cleaner {CLEANER_VERSION}"


def clean_songs(songs: list[PendingSong], *, thesis_rule: bool) -> Rows:
    rows = Rows()
    for song in songs:
        versions = []
        # Chart entries and playlist tracks bring the same text many times.
        seen: dict[object, Cleaned] = {}
        for record in song.records:
            cleaned = record.stored
            if cleaned is None and (record.lyrics is not None or record.is_instrumental):
                key = record.lyrics, record.artist, record.title, record.is_instrumental
                if key not in seen:
                    seen[key] = clean_row(*key)
                    if text := seen[key].text:
                        ids = {"text_id": hash_id(text), "fingerprint": fingerprint(text)}
                        rows.texts.append({**ids, "text": text})
                cleaned = seen[key]
                rows.versions.append(_version_row(record.record_id, cleaned))
            if cleaned:
                source, is_shared = record.source.casefold(), bool(record.has_shared_url)
                versions.append(Version(record.record_id, source, cleaned, is_shared))
        # The user's own text needs no three sources.
        is_edited = any(version.source == EDIT_SOURCE for version in versions)
        choice = choose(versions, thesis_rule=thesis_rule and not is_edited)
        rows.choices.append(_choice_row(song, choice) | {"rule": rule_name(thesis_rule)})
    return rows


def _text_id(cleaned: Cleaned | None) -> int | None:
    return hash_id(cleaned.text) if cleaned and cleaned.text else None


def _version_row(record_id: int, cleaned: Cleaned) -> Row:
    return {
        "record_id": record_id,
        "cleaner_version": CLEANER_VERSION,
        "status": cleaned.status,
        "reason": cleaned.reason,
        "language": cleaned.language,
        "text_id": _text_id(cleaned),
        "sections": json.dumps(cleaned.sections),
        "changes": json.dumps([change._asdict() for change in cleaned.changes]),
    }


def _choice_row(song: PendingSong, choice: Choice) -> Row:
    cleaned = choice.version.cleaned if choice.version else None
    # The fullest record wins, so that the values describe one recording where they can.
    acoustic: dict[str, float] = {}
    for record in sorted(song.records, key=lambda r: (len(r.acoustic), r.record_id)):
        acoustic |= record.acoustic
    sections = cleaned.sections if cleaned else ()
    context = json.dumps(
        {"title": song.title, "sections": sections, "acoustic": acoustic}, sort_keys=True
    )
    text_id = _text_id(cleaned)
    return {
        "song_id": song.song_id,
        "status": choice.status,
        "reason": choice.reason,
        "record_id": choice.version.record_id if choice.version else None,
        "text_id": text_id,
        "language": cleaned.language if cleaned else None,
        "agreeing_source_count": choice.agreeing_source_count,
        "contradicting_source_count": choice.contradicting_source_count,
        "group_id": None,
        "context": context,
        "input_id": hash_id(str(text_id), context) if choice.status == "ok" else None,
        "records_digest": song.records_digest,
    }
