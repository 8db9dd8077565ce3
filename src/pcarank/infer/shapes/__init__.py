"""Where a table keeps its units, periods and indicators: in rows, or across the header.

Most tables are as they seem, which a sample shows; only the others are looked at whole.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pcarank.infer.shapes import series as find
from pcarank.infer.shapes.columns import Columns
from pcarank.infer.shapes.keys import is_headed
from pcarank.infer.shapes.period_names import period_named, split_header
from pcarank.infer.shapes.splits import level_remedies, splitting_columns, total_level
from pcarank.infer.unit_names import are_chinese_places
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.spec import Spec
from pcarank.table.tally import Kind

AS_IT_STANDS = Remedy("remedies.as_it_stands", {"shape": "table"})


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


def infer_shape(columns: Columns, spec: Spec, is_part: bool) -> Shape:
    """A part of a larger table needs its keys even if it is as it seems."""
    asked = spec.reading.shape
    has_labels = (
        len(columns.sample.numeric) < len(columns.table.names) or columns.series is not None
    )
    if not (has_labels or is_part or asked or spec.time is not None):
        return Shape("table")
    finders = {"periods-across": _periods_across, "long": _long, "units-across": _units_across}
    for kind, finder in finders.items():
        # What an option names as an indicator stays a column.
        if asked == kind or (asked is None and columns.named.isdisjoint(columns.measured)):
            if (shape := finder(columns, spec, is_part)) is not None:
                return shape
            if asked == kind and not is_part:
                raise DataError("reading.not_that_shape", shape=kind)
    return _as_it_stands(columns, is_part)


def _periods_across(columns: Columns, spec: Spec, is_part: bool) -> Shape | None:
    table, is_new_time = columns.table, spec.time is not None and columns.time is None
    if not (is_new_time or columns.has_periods_across):
        return None
    headers: dict[int, tuple[Hashable | None, Hashable | None]] = {}
    for position in np.flatnonzero(table.kinds != Kind.DATE).tolist():
        if (period := period_named(table.names[position])) is not None:
            headers[position] = None, period
        elif is_new_time and (both := split_header(table.names[position])):
            headers[position] = both
    rest = [p for p in columns.measured if p not in headers]
    is_split = any(name is not None for name, _ in headers.values())
    if not headers or (not is_split and len(rest) >= len(headers)):
        return None
    if is_split:
        headers = {p: of for p, of in headers.items() if of[0] is not None}
        headers |= {p: (table.names[p], None) for p in rest}
    labels = [p for p in columns.labels if p not in headers]
    shape = Shape("periods-across", sorted(headers), columns.unit, headers=headers, labels=labels)
    if is_split:
        columns.refuse_on_a_cluster()
        return _with_splits(columns, shape)
    if columns.series is None and (shape.unit is None or columns.is_unique(shape.unit)):
        return shape if is_part else None
    return _with_series(columns, shape, is_part)


def _long(columns: Columns, spec: Spec, is_part: bool) -> Shape | None:
    values, headed = columns.values, columns.headed_as_values
    if values is None and len(columns.measured) == 1:
        values = columns.measured[0]
        if columns.series is None and columns.has_a_name_per_row:
            return None
    elif values is None and len(headed) == 1:
        has_series = any(is_headed(columns.table.names[p], "series") for p in columns.labels)
        values = headed[0] if has_series or columns.series is not None else None
    if values is None or len(columns.labels) < 2 or columns.table.n_rows < 2:
        return None
    shape = Shape("long", [values], period=columns.period, labels=columns.labels)
    return _with_series(columns, shape, is_part)


def _units_across(columns: Columns, spec: Spec, is_part: bool) -> Shape | None:
    """Rows of (indicator, period) look like a panel's rows, so names must show otherwise."""
    sample, table, period = columns.sample, columns.table, columns.period
    if period is None or len(columns.measured) < 3:
        return None
    if columns.id is not None and columns.id != columns.series:
        return None
    names, is_asked = [table.names[p] for p in columns.measured], spec.reading.shape is not None
    series = columns.series if columns.series is not None else next(iter(columns.texts), None)
    shape = Shape("units-across", columns.measured, None, period, series, labels=columns.labels)
    if series is None:
        return shape if is_part and (is_asked or find.are_places(names)) else None
    if not (is_asked or columns.series is not None):
        labels, header = sample.labels(series).dropna().unique(), table.names[series]
        if (
            is_headed(header, "unit")
            or find.have_units(names)
            or 2 * len(labels) > len(sample.rows)
        ):
            return None
        sizes = find.log_sizes(sample.numbers[:, sample.slots(columns.measured[:50])])
        is_sized = find.explained(sizes, sample.labels(series).factorize()[0]) >= 0.8
        is_named = is_headed(header, "series") or find.have_units(labels)
        may_be_places = (
            is_named
            or is_sized
            or header == f"V{series + 1}"
            or are_chinese_places([*map(str, names)])
        )
        if not (is_named and is_sized) and not (
            may_be_places and find.are_places(names) and not find.are_places(labels)
        ):
            if not is_named or len(labels) < 2:
                return None
            remedy = Remedy("remedies.units_across", {"shape": "units-across"})
            raise DataError("questions.units_across", remedy, AS_IT_STANDS, column=header)
    columns.refuse_on_a_cluster()
    return _with_splits(columns, shape)


