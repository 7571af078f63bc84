"""A batch's rows, gathered in memory and committed together."""

import bisect
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import psycopg
from psycopg import sql

from etl.annotate.lyric import Lyric
from etl.compute import Computed, Failure, undefined
from etl.family import Family, Findings
from etl.registry import all_families
from etl.store.publish import family_columns, family_table, key_column
from lyricsdb.bulk import copy_rows
from lyricsdb.connection import Connection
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


class Rows:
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
            row_ = (text_id, model, family.name, list(counts), list(counts.values()))
            self._rows["terms"].append(row_)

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
