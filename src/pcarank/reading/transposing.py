"""Tables whose indicators are in rows: noticing them, and turning them upright."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pcarank.messages.notes import LeftOut, Note
from pcarank.reading.cells import UNITS
from pcarank.reading.grids import grid_layout, plan_grid
from pcarank.reading.limits import check_grid
from pcarank.reading.pieces import Plan
from pcarank.reading.stored import StoredTable
from pcarank.reading.table import Kind, Table
from pcarank.spec import ReadOptions

_HEADS_INDICATORS = r"(?i)(指标|指標|变量)(名称?)?|(indicator|variable|series|metric)s?( name)?"
_UNIT = rf"{UNITS}|per \w.*|[^()（）]*(?:[%％‰$]|=100)[^()（）]*"
_HAS_UNIT = re.compile(rf"(?i).+[(（\[](?![a-z][)）\]])(?:{_UNIT})[)）\]]")
"""A single letter in brackets is more often a group, such as (M), than metres."""


def transposed(open_upright: Callable[[ReadOptions], Table], options: ReadOptions) -> Table:
    # Until the table is turned, a row called Total is an indicator.
    plan = _plan_transposed(open_upright(replace(options, keep_totals=True)), options)
    return StoredTable([plan], plan.origin)


def _plan_transposed(table: Table, options: ReadOptions) -> Plan:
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
    if table.n_rows > 2000 or any(_HAS_UNIT.match(str(name)) for name in table.names[:20]):
        return ()
    for position in texts:
        labels = [label for label in table.labels(position).tolist() if isinstance(label, str)]
        with_units = [label for label in labels if _HAS_UNIT.match(label)]
        headed = re.fullmatch(_HEADS_INDICATORS, str(table.names[position]))
        if len(set(labels)) == table.n_rows and (headed or 2 * len(with_units) > len(labels)):
            return (LeftOut("reading.looks_transposed", example=(with_units or labels)[0]),)
    return ()
