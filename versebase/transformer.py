"""Lyrics to features, as a step of a scikit-learn pipeline."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from etl.analysis import Given, analyze_texts
from etl.registry import declared_catalog, installed_versions
from lyricsdb.catalog import resolve
from lyricsdb.errors import UserError


class LyricFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns texts into a matrix with a column for each scalar feature of the chosen `sets`.

    An undefined value is NaN, as is the whole row of a text that is missing or not usable.
    Nothing is learnt from the texts: `fit` only fixes the columns and their versions.
    """

    def __init__(self, sets: Sequence[str] | None = None, *, clean: bool = True) -> None:
        self.sets = sets
        self.clean = clean

    def fit(self, X: object, y: object = None) -> Self:
        versions = installed_versions()
        catalog = pd.DataFrame(declared_catalog())
        # The acoustic values cannot come from a text.
        catalog = catalog[catalog["family"].isin(versions.keys() - {"acoustic"})]
        names = [self.sets] if isinstance(self.sets, str) else self.sets or catalog["family"]
        chosen = catalog[resolve(catalog, *set(names)).features]
        self.feature_names_ = list(chosen["name"])
        self.versions_ = {family: versions[family] for family in chosen["family"]}
        return self

    def transform(self, X: Iterable[str | None] | pd.DataFrame) -> NDArray[np.float32]:
        check_is_fitted(self)
        here = installed_versions()
        if changed := [name for name, fitted in self.versions_.items() if here.get(name) != fitted]:
            raise UserError(f"These families changed since `fit`: {', '.join(changed)}. Fit again.")
        table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(list(X))
        if isinstance(X, str) or table.shape[1] > 1:
            raise ValueError("LyricFeatures takes a list or one column of texts.")
        texts = [text if isinstance(text, str) else "" for text in table.to_numpy().ravel()]
        matrix = np.full((len(texts), len(self.feature_names_)), np.nan, np.float32)
        analyses = analyze_texts(map(Given, texts), cleaning=self.clean, families=self.versions_)
        for row, text, analysis in zip(matrix, texts, analyses, strict=True):
            if text:
                row[:] = [analysis.features.get(name) for name in self.feature_names_]
        return matrix

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        check_is_fitted(self)
        return np.array(self.feature_names_, object)
