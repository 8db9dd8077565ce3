"""Tables that are held whole as rows of cells: sheets, and tables turned on their side."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from types import NoneType

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcarank.notes import LeftOut, Note
from pcarank.reading.layout import Layout, find_layout, head_of
from pcarank.reading.limits import check_grid
from pcarank.reading.pieces import Cells, Plan, Rules
from pcarank.reading.strings import written
from pcarank.reading.table import Kind, Origin, Table
from pcarank.spec import ReadOptions

Typed = Sequence[Sequence[object]]
"""Rows of cells of any type."""

_HEADS_INDICATORS = r"(?i)(指标|指標|变量)(名称?)?|(indicator|variable|series|metric)s?( name)?"
_HAS_UNIT = r".+[(（\[].*(元|人|吨|个|米|%|％|\$|率|万|亿|kg|km|usd|per |years).*[)）\]]"


@dataclass(frozen=True)
class HeldPiece:
    held: Cells

    def cells(self, verbatim: bool = False) -> Iterator[Cells]:
        yield self.held


def text_columns(rows: Typed, width: int, decimal: str = ".") -> list[pa.Array]:
    """Rows cut or padded to `width`, as columns of text."""
    columns = list(itertools.islice(itertools.zip_longest(*rows, fillvalue=""), width))
    columns += [("",) * len(rows)] * (width - len(columns))
    return [_as_text(column, decimal) for column in columns]


def _as_text(cells: Sequence[object], decimal: str) -> pa.Array:
    """Numbers get the table's decimal mark, so that one parser reads every cell."""
    types = set(map(type, cells))
    if types <= {float, NoneType}:
        numbers = pa.array(cells, pa.float64(), from_pandas=True)
        # From here on Arrow writes exponents, which would spoil an identifier.
        if (pc.max(pc.abs(numbers)).as_py() or 0) < 1e10:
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
    cells = Cells(text_columns(body, len(layout.names), decimal), lines, last=True)
    rules = Rules(decimal, options.keep_totals, layout, whole=True)
    origin = replace(origin, header_row=layout.header_line)
    return Plan(layout.names, [HeldPiece(cells)], rules, origin, layout.notes)


def plan_transposed(table: Table, options: ReadOptions) -> Plan:
    """The table's columns as rows, whose header is then found as any other's."""
    check_grid(table.n_rows, len(table.columns))
    origin = replace(table.origin, transposed=True, decimal=table.origin.decimal or options.decimal)
    decimal = origin.decimal or "."
    numeric = table.kinds == Kind.NUMBER
    # Text before the numbers names the indicators; text after them is remarks.
    remarks = (table.kinds == Kind.TEXT) & (np.cumsum(numeric[::-1])[::-1] == 0) & numeric.any()
    columns = [
        table.labels(p) for p in np.flatnonzero((table.kinds != Kind.EMPTY) & ~remarks).tolist()
    ]
    if (index := table.labels(None)).dtype.kind not in "iu":
        columns.insert(0, index)
    headed = table.origin.header_row != 0
    rows = [[column.name] * headed + column.tolist() for column in columns]
    layout = grid_layout(rows, 1, decimal, None)
    plan = plan_grid(rows, 1, layout, origin, options)
    about_cells = ("reading.percents", "reading.yes_no")
    notes = tuple(note for note in table.notes if note.key not in about_cells)
    if remarks.any():
        notes += (LeftOut("reading.text_not_transposed", columns=list(table.columns[remarks])),)
    return replace(
        plan,
        origin=origin,
        notes=notes,
        rules=replace(plan.rules, row_word="reading.transposed_row"),
        line_names=[str(column.name) for column in columns],
    )


def suggest_transposing(table: Table) -> tuple[Note, ...]:
    """A note if the rows are named like indicators and the columns are not."""
    texts = np.flatnonzero(table.kinds == Kind.TEXT)[:3].tolist()
    if table.n_rows > 2000 or any(re.match(_HAS_UNIT, str(name)) for name in table.names[:20]):
        return ()
    for position in texts:
        labels = [label for label in table.labels(position).tolist() if isinstance(label, str)]
        with_units = [label for label in labels if re.match(_HAS_UNIT, label, re.IGNORECASE)]
        headed = re.fullmatch(_HEADS_INDICATORS, str(table.names[position]))
        if len(set(labels)) == table.n_rows and (headed or 2 * len(with_units) > len(labels)):
            return (LeftOut("reading.looks_transposed", example=(with_units or labels)[0]),)
    return ()
