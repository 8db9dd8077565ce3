"""Units observed over periods."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcarank.infer.periods import times_of
from pcarank.infer.roles import Roles
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.messages.remedies import Remedy
from pcarank.spec import Spec
from pcarank.spec.decisions import Decision
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.support.writing import label_text
from pcarank.table.table import Table

_MOST_TRIED = 10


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

    def tells_repeats_apart(self) -> bool:
        """Where the period tells nearly all apart, the rest are mistakes to be named."""
        keys = (self.unit_of * len(self.periods) + self.period_of)[~self.keyless]
        repeats = len(keys) - len(self.units)
        # Two people who share a name, each with a birth date, are no panel.
        is_filled = 10 * repeats >= len(keys) and 20 * len(keys) >= len(self.units) * len(
            self.periods
        )
        is_shared = len(keys) >= 1.5 * len(self.periods)
        return (
            repeats > 0
            and is_filled
            and is_shared
            and len(keys) - len(pd.unique(keys)) <= repeats // 5
        )

    def odd_periods(self) -> list[Any]:
        """Rare periods that are not written as all the others are, such as `2o23`."""
        if len(self.periods) < 3 or self.periods.dtype.kind not in "Oiuf":
            return []
        counts = np.bincount(self.period_of + 1, minlength=len(self.periods) + 1)[1:]
        is_rare = 3 * counts <= counts.max()
        labels = self.periods.tolist()
        shapes = np.array(
            [re.sub(r"\d{1,2}(?!\d)", "0", re.sub(r"\d{4}", "Y", label_text(p))) for p in labels]
            if is_rare.any()
            else []
        )
        if len(usual := set(shapes[~is_rare]) if is_rare.any() else ()) != 1 or "Y" not in min(
            usual
        ):
            return []
        return [label for label, shape in zip(labels, shapes, strict=True) if shape not in usual]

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


def recognise_panel(table: Table, roles: Roles) -> tuple[int, Panel] | tuple[None, None]:
    """By the given period column, or else by the first that tells repeated labels apart."""
    if roles.time is not None:
        return roles.time, Panel.of(table.labels(roles.id), table.labels(roles.time))
    for position in roles.period_candidates if roles.is_named else ():
        if (
            panel := Panel.of(table.labels(roles.id), table.labels(position))
        ).tells_repeats_apart():
            return position, panel
    return None, None


def period_remedies(table: Table, roles: Roles) -> list[Remedy]:
    """One for each column that is no indicator and, as the period, would make a panel."""
    others = [p for p in roles.unused if p not in roles.period_candidates]
    return [
        Remedy("remedies.time", {"time": table.names[position]}, column=table.names[position])
        for position in [*roles.period_candidates, *others][:_MOST_TRIED]
        if 2 * table.distinct(position) <= table.n_rows
        and Panel.of(table.labels(roles.id), table.labels(position)).tells_repeats_apart()
    ]


def panel_decisions(panel: Panel, spec: Spec) -> list[Decision]:
    unit, time = panel.units.name, panel.periods.name
    decisions = [Decision("time", time)]
    if spec.time is None:
        remedy = Remedy("remedies.no_panel", {"exclude": [time]})
        decisions = [
            Decision("time", time, Note("notes.panel_assumed", remedy, id=unit, time=time))
        ]
    if panel.times is None:
        periods = list(panel.periods)
        note = Note("notes.period_order_assumed", periods=periods)
        decisions.append(Decision("period_order", periods, note))
    return decisions


def _numbered(labels: "pd.Index[Any]") -> tuple[Ints, "pd.Index[Any]"]:
    numbers, distinct = labels.factorize()
    return numbers, pd.Index(distinct, name=labels.name)
