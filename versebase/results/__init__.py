"""What runs found, as the tables and sentences that the terminal and the report both show."""

from lyricsdb.connection import Connection
from lyricsdb.process.terminal import note
from versebase.results import experiments, theses
from versebase.results.runs import Scores, read_run
from versebase.tables.terminal import show_table, show_text

_MOST_TARGETS = 20


def print_run(connection: Connection, run_id: int, *, brief: bool = False) -> None:
    """Print a finished run from the log. `brief` leaves out its classes, playlists and signs."""
    run = read_run(connection, run_id)
    if run.preset:
        note(f"{theses.preset_title(run)}.")
        for table in theses.preset_tables(connection, run, with_words=True):
            show_table(table)
        return
    scores = Scores(run, run.scores(connection, overall_only=brief))
    show_table(experiments.overall_table(scores))
    if verdict := experiments.verdict(scores):
        note(verdict)
    if scores.default and not brief:
        signs = experiments.read_signs(connection, scores, with_words=True)
        if targets := experiments.target_table(scores, signs, surest=_MOST_TARGETS):
            show_table(targets)
        elif sentence := experiments.signs_of_a_quantity(scores, signs):
            show_text(sentence)
