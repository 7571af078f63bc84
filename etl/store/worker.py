"""One batch of the ETL, the same in a local process and on a Dask worker."""

import bisect
import contextlib
import gc
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import psycopg
from psycopg import sql

from etl.annotate.annotator import annotator_version
from etl.annotate.lyric import Lyric, SongContext
from etl.annotate.packing import pack, unpack
from etl.compute import Computed, Failure, annotate_each, compute, undefined
from etl.family import Family, Findings
from etl.registry import all_families, installed_families
from etl.store.backlog import Batch
from etl.store.publish import family_columns, family_table, key_column
from lyricsdb.bulk import copy_rows
from lyricsdb.connection import Connection
from lyricsdb.database import Database
from lyricsdb.errors import UserError

_FIXED_TABLES = {
    "annotations": {"text_id": "int8", "version": "text", "arrays": "bytea"},
    "evidence": {"text_id": "int8", "kind": "text", "family": "text"}
    | dict.fromkeys(("starts", "ends", "groups", "lines"), "int4[]")
    | {"labels": "text[]"},
    "terms": {"text_id": "int8", "model": "text", "family": "text"}
    | {"terms": "text[]", "counts": "int4[]"},
    "failures": {"text_id": "int8", "family": "text", "version": "text"}
    | {"reason": "text", "fails_song": "bool"},
}


class _Target(NamedTuple):
    """What one row of a family's table is computed from."""

    text_id: int
    keys: tuple[int, ...]
    lyric: Lyric | Failure


class _Rows:
    """A batch's rows, gathered in memory and committed together."""

    def __init__(self, versions: Mapping[str, str]) -> None:
        self._versions = versions
        self._rows: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._replaced_keys: defaultdict[str, list[int]] = defaultdict(list)
        self._failed: set[tuple[int, str]] = set()

    def add_annotation(self, text_id: int, version: str, packed: bytes) -> None:
        self._rows["annotations"].append((text_id, version, packed))

    def add_values(self, family: Family, keys: tuple[int, ...], result: Computed) -> None:
        row: tuple[Any, ...] = (*keys, self._versions[family.name], *result.values)
        if family.has_vector:
            row = (*row, result.findings.vector)
        self._rows[family.name].append(row)
        self._replaced_keys[family.name].append(keys[0])

    def add_findings(self, family: Family, text_id: int, lyric: Lyric, found: Findings) -> None:
        for kind, spans in found.evidence.items():
            starts, ends, groups, labels = (
                map(list, zip(*spans, strict=True)) if spans else [[]] * 4
            )
            lines = [bisect.bisect(lyric.offsets, start) for start in starts]
            row = (text_id, kind, family.name, starts, ends, groups, lines, labels)
            self._rows["evidence"].append(row)
        for model, counts in found.terms.items():
            self._rows["terms"].append((text_id, model, family.name, [*counts], [*counts.values()]))

    def add_failure(
        self, family: Family, text_id: int, keys: tuple[int, ...], failure: Failure
    ) -> None:
        if failure.fails_song:
            self._replaced_keys[family.name].append(keys[0])
        else:
            self.add_values(family, keys, undefined(family))
        if (text_id, family.name) not in self._failed:
            self._failed.add((text_id, family.name))
            version = self._versions[family.name]
            row = (text_id, family.name, version, failure.reason, failure.fails_song)
            self._rows["failures"].append(row)

    def commit(self, connection: Connection, families_by_text: Mapping[int, list[str]]) -> None:
        """Replace whatever these families stored for these texts."""
        with connection.transaction():
            # A worker of a killed command may still be committing the same texts.
            connection.execute(
                "select from lyrics.texts where text_id = any(%b::int8[]) "
                "order by text_id for no key update",
                [list(families_by_text)],
            )
            self._delete_replaced(connection, families_by_text)
            for table, rows in self._rows.items():
                types = _FIXED_TABLES.get(table) or {
                    name: type_
                    for name, (type_, _) in family_columns(all_families()[table]).items()
                }
                try:
                    copy_rows(
                        connection, f"features.{table}", [*types], rows, types=[*types.values()]
                    )
                except psycopg.errors.UniqueViolation as clash:
                    if table not in ("evidence", "terms"):
                        raise
                    raise UserError(
                        f"Two families return {table} of one name. {clash.diag.message_detail}\n"
                        "Rename it in the plug-in."
                    ) from clash

    def _delete_replaced(
        self, connection: Connection, families_by_text: Mapping[int, list[str]]
    ) -> None:
        texts_by_families = defaultdict(list)
        for text_id, families in families_by_text.items():
            texts_by_families[tuple(families)].append(text_id)
        for names, text_ids in texts_by_families.items():
            for table in ("evidence", "terms", "failures"):
                connection.execute(
                    f"delete from features.{table} "
                    "where text_id = any(%b::int8[]) and family = any(%b)",
                    [text_ids, list(names)],
                    prepare=False,  # a plan made while the table was empty would scan it whole
                )
        annotated = [row[0] for row in self._rows.get("annotations", ())]
        connection.execute(
            "delete from features.annotations where text_id = any(%b::int8[])", [annotated]
        )
        for name, keys in self._replaced_keys.items():
            family = all_families()[name]
            delete = sql.SQL("delete from {} where {} = any(%b::int8[])")
            connection.execute(delete.format(family_table(family), key_column(family)), [keys])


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


def _lyrics(connection: Connection, text_ids: list[int], rows: _Rows) -> dict[int, Lyric | Failure]:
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


def _compute_into(rows: _Rows, family: Family, targets: list[_Target]) -> None:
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
    rows = _Rows(batch.versions)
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
