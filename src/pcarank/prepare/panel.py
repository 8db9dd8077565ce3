"""Units observed over periods."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcarank.messages.errors import DataError
from pcarank.prepare.periods import times_of
from pcarank.reading.table import Table
from pcarank.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Panel:
    """Each row's unit and period, as numbers into `units` and `periods`; -1 where it has none."""

    unit_of: Ints
    period_of: Ints
    units: "pd.Index[Any]"
    periods: "pd.Index[Any]"
    """In order of time or, where their names do not show it, as they first appear."""
    times: Floats | None
    """Where each period lies in time, if its name shows that."""

    @classmethod
    def of(cls, units: "pd.Index[Any]", periods: "pd.Index[Any]") -> "Panel":
        unit_of, unit_names = _numbered(units)
        period_of, period_names = _numbered(periods)
        times = times_of(period_names)
        order = np.arange(len(period_names)) if times is None else np.argsort(times)
        renumbered = np.append(np.argsort(order), -1)[period_of]
        return cls(
            unit_of,
            renumbered,
            unit_names,
            period_names[order],
            None if times is None else times[order],
        )

    @property
    def keyless(self) -> Bools:
        return (self.unit_of < 0) | (self.period_of < 0)

    def index(self, rows: Ints | slice = slice(None)) -> pd.MultiIndex:
        return pd.MultiIndex(
            levels=[self.units, self.periods],  # type: ignore[list-item]
            codes=[self.unit_of[rows], self.period_of[rows]],  # type: ignore[list-item]
            names=[self.units.name, self.periods.name],
            verify_integrity=False,
        )

    def first_repeat(self) -> Ints:
        """The rows of one (unit, period) that occurs more than once; empty if none does."""
        rows = np.flatnonzero(~self.keyless)
        keys = (self.unit_of * len(self.periods) + self.period_of)[rows]
        if (keys[1:] > keys[:-1]).all():
            return rows[:0]
        ordered = np.sort(keys)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        return rows[keys == repeated[0]] if len(repeated) else rows[:0]

    def check(self, table: Table, blank_rows: Ints) -> None:
        keyless = self.keyless
        keyless[blank_rows] = False
        if keyless.any():
            row = int(keyless.argmax())
            column = self.units.name if self.unit_of[row] < 0 else self.periods.name
            raise DataError("errors.panel_key_missing", place=table.locate(row), column=column)
        if len(rows := self.first_repeat()):
            raise DataError(
                "errors.panel_repeat",
                unit=self.units[self.unit_of[rows[0]]],
                period=self.periods[self.period_of[rows[0]]],
                places=[table.locate(row) for row in rows[:10].tolist()],
            )


def _numbered(labels: "pd.Index[Any]") -> tuple[Ints, "pd.Index[Any]"]:
    numbers, distinct = labels.factorize()
    return numbers, pd.Index(distinct, name=labels.name)
