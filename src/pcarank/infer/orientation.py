"""Noticing a table whose indicators are in rows."""

import re

import numpy as np

from pcarank.infer.words import pattern
from pcarank.messages import Text
from pcarank.messages.notes import LeftOut
from pcarank.messages.remedies import Remedy
from pcarank.spec.decisions import Decision
from pcarank.table.cells import UNITS
from pcarank.table.table import Table
from pcarank.table.tally import Kind

_UNIT = rf"{UNITS}|per \w.*|[^()（）]*(?:[%％‰$]|=100)[^()（）]*"
_HAS_UNIT = rf"(?i).+[(（\[](?![a-z][)）\]])(?:{_UNIT})[)）\]]"
"""A single letter in brackets is more often a group, such as (M), than metres."""
_MOST_INDICATORS = 2000
_UPRIGHT = Decision("transpose", False, Text("reasons.upright"))
_REMEDIES = (
    Remedy("remedies.transpose", {"transpose": True}),
    Remedy("remedies.no_transpose", {"transpose": False}),
)


def infer_orientation(table: Table, has_named_column: bool) -> Decision:
    """Its value is `None` where the rows are named like indicators and the columns are not."""
    if has_named_column or table.n_rows > _MOST_INDICATORS:
        return _UPRIGHT
    for position in (None, *np.flatnonzero(table.kinds == Kind.TEXT)[:3].tolist()):
        column = table.labels(position)
        if column.dtype.kind != "O":
            continue
        labels = [label for label in column.tolist() if isinstance(label, str)]
        with_units = _with_units(labels)
        headed = pattern("layout.lists_indicators").fullmatch(str(column.name))
        if (headed or 2 * len(with_units) > len(labels)) and len(set(labels)) == table.n_rows > 0:
            if _with_units([str(name) for name in table.names[:20]]):
                break
            example = (with_units or labels)[0]
            note = LeftOut("reading.looks_transposed", *_REMEDIES, example=example)
            return Decision("transpose", None, note)
    return _UPRIGHT


def _with_units(labels: list[str]) -> list[str]:
    if not re.search(r"[)）\]]", "".join(labels)):
        return []
    return [label for label in labels if re.match(_HAS_UNIT, label)]
