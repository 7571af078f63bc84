"""The section on the theses' experiments, with tables laid out as theirs are."""

from collections.abc import Iterator, Sequence

from lyricsdb.connection import Connection
from ml.names import PRESETS
from versebase.report.blocks import Block, Text
from versebase.report.fang import f_scores, rank_tests
from versebase.report.runs import Run, skipped, warn_if_stale
from versebase.report.wurzinger import accuracies

_TABLES = {"genre": f_scores, "year": f_scores, "popularity": rank_tests, "playlist": accuracies}


def theses(connection: Connection, runs: Sequence[Run]) -> Iterator[Block]:
    runs = [run for run in runs if run.preset in PRESETS]
    if not runs:
        yield Text(
            "No preset has been run. Each repeats an experiment of Fang (2016) or Wurzinger (2017) "
            "on this corpus: try `versebase train genre --preset fang-5.2` or "
            "`versebase train playlist --preset wurzinger-6.4`."
        )
        return
    yield Text(
        "These repeat the experiments of Fang (2016) and Wurzinger (2017) on this corpus, so their "
        "scores are not comparable with the published ones. Here the thesis protocol also follows "
        "them in fitting vocabulary, scaling and selection on all songs, test songs included. "
        "Intervals come from the spread between folds (Fang) or between playlists (Wurzinger)."
    )
    for run in sorted(runs, key=lambda run: list(PRESETS).index(str(run.preset))):
        preset = PRESETS[str(run.preset)]
        yield Text(f"{preset.title} ({run.preset})", "heading")
        yield from warn_if_stale(run)
        yield from _TABLES[preset.task](connection, run)
        yield from skipped(connection, run)
