"""Where a table keeps its units, periods and indicators: in rows, or across the header."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from pcarank.formats.variables import Variable
from pcarank.infer.headers import is_header_of
from pcarank.infer.ids import best_id
from pcarank.infer.labels import LabelColumns
from pcarank.infer.sample import Sample
from pcarank.infer.shapes import series as find
from pcarank.infer.shapes.keys import Keys, is_headed
from pcarank.infer.shapes.period_names import period_named, split_header
from pcarank.infer.shapes.splits import level_remedies, splitting_columns, total_level
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.spec import Spec
from pcarank.spec.names import ColumnFinder
from pcarank.table.tally import Kind

AS_IT_STANDS = Remedy("remedies.as_it_stands", {"shape": "table"})
_LABELS = ("text", "date", "period", "identifier", "category")


@dataclass(frozen=True)
class Shape:
    """Positions of columns. Without a column of units, they are the index or are across."""

    kind: str
    """One of `spec.SHAPES`."""
    values: Sequence[int] = ()
    unit: int | None = None
    period: int | None = None
    series: int | None = None
    headers: Mapping[int, tuple[Hashable | None, Hashable | None]] = field(default_factory=dict)
    """For periods across: the indicator, if any, and the period that each header names."""
    splits: Sequence[int] = ()
    """Further columns that split each value."""
    labels: Sequence[int] = ()
    """All columns of labels."""


class ShapeFinder:
    """Most tables are as they seem, which a sample shows; only the others are looked at whole."""

    def __init__(self, sample: Sample, spec: Spec, variables: Mapping[Any, Variable]) -> None:
        self._sample, self._table, self._spec, self._variables = (
            sample,
            sample.table,
            spec,
            variables,
        )
        self.keys = Keys(sample.table)
        finder, options = ColumnFinder(self._table.names), spec.reading
        self._id, self._time = (None if n is None else finder.get(n) for n in (spec.id, spec.time))
        self._series, self._values = (
            None if (name := getattr(options, key)) is None else finder.get(name)
            for key in ("series", "values")
        )
        self._named = {p for name in spec.named_indicators if (p := finder.get(name)) is not None}
        self._excluded = {p for name in spec.exclude if (p := finder.get(name)) is not None}

    def shape(self, is_part: bool) -> Shape:
        """A part of a larger table needs its keys even if it is as it seems."""
        asked = self._spec.reading.shape
        has_labels = len(self._sample.numeric) < len(self._table.names) or self._series is not None
        if not (has_labels or is_part or asked or self._spec.time is not None):
            return Shape("table")
        finders = {
            "periods-across": self._periods_across,
            "long": self._long,
            "units-across": self._units_across,
        }
        for kind, finder in finders.items():
            # What an option names as an indicator stays a column.
            if asked == kind or (asked is None and not self._named.intersection(self._measured)):
                if (shape := finder(is_part)) is not None:
                    return shape
                if asked == kind and not is_part:
                    raise DataError("reading.not_that_shape", shape=kind)
        return self._as_it_stands(is_part)

    def row_keys(self) -> tuple[int | None, int | None, list[int]]:
        """The columns of units and of periods, and all of the labels that are no serial numbers."""
        unit, names = self._unit(), self._table.names
        if (
            unit is not None
            and self._table.kinds[unit] != Kind.TEXT
            and not is_header_of("code", names[unit])
        ):
            unit = unit if self._id is not None or self._period is not None else None
        texts = [
            p
            for p in self._labels
            if self._table.kinds[p] == Kind.TEXT and not self.keys.is_headed(p, "measure")
        ]
        varying = [
            p
            for p in texts
            if self.keys.is_headed(p, "series")
            or unit is None
            or not self.keys.determine([unit], p)
            or self.keys.count(p) == 1
        ]
        return (
            unit,
            self._period,
            sorted({p for p in (unit, self._period, *varying) if p is not None}),
        )

    @property
    def has_periods_across(self) -> bool:
        return any(period_named(self._table.names[p]) for p in self._sample.numeric[-2:])

    def has_total(self, shape: Shape) -> bool:
        return any(total_level(self.keys, column) is not None for column in shape.splits)

    @cached_property
    def _columns(self) -> LabelColumns:
        headed = [
            p
            for p in self._sample.numeric[:40].tolist()
            if is_headed(self._table.names[p], "values")
        ]
        taken = {
            p for p in (self._id, self._time, self._series, self._values, *headed) if p is not None
        }
        return LabelColumns(self._sample, self._variables, taken | self._named, self._time, True)

    @cached_property
    def _labels(self) -> list[int]:
        found = {p for p, why in self._columns.reasons.items() if why in _LABELS}
        return sorted(found | {p for p in (self._id, self._time, self._series) if p is not None})

    @cached_property
    def _measured(self) -> list[int]:
        others = {*self._columns.reasons, *self._labels}
        return [p for p in self._sample.numeric.tolist() if p not in others]

    @cached_property
    def _period(self) -> int | None:
        candidates = [p for p in self._columns.periods if p not in self._excluded]
        if self._time is not None or len(candidates) < 2 or self._table.remote:
            return self._time if self._time is not None else next(iter(candidates), None)
        filled = [p for p in candidates if not self._sample.labels(p).hasnans] or candidates
        return next((p for p in filled if self.keys.count(p) > 1), filled[0])

    @cached_property
    def _varying(self) -> list[int]:
        """The labels that take several values but are no serial numbers, periods aside."""
        self._refuse_on_a_cluster()
        others = [p for p in self._labels if p not in self._columns.periods and p != self._period]
        return [
            p for p in others if 1 < self.keys.count(p) < self._table.n_rows or p == self._series
        ]

    def _refuse_on_a_cluster(self) -> None:
        if self._table.remote:
            raise DataError("errors.not_on_a_cluster", option="reshaping")

    def _periods_across(self, is_part: bool) -> Shape | None:
        names, is_new_time = self._table.names, self._spec.time is not None and self._time is None
        if not (is_new_time or self.has_periods_across):
            return None
        headers: dict[int, tuple[Hashable | None, Hashable | None]] = {}
        for position in np.flatnonzero(self._table.kinds != Kind.DATE).tolist():
            if (period := period_named(names[position])) is not None:
                headers[position] = None, period
            elif is_new_time and (both := split_header(names[position])):
                headers[position] = both
        rest = [p for p in self._measured if p not in headers]
        is_split = any(name is not None for name, _ in headers.values())
        if not headers or (not is_split and len(rest) >= len(headers)):
            return None
        if is_split:
            headers = {p: of for p, of in headers.items() if of[0] is not None}
            headers |= {p: (names[p], None) for p in rest}
        labels = [p for p in self._labels if p not in headers]
        shape = Shape(
            "periods-across", sorted(headers), self._unit(), headers=headers, labels=labels
        )
        is_unique = shape.unit is None or self._is_unique(shape.unit)
        if is_split:
            self._refuse_on_a_cluster()
            return self._with_splits(shape)
        if is_unique and self._series is None:
            return shape if is_part else None
        return self._with_series(shape, is_part)

    def _long(self, is_part: bool) -> Shape | None:
        headed = [p for p in self._measured[:40] if is_headed(self._table.names[p], "values")]
        if self._values is not None:
            values = self._values
        elif len(self._measured) == 1:
            values = self._measured[0]
        elif len(headed) == 1 and (self._series is not None or self._has_series_header):
            values = headed[0]
        else:
            return None
        if len(self._labels) < 2 or self._table.n_rows < 2:
            return None
        shape = Shape("long", [values], period=self._period, labels=self._labels)
        return self._with_series(shape, is_part)

    def _units_across(self, is_part: bool) -> Shape | None:
        """Rows of (indicator, period) look like a panel's rows, so names must show otherwise."""
        texts = [p for p in self._labels if self._table.kinds[p] == Kind.TEXT and p != self._period]
        if self._period is None or not texts or len(self._measured) < 3 or self._id is not None:
            return None
        series = self._series if self._series is not None else texts[0]
        labels, header = self._sample.labels(series).dropna().unique(), self._table.names[series]
        names = [self._table.names[p] for p in self._measured]
        is_asked = self._spec.reading.shape is not None
        is_named = (
            self._series is not None or is_headed(header, "series") or find.have_units(labels)
        )
        if not is_asked and (
            is_headed(header, "unit")
            or find.have_units(names)
            or 2 * len(labels) > len(self._sample.rows)
        ):
            return None
        sizes = find.log_sizes(self._sample.numbers[:, self._sample.slots(self._measured)])
        is_sized = find.explained(sizes, self._sample.labels(series).factorize()[0]) >= 0.8
        if not (is_asked or is_named or is_sized):
            return None
        is_sure = is_asked or self._series is not None or (is_named and is_sized)
        if not is_sure and not (find.are_places(names) and not find.are_places(labels)):
            if not is_named:
                return None
            remedies = [Remedy("remedies.units_across", {"shape": "units-across"}), AS_IT_STANDS]
            raise DataError("questions.units_across", *remedies, column=header)
        self._refuse_on_a_cluster()
        shape = Shape(
            "units-across", self._measured, None, self._period, series, labels=self._labels
        )
        return self._with_splits(shape)

    def _as_it_stands(self, is_part: bool) -> Shape:
        may_split = len(self._labels) > 1 and not self._table.remote and self._may_be_split()
        if not (is_part or may_split):
            return Shape("table")
        unit = self._unit()
        if may_split and self._id is None:
            # Beside a column such as sex, the units repeat; a serial number would hide that.
            unit = (
                unit
                if unit is None or self._table.kinds[unit] == Kind.TEXT
                else find.best_unit(self.keys, self._varying)
            )
        period = self._period if self._period != unit else None
        shape = Shape("table", self._measured, unit, period, labels=self._labels)
        return self._with_splits(shape) if may_split and unit is not None else shape

    def _may_be_split(self) -> bool:
        """Whether the sample shows a level such as Total, or a panel whose rows repeat."""
        sample, texts = self._sample, [p for p in self._labels if self._table.kinds[p] == Kind.TEXT]
        levels = [sample.labels(p).unique() for p in texts[:10]]
        if len(texts) > 1 and any(
            len(of) <= 12 and any(is_headed(x, "total") for x in of) for of in levels
        ):
            return True
        if (
            self._period is None
            or len(self._labels) < 3
            or (unit := self._unit()) in (None, self._period)
        ):
            return False
        units, periods = (sample.labels(p).factorize()[0] for p in (unit, self._period))
        return 20 * len(np.unique(units * (periods.max() + 2) + periods)) <= 19 * len(units)

    @property
    def _has_series_header(self) -> bool:
        return any(is_headed(self._table.names[p], "series") for p in self._labels)

    def _unit(self) -> int | None:
        if self._id is not None:
            return self._id
        reasons = {p: why for p, why in self._columns.reasons.items() if p not in self._excluded}
        return best_id(self._sample, reasons, self._columns.periods, ())

    def _is_unique(self, column: int) -> bool:
        """A few names may be shared by chance."""
        labels = self._sample.labels(column)
        if 3 * labels.nunique() <= 2 * len(labels.dropna()):
            return False
        return self._sample.is_whole or 3 * self._table.distinct(column) > 2 * self._table.n_rows

    def _with_series(self, shape: Shape, is_part: bool) -> Shape | None:
        """The column of indicators and the column of units, which must cross."""
        keys, series = self.keys, self._series
        columns = [
            p for p in self._varying if p in shape.labels and not keys.is_headed(p, "measure")
        ]
        free = [p for p in columns if self._id is None or not keys.determine([self._id], p)]
        if series is None:
            series = find.named_series(keys, free)
        if series is None:
            # One series, perhaps split by a column that has a total.
            one = self._with_splits(
                replace(
                    shape, unit=self._id if self._id is not None else find.best_unit(keys, columns)
                )
            )
            if not one.splits or all(total_level(keys, p) is not None for p in one.splits):
                kind = shape.kind if is_part else "table"
                return (
                    replace(one, kind=kind)
                    if one.unit is not None and (is_part or one.splits)
                    else None
                )
            crossed = [
                p
                for p in free
                if any(keys.are_alike(p, q) for q in (one.unit, *one.splits) if q is not None)
            ]
            series = self._series_by_values(
                shape, [p for p in crossed if total_level(keys, p) is None]
            )
        units = [p for p in columns if p != series and not keys.determine([series], p)]
        unit = self._id if self._id is not None else find.best_unit(keys, units)
        return (
            self._with_splits(replace(shape, unit=unit, series=series))
            if unit is not None
            else None
        )

    def _series_by_values(self, shape: Shape, columns: list[int]) -> int:
        numeric = np.intersect1d(self._sample.numeric, shape.values)
        found = find.series_by_size(self.keys, columns, self._table.numbers(numeric))
        if len(found) == 1 and not is_headed(self._table.names[found[0]], "split"):
            return found[0]
        names = [self._table.names[p] for p in found]
        remedies = [Remedy("remedies.series", {"series": name}, column=name) for name in names]
        if len(found) == 1:
            remedies = [*level_remedies(self.keys, found[0]), *remedies]
        raise DataError("questions.which_series", *remedies, columns=names)

    def _with_splits(self, shape: Shape) -> Shape:
        key = [p for p in (shape.unit, shape.period, shape.series) if p is not None]
        if shape.unit is None and shape.kind != "units-across":
            return shape
        others = [p for p in shape.labels if p not in key and p not in self._excluded]
        return replace(shape, splits=splitting_columns(self.keys, key, others))
