"""A pandas frame as a `Table`, with no copy of its numbers."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pcarank.messages import Text
from pcarank.messages.notes import Note
from pcarank.reading.cells import is_plainly_text, parse_columns
from pcarank.reading.decimals import SAMPLED_ROWS, choose_decimal
from pcarank.reading.names import made_unique
from pcarank.reading.table import BlockTask, Kind, Origin, Outcome, Table
from pcarank.reading.tally import count_cells
from pcarank.reading.totals import find_totals, totals_note
from pcarank.spec import ReadOptions
from pcarank.support.arrays import Floats, Ints
from pcarank.support.parallel import in_order
from pcarank.support.strings import as_labels, from_pandas, is_text

BLOCK_CELLS = 400_000
_IN_MEMORY = Origin()

Rows = slice | Ints


class FrameTable(Table):
    def __init__(
        self,
        frame: pd.DataFrame,
        options: ReadOptions,
        origin: Origin = _IN_MEMORY,
        notes: tuple[Note, ...] = (),
    ) -> None:
        # Copy-on-write keeps later edits of the user's frame from showing here.
        self._frame = frame.copy(deep=False)
        self.origin, self.notes, self.faults = origin, notes, {}
        self.n_rows, width = frame.shape
        self.columns = frame.columns.to_flat_index()
        if not self.columns.is_unique:
            names, renamed = made_unique(list(self.columns))
            self.columns = pd.Index(names, tupleize_cols=False)
            self.notes += renamed
        self.kinds = np.zeros(width, np.int8)
        self._kept: Ints | None = None
        # A store is columns × rows, or one extension array; each column is a slot of one store.
        self._stores: list[Any] = []
        self._store_of, self._slot_of = np.zeros((2, width), np.intp)
        self._texts: dict[int, pa.Array] = {}
        self._ordered: set[int] = set()
        others = self._sort_columns()
        self._texts = {position: from_pandas(others[position]) for position in sorted(others)}
        if not options.keep_totals:
            self._leave_out_totals()
        if doubtful := [p for p, text in self._texts.items() if not is_plainly_text(text)]:
            self._parse({position: others[position] for position in doubtful}, options.decimal)

    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        read = self._reader(positions)
        step = max(BLOCK_CELLS // max(len(positions), 1), min(8 * len(positions), 4096))
        return in_order(
            lambda start: task(read(self._rows(start, start + step)), start),
            range(0, self.n_rows, step),
        )

    def numbers(self, positions: Ints) -> Floats:
        return self.head(positions, self.n_rows)

    def head(self, positions: Ints, count: int) -> Floats:
        return self._reader(positions)(self._rows(0, count))

    def _read_labels(self, position: int | None, rows: Ints | None) -> "pd.Index[Any]":
        if self._kept is not None:
            rows = self._kept if rows is None else self._kept[rows]
        if position is None:
            return self._frame.index if rows is None else self._frame.index[rows]
        name = self.names[position]
        text = self._texts.get(position)
        if text is not None and position not in self._ordered:
            return as_labels([text if rows is None else text.take(rows)], name)
        values = self._frame.iloc[:, position].array
        labels: pd.Index[Any] = pd.Index(values, name=name, copy=False)
        return labels if rows is None else labels[rows]

    def locate(self, row: int) -> Text:
        row = row if self._kept is None else int(self._kept[row])
        if self.origin.name is not None:
            return Text("common.row", row=self._frame.index[row])
        return Text("common.indexed_row", label=self._frame.index[row])

    def _sort_columns(self) -> dict[int, Any]:
        """Set each column's kind from its type. Gives the columns that may hold text."""
        others = {}
        # No public call gives a frame's arrays without a copy or a cost for each column.
        for block in self._frame._mgr.blocks:
            values, positions = block.values, block.mgr_locs.as_array
            if isinstance(values.dtype, pd.CategoricalDtype) and _is_numeric(values.categories):
                values = np.asarray(values.astype(float))[None]
            if _is_numeric(values):
                self._add_store(values, positions)
                if is_single_precision(values.dtype):
                    self.single_precision |= set(positions.tolist())
                self.kinds[positions[_empty_slots(values)]] = Kind.EMPTY
            elif values.dtype.kind in "mM" or isinstance(values.dtype, pd.PeriodDtype):
                empty = pd.isna(values).all(axis=-1)
                self.kinds[positions] = np.where(empty, Kind.EMPTY, Kind.DATE)
            else:
                self.kinds[positions] = Kind.TEXT
                if isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.ordered:
                    self._ordered.update(positions.tolist())
                for slot, position in enumerate(positions.tolist()):
                    others[position] = values[slot] if values.ndim == 2 else values
        return others

    def _add_store(self, values: Any, positions: Ints) -> None:
        self._store_of[positions] = len(self._stores)
        self._slot_of[positions] = np.arange(len(positions))
        self._stores.append(values)

    def _leave_out_totals(self) -> None:
        index = self._frame.index
        levels = [index.get_level_values(level) for level in range(index.nlevels)]
        named = [from_pandas(level.array) for level in levels if level.dtype.kind == "O"]
        totals = find_totals([text for text in (*named, *self._texts.values()) if is_text(text)])
        if 0 < len(totals) < self.n_rows:
            self._kept = np.delete(np.arange(self.n_rows), list(totals))
            self.n_rows = len(self._kept)
            self.notes += totals_note(list(totals.values()))

    def _parse(self, arrays: dict[int, Any], asked_decimal: str | None) -> None:
        """Read the text columns that may hold numbers, as the cells of a file are read."""
        positions = np.array(list(arrays))
        typed = (cell for values in arrays.values() for cell in values[:SAMPLED_ROWS].tolist())
        sample = pa.array([cell for cell in typed if isinstance(cell, str)], pa.string())
        decimal, assumed = choose_decimal(sample, asked_decimal)
        columns = [
            self._texts[position] if decimal == "." else from_pandas(values, decimal)
            for position, values in arrays.items()
        ]
        values, marks = parse_columns(columns, len(self._frame), decimal)
        self._add_store(values, positions)
        if self._kept is not None:
            columns = [column.take(self._kept) for column in columns]
            values, marks = values[:, self._kept], marks[:, self._kept]
        tally = count_cells(columns, marks, dict(enumerate(values)))
        names = list(self.columns[positions])
        self.kinds[positions] = tally.kinds()
        faults = tally.faults(names, self.locate)
        self.faults = {int(positions[slot]): fault for slot, fault in faults.items()}
        self.notes += assumed + tally.notes(names)

    def _rows(self, start: int, stop: int) -> Rows:
        if self._kept is None:
            return slice(start, min(stop, self.n_rows))
        return as_run(self._kept[start:stop])

    def _reader(self, positions: Ints) -> Callable[[Rows], Floats]:
        stores, slots = self._store_of[positions], self._slot_of[positions]
        if len(positions) and (stores == stores[0]).all():
            store, chosen = self._stores[stores[0]], as_run(slots)
            if isinstance(store, np.ndarray):
                return lambda rows: _cut(store, chosen, rows).astype(np.float64, copy=False).T
        order = np.argsort(stores, kind="stable")
        groups = [
            (self._stores[stores[group[0]]], as_run(slots[group]), as_run(group))
            for group in np.split(order, np.flatnonzero(np.diff(stores[order])) + 1)
            if len(group)
        ]

        def read(rows: Rows) -> Floats:
            count = rows.stop - rows.start if isinstance(rows, slice) else len(rows)
            block = np.empty((len(positions), count))
            for store, chosen, targets in groups:
                block[targets] = _cut(store, chosen, rows)
            return block.T

        return read


