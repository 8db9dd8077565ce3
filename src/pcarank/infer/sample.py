"""The rows that a guess looks at first: all of a small table, and the ends of a large one."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.support.arrays import Floats, Ints
from pcarank.table.table import Table
from pcarank.table.tally import Kind

FIRST_ROWS, LAST_ROWS = 750, 250
_MOST_CONFIRMING_ROWS = 200_000


class Sample:
    """The same rows whatever the container, so that no guess depends on that."""

    def __init__(self, table: Table, rows: Ints | None = None, numeric: Ints | None = None) -> None:
        n = table.n_rows
        if rows is None:
            rows = np.arange(min(n, FIRST_ROWS + LAST_ROWS))
            rows[FIRST_ROWS:] += n - len(rows)
        self.table, self.rows, self.is_whole = table, rows, len(rows) == n
        self.numeric = np.flatnonzero(table.kinds == Kind.NUMBER) if numeric is None else numeric
        self._labels: dict[int | None, pd.Index[Any]] = {}

    @classmethod
    def of(cls, table: Table) -> "Sample":
        """The usual sample, which the table keeps, since several guesses look at it."""
        if table.sample is None:
            table.sample = cls(table)
        sample: Sample = table.sample
        return sample

    @cached_property
    def numbers(self) -> Floats:
        """Rows × the columns at `numeric`."""
        return self.table.take(self.numeric, self.rows)

    @cached_property
    def extremes(self) -> tuple[Floats, Floats]:
        """Of each column at `numeric`."""
        numbers = self.numbers
        return np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)

    @cached_property
    def whole(self) -> Ints:
        """The positions of the columns of whole numbers."""
        slots = np.arange(len(self.numeric))
        # The first few rows rule out most columns.
        for rows in (self.numbers[:3], self.numbers):
            if len(slots):
                values = rows[:, slots]
                slots = slots[~(values > np.floor(values)).any(axis=0)]
        return self.numeric[slots]

    def slots(self, positions: Any) -> Any:
        return np.searchsorted(self.numeric, positions)

    def column(self, position: int) -> Floats:
        """Without its missing values."""
        values = self.numbers[:, self.slots(position)]
        present: Floats = values[values == values]
        return present

    def labels(self, position: int | None) -> "pd.Index[Any]":
        if position not in self._labels:
            self._labels[position] = self.table.labels(
                position, None if self.is_whole else self.rows
            )
        return self._labels[position]

    def confirming(self, positions: Ints) -> "Sample":
        """For what this sample suggests: every row, or of very many, rows at even steps."""
        if self.is_whole:
            return self
        step = -(-self.table.n_rows // _MOST_CONFIRMING_ROWS)
        return Sample(self.table, np.arange(0, self.table.n_rows, step), np.sort(positions))
