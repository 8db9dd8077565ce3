"""Noticing a table whose indicators are in rows."""

import re

import numpy as np

from pcarank.infer.headers import is_indicators_header
from pcarank.messages import Text
from pcarank.messages.notes import LeftOut
from pcarank.messages.remedies import Remedy
from pcarank.spec import Spec
from pcarank.spec.decisions import Decision
from pcarank.spec.names import ColumnFinder
from pcarank.table.cells import UNITS
from pcarank.table.table import Table
from pcarank.table.tally import Kind

_UNIT = rf"{UNITS}|per \w.*|[^()（）]*(?:[%％‰$]|=100)[^()（）]*"
_HAS_UNIT = rf"(?i).+[(（\[](?![a-z][)）\]])(?:{_UNIT})[)）\]]"
"""A single letter in brackets is more often a group, such as (M), than metres."""
_MOST_INDICATORS = 2000
UPRIGHT = Decision("transpose", False, Text("reasons.upright"))
NOT_TRANSPOSED = Remedy("remedies.no_transpose", {"transpose": False})
_TRANSPOSED = Remedy("remedies.transpose", {"transpose": True})


def infer_orientation(table: Table, spec: Spec) -> Decision:
    """Its value is `None` where the table looks transposed."""
    if spec.reading.transpose is not None:
        return Decision("transpose", spec.reading.transpose)
    if settles_orientation(spec, table) or (example := looks_transposed(table)) is None:
        return UPRIGHT
    note = LeftOut("reading.looks_transposed", _TRANSPOSED, NOT_TRANSPOSED, example=example)
    return Decision("transpose", None, note)


def settles_orientation(spec: Spec, table: Table) -> bool:
    """An option that names a column does. The id says least: it heads the labels either way."""
    named = [*spec.named_indicators] or [spec.id]
    return ColumnFinder(table.names).has_any([spec.reading.series, *named])


def looks_transposed(table: Table) -> str | None:
    """One of the rows' labels, if they are named like indicators and the columns are not."""
    if table.n_rows > _MOST_INDICATORS:
        return None
    for position in (None, *np.flatnonzero(table.kinds == Kind.TEXT)[:3].tolist()):
        column = table.labels(position)
        if column.dtype.kind != "O":
            continue
        labels = [label for label in column.tolist() if isinstance(label, str)]
        measured = with_units(labels)
        headed = is_indicators_header(column.name)
        # Under such a header a few names may repeat, as Men and Women do below two totals.
        is_list = (
            3 * len(set(labels)) > 2 * table.n_rows if headed else len(set(labels)) == table.n_rows
        )
        if labels and is_list and (headed or 2 * len(measured) > len(labels)):
            is_upright = with_units([str(name) for name in table.names[:20]])
            return None if is_upright else (measured or labels)[0]
    return None


def with_units(labels: list[str]) -> list[str]:
    if not re.search(r"[)）\]]", "".join(labels)):
        return []
    return [label for label in labels if re.match(_HAS_UNIT, label)]
