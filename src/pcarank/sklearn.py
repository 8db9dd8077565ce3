"""The index as a scikit-learn transformer. Needs the extra `sklearn`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import (
    _check_feature_names_in,
    _check_sample_weight,
    check_is_fitted,
    validate_data,
)

from pcarank.analysis.fitted import Fitted
from pcarank.prepare.projection import Projection
from pcarank.prepare.study import prepare
from pcarank.reading import open_table
from pcarank.result import Result
from pcarank.spec import Spec
from pcarank.support.arrays import Floats

_WEIGHT_COLUMN = "\0weight"
_FEW_ROWS = 10_000


class PCAIndex(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns indicators into one column, `score`, as `pcarank.evaluate` does.

    Every column is an indicator, and options name columns by name or, for an array, by position.
    Like `StandardScaler` it divides variances by n, so its scores are those of `evaluate` times
    √(n / (n − 1)); the weights and the order are the same. Impute gaps in an earlier step.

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
        frame = pd.DataFrame(values, columns=getattr(self, "feature_names_in_", None), copy=False)
        options = {**self.get_params(), "columns": frame.columns.tolist(), "keep_totals": True}
        if sample_weight is not None:
            frame[_WEIGHT_COLUMN] = _check_sample_weight(sample_weight, values, dtype=np.float64)
            options["row_weights"] = _WEIGHT_COLUMN
        spec = Spec.of(**options)
        study = prepare(open_table(frame, spec.reading), spec)
        design = replace(study.design, convention=replace(study.design.convention, ddof=0))
        fitted = Fitted(replace(study, design=design))
        result = Result(fitted)
        self.weights_ = result.weights.to_numpy()
        self.coefficients_ = result.coefficients.to_numpy()
        self.n_components_ = result.n_components
        self.model_ = result.model
        self._scorer = Projection(fitted.standardiser, fitted.weighing.coefficients[:, None])
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._scorer(self._validated(X), 0).T

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        _check_feature_names_in(self, input_features)
        return np.array(["score"], dtype=object)

    def _validated(self, X: Any) -> Any:
        """scikit-learn's check of a frame takes a millisecond, and scoring a row far less."""
        names = getattr(self, "feature_names_in_", None)
        if isinstance(X, pd.DataFrame) and names is not None and X.columns.tolist() == [*names]:
            values = X.to_numpy() if 0 < len(X) <= _FEW_ROWS else None
            if values is not None and values.dtype == np.float64 and np.isfinite(values).all():
                return values
        return validate_data(self, X, dtype=np.float64, reset=False)
