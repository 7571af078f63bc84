"""The presets as users run them, on the demo's songs."""

import numpy as np
import pytest
from click.testing import CliRunner

from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.process.executor import Workers
from ml.data.options import Options
from ml.experiments.log import Run
from ml.names import PRESETS
from ml.theses.fang.popularity import IN_THESIS
from ml.theses.fang.tasks import load_tasks
from ml.theses.wurzinger import ranking
from ml.theses.wurzinger.cases import load_cases
from tests.ml import running
from versebase.actions.dbt import run_dbt
from versebase.actions.pipeline import run_small_presets
from versebase.cli import versebase
from versebase.results import print_run

SMALL = {
    "fang": Options.of("genre", preset="fang-5.2", sets=("LEN", "DR"), folds=3, repeats=2),
    "wurzinger": Options.of(
        "playlist", preset="wurzinger-6.5", sets=("AU", "LX"), folds=3, playlists=2
    ),
}


@pytest.fixture(scope="module")
def demo(new_database, built_template):
    with new_database(built_template) as connection:
        yield connection


def train(connection, line):
    arguments = ["train", "--db", connection.info.dbname, "--workers", "1", *line.split(" ")]
    return CliRunner().invoke(versebase, arguments, obj={})


def logged(connection, run_id):
    tables = ("scores", "folds", "confusions", "comparisons", "importances")
    query = "select (to_jsonb(t) - 'run_id')::text from ml.{} as t where run_id = %s order by 1"
    return [connection.execute(query.format(table), [run_id]).fetchall() for table in tables]


def test_every_preset_runs_and_prints_under_both_protocols(demo, capsys):
    runs = run_small_presets(demo)
    assert list(runs) == list(PRESETS)
    for name, run_id in runs.items():
        table = "rank_tests" if name == "fang-5.3" else "scores"
        query = f"select array_agg(distinct protocol) from ml.{table} where run_id = %s"
        assert scalar(demo, query, [run_id]) == ["strict", "thesis"], name
        print_run(demo, run_id)
        assert capsys.readouterr().out.count(f"Run {run_id}") >= 2


def test_fangs_table_has_14_sets_and_finds_the_demos_genres(demo):
    result = train(demo, "genre --preset fang-5.2 --protocol strict --folds 3 --repeats 1")
    assert f"{3 * (14 + 3) * 3} fits" in result.stderr
    scores = dict(
        demo.execute(
            "select feature_set, score from marts.results "
            "where target = 'all' and run_id = (select max(run_id) from ml.runs)"
        ).fetchall()
    )
    assert len(scores) == 14 + 3
    assert scores["ALL"] > 0.75 > 0.65 > scores["none"]


def test_wurzingers_table_has_31_sets_and_8_classifiers(demo):
    result = train(
        demo, "playlist --preset wurzinger-6.4 --protocol thesis --playlists 1 --folds 2"
    )
    assert f"{(31 * 8 + 3) * 2} fits" in result.stderr
    rows = [line for line in result.stdout.splitlines() if line.startswith("│")]
    assert [row.count("│") for row in rows] == [10] * 31


@pytest.mark.parametrize("name", SMALL)
def test_a_stopped_run_resumes_to_the_same_log(demo, name, monkeypatch, capsys):
    options = SMALL[name]
    first = running.train(demo, options)
    expected = logged(demo, first)
    assert running.train(demo, options) == first
    assert "nothing has changed" in capsys.readouterr().err
    demo.execute("delete from ml.runs where run_id = %s", [first])
    log_folds = Run.log_folds

    def stop_within_the_second_unit(run, *arguments):
        is_second = bool(run.logged_draws())
        log_folds(run, *arguments)
        if is_second:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Run, "log_folds", stop_within_the_second_unit)
        running.train(demo, options)
    assert logged(demo, running.train(demo, options, Workers(2))) == expected
    assert "Resuming run" in capsys.readouterr().err


def test_a_strict_folds_ranking_never_reads_its_own_songs(demo):
    cases, _ = running.load(load_cases, demo, SMALL["wurzinger"])
    before = ranking.mean_gains(cases, Workers(1))
    for draw in cases.draws:
        if draw.protocol == "strict":
            tested = draw.folds == 0
            cases.songs.values[draw.rows[tested]] = 1e6 * draw.labels[tested, None]
    after = ranking.mean_gains(cases, Workers(1))
    assert np.array_equal(before["strict", 0], after["strict", 0])
    assert not np.array_equal(before["strict", 1], after["strict", 1])
    assert not np.array_equal(before["thesis", 0], after["thesis", 0])


