"""A feature set and a plain classifier: the baselines, and whatever the user picks."""

import warnings
from typing import NamedTuple

import numpy as np
import sklearn
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lyricsdb.catalog import resolve
from lyricsdb.errors import UserError
from ml.arrays import Array, Matrix
from ml.classifiers import ARTEFACT, CHANCE, NEEDS_DENSE, linear_model, make_model
from ml.data.corpus import Corpus
from ml.errors import NoValues
from ml.model.inputs import Inputs
from ml.model.ngrams import TfIdf
from ml.options import Options

TFIDF = "tfidf"
_NOTHING = "none"
_MOST_SOURCES = 20


class Contender(NamedTuple):
    feature_set: str
    classifier: str


def tfidf_baseline(*, quantity: bool) -> Contender:
    return Contender(TFIDF, linear_model(quantity=quantity))


def _scalar_sets(feature_set: str) -> list[str]:
    return [part for part in feature_set.split("+") if part.strip().lower() != TFIDF]


def picks_own_models(options: Options) -> bool:
    return bool(options.sets or options.classifiers)


def baselines(*, quantity: bool) -> list[Contender]:
    return [
        Contender(_NOTHING, CHANCE),
        Contender(ARTEFACT, ARTEFACT),
        tfidf_baseline(quantity=quantity),
    ]


def plain_contenders(options: Options, corpus: Corpus, *, quantity: bool) -> list[Contender]:
    """The baselines, then the user's picks, whose names are checked before anything is fitted."""
    contenders = baselines(quantity=quantity)
    if picks_own_models(options):
        for feature_set in options.sets or ["ALL"]:
            scalars = _scalar_sets(feature_set)
            for part in scalars:
                if np.isnan(
                    corpus.values[:, np.flatnonzero(resolve(corpus.catalog, part).features)]
                ).all():
                    raise NoValues(part)
            for name in options.classifiers or [linear_model(quantity=quantity)]:
                make_model(name, 0, quantity=quantity)
                if name in NEEDS_DENSE and "+".join(scalars) != feature_set:
                    raise UserError(f"{name} cannot read tfidf.\nChoose another set or classifier.")
                contenders.append(Contender(feature_set, name))
    return list(dict.fromkeys(contenders))


def artefacts(corpus: Corpus) -> Array:
    """What says nothing of a song's words: its length, its site, and which values it lacks."""
    lyrics, sources = corpus.songs["lyrics"], corpus.songs["source"]
    lengths = np.log1p([[len(text), len(text.split()), text.count("\n")] for text in lyrics])
    counted = sorted(sources.value_counts().items(), key=lambda item: item[::-1], reverse=True)
    sites = [sources == source for source, _ in counted[:_MOST_SOURCES]]
    families = corpus.catalog["family"]
    lacks = [
        np.isnan(corpus.values[:, np.asarray(families == family)]).mean(axis=1)
        for family in families.unique()
    ]
    return np.column_stack([lengths, lengths**2, *sites, *lacks]).astype(np.float32)


def encode(
    feature_set: str, inputs: Inputs, artefact_values: Array, trained: Array, *, quantity: bool
) -> Matrix:
    """Columns for all songs, with the vocabulary, medians and scales of the `trained` rows."""
    if feature_set == _NOTHING:
        return np.zeros((len(inputs), 1))
    parts = []
    scalars = "+".join(_scalar_sets(feature_set))
    if scalars:
        values = artefact_values
        if feature_set != ARTEFACT:
            values = inputs.values[:, np.flatnonzero(resolve(inputs.catalog, scalars).features)]
        scaler = make_pipeline(
            SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
        )
        parts.append(scaler.fit(values[trained]).transform(values).astype(float))
    if scalars == feature_set:
        return parts[0]
    # Pairs of words strengthen the SVM and weaken ridge, so each baseline gets its better form.
    tfidf = TfIdf.fit(inputs.terms.take(trained), pairs=not quantity).encode(inputs.terms)
    scaled = [sparse.csr_array(part / part.shape[1] ** 0.5) for part in parts]
    return sparse.hstack([tfidf, *scaled], format="csr", dtype=float)


def fit_and_predict(
    classifier: str, trained: Matrix, labels: Array, tested: Matrix, seed: int, *, quantity: bool
) -> Array:
    if not quantity and len(np.unique(labels)) == 1:
        return np.full(tested.shape[0], labels[0])
    model = make_model(classifier, seed, quantity=quantity)
    if hasattr(model, "n_neighbors"):
        model.n_neighbors = min(model.n_neighbors, len(labels))
    with (
        warnings.catch_warnings(),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        warnings.simplefilter("ignore", ConvergenceWarning)  # the library's defaults are the model
        return np.asarray(model.fit(trained, labels).predict(tested))
