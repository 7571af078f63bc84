"""Running a preset: one that the user names, or those that `run` and `demo` add to a report."""

from dataclasses import replace

from lyricsdb.connection import Connection
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml.data.selection import has_label
from ml.errors import TooLittleData
from ml.labels import ALL
from ml.theses.fang.popularity import run_popularity
from ml.theses.presets import BY_SIZE, POPULARITY, PRESETS, PresetOptions

_DEMO_PERIODS = ((1980, 1989), (2000, 2009), (2020, 2029))


def run_preset(
    connection: Connection, options: PresetOptions, workers: Workers | None = None
) -> int:
    """Returns the run's id. A finished run with the same data, options and code is not redone."""
    options = replace(options, embeddings=False)
    # Imported here, as the popularity tests need neither Numba nor the classifiers.
    if options.plan.task == "popularity":
        return run_popularity(connection, options)
    if options.plan.task == "playlist":
        from ml.theses.wurzinger.tables import run_sweep

        return run_sweep(connection, options, workers or Workers())
    from ml.theses.fang.tables import run_table

    return run_table(connection, options, workers or Workers())


def _run_if_possible(connection: Connection, options: PresetOptions) -> int | None:
    try:
        return run_preset(connection, options, Workers(1))
    except TooLittleData as error:
        note(f"Skipped {options.preset}. {error}")
        return None


def compare_top_songs(connection: Connection) -> int | None:
    """Fang's tests of popularity, if the database has a chart that can support them."""
    if not has_label(connection, "popularity"):
        return None
    return _run_if_possible(connection, PresetOptions("popularity", preset=POPULARITY))


def small_form(name: str) -> PresetOptions:
    task = PRESETS[name].task
    options = PresetOptions(task, preset=name, folds=3)
    if task == "popularity":
        return PresetOptions(task, preset=name, top_rank=30)
    if task == "playlist":
        options = replace(options, sets=("AU", "LX+LI+SE+SY", "ALL"), playlists=3)
        cut = replace(options, playlists=2, cut_down=True, min_size=11, max_size=12)
        return cut if name == BY_SIZE else options
    options = replace(options, sets=("VOCAB", "TF", "DR+TT", "ALL"), repeats=1)
    return replace(options, periods=_DEMO_PERIODS, genre=(ALL,)) if task == "year" else options


def run_small_presets(connection: Connection) -> dict[str, int]:
    """Every preset with few sets, folds and playlists, to show its table on the demo's songs."""
    runs = {name: _run_if_possible(connection, small_form(name)) for name in PRESETS}
    return {name: run_id for name, run_id in runs.items() if run_id}
