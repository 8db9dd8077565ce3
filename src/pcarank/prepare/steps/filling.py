"""Filling missing values with a value per indicator."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pcarank.load import Dataset
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.prepare.cells import refuse_infinite
from pcarank.prepare.steps.base import Step, Values, storable, stored_numbers
from pcarank.support.arrays import Floats, Ints, Names
from pcarank.support.parallel import in_order

_ROWS_WORTH_THREADS = 20_000


@dataclass(frozen=True)
class ConstantFill(Step):
    name, option = "fill", "missing"

    values: Floats
    statistic: str

    @classmethod
    def fitted(cls, values: Values) -> Self | None:
        statistic = values.dataset.spec.missing
        if statistic == "mean":
            sums, weights = values.reduce(_column_sums, operator.add)
            return cls(sums / np.where(weights > 0, weights, np.nan), statistic)
        return cls(_medians(values), statistic) if statistic == "median" else None

    def apply(self, block: Floats, start: int) -> Ints:
        rows, columns = fillable_cells(block)
        return fill(block, rows, columns, self.values[columns])

    def describe(self, labels: Names) -> Iterator[Text]:
        yield Text(f"report_steps.filled_{self.statistic}")

    def saved(self) -> dict[str, Any]:
        return {"statistic": self.statistic, "values": storable(self.values)}

    @classmethod
    def restored(cls, saved: Mapping[str, Any], count: int) -> Self:
        return cls(stored_numbers(saved["values"], count), str(saved["statistic"]))


def missing_remedies(*methods: str) -> list[Remedy]:
    return [Remedy(f"remedies.missing_{method}", {"missing": method}) for method in methods]


def refuse_on_a_cluster(dataset: Dataset) -> None:
    if dataset.table.remote:
        remedies, option = missing_remedies("mean", "skip"), f"missing={dataset.spec.missing}"
        raise DataError("errors.not_on_a_cluster", *remedies, option=option)


def cells_where(mask: Any) -> tuple[Ints, Ints]:
    """Rows and columns, found along the way that the mask lies in memory."""
    if mask.strides[0] < mask.strides[1]:
        return cells_where(mask.T)[::-1]
    return np.divmod(np.flatnonzero(mask), mask.shape[1])


def fillable_cells(block: Floats) -> tuple[Ints, Ints]:
    """A row with no value at all would be invented whole, so it stays empty."""
    rows, columns = cells_where(np.isnan(block))
    has_values = np.bincount(rows)[rows] < block.shape[1]
    return rows[has_values], columns[has_values]


def fill(block: Floats, rows: Ints, columns: Ints, values: Floats) -> Ints:
    block[rows, columns] = values
    return np.bincount(columns[values == values], minlength=block.shape[1])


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


def by_count(names: Names, counts: Ints) -> list[str]:
    """The columns that have any, most first, each with its count."""
    order = np.argsort(-counts, kind="stable")
    return [f"{names[j]} ({counts[j]:,})" for j in order if counts[j]]


def _column_sums(values: Floats, weights: Floats | None, start: int) -> Floats:
    weights = np.ones(len(values)) if weights is None else np.nan_to_num(weights, posinf=0)
    refuse_infinite(values, start)
    present = ~np.isnan(values)
    with np.errstate(over="ignore"):
        return np.stack([weights @ np.where(present, values, 0), weights @ present])


def _medians(values: Values) -> Floats:
    dataset = values.dataset
    refuse_on_a_cluster(dataset)
    weights = dataset.row_weights()
    each = in_order if dataset.table.n_rows >= _ROWS_WORTH_THREADS else map
    medians: list[float] = []
    for _, columns in values.column_groups():
        medians += each(lambda column: median(column.copy(), weights), list(columns.T))
    return np.array(medians)
