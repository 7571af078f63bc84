"""A run on the terminal, which must say what the report says."""

import pytest

from tests.report.reading import cells_of, csv_of, read, text_of
from versebase.report import write_report
from versebase.report.experiments import experiments
from versebase.results import print_run
from versebase.results.runs import PROTOCOL_NAMES, latest_runs

NO_SKILL, NO_MODEL = "no clear sign of skill", "No model is clearly better than chance"
ARTEFACTS, AHEAD = "so the words may matter little", "ahead of the tf-idf"


def run_of(connection, task):
    return next(run for run in latest_runs(connection) if run.task == task)


@pytest.mark.parametrize(
    ("task", "model", "chance", "artefacts", "claims"),
    [
        ("genre", "default", 0.1, 0.2, {AHEAD}),
        ("genre", "default", 0.55, 0.2, {NO_SKILL}),
        # The artefacts score less than the model, but within its interval.
        ("genre", "default", 0.1, 0.55, {ARTEFACTS, AHEAD}),
        ("genre", "logistic", 0.1, 0.2, set()),
        ("genre", "logistic", 0.55, 0.2, {NO_MODEL}),
        ("genre", "logistic", 0.1, 0.55, {ARTEFACTS}),
        # An error is better where it is lower.
        ("year", "default", 0.9, 0.8, {AHEAD}),
        ("year", "default", 0.9, 0.65, {ARTEFACTS, AHEAD}),
        ("year", "default", 0.1, 0.8, {NO_SKILL}),
    ],
)
def test_both_claim_the_same_and_no_more_than_the_scores_show(
    trained, capsys, task, model, chance, artefacts, claims
):
    trained.execute(
        """
        update ml.scores set
            score = case classifier when 'chance' then %s when 'artefact' then %s else 0.6 end,
            ci_low = 0.5, ci_high = 0.7,
            classifier = replace(classifier, 'default', %s)
        """,
        [chance, artefacts, model],
    )
    run = run_of(trained, task)
    print_run(trained, run.run_id)
    printed = capsys.readouterr()
    first = next(experiments(trained, [run]))
    assert printed.err.strip() == getattr(first, "text", "")
    assert {
        claim for claim in (NO_SKILL, NO_MODEL, ARTEFACTS, AHEAD) if claim in printed.err
    } == claims
    # Signs are shown only for a default model with skill.
    assert ("high " in printed.out or "low " in printed.out) == (AHEAD in claims)


def test_the_terminal_has_the_reports_scores(trained, report_file, capsys):
    print_run(trained, run_of(trained, "year").run_id, brief=True)
    strict, thesis = (
        [
            [row["Model"], f"{float(row[name]):.2f} [{float(row[f'{name}, 95% low']):.2f},"]
            for row in csv_of(read(report_file), "Year: cross-validated")
        ]
        for name in (f"{folds}: Mean absolute error" for folds in PROTOCOL_NAMES.values())
    )
    printed = [
        [model, error.rpartition(" ")[0]] for model, error, *_ in cells_of(capsys.readouterr().out)
    ]
    assert printed == strict + thesis


def test_only_the_terminal_names_a_models_words(trained, tmp_path, capsys):
    run = run_of(trained, "genre")
    word = "update ml.importances set name = 'xyzzy', weight = 1 where kind = 'word' and rank = 1"
    assert trained.execute(word).rowcount
    print_run(trained, run.run_id)
    assert '"xyzzy"' in capsys.readouterr().out
    assert "xyzzy" not in text_of(read(write_report(trained, tmp_path / "report.html")))
