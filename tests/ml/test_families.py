"""Which families reach the default models: any with a vector, and none that asks to stay out."""

import csv
import io

import pytest

from etl.family import Family, Feature, Findings
from etl.registry import all_families, installed_versions
from etl.run import run_etl
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.process.executor import Workers
from ml.data.corpus import stack_vectors
from ml.data.options import Options
from ml.model.storage import latest_model
from tests.ml.invented import lyrics, write_csv
from tests.ml.running import train
from versebase.actions.dbt import run_dbt

QUICKLY = {"protocols": ("strict",), "folds": 2}
# Nothing but the test's own families can tell these classes apart.
PARITY = "select song_id, length(lyrics) % 2 from songs"


def parity(lyric):
    return float(len(lyric.text) % 2)


@pytest.fixture
def add_family(untrained, monkeypatch):
    def add(family):
        monkeypatch.setitem(all_families(), family.name, family)
        run_etl(untrained, Workers(1))
        run_dbt(Database.of(untrained), "run", quiet=True)

    return add


def accuracies(connection, run_id):
    query = (
        "select feature_set, score from ml.scores "
        "where run_id = %s and target = 'all' and metric = 'accuracy'"
    )
    return dict(connection.execute(query, [run_id]).fetchall())


@pytest.mark.parametrize(("name", "keyed_by"), [("embedding", "text"), ("tone", "song")])
def test_a_stored_vector_reaches_training_and_predict(
    untrained, add_family, invoke, tmp_path, monkeypatch, name, keyed_by
):
    def compute(lyric):
        return Findings(vector=[parity(lyric), 1 - parity(lyric), 0.5])

    add_family(Family(name, "Parity.", (), compute, 1, keyed_by, has_vector=True))
    scores = accuracies(untrained, train(untrained, Options.of("odd", PARITY, **QUICKLY)))
    assert scores[f"lyrics+{name}"] > 0.95 > 0.7 > scores["lyrics"]
    without = train(untrained, Options.of("odd", PARITY, embeddings=False, **QUICKLY))
    assert accuracies(untrained, without).keys() == scores.keys() - {f"lyrics+{name}"}

    texts = [lyrics(seed, "pop") for seed in range(500, 520)]
    path = write_csv(tmp_path / "new.csv", [{"lyrics": text} for text in texts])

    def predict():
        result = invoke("predict", path, "--task", "odd", "--csv", "--workers", 1)
        answers = [int(row["prediction"]) for row in csv.DictReader(io.StringIO(result.stdout))]
        return answers, result.stderr

    truth = [len(text) % 2 for text in texts]
    assert predict()[0] == truth
    # Where the family has since changed, the model does without it.
    changed = Family(name, "Parity.", (), compute, 2, keyed_by, has_vector=True)
    monkeypatch.setitem(all_families(), name, changed)
    latest_model(untrained, "odd", installed_versions()).path.touch()
    answers, notes = predict()
    assert len(answers) == len(truth) and answers != truth
    assert f"The {name} vectors have changed" in notes


def test_vectors_of_several_lengths_are_refused():
    with pytest.raises(UserError, match="family tone differ in length"):
        stack_vectors({"tone": [[1, 2], None, [1, 2, 3]]})


def test_a_family_outside_default_models_is_read_only_by_name(untrained, add_family):
    default = Options.of("odd", PARITY, **QUICKLY)
    first = train(untrained, default)
    model = latest_model(untrained, "odd", installed_versions()).path
    saved = model.stat().st_mtime_ns

    def compute(lyric):
        return Findings({"is_odd": parity(lyric)}, vector=[parity(lyric)])

    features = [Feature("is_odd", "Parity.", ("MINE", "RHYME"), "Invented")]
    add_family(Family("aside", "Parity.", features, compute, 1, has_vector=True))
    untrained.execute("update features.families set in_default_models = false where name = 'aside'")
    assert train(untrained, default) == first
    assert model.stat().st_mtime_ns == saved

    sets = ("ALL", "ALL+aside", "MINE", "is_odd")
    named = Options.of("odd", PARITY, sets=sets, classifiers=("tree",), **QUICKLY)
    scores = accuracies(untrained, train(untrained, named))
    assert scores["ALL+aside"] == scores["MINE"] == scores["is_odd"] == 1
    assert scores["ALL"] < 0.7
    assert scalar(untrained, "select count(*) from ml.runs") == 2
