"""The tables of one principal component analysis."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.core.adequacy import Suitability, suitability
from pcarank.core.components import Components
from pcarank.core.fit import Stage
from pcarank.core.methods import component_shares
from pcarank.core.scatter import Scatter
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.prepare.refusals import LARGEST_MATRIX
from pcarank.spec import RULES
from pcarank.support.arrays import Floats
from pcarank.support.lazy import Immutable, table
from pcarank.support.writing import numbered


@dataclass(frozen=True)
class Adequacy:
    """KMO and Bartlett's test. For a singular correlation matrix only `reason` is set.

    Where all correlations are zero, KMO is 0/0 and so NaN.
    """

    kmo: float | None = None
    msa: "pd.Series[float] | None" = None
    bartlett_chi2: float | None = None
    bartlett_df: int | None = None
    bartlett_p: float | None = None
    reason: Text | None = None


class ComponentTables(Immutable, ABC):
    """Tables of indicators × components have a row of zeros for a constant indicator."""

    @property
    @abstractmethod
    def _stage(self) -> Stage: ...

    @property
    @abstractmethod
    def _names(self) -> "pd.Index[Any]": ...

    @property
    @abstractmethod
    def method(self) -> str: ...

    @property
    def n_components(self) -> int:
        """How many components were kept."""
        return self._components.p

    @property
    def component_names(self) -> tuple[str, ...]:
        """The user's names for the kept components: the rotated ones, if there are any."""
        return ()

    @property
    def kept_share(self) -> float:
        """The share of all variance that the kept components hold."""
        return float(self.variance["cumulative"].iloc[self.n_components - 1])

    @property
    def is_rotated(self) -> bool:
        """Whether the kept components were rotated by varimax."""
        return self._components.is_rotated

    @property
    def mean_eigenvalue(self) -> float:
        """Kaiser's threshold: 1 for a correlation matrix."""
        return self._components.spectrum.mean

    @table
    def variance(self) -> pd.DataFrame:
        """A row per component. The rotated columns are empty for those not kept."""
        spectrum = self._components.spectrum
        rotated = np.full(len(spectrum.values), np.nan)
        rotated[: self.n_components] = self._components.rotated.variances
        columns = {
            "eigenvalue": spectrum.values,
            "sd": np.sqrt(spectrum.values),
            "share": spectrum.values / spectrum.total,
            "cumulative": np.minimum(np.cumsum(spectrum.values) / spectrum.total, 1),
            "rotated_variance": rotated,
            "rotated_share": rotated / spectrum.total,
            "rotated_cumulative": np.minimum(np.cumsum(rotated) / spectrum.total, 1),
        }
        return pd.DataFrame(columns, numbered("PC", len(rotated)).rename("component"))

    @table
    def eigenvectors(self) -> pd.DataFrame:
        """Indicators × kept components, each column of length 1."""
        return self._by_indicator(self._components.eigenvectors, rotated=False)

    @table
    def loadings(self) -> pd.DataFrame:
        """Eigenvectors times the square roots of their eigenvalues."""
        return self._by_indicator(self._components.loadings, rotated=False)

    @table
    def rotated_loadings(self) -> pd.DataFrame:
        """The loadings after rotation, if any; under `mathmodels`, the rotated eigenvectors."""
        return self._by_indicator(self._components.rotated.matrix, rotated=True)

    @table
    def score_coefficients(self) -> pd.DataFrame:
        """Z times these gives `factor_scores`."""
        return self._by_indicator(self._components.score_coefficients, rotated=True)

    @property
    def scoring_vectors(self) -> pd.DataFrame:
        """Z times these gives the scores that stand for the kept components."""
        return self.eigenvectors if self.method == "composite" else self.score_coefficients

    @table
    def component_weights(self) -> "pd.Series[float]":
        """How much each kept component counts. The `oecd` method makes no use of it."""
        shares = component_shares(self._components, self.method)
        return pd.Series(shares, self._component_names(rotated=True), name="weight")

    @table
    def communalities(self) -> "pd.Series[float]":
        """The variance of each indicator that the kept components hold."""
        held = (self._with_constants(self._components.loadings) ** 2).sum(axis=1)
        return pd.Series(held, self._names, name="communality")

    @table
    def variances(self) -> "pd.Series[float]":
        """The variance of each indicator as analysed: 1 unless it is unscaled or constant."""
        diagonal = self._components.spectrum.scatter.sums_of_squares()
        return pd.Series(
            self._with_constants(diagonal[:, None])[:, 0], self._names, name="variance"
        )

    @table
    def correlation(self) -> pd.DataFrame:
        """Between the varying indicators, after each was made larger-better."""
        names = self._names[self._stage.varying]
        if len(names) > LARGEST_MATRIX:
            raise DataError("errors.correlation_too_large", count=len(names), limit=LARGEST_MATRIX)
        matrix = np.clip(self._correlation.dense(), -1, 1)
        np.fill_diagonal(matrix, 1)
        return pd.DataFrame(matrix, names, names.rename(None), copy=False)

    @property
    def adequacy(self) -> Adequacy:
        """KMO, each indicator's MSA, and Bartlett's test of sphericity."""
        tests, names = self._suitability, self._names[self._stage.varying]
        if isinstance(tests, Text):
            return Adequacy(reason=tests)
        msa = pd.Series(tests.msa, names, name="msa")
        return Adequacy(tests.kmo, msa, tests.chi2, tests.df, tests.p)

    @table
    def retention(self) -> "pd.Series[int]":
        """How many components each rule keeps. A slow parallel analysis is left out unless used."""
        spectrum = self._components.spectrum
        rules = [r for r in RULES if r != "parallel" or self.chance_eigenvalues is not None]
        counts = {"85%": spectrum.kept(0.85), **{rule: spectrum.kept(rule) for rule in rules}}
        return pd.Series(counts, name="components").rename_axis("rule")

    @table
    def chance_eigenvalues(self) -> "pd.Series[float] | None":
        """The line of parallel analysis; `None` where it was not used and would take seconds."""
        spectrum = self._components.spectrum
        if not spectrum.chance_is_cheap:
            return None
        return pd.Series(
            spectrum.chance_values, numbered("PC", len(spectrum.values)), name="chance"
        )

    @property
    def _components(self) -> Components:
        return self._stage.components

    @cached_property
    def _correlation(self) -> Scatter:
        return self._components.spectrum.scatter.correlation()

    @cached_property
    def _suitability(self) -> Suitability | Text:
        n, m = self._components.spectrum.n_rows, self._correlation.size
        if n <= m:
            return Text("common.singular_few_rows", rows=n, columns=m)
        tests = suitability(self._correlation.dense(), n)
        if isinstance(tests, Suitability):
            return tests
        return Text(
            "common.singular_dependent", columns=list(self._names[self._stage.varying][tests])
        )

    def _with_constants(self, matrix: Floats) -> Floats:
        whole = np.zeros((len(self._names), matrix.shape[1]))
        whole[self._stage.varying] = matrix
        return whole

    def _by_indicator(self, matrix: Floats, rotated: bool) -> pd.DataFrame:
        return pd.DataFrame(
            self._with_constants(matrix), self._names, self._component_names(rotated)
        )

    def _component_names(self, rotated: bool) -> "pd.Index[str]":
        if self.component_names and (rotated or not self.is_rotated):
            return pd.Index(self.component_names)
        return self.component_symbols(rotated)

    def component_symbols(self, rotated: bool = True) -> "pd.Index[str]":
        """PC1, PC2, … or RC1, RC2, …, whatever their names."""
        return numbered("RC" if rotated and self.is_rotated else "PC", self.n_components)


class StageTables(ComponentTables):
    """The analysis within one dimension, or across the dimensions."""

    def __init__(self, stage: Stage, names: "pd.Index[Any]", method: str, weights: Floats) -> None:
        vars(self)["_parts"] = (stage, names, method, weights)

    _parts: tuple[Stage, "pd.Index[Any]", str, Floats]

    @table
    def weights(self) -> "pd.Series[float]":
        """Those that this stage put on its members."""
        return pd.Series(self._parts[3], self._names, name="weight")

    @property
    def _stage(self) -> Stage:
        return self._parts[0]

    @property
    def _names(self) -> "pd.Index[Any]":
        return self._parts[1]

    @property
    def method(self) -> str:
        return self._parts[2]
