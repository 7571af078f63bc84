"""Labelling a file's lyrics: `etl` computes their features in memory, and `ml` applies a model."""

import functools
from collections.abc import Iterator
from pathlib import Path

from etl.analysis import Analysis, Given, analyze_texts
from etl.features import acoustic
from etl.ingest.options import ImportOptions
from etl.ingest.reading import read_records
from etl.ingest.rows import Rejection
from etl.registry import all_families, installed_versions
from lyricsdb.bulk import batched
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.process.executor import Workers, run_batches
from lyricsdb.process.terminal import note, progress
from lyricsdb.songs.external_ids import ID_COLUMNS
from lyricsdb.songs.keys import ids_of
from lyricsdb.songs.records import Record
from ml.api.predicting import NewSong, Predictor
from ml.model.storage import latest_model, saved_models
from versebase.tables import Column, Table

Row = list[object]

_ROWS_A_BATCH = 250
_HAS_NEWER_DATA = """
    select exists (select from raw.records where added_at > %(saved_at)s)
        or exists (select from raw.edits where made_at > %(saved_at)s)
        or exists (
            select from raw.imports
            where finished_at > %(saved_at)s and added_count + changed_count + withdrawn_count > 0
        )
"""


def saved_model_file(database: Database, task: str) -> Path:
    if task.lower() == "playlist":
        raise UserError("A playlist model ranks stored songs.\nUse `versebase recommend PLAYLIST`.")
    with database.connect() as connection:
        latest = latest_model(connection, task, installed_versions())
        if latest is None and (aside := saved_models(connection, task)):
            raise UserError(
                f"This database's only {task} models are those of side experiments.\n"
                f"Run `versebase train {task}` on all songs, or give --model {aside[0].path}"
            )
        if latest is None:
            raise UserError(
                f"This database has no saved {task} model.\n"
                f"Run `versebase train {task}`, or choose another database with --db."
            )
        if scalar(connection, _HAS_NEWER_DATA, {"saved_at": latest.saved_at}):
            note(
                f"This model predates the last import or edit. `versebase train {task}` renews it."
            )
    note(f"Using the {task} model of run {latest.run_id}, of {latest.song_count:,} songs.")
    return latest.path


@functools.lru_cache(maxsize=1)
def _predictor(path: Path, _modified: int) -> Predictor:
    installed = installed_versions()
    running = [family for name, family in all_families().items() if name in installed]
    family_of = {name: family.name for family in running for name in family.feature_names}
    return Predictor(path, installed, family_of)


def _load(path: Path) -> Predictor:
    return _predictor(path, path.stat().st_mtime_ns)


def _given(record: Record) -> Given:
    values = {feature.name: getattr(record, feature.name) for feature in acoustic.FEATURES}
    known = {name: value for name, value in values.items() if value is not None}
    return Given(record.lyrics or "", record.artist, record.title, known, record.is_instrumental)


def _ids(record: Record) -> Row:
    ids = ids_of(record.external_id, record.extra)
    return [record.external_id, ids.spotify_id, ids.isrc]


def _label(batch: tuple[int, Path, list[Record | None]]) -> tuple[int, list[Row]]:
    number, path, records = batch
    predictor = _load(path)
    readable = (_given(record) for record in records if record)
    found = analyze_texts(readable, families=predictor.families)
    analyses = [next(found) if record else Analysis("unreadable", None, "") for record in records]
    usable = [analysis for analysis in analyses if analysis.status == "ok"]
    songs = [NewSong(a.text, a.features, a.vectors) for a in usable]
    answers = iter(predictor.predict(songs))
    blank: Row = [None] * len(predictor.headers)
    return number, [
        [
            *((record.artist, record.title) if record else (None, None)),
            *(next(answers) if analysis.status == "ok" else blank),
            analysis.status,
            *(_ids(record) if record else [None] * len(ID_COLUMNS)),
        ]
        for record, analysis in zip(records, analyses, strict=True)
    ]


def _rows_of(file: Path, options: ImportOptions) -> Iterator[Record | None]:
    for item in read_records(file, options, needs_names=False):
        if not isinstance(item, Rejection):
            yield item
            continue
        note(f"{item}.")
        if item.line is not None:
            yield None


def predict_file(
    file: Path, model: Path, options: ImportOptions, workers: Workers | None = None
) -> Table:
    """A row for each of the file's rows, in order."""
    predictor = _load(model)
    for line in predictor.notes:
        note(line)
    parts = batched(_rows_of(file, options), _ROWS_A_BATCH)
    batches = ((number, model, records) for number, records in enumerate(parts))
    labelled = {}
    with progress() as bars:
        bar = bars.add_task("Predicting", total=None)
        for number, rows in run_batches(_label, batches, workers):
            labelled[number] = rows
            bars.advance(bar, len(rows))
    headers = ["artist", "title", *predictor.headers, "status", *ID_COLUMNS]
    rows = [row for number in sorted(labelled) for row in labelled[number]]
    # A kind of id that the file lacks gets no column.
    first_id = len(headers) - len(ID_COLUMNS)
    shown = [p for p in range(len(headers)) if p < first_id or any(row[p] for row in rows)]
    columns = [Column(headers[p], is_detail=headers[p].startswith("p_")) for p in shown]
    return Table("", columns, [[row[p] for p in shown] for row in rows])