def _as_it_stands(columns: Columns, is_part: bool) -> Shape:
    may_be_split = columns.may_be_split()
    if not (is_part or may_be_split):
        return Shape("table")
    unit = columns.unit
    if may_be_split and columns.id is None and unit not in (None, *columns.texts):
        # Beside a column such as sex the units repeat, which a serial number would hide.
        unit = find.best_unit(columns.keys, columns.crossing)
    period = columns.period if columns.period != unit else None
    shape = Shape("table", columns.measured, unit, period, labels=columns.labels)
    return _with_splits(columns, shape) if may_be_split else shape


def _with_series(columns: Columns, shape: Shape, is_part: bool) -> Shape | None:
    """The column of indicators and the column of units, which must cross."""
    keys, crossing = columns.keys, [p for p in columns.crossing if p in shape.labels]
    free = [p for p in crossing if columns.id is None or not keys.determine([columns.id], p)]

    def with_unit(series: int | None) -> Shape:
        units = [p for p in crossing if series is None or not keys.determine([series], p)]
        unit = columns.id if columns.id is not None else find.best_unit(keys, units)
        return _with_splits(columns, replace(shape, unit=unit, series=series))

    series = columns.series if columns.series is not None else find.named_series(keys, free)
    if series is None:
        # One series, perhaps split by a column that has a total.
        one = with_unit(None)
        if all(total_level(keys, column) is not None for column in one.splits):
            one = replace(one, kind=shape.kind if is_part else "table")
            return one if one.unit is not None and (is_part or one.splits) else None
        splits = [p for p in one.splits if total_level(keys, p) is None]
        series = _series_by_values(columns, shape, [p for p in free if p == one.unit] + splits)
    shape = with_unit(series)
    return None if shape.unit is None else shape


def _series_by_values(columns: Columns, shape: Shape, candidates: list[int]) -> int:
    table, numeric = columns.table, np.intersect1d(columns.sample.numeric, shape.values)
    found = find.series_by_size(columns.keys, candidates, table.numbers(numeric))
    splitting = [p for p in found if is_headed(table.names[p], "split")]
    if len(found) == 1 and not splitting:
        return found[0]
    names = [table.names[p] for p in sorted(found, key=splitting.__contains__)]
    remedies = [Remedy("remedies.series", {"series": name}, column=name) for name in names]
    if len(found) == 1 and shape.kind != "long":
        remedies[:0] = level_remedies(columns.keys, found[0])
    raise DataError("questions.which_series", *remedies, columns=names)


def _with_splits(columns: Columns, shape: Shape) -> Shape:
    key = [p for p in (shape.unit, shape.period, shape.series) if p is not None]
    if shape.unit is None and shape.kind != "units-across":
        return shape
    others = [p for p in shape.labels if p not in key and p not in columns.excluded]
    return replace(shape, splits=splitting_columns(columns.keys, key, others))
