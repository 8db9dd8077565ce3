"""Clusters of like units, by Ward's method."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.fitted import Fitted
from pcarank.core.clusters import count_distinct, cut, ward
from pcarank.messages.errors import DataError
from pcarank.model.ranking import blank_at_zero
from pcarank.support.arrays import Floats, Ints

MOST_CLUSTERED = 10_000
"""The distances between all pairs of so many units take 400 MB, and SciPy copies them."""
_ROUNDING = 1e-9


class Clustering:
    """A unit is a row that has a score or, in a panel, the mean of such rows over time."""

    def __init__(self, fitted: Fitted) -> None:
        study = fitted.study
        if study.spec.clusters is None:
            raise DataError("errors.no_clusters")
        self._fitted, self.count, panel = fitted, study.spec.clusters, study.rows.panel
        if panel is None:
            _check_size(fitted.z.n_rows)
        self._rows = np.flatnonzero(~np.isnan(fitted.scores[0]))
        keys = self._rows if panel is None else panel.unit_of[self._rows]
        self._unit_of, units = pd.factorize(keys)
        _check_size(len(units))
        self.units: pd.Index[Any] = study.rows.index(units) if panel is None else panel.units[units]
        self.scores = self._means(fitted.scores[:1].T)[:, 0]
        self._points = self._means(_coordinates(fitted))
        if self.count > (distinct := count_distinct(self._points)):
            raise DataError("errors.too_many_clusters", count=self.count, distinct=distinct)

    @cached_property
    def merges(self) -> Floats:
        """SciPy's linkage matrix."""
        return ward(self._points)

    @cached_property
    def numbers(self) -> Ints:
        """Each unit's cluster, from 1 for that of the highest mean score."""
        clusters = np.unique(cut(self.merges, self.count), return_inverse=True)[1]
        means = np.bincount(clusters, self.scores) / np.bincount(clusters)
        numbers: Ints = np.argsort(-means, kind="stable").argsort()[clusters] + 1
        return numbers

    def of_ranking(self) -> Any:
        """Each row's cluster, in the ranking's order; a row with no score has none."""
        numbers = np.zeros(self._fitted.scores.shape[1], np.int64)
        numbers[self._rows] = self.numbers[self._unit_of]
        return blank_at_zero(numbers[self._fitted.order_and_ranks[0]])

    def members(self, cluster: int) -> "pd.Index[Any]":
        """The highest score first."""
        own = np.flatnonzero(self.numbers == cluster)
        return self.units[own[np.argsort(-self.scores[own], kind="stable")]]

    def profiles(self, values: Floats, names: "pd.Index[Any]") -> pd.DataFrame:
        """Each cluster's size and mean score, and its standardised means of some values by row."""
        means = self._means(values)
        sds = means.std(axis=0, ddof=1)
        varies = sds > _ROUNDING * np.abs(means).max()
        standardised = (means - means.mean(axis=0)) / np.where(varies, sds, np.inf)
        found = pd.DataFrame(np.column_stack([self.scores, standardised]), None, ["score", *names])
        found = found.groupby(pd.Index(self.numbers, name="cluster")).mean()
        found.insert(0, "n", np.bincount(self.numbers)[1:], allow_duplicates=True)
        return found

    def _means(self, values: Floats) -> Floats:
        return pd.DataFrame(values[self._rows]).groupby(self._unit_of).mean().to_numpy()


def top_dimension_scores(fitted: Fitted) -> Floats:
    """Rows × the dimensions of the first level."""
    is_top = [len(path) == 1 for path, _ in fitted.study.design.tree.walk() if path]
    return fitted.scores[1:][is_top].T


def _coordinates(fitted: Fitted) -> Floats:
    if fitted.study.spec.dimensions:
        return top_dimension_scores(fitted)
    stage = fitted.overall_stage
    vectors = np.zeros((len(stage.varying), stage.components.p))
    vectors[stage.varying] = stage.components.eigenvectors
    return fitted.project(vectors)


def _check_size(count: int) -> None:
    if count > MOST_CLUSTERED:
        raise DataError("errors.too_many_to_cluster", count=count, limit=MOST_CLUSTERED)
