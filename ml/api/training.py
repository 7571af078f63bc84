"""Running the experiment that some options ask for."""

import shlex
from collections.abc import Collection, Mapping

from lyricsdb.connection import Connection
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml.data.options import Options
from ml.experiments.labels import LabelExperiment
from ml.experiments.playlists import PlaylistExperiment
from ml.experiments.runner import Experiment, carry_out
from ml.model.storage import latest_model, saved_models
from ml.theses.fang.popularity import TopSongTests
from ml.theses.fang.tables import FangTable


def _kind(options: Options) -> type[Experiment]:
    if not options.preset:
        return PlaylistExperiment if options.task == "playlist" else LabelExperiment
    if options.task == "playlist":
        from ml.theses.wurzinger.tables import WurzingerSweep  # Numba is slow to import

        return WurzingerSweep
    return TopSongTests if options.task == "popularity" else FangTable


def _tell_if_aside(
    connection: Connection, task: str, run_id: int, installed: Collection[str]
) -> None:
    own = next((model for model in saved_models(connection, task) if model.run_id == run_id), None)
    if own is None or own == latest_model(connection, task, installed):
        return
    if task == "playlist":
        note("This is a side experiment, so `versebase recommend` will not use its model.")
    else:
        note(
            f"This is a side experiment, so `versebase predict --task {task}` will not use its "
            f"model. To apply it: versebase predict FILE --model {shlex.quote(str(own.path))}"
        )


def run_experiment(
    connection: Connection,
    options: Options,
    installed: Mapping[str, str],
    workers: Workers | None = None,
) -> int:
    """Returns the run's id. A finished run with the same data, options and code is not redone.

    `installed` has the version of the cleaner and of each family that can run here.
    """
    run_id = carry_out(_kind(options), connection, options, installed, workers or Workers())
    _tell_if_aside(connection, options.task, run_id, installed)
    return run_id
