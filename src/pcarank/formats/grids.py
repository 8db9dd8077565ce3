"""Tables that are held whole as rows of cells: sheets, and tables turned on their side."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcarank.support.writing import written
from pcarank.table.chunks import RawChunk
from pcarank.table.tally import looks_whole

Grid = Sequence[Sequence[object]]
"""Rows of cells of any type."""


@dataclass(frozen=True)
class GridPartition:
    rows: Grid
    first_line: int
    width: int
    decimal: str

    def chunks(self) -> Iterator[RawChunk]:
        lines = self.first_line + np.arange(len(self.rows))
        yield RawChunk(columns_of(self.rows, self.width, self.decimal), lines, True, True)


def columns_of(rows: Grid, width: int, decimal: str = ".") -> list[pa.Array]:
    """Rows cut or padded to `width`, as columns of text or of fractions."""
    columns = list(itertools.islice(itertools.zip_longest(*rows, fillvalue=""), width))
    columns += [("",) * len(rows)] * (width - len(columns))
    return [_column(column, decimal) for column in columns]


def _column(cells: Sequence[Any], decimal: str) -> pa.Array:
    """Among text, numbers get the table's decimal mark, so that one parser reads every cell."""
    types = set(map(type, cells))
    if types and types <= {float, int, NoneType}:
        values = np.array(cells, np.float64)
        numbers = pa.array(values, from_pandas=True)
        # Whole numbers may be codes or years, which are labels as typed.
        if not looks_whole(values):
            return numbers
        # From here on Arrow writes exponents, which would spoil an identifier.
        if np.fmax.reduce(np.abs(values), initial=0) < 1e10:
            return pc.replace_substring(numbers.cast(pa.string()), ".", decimal).fill_null("")
    return pa.array(cells if types == {str} else [written(c, decimal) for c in cells], pa.string())
