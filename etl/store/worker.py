"""One batch of the ETL, the same in a local process and on a Dask worker."""

import contextlib
import gc
from collections.abc import Iterator
from typing import NamedTuple

from etl.annotate.annotator import annotator_version
from etl.annotate.lyric import Lyric, SongContext
from etl.annotate.packing import pack, unpack
from etl.compute import Failure, annotate_each, compute
from etl.family import Family
from etl.registry import all_families, installed_families
from etl.store.backlog import Batch
from etl.store.rows import Rows
from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.errors import UserError


class _Target(NamedTuple):
    """What one row of a family's table is computed from."""

    text_id: int
    keys: tuple[int, ...]
    lyric: Lyric | Failure


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch makes millions of small objects. One collection at its end is the cheapest."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _check_versions(batch: Batch) -> None:
    here = {entry.family.name: entry.version for entry in installed_families()}
    if different := [name for name, version in batch.versions.items() if here.get(name) != version]:
        raise UserError(
            f"A worker has another version of: {', '.join(different)}.\n"
            "Give every worker the same release, lexicons and models, and run the command again."
        )


def _lyrics(connection: Connection, text_ids: list[int], rows: Rows) -> dict[int, Lyric | Failure]:
    """Stored annotations where they are current; new ones, added to `rows`, for the rest."""
    version = annotator_version()
    stored = connection.execute(
        """
        select texts.text_id, texts.text, annotations.arrays
        from lyrics.texts
        left join features.annotations
            on annotations.text_id = texts.text_id and annotations.version = %s
        where texts.text_id = any(%s::int8[])
        order by texts.text_id
        """,
        [version, text_ids],
        binary=True,
    ).fetchall()
    lyrics: dict[int, Lyric | Failure] = {
        text_id: unpack(text, packed) for text_id, text, packed in stored if packed
    }
    new = {text_id: text for text_id, text, packed in stored if not packed}
    for text_id, lyric in zip(new, annotate_each(list(new.values())), strict=True):
        lyrics[text_id] = lyric
        if isinstance(lyric, Lyric):
            rows.add_annotation(text_id, version, pack(lyric))
    return lyrics


def _targets(
    connection: Connection, lyrics: dict[int, Lyric | Failure]
) -> dict[str, list[_Target]]:
    """For the families keyed by text, and for those keyed by song."""
    songs = []
    for text_id, song_id, input_id, language, context in connection.execute(
        "select text_id, song_id, input_id, language, context from lyrics.choices "
        "where status = 'ok' and text_id = any(%s::int8[]) order by text_id",
        [list(lyrics)],
    ):
        lyric = lyrics[text_id]
        if isinstance(lyric, Lyric):
            lyric.language = language
            lyric = lyric.of_song(SongContext.from_json(context))
        songs.append(_Target(text_id, (song_id, input_id), lyric))
    texts = [_Target(text_id, (text_id,), lyric) for text_id, lyric in lyrics.items()]
    return {"text": texts, "song": songs}


def _compute_into(rows: Rows, family: Family, targets: list[_Target]) -> None:
    results = compute(family, [target.lyric for target in targets])
    for (text_id, keys, lyric), result in zip(targets, results, strict=True):
        if isinstance(result, Failure):
            rows.add_failure(family, text_id, keys, result)
            continue
        rows.add_values(family, keys, result)
        if family.keyed_by == "text" and isinstance(lyric, Lyric):
            rows.add_findings(family, text_id, lyric, result.findings)


# As a decorator, so that the batch's objects are gone before the collector resumes.
@_collector_paused()
def compute_batch(database: Database, batch: Batch) -> int:
    """Compute and commit the batch. Returns the number of its texts."""
    _check_versions(batch)
    text_ids = list(batch.families_by_text)
    rows = Rows(batch.versions)
    with database.connect(create=False) as connection:
        targets = _targets(connection, _lyrics(connection, text_ids, rows))
        # Family by family, which keeps each one's code and tables in the processor's cache.
        for name, family in all_families().items():
            wanted = [
                t for t in targets[family.keyed_by] if name in batch.families_by_text[t.text_id]
            ]
            _compute_into(rows, family, wanted)
        rows.commit(connection, batch.families_by_text)
    return len(text_ids)
