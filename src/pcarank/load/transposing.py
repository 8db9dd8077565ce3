"""Turning a table whose indicators are in rows upright."""

from dataclasses import replace
from typing import Any

import numpy as np

from pcarank.formats.limits import check_grid
from pcarank.load.files import open_plan
from pcarank.load.opened import Opened
from pcarank.load.plans import grid_layout, plan_grid
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut
from pcarank.spec import ReadOptions
from pcarank.spec.decisions import Decision, value_of
from pcarank.table.cells import Mark
from pcarank.table.partitions import Part
from pcarank.table.table import Table
from pcarank.table.tally import Kind


def transposed(opened: Opened) -> Opened:
    """The table's columns as rows, whose header is then found as any other's."""
    table, origin, decisions = opened.table, opened.origin, opened.decisions
    if table.remote:
        raise DataError("reading.cannot_transpose")
    check_grid(table.n_rows, len(table.names))
    numeric = table.kinds == Kind.NUMBER
    # Text before the numbers names the indicators; text after them is remarks.
    remarks = (table.kinds == Kind.TEXT) & (np.cumsum(numeric[::-1])[::-1] == 0) & numeric.any()
    positions = np.flatnonzero((table.kinds != Kind.EMPTY) & ~remarks).tolist()
    names, rows = [table.names[position] for position in positions], _cells(table, positions)
    if (index := table.labels(None)).dtype.kind not in "iu":
        names, rows = [index.name, *names], [index.tolist(), *rows]
    if value_of(decisions, "header_row") != 0:
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
    decimal = value_of(decisions, "decimal")
    layout = grid_layout(rows, 1, decimal, ReadOptions())
    part = Part(origin.name, layout.names, decimal, "reading.transposed_row", [*map(str, names)])
    turned = open_plan(plan_grid(rows, 1, layout, part), replace(origin, paths=()))
    if remarks.any():
        left_out = list(table.columns[remarks])
        note = LeftOut("reading.text_not_transposed", columns=left_out)
        decisions += (Decision("text_not_transposed", left_out, note),)
    return replace(opened, table=turned.table, decisions=decisions + turned.decisions, levels=())


def _cells(table: Table, positions: list[int]) -> list[list[Any]]:
    """Plain numbers are at hand, where a column's text might have to be read again."""
    counts = table.tally.counts
    is_plain = counts[:, [Mark.NUMBER, Mark.BLANK]].sum(axis=1) == table.n_rows
    plain = np.flatnonzero(is_plain & (table.kinds == Kind.NUMBER))
    numbers = dict(zip(plain.tolist(), table.numbers(plain).T.tolist(), strict=True))
    return [numbers[p] if p in numbers else table.labels(p).tolist() for p in positions]
