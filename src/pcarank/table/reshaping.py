"""Cells that each have a unit, a period and an indicator, put into one table of rows."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.support.arrays import Counts, Floats, Ints
from pcarank.table.frames import FramePartition
from pcarank.table.partitioned import PartitionedTable
from pcarank.table.partitions import Part
from pcarank.table.table import Table

MOST_CELLS = 500_000_000


class Axis(NamedTuple):
    """A label for each row, each column or all of a block; `codes` broadcast against it."""

    codes: Counts
    labels: Sequence[Hashable]

    @classmethod
    def of_rows(cls, codes: Ints, labels: "pd.Index[Any]") -> "Axis":
        return cls(codes[:, None], labels.tolist())

    @classmethod
    def of_columns(cls, labels: Sequence[Hashable]) -> "Axis":
        """One label is the whole block's."""
        numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        return cls(np.array([[numbers[label] for label in labels]], np.intp), list(numbers))

    def renumbered(self, numbers: Ints, labels: Sequence[Hashable]) -> "Axis":
        if np.array_equal(numbers, np.arange(len(numbers))):
            return Axis(self.codes, labels)
        return Axis(numbers.astype(np.int32)[self.codes], labels)


@dataclass(frozen=True)
class Cells:
    """Rows × columns of a part. Without `periods`, its values hold in every period."""

    values: Floats
    units: Axis
    periods: Axis | None
    series: Axis
    source: Table
    source_name: str | None
    rows: Ints | None = None
    """Its rows in `source`; `None` for all."""
    labels: Mapping[Hashable, Axis] = field(default_factory=dict)
    """Further columns, which say something of each unit or of each unit in each period."""

    def locate(self, row: int) -> Text:
        where = self.source.locate(row if self.rows is None else int(self.rows[row]))
        return (
            where
            if self.source_name is None
            else Text("reading.in_file", where=where, name=self.source_name)
        )


