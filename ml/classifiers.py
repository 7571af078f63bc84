"""The plain scikit-learn models that users can pick, and that serve as baselines."""

from collections.abc import Callable
from typing import Any

from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lyricsdb.errors import UserError

CHANCE = "chance"
ARTEFACT = "artefact"
NEEDS_DENSE = ("naive_bayes", "bayes_net", "j48", "part")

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


def linear_model(*, quantity: bool) -> str:
    return "ridge" if quantity else "linear_svm"


def make_model(name: str, seed: int, *, quantity: bool) -> Any:
    if name == CHANCE:
        guesser = DummyClassifier(strategy="stratified", random_state=seed)
        return DummyRegressor(strategy="median") if quantity else guesser
    makers = _REGRESSORS if quantity else _CLASSIFIERS
    maker = makers.get(linear_model(quantity=quantity) if name == ARTEFACT else name)
    if maker is None:
        kind = "a quantity" if quantity else "classes"
        raise UserError(f"No model of {kind} is named {name!r}.\nChoose from {', '.join(makers)}.")
    return maker(seed)
