"""The index as a scikit-learn transformer. Needs the extra `sklearn`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from pcarank.analysis.fitted import Fitted
from pcarank.load import interpret, open_data, with_sheet
from pcarank.messages import Text
from pcarank.prepare.cells import BadCell
from pcarank.prepare.study import prepare
from pcarank.result import Result
from pcarank.spec import Spec
from pcarank.spec.names import folded
from pcarank.support.arrays import Floats

_WEIGHT_COLUMN = "\0weight"


class PCAIndex(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns indicators into one column, `score`, as `pcarank.evaluate` does.

    Every column is an indicator or a denominator, unless `indicators` lists them. Options name
    columns by name or, for an array, by position; `transform` is called `transforms` here.
    Like `StandardScaler` it divides variances by n, so its scores are those of `evaluate` times
    √(n / (n − 1)); the weights and the order are the same. With `unscaled` columns or min-max
    scaling the scores are those of `evaluate`. Impute missing values in an earlier step.

    Attributes:
        weights_, coefficients_: One per indicator.
        n_components_: How many components were kept.
        model_: A `pcarank.Model`, which can be saved.
    """

    def __init__(
        self,
        *,
        directions: Mapping[Any, str | float | Sequence[float]] | None = None,
        indicators: Any = None,
        categorical: Sequence[Any] | None = None,
        ordinal: Any = None,
        correlation: str = "pearson",
        per: Mapping[Any, Any] | None = None,
        transforms: Mapping[Any, str] | None = None,
        winsorize: float | str | None = None,
        scaling: str = "zscore",
        unscaled: Sequence[Any] | bool = False,
        method: str = "abs",
        components: int | float | str = 0.85,
        rotation: str = "varimax",
        convention: str = "standard",
        dimensions: Mapping[str, Any] | None = None,
        dimension_weights: Mapping[str, float] | None = None,
        rescale_dimensions: bool = True,
        seed: int = 0,
    ) -> None:
        self.directions = directions
        self.indicators = indicators
        self.categorical = categorical
        self.ordinal = ordinal
        self.correlation = correlation
        self.per = per
        self.transforms = transforms
        self.winsorize = winsorize
        self.scaling = scaling
        self.unscaled = unscaled
        self.method = method
        self.components = components
        self.rotation = rotation
        self.convention = convention
        self.dimensions = dimensions
        self.dimension_weights = dimension_weights
        self.rescale_dimensions = rescale_dimensions
        self.seed = seed

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        frame = self._frame(X, reset=True, ensure_min_samples=3, ensure_min_features=2)
        options, every = {**self.get_params(), "keep_totals": True}, frame.columns.tolist()
        options["transform"] = options.pop("transforms")
        if sample_weight is not None:
            frame[_WEIGHT_COLUMN] = _checked_weights(sample_weight, frame)
            options["row_weights"] = _WEIGHT_COLUMN
        # Every row and value counts, whatever it looks like.
        spec = with_sheet(Spec.of(**options, missing_codes=dict.fromkeys(every, ())))
        if spec.indicators is None:
            named = {*spec.directions, *spec.transform, *spec.per, *spec.dimension_members}
            spare = set(map(folded, spec.per.values())) - set(map(folded, named))
            spec = replace(spec, columns=tuple(c for c in every if folded(c) not in spare))
        study = prepare(interpret(open_data(frame, spec), spec))
        if study.design.scaled.all():
            convention = replace(study.design.convention, ddof=0)
            study = replace(study, design=replace(study.design, convention=convention))
        fitted = Fitted(study)
        result = Result(fitted)
        self.weights_ = result.weights.to_numpy()
        self.coefficients_ = result.coefficients.to_numpy()
        self.n_components_ = result.n_components
        self.model_ = result.model
        self._names, self._columns = every, study.values.steps.columns
        self._scorer = fitted.parameters.projection(study.values.steps)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        if self._columns.levels:
            frame = self._frame(X, reset=False).set_axis(self._names, axis=1)
            codes = dict.fromkeys(self._names, ())
            scores = self.model_.score(frame, missing_codes=codes, keep_totals=True, shape="table")
            return np.asarray(scores["score"].sort_index(), np.float64)[:, None]
        values, columns = validate_data(self, X, dtype=np.float64, reset=False), self._columns
        if not np.array_equal(columns.positions, np.arange(values.shape[1])):
            values = values[:, columns.positions]
        try:
            return self._scorer(values, 0)[:1].T
        except BadCell as bad:
            raise bad.error([*columns.names, *columns.denominators], _row) from None

    def _frame(self, X: Any, **checks: Any) -> pd.DataFrame:
        has_levels = self.categorical is not None or self.ordinal is not None
        if has_levels and isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=checks["reset"], skip_check_array=True)
            return X.reset_index(drop=True)
        values = validate_data(self, X, dtype=None if has_levels else "numeric", **checks)
        # scikit-learn keeps only names that are text.
        names = (
            X.columns if isinstance(X, pd.DataFrame) else getattr(self, "feature_names_in_", None)
        )
        return pd.DataFrame(values, columns=names, copy=False)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        # For its check of `input_features`.
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return np.array(["score"], dtype=object)


def _row(row: int) -> Text:
    return Text("common.row", row=row)


def _checked_weights(sample_weight: Any, values: pd.DataFrame) -> Floats:
    weights: Floats = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
    check_consistent_length(values, weights)
    if weights.ndim != 1 or not weights.any():
        raise ValueError("sample_weight must be one number for each row, and not all zero.")
    return weights
