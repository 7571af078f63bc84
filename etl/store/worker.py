"""One batch of the ETL, the same in a local process and on a Dask worker."""

import contextlib
import gc
from collections import defaultdict
from collections.abc import Iterator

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

# The keys of a family's row, and the context to compute it in.
Target = tuple[tuple[int, ...], SongContext]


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


def _songs(connection: Connection, text_ids: list[int]) -> dict[int, list[Target]]:
    songs: dict[int, list[Target]] = defaultdict(list)
    for text_id, song_id, input_id, context in connection.execute(
        "select text_id, song_id, input_id, context from lyrics.choices "
        "where status = 'ok' and text_id = any(%s::int8[])",
        [text_ids],
    ):
        songs[text_id].append(((song_id, input_id), SongContext.from_json(context)))
    return songs


def _compute_into(
    rows: Rows, family: Family, text_id: int, lyric: Lyric | Failure, target: Target
) -> None:
    keys, context = target
    if isinstance(lyric, Failure):
        rows.add_failure(family, text_id, keys[0], lyric.reason)
        return
    lyric.song = context
    result = compute(family, lyric)
    if isinstance(result, Failure):
        rows.add_failure(family, text_id, keys[0], result.reason)
        return
    rows.add_values(family, keys, result)
    if family.keyed_by == "text":
        rows.add_findings(family, text_id, lyric, result.findings)


# As a decorator, so that the batch's objects are gone before the collector resumes.
@_collector_paused()
def compute_batch(database: Database, batch: Batch) -> int:
    """Compute and commit the batch. Returns the number of its texts."""
    _check_versions(batch)
    text_ids = list(batch.families_by_text)
    rows = Rows(batch.versions)
    no_song = SongContext()
    with database.connect(create=False) as connection:
        lyrics = _lyrics(connection, text_ids, rows)
        songs = _songs(connection, text_ids)
        # Family by family, which keeps each one's code and tables in the processor's cache.
        for name, family in all_families().items():
            for text_id, lyric in lyrics.items():
                if name in batch.families_by_text[text_id]:
                    by_song = family.keyed_by == "song"
                    for target in songs[text_id] if by_song else [((text_id,), no_song)]:
                        _compute_into(rows, family, text_id, lyric, target)
        rows.commit(connection, batch.families_by_text)
    return len(text_ids)
