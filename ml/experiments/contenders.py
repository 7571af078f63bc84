"""What default models are compared with: a feature set and one of scikit-learn's classifiers."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import sklearn
from scipy import sparse
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lyricsdb.catalog import resolve
from lyricsdb.errors import UserError
from ml.arrays import Array, Matrix
from ml.data.corpus import Corpus, Features
from ml.data.folds import Draw
from ml.data.loading import NoValues
from ml.data.options import Options
from ml.model.blocks import Inputs
from ml.model.ngrams import TfIdf
from ml.names import ARTEFACT, CHANCE

TFIDF = "tfidf"
_NOTHING = "none"
_MOST_SOURCES = 20
_NEEDS_DENSE = ("naive_bayes", "bayes_net", "j48", "part")

Maker = Callable[[int], Any]


def _on_standard_scale(regressor: Any) -> Any:
    return TransformedTargetRegressor(regressor, transformer=StandardScaler())


def _from_weka(name: str) -> Any:
    from ml.theses.learners import estimators  # Numba is slow to import

    return getattr(estimators, name)()


_CLASSIFIERS: dict[str, Maker] = {
    # On lyrics, this C makes a stronger tf-idf baseline than the library's 1.
    "linear_svm": lambda seed: LinearSVC(C=0.3, class_weight="balanced", random_state=seed),
    "rbf_svm": lambda _: SVC(class_weight="balanced"),
    "logistic": lambda _: LogisticRegression(class_weight="balanced", max_iter=500),
    "naive_bayes": lambda _: GaussianNB(var_smoothing=1e-3),
    "knn": lambda _: KNeighborsClassifier(5),
    "tree": lambda seed: DecisionTreeClassifier(min_samples_leaf=2, random_state=seed),
    "forest": lambda seed: RandomForestClassifier(class_weight="balanced", random_state=seed),
    "mlp": lambda seed: MLPClassifier(random_state=seed),
    "bayes_net": lambda _: _from_weka("BayesNet"),
    "j48": lambda _: _from_weka("J48"),
    "part": lambda _: _from_weka("Part"),
}
_REGRESSORS: dict[str, Maker] = {
    "ridge": lambda _: Ridge(),
    "rbf_svm": lambda _: _on_standard_scale(SVR()),
    "knn": lambda _: KNeighborsRegressor(5),
    "tree": lambda seed: DecisionTreeRegressor(min_samples_leaf=5, random_state=seed),
    "forest": lambda seed: RandomForestRegressor(max_features=0.3, random_state=seed),
    "mlp": lambda seed: _on_standard_scale(MLPRegressor(random_state=seed)),
}


def _linear_model(*, quantity: bool) -> str:
    return "ridge" if quantity else "linear_svm"


def _make_model(name: str, seed: int, *, quantity: bool) -> Any:
    if name == CHANCE:
        guesser = DummyClassifier(strategy="stratified", random_state=seed)
        return DummyRegressor(strategy="median") if quantity else guesser
    makers = _REGRESSORS if quantity else _CLASSIFIERS
    maker = makers.get(_linear_model(quantity=quantity) if name == ARTEFACT else name)
    if maker is None:
        kind = "a quantity" if quantity else "classes"
        raise UserError(f"No model of {kind} is named {name!r}.\nChoose from {', '.join(makers)}.")
    return maker(seed)


# On a playlist, scikit-learn's checks take longer than its fits.
unchecked = partial(sklearn.config_context, assume_finite=True, skip_parameter_validation=True)


def fit_and_predict(name: str, trained: Matrix, labels: Array, tested: Matrix, seed: int) -> Array:
    """Labels that are floats are a quantity, and others are classes."""
    quantity = labels.dtype.kind == "f"
    if not quantity and len(np.unique(labels)) == 1:
        return np.full(tested.shape[0], labels[0])
    model = _make_model(name, seed, quantity=quantity)
    if hasattr(model, "n_neighbors"):
        model.n_neighbors = min(model.n_neighbors, len(labels))
    # The library's defaults are the model, even where they stop short of converging.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), unchecked():
        return np.asarray(model.fit(trained, labels).predict(tested))


class Contender(NamedTuple):
    feature_set: str
    classifier: str


def tfidf_baseline(*, quantity: bool) -> Contender:
    return Contender(TFIDF, _linear_model(quantity=quantity))


def _scalar_sets(feature_set: str) -> list[str]:
    return [part for part in feature_set.split("+") if part.strip().lower() != TFIDF]


def _values(songs: Features, feature_set: str) -> Array:
    return songs.values[:, np.flatnonzero(resolve(songs.catalog, feature_set).features)]


def baselines(*, quantity: bool) -> list[Contender]:
    without_words = [Contender(_NOTHING, CHANCE), Contender(ARTEFACT, ARTEFACT)]
    return [*without_words, tfidf_baseline(quantity=quantity)]


BASELINES = baselines(quantity=False)


def chosen_contenders(options: Options, corpus: Corpus, *, quantity: bool) -> list[Contender]:
    """The baselines, then the user's picks, whose names are checked before anything is fitted."""
    contenders = baselines(quantity=quantity)
    if options.uses_default_model:
        return contenders
    for feature_set in options.selection.sets or ["ALL"]:
        scalars = _scalar_sets(feature_set)
        for part in scalars:
            if np.isnan(_values(corpus, part)).all():
                raise NoValues(part)
        for name in options.classifiers or [_linear_model(quantity=quantity)]:
            _make_model(name, 0, quantity=quantity)
            if name in _NEEDS_DENSE and "+".join(scalars) != feature_set:
                raise UserError(f"{name} cannot read tfidf.\nChoose another set or classifier.")
            contenders.append(Contender(feature_set, name))
    return list(dict.fromkeys(contenders))


