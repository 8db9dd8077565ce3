"""A table's columns as its shape is judged: labels, measures and periods, before any roles."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from pcarank.formats.variables import Variable
from pcarank.infer.headers import is_header_of
from pcarank.infer.ids import best_id
from pcarank.infer.labels import LabelColumns
from pcarank.infer.sample import Sample
from pcarank.infer.shapes.keys import Keys, is_headed
from pcarank.infer.shapes.period_names import period_named
from pcarank.infer.shapes.splits import is_total
from pcarank.messages.errors import DataError
from pcarank.spec import Spec
from pcarank.spec.names import ColumnFinder
from pcarank.table.tally import Kind

_LABELS = ("text", "date", "period", "identifier", "category")
_SEARCHED_FOR_VALUES = 40


class Columns:
    """Positions. `id`, `time`, `series` and `values` are set where the options name a column."""

    def __init__(self, sample: Sample, spec: Spec, variables: Mapping[Any, Variable]) -> None:
        self.sample, self.table, self.keys = sample, sample.table, Keys(sample.table)
        self._variables, finder = variables, ColumnFinder(self.table.names)
        given = (spec.id, spec.time, spec.reading.series, spec.reading.values)
        self.id, self.time, self.series, self.values = (
            None if n is None else finder.get(n) for n in given
        )
        self.named = {p for name in spec.named_indicators if (p := finder.get(name)) is not None}
        self.excluded = {p for name in spec.exclude if (p := finder.get(name)) is not None}

    @cached_property
    def headed_as_values(self) -> list[int]:
        numeric = self.sample.numeric[:_SEARCHED_FOR_VALUES].tolist()
        return [p for p in numeric if is_headed(self.table.names[p], "values")]

    @cached_property
    def labels(self) -> list[int]:
        found = {p for p, why in self._judged.reasons.items() if why in _LABELS}
        return sorted(found | {p for p in (self.id, self.time, self.series) if p is not None})

    @cached_property
    def texts(self) -> list[int]:
        return [p for p in self.labels if self.table.kinds[p] == Kind.TEXT and p != self.period]

    @cached_property
    def measured(self) -> list[int]:
        others = {*self._judged.reasons, *self.labels}
        return [p for p in self.sample.numeric.tolist() if p not in others]

    @cached_property
    def period(self) -> int | None:
        """Of several, one that is filled, varies, holds years and is plainly headed."""
        found = [p for p in self._judged.periods if p not in self.excluded]
        if self.time is not None or len(found) < 2 or self.table.remote:
            return self.time if self.time is not None else next(iter(found), None)

        def merits(position: int) -> tuple[bool, ...]:
            is_filled = not self.sample.labels(position).hasnans
            is_year = self._judged.reasons[position] == "period"
            is_plain = is_header_of("period", self.table.names[position])
            return is_filled, is_filled and self.keys.count(position) > 1, is_year, is_plain

        return max(found, key=merits)

    @cached_property
    def unit(self) -> int | None:
        """The column that would name the rows."""
        if self.id is not None:
            return self.id
        reasons = {p: why for p, why in self._judged.reasons.items() if p not in self.excluded}
        return best_id(self.sample, reasons, self._judged.periods, ())

    @cached_property
    def crossing(self) -> list[int]:
        """The labels that may be units or indicators: each comes back, and is not alone."""
        self.refuse_on_a_cluster()
        keys, periods = self.keys, {*self._judged.periods, self.period}
        others = (p for p in self.labels if p not in periods)
        others = (p for p in others if not keys.is_headed(p, "remark"))
        return [
            p for p in others if 1 < keys.count(p) <= 0.75 * self.table.n_rows or p == self.series
        ]

    @property
    def has_periods_across(self) -> bool:
        return any(period_named(self.table.names[p]) for p in self.sample.numeric[-3:])

    @property
    def has_a_name_per_row(self) -> bool:
        """As in a list of provinces, each with its region and its area."""
        if self.unit not in self.texts or self.period is not None or not self.sample.is_whole:
            return False
        return bool(self.sample.labels(self.unit).is_unique)

    def row_keys(self) -> list[int]:
        """The labels that would be the same for the same row in another part."""
        keys, unit = self.keys, self.unit if self.unit is not None else self.series
        if unit is not None and unit not in self.texts and self.id is None and self.period is None:
            # Every part may number its rows from 1.
            unit = unit if is_header_of("code", self.table.names[unit]) else None
        if unit is None:
            return [] if self.period is None else [self.period]
        texts = (p for p in self.texts if not keys.is_headed(p, "remark"))
        # A unit of measure does not say which indicator a part holds.
        texts = (p for p in texts if keys.count(p) > 1 or not keys.is_headed(p, "measure"))
        further = (p for p in texts if keys.count(p) == 1 or not keys.determine([unit], p))
        return list(dict.fromkeys(p for p in (unit, self.period, *further) if p is not None))

    def is_unique(self, column: int) -> bool:
        """A few names may be shared by chance."""
        labels = self.sample.labels(column)
        if 3 * labels.nunique() <= 2 * len(labels.dropna()):
            return False
        return self.sample.is_whole or 3 * self.table.distinct(column) > 2 * self.table.n_rows

    def may_be_split(self) -> bool:
        """Whether the sample shows a level such as Total, or a panel whose rows repeat."""
        sample = self.sample
        if len(self.labels) < 2 or self.table.remote:
            return False
        levels = (sample.labels(p).unique() for p in self.texts[:10] if len(self.texts) > 1)
        if any(len(of) <= 12 and any(map(is_total, of)) for of in levels):
            return True
        if self.period is None or len(self.labels) < 3 or self.unit in (None, self.period):
            return False
        units, periods = (sample.labels(p).factorize()[0] for p in (self.unit, self.period))
        return 20 * len(np.unique(units * (periods.max() + 2) + periods)) <= 19 * len(units)

    def refuse_on_a_cluster(self) -> None:
        if self.table.remote:
            raise DataError("errors.not_on_a_cluster", option="reshaping")

    @cached_property
    def _judged(self) -> LabelColumns:
        given = (self.id, self.time, self.series, self.values, *self.headed_as_values)
        taken = {p for p in given if p is not None} | self.named
        return LabelColumns(self.sample, self._variables, taken, self.time, True)
