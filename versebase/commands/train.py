"""`versebase train`, which is also `python -m ml.train`."""

import re
from itertools import pairwise
from typing import Any

import click

from lyricsdb.errors import UserError
from lyricsdb.process.command import chosen_database
from lyricsdb.process.executor import Workers, worker_options
from ml.names import MOST_SONGS, PRESETS, PROTOCOLS, TASKS


def _listed(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    """`--set A,B` is `--set A --set B`."""
    parts = (part.strip() for value in given for part in value.split(","))
    return tuple(dict.fromkeys(part for part in parts if part))


def _parse_periods(text: str) -> tuple[tuple[int, int], ...]:
    """`1960-1969,1990-1999` as pairs of first and last year."""
    found = [re.fullmatch(r"(\d{4})(?: ?[-–] ?(\d{4}))?", part.strip()) for part in text.split(",")]
    periods = sorted((int(match[1]), int(match[2] or match[1])) for match in found if match)
    if (
        len(periods) < max(len(found), 2)
        or any(first > last for first, last in periods)
        or any(earlier[1] >= later[0] for earlier, later in pairwise(periods))
    ):
        raise UserError(
            f"--periods needs two or more ranges of years that do not overlap, not {text!r}.\n"
            "For example: --periods 1960-1969,1985-1994,2006-2015"
        )
    return tuple(periods)


@click.command()
@click.argument("task")
@click.option(
    "--protocol",
    type=click.Choice([*PROTOCOLS, "both"]),
    default="both",
    help="strict keeps an artist in one fold; thesis has random folds. Default: both.",
)
@click.option(
    "--set",
    "--sets",
    "sets",
    metavar="SET",
    multiple=True,
    callback=_listed,
    help="Test these features in place of the default model: LX, DR+TT, a family, ALL or tfidf.",
)
@click.option(
    "--classifier",
    "--classifiers",
    "classifiers",
    metavar="NAME",
    multiple=True,
    callback=_listed,
    help="Test this in place of the default model: linear_svm, rbf_svm, logistic, naive_bayes, "
    "knn, tree, forest, mlp, bayes_net, j48, part, or ridge for a quantity.",
)
@click.option(
    "--where",
    metavar="SQL",
    help='A condition on marts.songs and marts.song_features, such as "year >= 1990".',
)
@click.option("--labels", metavar="SQL", help="A query of two columns: song_id and TASK's label.")
@click.option("--folds", type=click.IntRange(2, 100), help="Folds of cross-validation. Default: 5.")
@click.option(
    "--repeats",
    type=click.IntRange(1, 100),
    help="Repeats with new folds (default 1), or a playlist's draws of negatives (default 5).",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Seed of folds and draws."
)
@click.option("--min-size", type=click.IntRange(1), help="Smallest playlist. Default: 8 songs.")
@click.option("--max-size", type=click.IntRange(1), help="Largest playlist.")
@click.option(
    "--max-songs",
    type=click.IntRange(1),
    default=MOST_SONGS,
    help=f"Sample a larger corpus down to this. Default: {MOST_SONGS:,}.",
)
@click.option("--background", metavar="DB", help="Draw playlists' negatives from this corpus too.")
@click.option("--no-embeddings", is_flag=True, help="Leave embeddings out, though they are stored.")
@click.option(
    "--shuffle-labels", is_flag=True, help="A control: every score should fall to chance."
)
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS), case_sensitive=False),
    help="Run this table or section of a thesis, with its own sets, classifiers and folds.",
)
@click.option(
    "--periods",
    metavar="RANGES",
    callback=lambda _context, _option, text: () if text is None else _parse_periods(text),
    help="For fang-5.5 and 5.6. Default: the dbt var periods, if it is set, or else "
    "1969-1971,1989-1991,2009-2011.",
)
@click.option(
    "--genre",
    multiple=True,
    callback=_listed,
    help="For fang-5.5 and 5.6: songs of any of these genres, or all. Default: pop and rock.",
)
@click.option(
    "--top-rank", type=click.IntRange(1), help="For fang-5.3: the lowest rank of a top song."
)
@click.option(
    "--playlists", type=click.IntRange(1), help="For wurzinger-*: a seeded sample of this many."
)
@click.option(
    "--cut-down", is_flag=True, help="For wurzinger-*: cut longer playlists down to every size."
)
@worker_options
def command(task: str, protocol: str, no_embeddings: bool, workers: Workers, **given: Any) -> None:
    """Cross-validate a model beside baselines, log the scores and save the model.

    TASK is genre, year, popularity, playlist, or any other column that you imported, such as mood.
    A stopped run resumes, and a finished one is not redone.
    """
    from etl.registry import installed_versions
    from ml.api.training import run_experiment
    from ml.data.options import Options
    from versebase.results import print_run

    task = task.lower() if task.lower() in TASKS else task
    protocols = PROTOCOLS if protocol == "both" else (protocol,)
    options = Options.of(task, protocols=protocols, embeddings=not no_embeddings, **given)
    options.check()
    if task != "playlist" and (options.background or options.min_size or options.max_size):
        raise click.UsageError("--background, --min-size and --max-size are for the playlist task.")
    with chosen_database().connect() as connection:
        print_run(connection, run_experiment(connection, options, installed_versions(), workers))