class Grid:
    """The (unit, period) pairs that occur, unit by unit. All parts' axes must be numbered alike."""

    def __init__(self, parts: Sequence[Cells]) -> None:
        self._parts = parts
        timed = [part for part in parts if part.periods is not None]
        self._width = len(timed[0].periods.labels) if timed and timed[0].periods else 1
        size = len(parts[0].units.labels) * self._width
        keys = {id(part): self._keys(part, size) for part in timed or parts}
        if size <= 4 * sum(key.size for key in keys.values()):
            occurs = np.zeros(size, bool)
            for key in keys.values():
                occurs[key] = True
            self._pairs, row_of = np.flatnonzero(occurs), np.cumsum(occurs, dtype=np.int32) - 1
            self._rows_of = {
                part: key if occurs.all() else row_of[key] for part, key in keys.items()
            }
        else:
            self._pairs = np.unique(np.concatenate([key.ravel() for key in keys.values()]))
            self._rows_of = {part: np.searchsorted(self._pairs, key) for part, key in keys.items()}
        self.unit_of, self.period_of = np.divmod(self._pairs, self._width)
        self._is_timed = bool(timed)

    def values(self) -> Floats:
        """Rows × indicators. Two different values for one cell are an error."""
        series = self._parts[0].series.labels
        if len(self._pairs) * len(series) > MOST_CELLS:
            raise DataError(
                "reading.too_large_reshaped",
                rows=len(self._pairs),
                columns=len(series),
                limit=MOST_CELLS,
            )
        cells = np.full((len(series), len(self._pairs)), np.nan)
        by_unit = np.full(
            (len(series), len(self._parts[0].units.labels) * self._has_constants), np.nan
        )
        for part in self._parts:
            self._place(part, by_unit if self._is_constant(part) else cells)
        if self._has_constants:
            cells = np.where(np.isnan(cells), by_unit[:, self.unit_of], cells)
        return cells.T

    @property
    def timed_series(self) -> Ints:
        """The indicators that a part gives period by period."""
        timed = (part for part in self._parts if not self._is_constant(part))
        used = (np.flatnonzero(np.bincount(part.series.codes.ravel())) for part in timed)
        return np.unique(np.concatenate(list(used)))

    def labels(self) -> "dict[Hashable, pd.Index[Any]]":
        """The further columns; where parts differ, as the first has them."""
        found: dict[Hashable, tuple[Ints, list[Hashable]]] = {}
        for part in self._parts:
            by_row = part.periods is not None and part.periods.codes.shape[1] == 1
            for name, axis in part.labels.items():
                codes, labels = found.setdefault(name, (np.full(len(self._pairs), -1), []))
                own = np.full(len(self._pairs) if by_row else len(part.units.labels), -1)
                places = self._rows(part) if by_row else part.units.codes
                own[places[:, 0]] = np.where(
                    axis.codes[:, 0] < 0, -1, axis.codes[:, 0] + len(labels)
                )
                np.copyto(codes, own if by_row else own[self.unit_of], where=codes < 0)
                labels += axis.labels
        return {name: labelled(codes, labels) for name, (codes, labels) in found.items()}

    def locate(self, row: int) -> Text:
        """The first row of a part that went into this one."""
        for part in self._parts:
            places = part.units.codes if self._is_constant(part) else self._rows(part)
            wanted = self.unit_of[row] if self._is_constant(part) else row
            if len(found := np.nonzero(places == wanted)[0]):
                return part.locate(int(found[0]))
        raise AssertionError(row)

    @property
    def _has_constants(self) -> bool:
        return any(map(self._is_constant, self._parts))

    def _is_constant(self, part: Cells) -> bool:
        return self._is_timed and part.periods is None

    def _keys(self, part: Cells, size: int) -> Counts:
        units: Counts = part.units.codes if size < 2**31 else part.units.codes.astype(np.int64)
        return units if part.periods is None else units * self._width + part.periods.codes

    def _rows(self, part: Cells) -> Counts:
        return self._rows_of[id(part)]

    def _places(self, part: Cells, width: int) -> Counts:
        """In the indicators × rows table, which `MOST_CELLS` keeps within 32 bits."""
        rows = part.units.codes if self._is_constant(part) else self._rows(part)
        return np.broadcast_to(part.series.codes * width + rows, part.values.shape)

    def _place(self, part: Cells, cells: Floats) -> None:
        flat, places, values = cells.reshape(-1), self._places(part, cells.shape[1]), part.values
        if not (present := values == values).all():
            places, values = places[present], values[present]
        before = flat[places] if part is not self._parts[0] else None
        flat[places] = values
        for other in (flat[places], before):
            if other is not None and (differs := (other != values) & (other == other)).any():
                # One export may have more decimals than another.
                differs[differs] = ~np.isclose(other[differs], values[differs], rtol=1e-9, atol=0)
                if differs.any():
                    raise self._conflict(int(places[differs][0]), part, cells.shape[1])

    def _conflict(self, place: int, latest: Cells, width: int) -> DataError:
        found: dict[float, Text] = {}
        for part in self._parts:
            if self._is_constant(part) == self._is_constant(latest):
                for row, column in np.argwhere(
                    (self._places(part, width) == place) & ~np.isnan(part.values)
                ):
                    found.setdefault(float(part.values[row, column]), part.locate(int(row)))
        (first, first_place), (second, second_place), *_ = found.items()
        series, row = divmod(place, width)
        key = [latest.units.labels[row if self._is_constant(latest) else self.unit_of[row]]]
        if latest.periods is not None:
            key.append(latest.periods.labels[self.period_of[row]])
        return DataError(
            "reading.conflicting_values",
            column=latest.series.labels[series],
            unit=" ".join(map(str, key)),
            first=first,
            first_place=first_place,
            second=second,
            second_place=second_place,
        )


class AssembledTable(PartitionedTable):
    """Its errors name the files and rows that its cells came from."""

    def __init__(
        self, frame: pd.DataFrame, grid: Grid, rows: Ints, faults: Mapping[Hashable, DataError]
    ) -> None:
        """`rows` are those of `grid` that `frame` has."""
        partition = FramePartition(frame, ".")
        super().__init__(
            [Part(None, frame.columns.tolist(), ".")], [(0, partition, partition.summary)]
        )
        self._grid, self._rows = grid, rows
        self.inherited_faults = {self.names.index(name): fault for name, fault in faults.items()}

    def locate(self, row: int) -> Text:
        return self._grid.locate(int(self._rows[row]))


def labelled(codes: Ints, labels: Sequence[Hashable]) -> "pd.Index[Any]":
    """-1 is a blank."""
    blank = [None] if (codes < 0).any() else []
    index: pd.Index[Any] = pd.Index([*labels, *blank], tupleize_cols=False)[codes]
    return index
