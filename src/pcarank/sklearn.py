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
from pcarank.load import interpret, open_data
from pcarank.prepare.projection import Projection
from pcarank.prepare.study import prepare
from pcarank.result import Result
from pcarank.spec import Spec
from pcarank.support.arrays import Floats

_WEIGHT_COLUMN = "\0weight"


class PCAIndex(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns indicators into one column, `score`, as `pcarank.evaluate` does.

    Every column is an indicator, and options name columns by name or, for an array, by position.
    Like `StandardScaler` it divides variances by n, so its scores are those of `evaluate` times
    √(n / (n − 1)); the weights and the order are the same. With `unscaled` columns the
    divisor would change the weights, so it is n − 1 and the scores are those of `evaluate`.
    Impute missing values in an earlier step.

    Attributes:
        weights_, coefficients_: One per indicator.
        n_components_: How many components were kept.
        model_: A `pcarank.Model`, which can be saved.
    """

    def __init__(
        self,
        *,
        directions: Mapping[Any, str | float | Sequence[float]] | None = None,
        unscaled: Sequence[Any] | bool = False,
        method: str = "abs",
        components: int | float | str = 0.85,
        rotation: str = "varimax",
        convention: str = "standard",
        dimensions: Mapping[str, Sequence[Any]] | None = None,
        dimension_weights: Mapping[str, float] | None = None,
        seed: int = 0,
    ) -> None:
        self.directions = directions
        self.unscaled = unscaled
        self.method = method
        self.components = components
        self.rotation = rotation
        self.convention = convention
        self.dimensions = dimensions
        self.dimension_weights = dimension_weights
        self.seed = seed

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        values = validate_data(
            self, X, dtype="numeric", ensure_min_samples=3, ensure_min_features=2
        )
        # scikit-learn keeps only names that are text.
        names = (
            X.columns if isinstance(X, pd.DataFrame) else getattr(self, "feature_names_in_", None)
        )
        frame = pd.DataFrame(values, columns=names, copy=False)
        options = {**self.get_params(), "columns": frame.columns.tolist(), "keep_totals": True}
        if sample_weight is not None:
            frame[_WEIGHT_COLUMN] = _checked_weights(sample_weight, values)
            options["row_weights"] = _WEIGHT_COLUMN
        # Every row and value counts, whatever it looks like.
        spec = Spec.of(**options, missing_codes=dict.fromkeys(options["columns"], ()))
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
        self._scorer = Projection(fitted.standardiser, fitted.weighing.coefficients[:, None])
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._scorer(validate_data(self, X, dtype=np.float64, reset=False), 0).T

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        # For its check of `input_features`.
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return np.array(["score"], dtype=object)


def _checked_weights(sample_weight: Any, values: Floats) -> Floats:
    weights: Floats = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
    check_consistent_length(values, weights)
    if weights.ndim != 1 or not weights.any():
        raise ValueError("sample_weight must be one number for each row, and not all zero.")
    return weights
