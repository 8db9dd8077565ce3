"""Filling missing values along time within a unit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pcarank.load import Panel
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.prepare.steps.base import Step, Values
from pcarank.prepare.steps.filling import cells_where, fill, missing_remedies, refuse_on_a_cluster
from pcarank.support.arrays import Floats, Ints, Names


@dataclass(frozen=True)
class Interpolation(Step):
    """Values for single cells, in order of row. New rows are interpolated among themselves."""

    name, option = "interpolate", "missing"

    rows: Ints
    columns: Ints
    values: Floats

    @classmethod
    def fitted(cls, values: Values) -> Self | None:
        dataset = values.dataset
        if dataset.spec.missing != "interpolate":
            return None
        refuse_on_a_cluster(dataset)
        if dataset.panel is None:
            raise DataError("errors.interpolate_without_time", *missing_remedies("mean", "median"))
        return cls(*_patches(values, dataset.panel))

    def apply(self, block: Floats, start: int) -> Ints:
        own = slice(*np.searchsorted(self.rows, [start, start + len(block)]))
        return fill(block, self.rows[own] - start, self.columns[own], self.values[own])

    def describe(self, labels: Names) -> Iterator[Text]:
        yield Text("report_steps.filled_interpolate")

    @classmethod
    def restored(cls, saved: Mapping[str, Any], count: int) -> Self:
        return cls(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))

    def bound(self, values: Values) -> Self | None:
        return self.fitted(values)


def _patches(indicators: Values, panel: Panel) -> tuple[Ints, Ints, Floats]:
    """Straight lines between a unit's known values, and the nearest value beyond them."""
    order = np.argsort(panel.unit_of * (len(panel.periods) + 1) + panel.period_of + 1)
    place_of = np.empty_like(order)
    place_of[order] = np.arange(len(order))
    period_times = np.arange(len(panel.periods)) if panel.times is None else panel.times
    units, times = panel.unit_of[order], period_times[panel.period_of[order]]

    n = len(order)

    def patches(first_column: int, values: Floats) -> tuple[Ints, Ints, Floats]:
        rows, columns = cells_where(np.isnan(values))
        # One spare place between columns keeps a run of missing values within its column.
        keys = np.sort(columns * (n + 1) + place_of[rows])
        columns, missing = np.divmod(keys, n + 1)
        run_starts = np.diff(keys, prepend=-2) > 1
        run = np.cumsum(run_starts) - 1
        before = (missing[run_starts] - 1)[run]
        after = (missing[np.roll(run_starts, -1)] + 1)[run]
        has_before = (before >= 0) & (units[before] == units[missing])
        has_after = (after < n) & (units[after % n] == units[missing])
        known = (has_before | has_after) & (units[missing] >= 0)
        first = np.where(has_before, before, after)[known]
        last = np.where(has_after, after, before)[known]
        missing, columns, span = missing[known], columns[known], times[last] - times[first]
        share = (times[missing] - times[first]) / np.where(span > 0, span, np.inf)
        low, high = values[order[first], columns], values[order[last], columns]
        with np.errstate(invalid="ignore"):
            return order[missing], first_column + columns, low + share * (high - low)

    found = [patches(*group) for group in indicators.column_groups()]
    rows, columns, values = map(np.concatenate, zip(*found, strict=True))
    # An infinite neighbour is reported in its own cell, not in the one filled from it.
    kept = np.flatnonzero(np.isfinite(values))
    kept = kept[np.argsort(rows[kept])]
    return rows[kept], columns[kept], values[kept]
