"""A pandas frame, or one partition of a Dask frame, with no copy of its numbers."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pcarank.support.arrays import Floats, Ints
from pcarank.support.strings import from_pandas, is_text
from pcarank.table.cells import Mark, is_plainly_text, parse_columns
from pcarank.table.partitions import Labels, PartitionSummary, as_run
from pcarank.table.tally import Tally, count_cells

BLOCK_CELLS = 400_000


def block_rows(width: int) -> int:
    return max(BLOCK_CELLS // max(width, 4), min(8 * width, 4096))


class FramePartition:
    def __init__(self, frame: pd.DataFrame, decimal: str) -> None:
        # Where pandas does not copy on write, later edits show here, and a result reports them.
        self._frame = self._numeric = frame.copy(deep=False)
        self._texts: dict[int, pa.Array] = {}
        self._array: Floats | None = None
        dtypes = frame.dtypes.tolist()
        kinds = np.array([dtype.kind for dtype in dtypes], "S1")
        is_numeric = (kinds == b"f") | (kinds == b"i") | (kinds == b"u") | (kinds == b"b")
        tally = Tally.of_marks(len(frame), np.where(is_numeric, Mark.NUMBER.value, Mark.WORD.value))
        floats = np.flatnonzero(kinds == b"f").tolist()
        tally.is_single[floats] = [getattr(dtypes[column], "itemsize", 8) < 8 for column in floats]
        numeric = np.flatnonzero(is_numeric)
        if frame.size <= BLOCK_CELLS:
            self._hold_as_array(numeric)
        if len(frame):
            self._count_missing(tally, numeric)
            tally = self._parse(tally, np.flatnonzero(~is_numeric).tolist(), decimal)
        self.summary = PartitionSummary(tally, has_index=True)

    def __sizeof__(self) -> int:
        """At most; Dask goes by this in deciding what to move to disk."""
        is_copied = self._array is not None or self._numeric is not self._frame
        return int(self._frame.memory_usage(deep=True).sum()) + 8 * self._frame.size * is_copied

    def blocks(self, width: int) -> list[slice]:
        step, rows = block_rows(width), len(self._frame)
        return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]

    def numbers(self, columns: Ints, rows: slice | Ints) -> Floats:
        rows, block = rows if isinstance(rows, slice) else as_run(rows), self._numeric
        if self._array is not None:
            return self._array[rows][:, as_run(columns)]
        if not _is_all(rows, len(block)):
            block = block.iloc[rows]
        if not _is_all(run := as_run(columns), block.shape[1]):
            block = block.iloc[:, run]
        return block.to_numpy(np.float64)

    def labels(self, column: int | None, rows: Ints | None) -> Labels:
        if column is None:
            cells: Any = self._frame.index
        elif column in self._texts:
            cells = self._texts[column]
        else:
            cells = pd.Index(self._frame.iloc[:, column].array, copy=False)
        return [cells if rows is None else cells.take(rows)]

    def _hold_as_array(self, numeric: Ints) -> None:
        """Each call to pandas takes longer than the arithmetic on a small table."""
        array = self.numbers(numeric, slice(0, len(self._frame)))
        if len(numeric) < self._frame.shape[1]:
            array, values = np.full(self._frame.shape, np.nan, order="F"), array
            array[:, numeric] = values
        self._array = array if array.flags.owndata else array.copy(order="K")

    def _count_missing(self, tally: Tally, numeric: Ints) -> None:
        """Only a column that begins with missing values can be empty, so no other is scanned."""
        suspects = numeric[np.isnan(self.numbers(numeric, slice(0, 3))).any(axis=0)]
        for rows in self.blocks(len(suspects)) if len(suspects) else ():
            missing = np.isnan(self.numbers(suspects, rows)).sum(axis=0)
            tally.counts[suspects, Mark.NUMBER] -= missing
            tally.counts[suspects, Mark.BLANK] += missing

    def _parse(self, tally: Tally, others: list[int], decimal: str) -> Tally:
        """Read the columns that may hold numbers or dates, as the cells of a file are read."""
        doubtful: dict[int, pa.Array] = {}
        for column in others:
            values = self._frame.iloc[:, column].array
            cells = from_pandas(values)
            if is_text(cells) and not getattr(values, "ordered", False):
                self._texts[column] = cells
            if not is_plainly_text(cells):
                doubtful[column] = cells if decimal == "." else from_pandas(values, decimal)
        if not doubtful:
            return tally
        columns = list(doubtful.values())
        numbers, marks = parse_columns(columns, len(self._frame), decimal)
        if self._array is not None:
            self._array[:, list(doubtful)] = numbers.T
        else:
            self._numeric = self._frame.copy(deep=False)
            for column, values in zip(doubtful, numbers, strict=True):
                self._numeric.isetitem(column, values)
        counted = count_cells(columns, marks, dict(enumerate(numbers)))
        return tally.with_columns(list(doubtful), counted)


def _is_all(chosen: slice | Ints, count: int) -> bool:
    return isinstance(chosen, slice) and chosen.start == 0 and chosen.stop >= count