def test_shuffled_labels_score_at_chance(demo):
    train(
        demo,
        "genre --preset fang-5.2 --set ALL --shuffle-labels --protocol strict --repeats 1",
    )
    query = (
        "select score from ml.scores "
        "where variant = 'normalised, shuffled' and target = 'all' and feature_set = 'ALL'"
    )
    assert 0.35 < scalar(demo, query) < 0.6


def test_a_set_that_the_label_comes_from_is_left_out_of_fangs_table(demo, capsys):
    labels = "select song_id, ntile(2) over (order by token_count, song_id) from song_features"
    options = Options.of("genre", labels, preset="fang-5.2", sets=("LEN", "DR"), folds=3, repeats=1)
    print_run(demo, running.train(demo, options))
    printed = capsys.readouterr()
    assert "Left out LEN" in printed.err
    assert "│ DR" in printed.out and "│ LEN" not in printed.out


def test_cut_down_playlists_have_every_size(demo):
    result = train(
        demo, "playlist --preset wurzinger-6.3 --cut-down --playlists 1 --set AU --protocol thesis"
    )
    sizes = [int(line.split()[1]) for line in result.stdout.splitlines() if line.startswith("│")]
    assert sizes == list(range(2, 13))


def test_periods_are_the_options_or_else_the_dbt_vars(built_db):
    def sizes(**settings):
        options = Options.of("year", preset="fang-5.5", genre=("all",), **settings)
        (_, (task,), _), _ = running.load(load_tasks, built_db, options)
        return dict(zip(task.classes, np.bincount(task.labels), strict=True))

    def counted(*periods):
        query = "select count(*) from marts.training_years where label between %s and %s"
        return {f"{a}-{b}": scalar(built_db, query, [a, b]) for a, b in periods}

    own = "{periods: [[2020, 2029], [1980, 1989]]}"
    run_dbt(Database.of(built_db), "run", "--select", "training_periods", "--vars", own, quiet=True)
    assert sizes() == counted((1980, 1989), (2020, 2029))
    given = ((1980, 1999), (2000, 2019))
    assert sizes(periods=given) == counted(*given)


def test_top_songs_follow_the_chart_or_a_cut_off_or_a_list(demo):
    def top_count(run_id):
        query = "select max(top_count) from ml.rank_tests where run_id = %s and is_in_thesis"
        return scalar(demo, query, [run_id])

    def ranked(limit):
        query = "select count(*) from marts.training_popularity where best_rank <= %s"
        return scalar(demo, query, [limit])

    assert top_count(running.train(demo, Options.of("popularity", preset="fang-5.3"))) == ranked(10)
    listed = "select song_id, 'Top' from songs where best_rank <= 25"
    for choice, limit in [({"top_rank": 20}, 20), ({"labels": listed}, 25)]:
        options = Options.of("popularity", preset="fang-5.3", sets=IN_THESIS, **choice)
        assert top_count(running.train(demo, options)) == ranked(limit)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("genre --preset wurzinger-6.2", "an experiment on playlist, not on genre"),
        ("genre --periods 1980-1989,2000-2009", "--periods is an option of the presets for year"),
        ("year --preset fang-5.5 --periods 1980-1999,1990-2009", "do not overlap"),
        ("year --preset fang-5.5 --periods 1980s,1990s", "two or more ranges"),
        ("year --preset fang-5.5", "No usable song is pop or pop/rock or rock"),
        ("year --preset fang-5.5 --genre metal,polka", "No usable song is polka"),
        ("year --preset fang-5.5 --genre all", "1969-1971 has 0 songs"),
        ("year --preset fang-5.5 --genre all --periods 1900,1901", "1900-1900 has 0 songs"),
        ("genre --preset fang-5.1 --where year<1990", "a class needs 10 by 5"),
        ("genre --preset fang-5.1 --set XX", "No feature set, family or feature is named 'XX'"),
        ("genre --preset fang-5.1 --classifier knn", "takes no --classifiers"),
        ("popularity --preset fang-5.3 --top-rank 1", "it takes 10 top songs"),
        ("popularity --preset fang-5.3 --top-rank 9 --labels x", "both choose the top songs"),
        ("playlist --preset wurzinger-6.4 --classifier mlp", "no classifier named 'mlp'"),
        ("playlist --preset wurzinger-6.3", "No playlist has 2 to 12 usable songs"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(demo, line, message):
    runs = scalar(demo, "select count(*) from ml.runs")
    result = train(demo, line)
    assert result.exit_code
    assert message in result.stderr + str(result.exception)
    assert scalar(demo, "select count(*) from ml.runs") == runs
