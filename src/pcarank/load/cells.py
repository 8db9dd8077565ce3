"""A part of any shape as cells that each have a unit, a period and an indicator."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pcarank.infer.headers import is_header_of
from pcarank.infer.shapes import Shape
from pcarank.infer.shapes.keys import Keys, is_headed
from pcarank.load.opened import Opened
from pcarank.messages.errors import DataError
from pcarank.spec.names import ColumnFinder
from pcarank.support.arrays import Floats, Ints
from pcarank.table.reshaping import Axis, Cells
from pcarank.table.tally import Kind


@dataclass(frozen=True)
class Shaped:
    opened: Opened
    shape: Shape
    keys: Keys
    chosen_by: Sequence[Hashable] = ()
    """Columns that the whole table is yet to be narrowed by, which stay even if constant."""

    def name_of(self, position: int | None) -> Hashable | None:
        return None if position is None else self.opened.table.names[position]

    def has(self, name: Hashable) -> bool:
        return ColumnFinder(self.opened.table.names).has_any([name])

    @property
    def is_one_series(self) -> bool:
        """Whether only its title or its name can say what it measures."""
        shape, names = self.shape, self.opened.table.names
        if shape.kind == "table":
            return len(shape.values) == 1 and is_headed(names[shape.values[0]], "values")
        if shape.kind == "long":
            return shape.series is None and is_headed(names[shape.values[0]], "values")
        return shape.series is None and all(name is None for name, _ in shape.headers.values())

    def constant_series(self) -> Hashable | None:
        """What a column such as `Indicator Name` says in every row."""
        keys = self.keys
        found = [
            keys.levels(p)[0]
            for p in self.shape.labels
            if keys.is_headed(p, "series") and keys.count(p) == 1
        ]
        return max(found, key=lambda label: len(str(label)), default=None)

    def code_column(self) -> int | None:
        """A column that gives each unit one code, and is no serial number."""
        unit, names = self.shape.unit, self.opened.table.names
        coded = (p for p in self.shape.labels if p != unit and is_header_of("code", names[p]))
        return next((p for p in coded if unit is not None and self._is_code_of(unit, p)), None)

    def _is_code_of(self, unit: int, code: int) -> bool:
        """A few units may have changed their names."""
        keys = self.keys
        return keys.count(code) >= 0.9 * keys.count(unit) and keys.determine([unit], code)

    def faults(self) -> dict[Hashable, DataError]:
        """By indicator, where each has a column. Any other is raised at once."""
        table, shape, found = self.opened.table, self.shape, {}
        for position in shape.values:
            fault = table.faults.get(position)
            if table.kinds[position] not in (Kind.NUMBER, Kind.EMPTY):
                examples = table.labels(position).dropna()[:3].tolist()
                fault = DataError(
                    "errors.not_numeric", column=table.names[position], values=examples
                )
            if fault is None or (
                fault.code == "mixed_percent" and self._has_one_scale_each(position)
            ):
                continue
            fault.source = self.opened.origin.name
            if shape.kind != "table":
                raise fault
            found[table.names[position]] = fault
        return found

    def cells(
        self, series_name: Hashable | None, unit_name: str | None, source_name: str | None
    ) -> list[Cells]:
        """The names are for a part that is one series, and for one that is one unit."""
        table, shape = self.opened.table, self.shape
        positions = np.array(shape.values, np.intp)
        values = table.numbers(positions)
        rows = self._keyed_rows(values)

        def by_rows(position: int | None) -> Axis:
            codes = self.keys.codes(position)
            return Axis.of_rows(codes if rows is None else codes[rows], self.keys.levels(position))

        headers = [shape.headers.get(p, (table.names[p], None)) for p in shape.values]
        across = Axis.of_columns([series_name or name for name, _ in headers])
        if shape.kind == "units-across":
            units, across = (
                Axis.of_columns([name for name, _ in headers]),
                Axis.of_columns([series_name]),
            )
        else:
            units = by_rows(shape.unit) if unit_name is None else Axis.of_columns([unit_name])
        whole = Cells(
            values if rows is None else values[rows],
            units,
            None if shape.period is None else by_rows(shape.period),
            across if shape.series is None else by_rows(shape.series),
            table,
            source_name,
            rows,
            {table.names[p]: by_rows(p) for p in self._further_columns()},
        )
        if shape.kind != "periods-across":
            return [whole]
        blocks = []
        for is_timed in (True, False):
            if own := [
                slot for slot, (_, period) in enumerate(headers) if (period is not None) == is_timed
            ]:
                series = (
                    whole.series
                    if shape.series is not None
                    else Axis(across.codes[:, own], across.labels)
                )
                periods = Axis.of_columns([headers[slot][1] for slot in own]) if is_timed else None
                blocks.append(
                    replace(whole, values=whole.values[:, own], series=series, periods=periods)
                )
        return blocks

    def _keyed_rows(self, values: Floats) -> Ints | None:
        """The rows that have all their labels, or `None` for all. Any other may have no value."""
        shape, table = self.shape, self.opened.table
        keyed = np.ones(table.n_rows, bool)
        for position in (shape.unit, shape.period, shape.series):
            if position is not None and (blank := self.keys.codes(position) < 0).any():
                if len(stray := np.flatnonzero(blank & ~np.isnan(values).all(axis=1))):
                    raise DataError(
                        "errors.panel_key_missing",
                        place=table.locate(int(stray[0])),
                        column=table.names[position],
                    )
                keyed &= ~blank
        return None if keyed.all() else np.flatnonzero(keyed)

    def _further_columns(self) -> list[int]:
        """Those that describe the units, and not the indicators or single values."""
        shape, keys = self.shape, self.keys
        if shape.unit is None:
            return []
        key = [shape.unit, *([] if shape.period is None else [shape.period])]
        others = [p for p in shape.labels if p not in (shape.unit, shape.period, shape.series)]
        finder = ColumnFinder(self.opened.table.names)
        chosen = [
            p for name in self.chosen_by if (p := finder.get(name)) in others and p is not None
        ]
        others = [
            p for p in others if keys.count(p) > 1 and not is_header_of("serial", self.name_of(p))
        ]
        of_periods = [
            p for p in others if shape.period is not None and keys.determine([shape.period], p)
        ]
        describing = (p for p in others if p not in of_periods and keys.determine(key, p))
        return sorted({*describing, *chosen})

    def _has_one_scale_each(self, position: int) -> bool:
        """One indicator may be in per cent and the next not."""
        if self.shape.series is None:
            return False
        cells, series = (
            self.opened.table.labels(position).astype("string"),
            self.keys.codes(self.shape.series),
        )
        signed = np.asarray(cells.str.contains("[%‰％]", na=False))
        plain = ~signed & np.asarray(cells.str.contains("[1-9]", na=False))
        return not len(np.intersect1d(series[signed], series[plain]))