def as_run(numbers: Ints) -> Rows:
    """A slice where the numbers are consecutive, so that indexing with them gives a view."""
    if not len(numbers):
        return numbers
    first, count = int(numbers[0]), len(numbers)
    if count == 1 or (numbers[1:] - numbers[:-1] == 1).all():
        return slice(first, first + count)
    return numbers


def is_single_precision(dtype: Any) -> bool:
    return bool(dtype.kind == "f" and getattr(dtype, "itemsize", 8) < 8)


def _cut(store: Any, slots: Rows, rows: Rows) -> Floats:
    if not isinstance(store, np.ndarray):
        return np.asarray(store[rows].to_numpy(np.float64, na_value=np.nan))
    if isinstance(rows, slice) or isinstance(slots, slice):
        return store[slots, rows]
    return store[np.ix_(slots, rows)]


def _is_numeric(values: Any) -> bool:
    return values.dtype.kind in "fiub"


def _empty_slots(values: Any) -> list[int]:
    if not isinstance(values, np.ndarray):
        return [0] if values[:1].isna().all() and values.isna().all() else []
    if values.dtype.kind != "f" or not values.size:
        return []
    gap_first = np.isnan(values[:, 0]).nonzero()[0].tolist()
    return [s for s in gap_first if np.isnan(values[s, :64]).all() and np.isnan(values[s]).all()]