def _artefacts(corpus: Corpus) -> Array:
    """What says nothing of a song's words: its length, its site, and which values it lacks."""
    lyrics, sources = corpus.songs["lyrics"], corpus.songs["source"]
    lengths = np.log1p([[len(text), len(text.split()), text.count("\n")] for text in lyrics])
    counted = sorted(sources.value_counts().items(), key=lambda item: item[::-1], reverse=True)
    sites = [sources == source for source, _ in counted[:_MOST_SOURCES]]
    lacks = [
        np.isnan(corpus.values[:, corpus.of_families([family])]).mean(axis=1)
        for family in corpus.catalog["family"].unique()
    ]
    return np.column_stack([lengths, lengths**2, *sites, *lacks]).astype(np.float32)


@dataclass(frozen=True)
class Encoder:
    """Makes the columns that contenders read about some songs."""

    inputs: Inputs
    artefacts: Array

    @classmethod
    def of(cls, corpus: Corpus) -> Encoder:
        return cls(Inputs.of(corpus), _artefacts(corpus))

    def columns(self, feature_set: str, trained: Array, *, quantity: bool = False) -> Matrix:
        """For all songs, with the vocabulary, medians and scales of the `trained` rows."""
        if feature_set == _NOTHING:
            return np.zeros((len(self.artefacts), 1))
        parts = []
        scalars, terms = "+".join(_scalar_sets(feature_set)), self.inputs.terms
        if scalars:
            values = self.artefacts if feature_set == ARTEFACT else _values(self.inputs, scalars)
            scaler = make_pipeline(
                SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
            )
            parts.append(scaler.fit(values[trained]).transform(values).astype(float))
        if scalars == feature_set:
            return parts[0]
        # Pairs of words strengthen the SVM and weaken ridge, so each baseline gets its better form.
        tfidf = TfIdf.fit(terms.take(trained), pairs=not quantity).encode(terms)
        scaled = [sparse.csr_array(part / part.shape[1] ** 0.5) for part in parts]
        return sparse.hstack([tfidf, *scaled], format="csr", dtype=float)

    def predict(self, contender: Contender, labels: Array, tested: Array, seed: int) -> Array:
        """Labels for the songs that `tested` marks, learnt from the others."""
        trained = np.flatnonzero(~tested)
        columns = self.columns(contender.feature_set, trained, quantity=labels.dtype.kind == "f")
        known, asked = columns[trained], columns[np.flatnonzero(tested)]
        return fit_and_predict(contender.classifier, known, labels[trained], asked, seed)

    def for_baselines(self, rows: Array) -> Encoder:
        """Keeps only these songs' terms, so that a small task is cheap in a large corpus."""
        terms = self.inputs.terms.take(rows)
        used = np.unique(terms.counts.indices)
        terms = replace(
            terms,
            words=[terms.words[column] for column in used[used < len(terms.words)]],
            keys=terms.keys[used],
            counts=terms.counts[:, used],
            character_keys=terms.character_keys[:0],
            spelling=terms.spelling[used][:, :0],
        )
        no_features = Inputs(self.inputs.catalog[:0], np.empty((len(rows), 0)), {}, terms)
        return Encoder(no_features, self.artefacts[rows])

    def baseline_predictions(self, draw: Draw, seed: int) -> Array:
        """A row for each of `BASELINES`. Nothing is fitted on test songs, under either protocol."""
        predicted = np.empty((len(BASELINES), len(draw.rows)), np.int8)
        for fold in draw.fold_numbers:
            tested = draw.folds == fold
            for row, contender in zip(predicted, BASELINES, strict=True):
                row[tested] = self.predict(contender, draw.labels, tested, (seed + fold) % 2**32)
        return predicted
