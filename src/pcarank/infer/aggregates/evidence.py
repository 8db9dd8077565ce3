"""The rows of a sample, laid out for judging which of them sum up others."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.infer.aggregates.names import Names
from pcarank.infer.roles import Roles
from pcarank.infer.sample import Sample
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.table.cells import Mark
from pcarank.table.tally import Kind

_MOST_COLUMNS, _MOST_LABEL_COLUMNS = 120, 6


class Evidence:
    """In a panel the rows are put period by period, so that a period's total is beside its parts.

    Attributes:
        rows: The table's number of each row.
        numbers: Rows × measured columns.
        periods: For each period, the places of its rows that have any value.
    """

    def __init__(self, sample: Sample, roles: Roles) -> None:
        self._sample, self._roles, self.is_whole = sample, roles, sample.is_whole
        self._time = self._find_time()
        period_of = np.zeros(len(sample.rows), np.intp)
        if self._time is not None:
            period_of = sample.labels(self._time).factorize()[0]
        self._order: Any = (
            slice(None) if self._time is None else np.argsort(period_of, kind="stable")
        )
        self.rows, self.period_of = sample.rows[self._order], period_of[self._order]
        self.numbers: Floats = sample.numbers[:, sample.slots(measured_columns(sample, roles))][
            self._order
        ]
        self.has_values: Bools = np.asarray(~np.isnan(self.numbers).all(axis=1))
        places = np.flatnonzero(self.has_values)
        self.periods = [places]
        if self._time is not None:
            self.periods = np.split(places, np.flatnonzero(np.diff(self.period_of[places])) + 1)

    @property
    def is_panel(self) -> bool:
        return self._time is not None

    def labels(self, position: int | None) -> "pd.Index[Any]":
        labels: pd.Index[Any] = self._sample.labels(position)
        return labels if self._time is None else labels[self._order]

    def units(self) -> Ints:
        """A number for each row's unit; -1 where it has none."""
        return self.labels(self._roles.id).factorize()[0]

    def with_label(self, position: int | None, labels: list[str]) -> Bools:
        return np.asarray(self.labels(position).isin(labels))

    @cached_property
    def names(self) -> dict[int | None, Names]:
        """Of the columns that may hold a word such as Total, which may stand among numbers."""
        table, roles = self._sample.table, self._roles
        wordy = [
            p
            for p in roles.label_columns
            if p != roles.id
            and (table.kinds[p] == Kind.TEXT or (p, Mark.WORD) in table.tally.first)
        ]
        positions = [roles.id, *wordy[:_MOST_LABEL_COLUMNS]]
        columns = ((p, self.labels(p)) for p in positions)
        return {p: Names(labels.tolist()) for p, labels in columns if labels.dtype.kind == "O"}

    def is_naming(self, position: int | None, distinct: float = 0.85) -> bool:
        """Whether a column names the units, rather than putting them in classes."""
        if position is None or position == self._roles.id:
            return position == self._roles.id
        if self._sample.table.kinds[position] == Kind.NUMBER:
            return True
        units = self.labels(self._roles.id).nunique() if self._roles.is_named else len(self.rows)
        return self.labels(position).nunique() >= distinct * units

    @cached_property
    def is_nameless(self) -> Bools:
        """Rows without the name that nearly all others have."""
        if not self._roles.is_named:
            return np.zeros(len(self.rows), bool)
        blank = np.asarray(self.labels(self._roles.id).isna())
        return blank if 3 * np.sum(blank & self.has_values) <= len(blank) else blank & False

    def has_own_id(self, place: int, besides: int | None) -> bool:
        """Whether another column gives the row a code, as it does the units."""
        roles, table = self._roles, self._sample.table
        codes = [p for p, why in roles.unused.items() if why == "identifier"]
        if roles.id is not None and table.kinds[roles.id] == Kind.NUMBER:
            codes.append(roles.id)
        cells = (
            self._sample.numbers[:, self._sample.slots(p)][self._order]
            for p in codes
            if p != besides and p in self._sample.numeric
        )
        return any(
            column[place] > 0 and np.sum(column == column[place]) <= len(self.periods)
            for column in cells
        )

    def others(self, place: int, left_out: Bools) -> Floats:
        """The numbers of the rest of a row's period."""
        kept = self.has_values & ~left_out & (self.period_of == self.period_of[place])
        kept[place] = False
        others: Floats = self.numbers[kept]
        return others

    def _find_time(self) -> int | None:
        roles, sample = self._roles, self._sample
        if roles.time is not None or not roles.is_named:
            return roles.time
        for position in roles.period_candidates[:3]:
            units, periods = (sample.labels(p).factorize()[0] for p in (roles.id, position))
            pairs = len(pd.unique(units * (periods.max() + 2) + periods))
            if units.max() + 1 <= 2 / 3 * len(units) and pairs >= 0.9 * len(units):
                return position
        return None


def measured_columns(sample: Sample, roles: Roles) -> Ints:
    """The numeric columns that are no labels, whether or not they are this study's indicators."""
    is_measured = np.zeros(len(sample.table.names), bool)
    is_measured[sample.numeric] = True
    is_measured[list(roles.label_columns)] = False
    return np.flatnonzero(is_measured)[:_MOST_COLUMNS]
