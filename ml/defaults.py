"""Running the default experiment: for one task, or for each kind of label that a database has."""

import shlex

from lyricsdb.connection import Connection
from lyricsdb.process.executor import Workers
from lyricsdb.process.terminal import note
from ml.experiments.labelling import run_labelling
from ml.experiments.matching import run_matching
from ml.model.listing import latest_model, saved_models
from ml.options import Options


def _tell_if_aside(connection: Connection, task: str, run_id: int) -> None:
    own = next((model for model in saved_models(connection, task) if model.run_id == run_id), None)
    if own is None or own == latest_model(connection, task):
        return
    if task == "playlist":
        note("This is a side experiment, so `versebase recommend` will not use its model.")
    else:
        note(
            f"This is a side experiment, so `versebase predict --task {task}` will not use its "
            f"model. To apply it: versebase predict FILE --model {shlex.quote(str(own.path))}"
        )


def run_experiment(connection: Connection, options: Options, workers: Workers | None = None) -> int:
    """Returns the run's id. A finished run with the same data, options and code is not redone."""
    run = run_matching if options.task == "playlist" else run_labelling
    run_id = run(connection, options, workers or Workers())
    _tell_if_aside(connection, options.task, run_id)
    return run_id
