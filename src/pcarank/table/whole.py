"""A table whole, as the pandas frame that `pcarank.read` gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pcarank.support.arrays import Floats
from pcarank.support.writing import LARGEST_EXACT_INTEGER
from pcarank.table.table import Table
from pcarank.table.tally import Kind

_FIRST_ROWS = 8


def to_frame(table: Table, is_shared: bool, labelled: Sequence[int] = ()) -> pd.DataFrame:
    """Every column, with a plain index. An index that names the rows becomes a column.

    `is_shared` says that the numbers may be views of a user's memory. The columns at `labelled`
    are given as their labels, even if numeric.
    """
    if table.faults:
        raise table.faults[min(table.faults)]
    numeric = np.flatnonzero(table.kinds == Kind.NUMBER)
    numbers = table.numbers(numeric)
    columns: dict[int, Any] = dict(zip(numeric.tolist(), numbers.T, strict=True))
    first = numbers[:_FIRST_ROWS]
    for position in numeric[(first == first.round()).all(axis=0)].tolist():
        columns[position] = _integers_if_whole(table, position, columns[position])
    for position in np.flatnonzero(table.kinds != Kind.NUMBER).tolist():
        is_empty = table.kinds[position] == Kind.EMPTY
        columns[position] = (
            np.full(table.n_rows, np.nan) if is_empty else table.labels(position).array
        )
    columns |= {position: table.labels(position).array for position in labelled}
    frame = pd.DataFrame(dict(sorted(columns.items())), pd.RangeIndex(table.n_rows), copy=is_shared)
    frame.columns = table.columns
    index = table.labels(None)
    if index.dtype.kind in "iu" and index.name is None:
        return frame
    return frame.set_axis(index).reset_index(allow_duplicates=True)


def _integers_if_whole(table: Table, position: int, numbers: Floats) -> Any:
    """Whole numbers without gaps become integers, as pandas would read them."""
    if not np.array_equal(numbers, numbers.round()):
        return numbers
    if np.abs(numbers).max(initial=0) < LARGEST_EXACT_INTEGER:
        return numbers.astype(np.int64)
    typed = table.labels(position)
    return typed.array if typed.dtype.kind in "iu" else numbers
