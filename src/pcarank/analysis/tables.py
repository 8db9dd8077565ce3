"""Every table of a study, labelled."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.components import ComponentTables, StageTables
from pcarank.analysis.describe import descriptives, filled_cells
from pcarank.analysis.diagnostics import diagnostics
from pcarank.analysis.fitted import Fitted
from pcarank.analysis.record import decisions_frame, settled_spec, study_toml
from pcarank.core.fit import Stage
from pcarank.core.methods import to_weights
from pcarank.load import Origin, Panel, worth_recording
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.model import Model
from pcarank.model.ranking import ranking_table
from pcarank.model.storage import Contents
from pcarank.prepare.projection import pick_rows
from pcarank.spec import Column, Spec
from pcarank.support.arrays import Floats, Ints
from pcarank.support.lazy import table


class Analysis(ComponentTables):
    """Tables by row are indexed by id, and in a panel by (id, period).

    With dimensions, the inherited tables describe all indicators at once, and `stages` and
    `across_dimensions` hold the analyses that the weights come from.
    """

    _fitted: Fitted

    def __init__(self, fitted: Fitted) -> None:
        vars(self)["_fitted"] = fitted

    @property
    def spec(self) -> Spec:
        """The options as given."""
        return self._fitted.study.spec

    @property
    def origin(self) -> Origin:
        return self._fitted.study.dataset.origin

    @property
    def method(self) -> str:
        return self.spec.method

    @property
    def n_rows(self) -> int:
        """The rows of `ranking`, ranked or not."""
        return self._fitted.study.table.n_rows - len(self._fitted.study.blank)

    @property
    def n_fitted(self) -> int:
        """The rows that the fit used: complete, and of positive weight."""
        return self._fitted.z.n_rows

    @property
    def time(self) -> Column | None:
        """The period column, given or recognised, if the table is a panel."""
        dataset = self._fitted.study.dataset
        return None if dataset.time is None else dataset.table.names[dataset.time]

    @property
    def n_periods(self) -> int:
        """The periods that have a ranked row; 1 if the table is no panel."""
        return 1 if self.time is None else len(np.unique(self._ranked_in_panel()[2]))

    @table
    def ranking(self) -> pd.DataFrame:
        """Best first, in a panel period by period. Skipped rows come last, with empty cells."""
        fitted = self._fitted
        order, ranks = fitted.order_and_ranks
        rows, names = fitted.study.rows, list(fitted.parameters.dimensions)
        return ranking_table(fitted.scores, names, fitted.scale, rows, order, ranks)

    @table
    def scores(self) -> "pd.Series[float]":
        return pd.Series(self._fitted.scores[0, self._shown], self._index, name="score")

    @table
    def weights(self) -> "pd.Series[float]":
        """The coefficients, scaled so that their absolute values sum to 1."""
        return pd.Series(to_weights(self._fitted.weighing.coefficients), self._names, name="weight")

    @table
    def coefficients(self) -> "pd.Series[float]":
        """c, in score = Z c."""
        return pd.Series(self._fitted.weighing.coefficients, self._names, name="coefficient")

    @table
    def indicators(self) -> pd.DataFrame:
        """Each indicator's `direction` (benefit, cost, target or interval), `low` and `high`
        where it has them, whether it is `scaled` or `constant`, and its `dimension` if any."""
        fitted = self._fitted
        directions = fitted.study.steps.directions
        kinds = np.where(directions.signs > 0, "benefit", "cost").astype(object)
        kinds[directions.has_target] = np.where(
            directions.low == directions.high, "target", "interval"
        )
        bounds = np.full((2, len(kinds)), np.nan)
        bounds[:, directions.has_target] = directions.low, directions.high
        columns: dict[str, Any] = {"direction": kinds, "low": bounds[0], "high": bounds[1]}
        columns |= {"scaled": fitted.parameters.scaled, "constant": ~fitted.z.varying}
        if (dimensions := fitted.study.design.dimensions) is not None:
            columns["dimension"] = np.empty(len(kinds), dtype=object)
            for name, members in zip(dimensions.names, dimensions.members, strict=True):
                columns["dimension"][members] = name
        return pd.DataFrame(columns, self._names)

    @table
    def descriptives(self) -> pd.DataFrame:
        """`n`, `mean`, `sd`, `min` and `max` of the fitted rows, undirected; and `gaps`, the
        number of missing values."""
        return descriptives(self._fitted.study, self._names)

    @table
    def filled(self) -> pd.DataFrame:
        """The `indicator` and `value` of each missing value that was filled."""
        return filled_cells(self._fitted.study, self._names)

    @table
    def component_scores(self) -> pd.DataFrame:
        """F = Z U."""
        return self._by_row(self.eigenvectors)

    @table
    def factor_scores(self) -> pd.DataFrame:
        """The scores of the rotated components, each of unit variance."""
        return self._by_row(self.score_coefficients)

    @table
    def contributions(self) -> pd.DataFrame:
        """Rows × indicators, each row summing to its score."""
        rows = np.arange(self._fitted.study.table.n_rows)[self._shown]
        return self._contributions(rows)

    def contributions_at(self, places: Sequence[int]) -> pd.DataFrame:
        """The contributions of the rows at these places of `ranking`, counted from 0."""
        return self._contributions(self._fitted.order_and_ranks[0][list(places)])

    @table
    def scores_by_period(self) -> pd.DataFrame:
        """Units × periods, the best of the last period first."""
        return self._by_period("score")

    @table
    def ranks_by_period(self) -> pd.DataFrame:
        """Units × periods, the best of the last period first."""
        return self._by_period("rank").astype("Int64")

    @table
    def rank_changes(self) -> pd.DataFrame:
        """Each unit's rank in its first and last ranked period; a positive `change` is a rise."""
        panel, units, periods, ranks = self._ranked_in_panel()
        # The ranking runs from the first period to the last.
        first, last = np.full((2, len(panel.units)), -1)
        first[units[::-1]], last[units] = np.arange(len(units))[::-1], np.arange(len(units))
        shown = _latest_first(units, periods)
        first, last = first[shown], last[shown]
        columns = {
            "first_period": panel.periods[periods[first]],
            "first_rank": ranks[first],
            "last_period": panel.periods[periods[last]],
            "last_rank": ranks[last],
            "change": ranks[first] - ranks[last],
        }
        return pd.DataFrame(columns, panel.units[shown])

    @table
    def dimension_weights(self) -> "pd.Series[float]":
        """The weight of each dimension's standardised score."""
        across, names = self._fitted.weighing.across, list(self._fitted.parameters.dimensions)
        if across is None:
            raise DataError("errors.no_dimensions")
        return pd.Series(to_weights(across), pd.Index(names, name="dimension"), name="weight")

    @table
    def weights_by_dimension(self) -> pd.DataFrame:
        """By (dimension, indicator): `dimension_weight`, weight `within` it, and final `weight`."""
        outer, dimension = self.dimension_weights, self.indicators["dimension"]
        inner = to_weights(self._fitted.parameters.score_vectors()[:, 1:].T).sum(axis=0)
        columns = {
            "dimension_weight": dimension.map(outer),
            "within": inner,
            "weight": self.weights,
        }
        by_indicator = pd.DataFrame({"dimension": dimension, **columns})
        order = np.argsort(outer.index.get_indexer(pd.Index(dimension)), kind="stable")
        return by_indicator.iloc[order].set_index("dimension", append=True).swaplevel()

    @property
    def stages(self) -> Mapping[str, ComponentTables]:
        """The analysis within each dimension that has two or more varying indicators."""
        return MappingProxyType(self._stages)

    @cached_property
    def _stages(self) -> dict[str, ComponentTables]:
        fitted = self._fitted
        found: dict[str, ComponentTables] = {}
        if (dimensions := fitted.study.design.dimensions) is not None:
            for number, members in enumerate(dimensions.members):
                if number in fitted.stages:
                    tables = StageTables(fitted.stages[number], self._names[members], self.method)
                    found[dimensions.names[number]] = tables
        return found

    @cached_property
    def across_dimensions(self) -> ComponentTables | None:
        """The analysis of the dimension scores, unless the dimensions' weights were given."""
        count = len(self._fitted.parameters.dimensions)
        if not count or count not in self._fitted.stages:
            return None
        return StageTables(self._fitted.stages[count], self.dimension_weights.index, self.method)

    @property
    def grade_cuts(self) -> tuple[float, ...]:
        """Ascending, on `score_100`: a row at or above the last has grade 1."""
        return self._fitted.scale.grade_cuts

    @table
    def decisions(self) -> pd.DataFrame:
        """A row for each thing decided about the input: `subject`, `value`, `source`, `reason`."""
        return decisions_frame(self._fitted.study.dataset.decisions())

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """All that was assumed, left out or looks doubtful."""
        fitted = self._fitted
        first = fitted.first_notes(may_gather=True)
        doubtful = (*fitted.study.rows.notes(), *diagnostics(fitted, self, self.stages))
        return (*first, *(note.after(self.spec.given) for note in doubtful))

    @cached_property
    def model(self) -> Model:
        fitted, dataset = self._fitted, self._fitted.study.dataset
        contents = Contents(
            fitted.parameters,
            fitted.scale,
            self._with_constants(self._components.eigenvectors),
            fitted.study.steps.fill_values,
            settled_spec(dataset),
            worth_recording(dataset.of_reading),
        )
        return Model(contents, self.origin.paths)

    def to_toml(self, folder: Path | None = None) -> str:
        """The study as `--spec` replays it, from a TOML file in `folder` or beside the data."""
        return study_toml(self._fitted.study.dataset, folder)

    @property
    def _stage(self) -> Stage:
        return self._fitted.overall_stage

    @property
    def _names(self) -> "pd.Index[Any]":
        return self._fitted.study.names

    @cached_property
    def _shown(self) -> Ints | slice:
        study = self._fitted.study
        if not len(study.blank):
            return slice(None)
        return np.delete(np.arange(study.table.n_rows), study.blank)

    @property
    def _index(self) -> "pd.Index[Any]":
        return self._fitted.study.rows.index(self._shown)

    def _by_row(self, vectors: pd.DataFrame) -> pd.DataFrame:
        values = self._fitted.project(vectors.to_numpy())[self._shown]
        return pd.DataFrame(values, self._index, vectors.columns, copy=False)

    def _contributions(self, rows: Ints) -> pd.DataFrame:
        fitted, study = self._fitted, self._fitted.study
        parts: Floats = pick_rows(study.table, study.roles.indicators, rows, fitted.standardiser)
        parts *= fitted.weighing.coefficients
        fitted.check_unchanged(parts.sum(axis=1), rows)
        return pd.DataFrame(parts, study.rows.index(rows), self._names, copy=False)

    def _ranked_in_panel(self) -> tuple[Panel, Ints, Ints, Ints]:
        """The unit, period and rank of each ranked row, in the ranking's order."""
        panel = self._fitted.study.rows.panel
        if panel is None:
            raise DataError("errors.no_panel")
        order, ranks = self._fitted.order_and_ranks
        scored = order[: len(ranks)]
        return panel, panel.unit_of[scored], panel.period_of[scored], ranks

    def _by_period(self, column: str) -> pd.DataFrame:
        panel, units, periods, ranks = self._ranked_in_panel()
        grid = np.full((len(panel.units), len(panel.periods)), np.nan)
        grid[units, periods] = self.ranking[column].to_numpy(np.float64)[: len(ranks)]
        shown, ranked = _latest_first(units, periods), np.unique(periods)
        return pd.DataFrame(grid[np.ix_(shown, ranked)], panel.units[shown], panel.periods[ranked])


def _latest_first(units: Ints, periods: Ints) -> Ints:
    return pd.unique(units[np.argsort(-periods, kind="stable")])
