"""Filling missing values with the mean of the row's group, within its period in a panel."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from pcarank.load import Dataset
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.prepare.cells import refuse_infinite
from pcarank.prepare.steps.base import Step, Values, storable, stored_numbers
from pcarank.prepare.steps.filling import cells_where, fill, fillable_cells, missing_remedies
from pcarank.spec.names import folded
from pcarank.support.arrays import Counts, Floats, Ints, Names
from pcarank.support.writing import label_text

Key = tuple[str, str | None]
"""A group and a period, as text."""
_Sums = tuple[Ints, Floats]
"""The keys that occur in some rows, and their (2, indicators, keys) sums and weights."""
_KEYS_OF_ONE_PRODUCT = 16


@dataclass(frozen=True)
class GroupMeans(Step):
    name, option = "group-mean", "missing"

    keys: tuple[Key, ...]
    """Each group's periods are in order of time."""
    means: Floats
    """Keys × indicators, and a last row of NaN for a row that has no key."""
    key_of: Counts = field(default_factory=lambda: np.empty(0, np.intp))

    @classmethod
    def fitted(cls, values: Values) -> Self | None:
        dataset = values.dataset
        if dataset.spec.missing != "group-mean":
            return None
        if dataset.groups is None:
            raise DataError("steps.group_mean_without_group", *missing_remedies("mean", "median"))
        keys, key_of = _keys(dataset)
        present, (sums, weights) = values.reduce(partial(_sums, key_of), _merged)
        means = np.full((len(keys) + 1, len(values.names)), np.nan)
        # A group's weight, less that of its missing cells, may leave rounding.
        means[present] = (sums / np.where(weights > 1e-12 * weights.max(0), weights, np.nan)).T
        means[-1] = np.nan
        return cls(keys, means, key_of)

    def apply(self, block: Floats, start: int) -> Ints:
        rows, columns = fillable_cells(block)
        return fill(block, rows, columns, self.means[self.key_of[start + rows], columns])

    def describe(self, labels: Names) -> Iterator[Text]:
        has_periods = any(period is not None for _, period in self.keys)
        yield Text(f"report_steps.filled_group_mean{'_by_period' * has_periods}")

    def saved(self) -> dict[str, Any]:
        return {
            "means": [
                {"group": group, "period": period, "values": storable(means)}
                for (group, period), means in zip(self.keys, self.means, strict=False)
            ]
        }

    @classmethod
    def restored(cls, saved: Mapping[str, Any], count: int) -> Self:
        entries = saved["means"]
        keys = tuple((str(e["group"]), e["period"] and str(e["period"])) for e in entries)
        means = [stored_numbers(entry["values"], count) for entry in entries]
        return cls(keys, np.array([*means, np.full(count, np.nan)]))

    def bound(self, values: Values) -> Self | None:
        """A period that the fit did not have takes the group's last."""
        if values.dataset.groups is None:
            return None
        known: dict[Key, int] = {}
        for number, (group, period) in enumerate(self.keys):
            known[folded(group), period] = known[folded(group), None] = number
        keys, key_of = _keys(values.dataset)
        numbers = [known.get((folded(g), p), known.get((folded(g), None), -1)) for g, p in keys]
        return replace(self, key_of=np.array([*numbers, -1])[key_of])


def _keys(dataset: Dataset) -> tuple[tuple[Key, ...], Counts]:
    """The keys that occur, and each row's number among them; -1 where it has no group."""
    assert dataset.groups is not None
    group_of, groups = dataset.groups
    periods: list[str | None] = [None]
    combined = group_of.astype(np.int64)
    if (panel := dataset.panel) is not None:
        periods = [label_text(period) for period in panel.periods]
        combined = np.where(panel.period_of < 0, -1, combined * len(periods) + panel.period_of)
    key_of, occurring = pd.factorize(np.maximum(combined, -1), sort=True)
    blanks = int(occurring[0] < 0)
    pairs = zip(*np.divmod(occurring[blanks:], len(periods)), strict=True)
    keys = tuple((label_text(groups[group]), periods[period]) for group, period in pairs)
    return keys, (key_of - blanks).astype(np.min_scalar_type(-len(occurring) - 1))


def _sums(key_of: Counts, values: Floats, weights: Floats | None, start: int) -> _Sums:
    refuse_infinite(values, start)
    own, keys = pd.factorize(key_of[start : start + len(values)].astype(np.intp))
    weights = np.ones(len(values)) if weights is None else np.nan_to_num(weights, posinf=0)
    rows, columns = cells_where(np.isnan(values))
    if len(rows):
        values = values.copy(order="K")
        values[rows, columns] = 0
    count = len(keys)
    if count <= _KEYS_OF_ONE_PRODUCT:
        sums = (((own == np.arange(count)[:, None]) * weights) @ values).T
    else:
        sums = np.array([np.bincount(own, column * weights, count) for column in values.T])
    absent = np.bincount(columns * count + own[rows], weights[rows], sums.size).reshape(sums.shape)
    return keys, np.stack([sums, np.bincount(own, weights, count) - absent])


def _merged(first: _Sums, second: _Sums) -> _Sums:
    places, keys = pd.factorize(np.concatenate([first[0], second[0]]))
    sums = np.zeros((*first[1].shape[:2], len(keys)))
    sums[..., : len(first[0])] = first[1]
    sums[..., places[len(first[0]) :]] += second[1]
    return keys, sums
