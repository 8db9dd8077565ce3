"""A table with rows left out or values changed, as a view of another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np
import pandas as pd

from pcarank.messages import Text
from pcarank.support.arrays import Floats, Ints
from pcarank.support.strings import from_pandas
from pcarank.table.cells import Mark, parse_columns
from pcarank.table.table import BlockTask, Outcome, Table
from pcarank.table.tally import Cell, Kind, Tally, count_cells

_MANY_ROWS = 10_000
_NO_ROWS: Ints = np.empty(0, np.intp)


class EditedTable(Table):
    def __init__(
        self,
        base: Table,
        dropped: Ints = _NO_ROWS,
        missing_codes: Mapping[int, Sequence[float]] | None = None,
        factors: Mapping[int, float] | None = None,
    ) -> None:
        """`dropped` is ascending."""
        self._base, self._dropped = base, dropped
        self._kept_before = dropped - np.arange(len(dropped))
        self._codes, self._factors = missing_codes or {}, factors or {}
        self.names, self.decimal, self.remote = base.names, base.decimal, base.remote
        self.tally, self.inherited_faults = base.tally, base.inherited_faults
        if len(dropped):
            self._recount()

    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        blocks = self._base.map(positions, self._task(positions, task))
        return (outcome for outcomes in blocks for outcome in outcomes)

    def reduce(
        self,
        positions: Ints,
        task: BlockTask[Outcome],
        merge: Callable[[Outcome, Outcome], Outcome],
    ) -> Outcome:
        def merged(first: list[Outcome], second: list[Outcome]) -> list[Outcome]:
            return [merge(first[0], second[0])] if first and second else first or second

        return self._base.reduce(positions, self._task(positions, task), merged)[0]

    def take(self, positions: Ints, rows: Ints) -> Floats:
        return self._edits(positions)(self._base.take(positions, self._base_rows(rows)))

    def locate(self, row: int) -> Text:
        return self._base.locate(int(self._base_rows(np.array([row]))[0]))

    def factorize(self, position: int | None) -> "tuple[Ints, pd.Index[Any]]":
        if self._base.n_rows < _MANY_ROWS:
            return super().factorize(position)
        codes, labels = self._base.factorize(position)
        codes = np.delete(codes, self._dropped)
        used = np.flatnonzero(np.bincount(codes + 1, minlength=len(labels) + 1)[1:])
        numbers = np.full(len(labels) + 1, -1, codes.dtype)
        numbers[used] = np.arange(len(used))
        return numbers[codes], labels[used]

    def distinct_labels(self, position: int | None) -> list[Any]:
        if len(self._dropped):
            return super().distinct_labels(position)
        return self._base.distinct_labels(position)

    def distinct(self, position: int, without: Ints | None = None) -> int:
        if not self.remote:
            return super().distinct(position, without)
        also = _NO_ROWS if without is None else self._base_rows(without)
        return self._base.distinct(position, np.union1d(self._dropped, also))

    def read_labels(self, position: int | None, rows: Ints | None) -> "pd.Index[Any]":
        if rows is None and len(self._dropped):
            rows = np.arange(self.n_rows)
        rows = None if rows is None else self._base_rows(rows)
        # Read anew, since without a word such as Total the labels may be integers.
        return self._base.read_labels(position, rows)

    def _edits(self, positions: Ints) -> "_CellEdits":
        slots = list(enumerate(positions.tolist() if self._codes or self._factors else ()))
        codes = {slot: self._codes[p] for slot, p in slots if p in self._codes}
        return _CellEdits(
            codes, {slot: self._factors[p] for slot, p in slots if p in self._factors}
        )

    def _task(self, positions: Ints, task: BlockTask[Outcome]) -> BlockTask[list[Outcome]]:
        return _OnKeptRows(task, self._dropped, self._edits(positions))

    def _base_rows(self, rows: Ints) -> Ints:
        return rows + np.searchsorted(self._kept_before, rows, "right")

    def _recount(self) -> None:
        """Take the dropped rows' cells out of the tally, so that none of them is a fault."""
        old, dropped = self._base.tally, self._dropped
        counts, numeric = old.counts.copy(), np.flatnonzero(self._base.kinds == Kind.NUMBER)
        mixed = sorted(
            {column for column, _ in old.first if old.counts[column, : Mark.BLANK].any()}
        )
        plain = np.setdiff1d(numeric, mixed)
        for start in range(0, len(dropped), 10 * _MANY_ROWS):
            values = self._base.take(plain, dropped[start : start + 10 * _MANY_ROWS])
            counts[plain, Mark.NUMBER] -= (values == values).sum(axis=0)
        counts[mixed] -= _tally_of(self._base, mixed, dropped).counts
        first = {
            key: Cell(row - int(np.searchsorted(dropped, row)), text)
            for key, (row, text) in old.first.items()
            if counts[key] > 0
        }
        self.tally = replace(old, rows=old.rows - len(dropped), counts=counts, first=first)
        if lost := sorted(
            {c for c, mark in first if c in mixed and old.first[c, mark].row in dropped}
        ):
            self.tally = self.tally.with_columns(lost, _tally_of(self, lost, None))


@dataclass(frozen=True)
class _CellEdits:
    missing_codes: Mapping[int, Sequence[float]]
    factors: Mapping[int, float]

    def __call__(self, block: Floats) -> Floats:
        if self.missing_codes or self.factors:
            block = block.copy(order="K")
        for slot, codes in self.missing_codes.items():
            block[np.isin(block[:, slot], codes), slot] = np.nan
        for slot, factor in self.factors.items():
            block[:, slot] *= factor
        return block


@dataclass(frozen=True)
class _OnKeptRows(Generic[Outcome]):
    """Gives a list of the one outcome, or an empty list for a block with no row left."""

    task: BlockTask[Outcome]
    dropped: Ints
    edit: _CellEdits

    def __call__(self, block: Floats, start: int) -> list[Outcome]:
        first, last = np.searchsorted(self.dropped, [start, start + len(block)]).tolist()
        if last > first:
            block = np.delete(block, self.dropped[first:last] - start, axis=0)
        return [self.task(self.edit(block), start - first)] if len(block) else []


def _tally_of(table: Table, positions: list[int], rows: Ints | None) -> Tally:
    columns = [from_pandas(table.labels(position, rows).array) for position in positions]
    count = table.n_rows if rows is None else len(rows)
    numbers, marks = parse_columns(columns, count, table.decimal)
    return count_cells(columns, marks, dict(enumerate(numbers)))
