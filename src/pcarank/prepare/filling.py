"""Filling missing values: with a value per column, or along time within a unit."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pcarank.load import Panel, Table
from pcarank.prepare.cells import refuse_infinite
from pcarank.support.arrays import Floats, Ints, Names
from pcarank.support.parallel import in_order

_GROUP_CELLS = 8_000_000
_ROWS_WORTH_THREADS = 20_000


@dataclass(frozen=True)
class ConstantFill:
    values: Floats

    def __call__(self, block: Floats, start: int) -> Floats:
        missing = np.isnan(block)
        if not missing.any():
            return block
        # A row with no value at all would be invented whole, so it stays empty.
        missing[missing.all(axis=1)] = False
        return np.where(missing, self.values, block)


@dataclass(frozen=True)
class Patches:
    """Values for single cells, in order of row."""

    rows: Ints
    columns: Ints
    values: Floats

    def __call__(self, block: Floats, start: int) -> Floats:
        first, last = np.searchsorted(self.rows, [start, start + len(block)])
        if first == last:
            return block
        block = block.copy(order="K")
        block[self.rows[first:last] - start, self.columns[first:last]] = self.values[first:last]
        return block


Fill = ConstantFill | Patches


@dataclass(frozen=True)
class _ColumnSums:
    weighted: bool

    def __call__(self, block: Floats, start: int) -> Floats:
        values = block[:, :-1] if self.weighted else block
        weights = np.nan_to_num(block[:, -1], posinf=0) if self.weighted else np.ones(len(block))
        refuse_infinite(values, start)
        present = ~np.isnan(values)
        with np.errstate(over="ignore"):
            return np.stack([weights @ np.where(present, values, 0), weights @ present])


def mean_fill(table: Table, positions: Ints, weighted: bool) -> ConstantFill:
    """Column means; with `weighted`, the last of `positions` holds the row weights."""
    sums, weights = table.reduce(positions, _ColumnSums(weighted), operator.add)
    return ConstantFill(sums / np.where(weights > 0, weights, np.nan))


def median_fill(table: Table, positions: Ints, weights: Floats | None) -> ConstantFill:
    medians: list[float] = []
    each = in_order if table.n_rows >= _ROWS_WORTH_THREADS else map
    for _, values in _column_groups(table, positions):
        medians += each(lambda column: median(column.copy(), weights), list(values.T))
    return ConstantFill(np.array(medians))


def median(column: Floats, weights: Floats | None = None) -> float:
    """Of the values present. Whole-number weights give the median of the repeated rows."""
    present = ~np.isnan(column) if weights is None else ~np.isnan(column) & (weights > 0)
    values = column[present]
    if not len(values):
        return np.nan
    if weights is None:
        middle = len(values) // 2
        values.partition(middle)
        below = values[middle] if len(values) % 2 else values[:middle].max()
        return float(below) / 2 + float(values[middle]) / 2
    order = np.argsort(values)
    reached = np.cumsum(weights[present][order])
    halves = np.searchsorted(reached, reached[-1] * np.array([0.5 - 1e-12, 0.5 + 1e-12]))
    return float(values[order[halves]].sum() / 2)


def interpolation(table: Table, positions: Ints, panel: Panel) -> Patches:
    """Straight lines between a unit's known values, and the nearest value beyond them."""
    order = np.argsort(panel.unit_of * (len(panel.periods) + 1) + panel.period_of + 1)
    place_of = np.empty_like(order)
    place_of[order] = np.arange(len(order))
    period_times = np.arange(len(panel.periods)) if panel.times is None else panel.times
    units, times = panel.unit_of[order], period_times[panel.period_of[order]]

    n = len(order)

    def patches(first_column: int, values: Floats) -> tuple[Ints, Ints, Floats]:
        rows, columns = _missing_in(values)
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

    found = [patches(*group) for group in _column_groups(table, positions)]
    rows, columns, values = map(np.concatenate, zip(*found, strict=True))
    # An infinite neighbour is reported in its own cell, not in the one filled from it.
    kept = np.flatnonzero(np.isfinite(values))
    kept = kept[np.argsort(rows[kept])]
    return Patches(rows[kept], columns[kept], values[kept])


def _missing_in(values: Floats) -> tuple[Ints, Ints]:
    """Rows and columns, found along the way that the values lie in memory."""
    if values.strides[0] < values.strides[1]:
        return _missing_in(values.T)[::-1]
    return np.divmod(np.flatnonzero(np.isnan(values)), values.shape[1])


def _column_groups(table: Table, positions: Ints) -> Iterator[tuple[int, Floats]]:
    """Whole columns, a few at a time so that memory stays low, with the number of the first."""
    step = max(1, _GROUP_CELLS // table.n_rows)
    for start in range(0, len(positions), step):
        yield start, table.numbers(positions[start : start + step])


def by_count(names: Names, counts: Ints) -> list[str]:
    """The columns that have missing values, most first, each with its count."""
    order = np.argsort(-counts, kind="stable")
    return [f"{names[j]} ({counts[j]:,})" for j in order if counts[j]]
