"""Tables that are held whole as rows of cells: sheets, and tables turned on their side."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcarank.reading.layout import Layout, are_years, find_layout, head_of
from pcarank.reading.pieces import Cells, Plan, Rules
from pcarank.reading.table import Origin
from pcarank.reading.tally import looks_whole
from pcarank.spec import ReadOptions
from pcarank.support.arrays import Ints
from pcarank.support.writing import written

Typed = Sequence[Sequence[object]]
"""Rows of cells of any type."""


@dataclass(frozen=True)
class GridPiece:
    rows: Typed
    lines: Ints
    width: int
    decimal: str

    def cells(self, verbatim: bool = False) -> Iterator[Cells]:
        yield Cells(
            columns_of(self.rows, self.width, self.decimal, verbatim), self.lines, last=True
        )


def columns_of(
    rows: Typed, width: int, decimal: str = ".", verbatim: bool = True
) -> list[pa.Array]:
    """Rows cut or padded to `width`, as columns of text or, unless `verbatim`, of fractions."""
    columns = list(itertools.islice(itertools.zip_longest(*rows, fillvalue=""), width))
    columns += [("",) * len(rows)] * (width - len(columns))
    return [_column(column, decimal, verbatim) for column in columns]


def _column(cells: Sequence[Any], decimal: str, verbatim: bool) -> pa.Array:
    """Among text, numbers get the table's decimal mark, so that one parser reads every cell."""
    types = set(map(type, cells))
    if types <= {float, int, NoneType}:
        values = np.array(cells, np.float64)
        numbers = pa.array(values, from_pandas=True)
        # Codes, and periods such as 2020.25, are labels as typed.
        if not (verbatim or looks_whole(values) or are_years(np.floor(values[values == values]))):
            return numbers
        # From here on Arrow writes exponents, which would spoil an identifier.
        if np.fmax.reduce(np.abs(values), initial=0) < 1e10:
            return pc.replace_substring(numbers.cast(pa.string()), ".", decimal).fill_null("")
    return pa.array(cells if types == {str} else [written(c, decimal) for c in cells], pa.string())


def grid_layout(rows: Typed, first_line: int, decimal: str, header_line: int | None) -> Layout:
    head = [[written(cell, decimal) for cell in row] for row in head_of(rows, header_line)]
    return find_layout(head, range(first_line, first_line + len(head)), decimal, header_line)


def plan_grid(
    rows: Typed, first_line: int, layout: Layout, origin: Origin, options: ReadOptions
) -> Plan:
    body, decimal = rows[layout.body :], origin.decimal or "."
    lines = first_line + layout.body + np.arange(len(body))
    piece = GridPiece(body, lines, len(layout.names), decimal)
    rules = Rules(decimal, options.keep_totals, layout, whole=True)
    origin = replace(origin, header_row=layout.header_line)
    return Plan(layout.names, [piece], rules, origin, layout.notes)
