"""Keeping some rows of a table: those that `where` names, or one level of a further column."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pcarank.infer.shapes import Shape
from pcarank.infer.shapes.keys import Keys, is_headed
from pcarank.infer.shapes.period_names import period_named
from pcarank.infer.shapes.splits import joined_periods, level_remedies, total_level
from pcarank.load.opened import Opened
from pcarank.messages.errors import DataError, suggestion
from pcarank.messages.notes import LeftOut, Note
from pcarank.messages.remedies import Remedy
from pcarank.spec.decisions import Decision
from pcarank.spec.names import folded
from pcarank.support.writing import label_text
from pcarank.table.edited import EditedTable
from pcarank.table.relabelled import Labels, RelabelledTable
from pcarank.table.table import Table


def keeping(
    table: Table, wanted: Mapping[int, Sequence[Hashable]], is_strict: bool = True
) -> Table:
    """The rows that have one of the wanted labels in each of these columns."""
    kept = np.ones(table.n_rows, bool)
    for position, labels in wanted.items():
        codes, levels = table.factorize(position)
        known = [_as_key(level) for level in levels.tolist()]
        # Commas separate labels, unless a label has them.
        labels = [
            part
            for x in labels
            for part in ([x] if _as_key(x) in known else str(x).replace("，", ",").split(","))
        ]
        if is_strict and (absent := [label for label in labels if _as_key(label) not in known]):
            hint = suggestion(absent[0], [label_text(level) for level in levels[:5000]])
            raise DataError(
                "errors.unknown_level", level=absent[0], column=table.names[position], hint=hint
            )
        kept &= np.append(np.isin(known, [_as_key(label) for label in labels]), False)[codes]
    if is_strict and not kept.any():
        raise DataError("errors.nothing_where")
    return table if kept.all() else EditedTable(table, np.flatnonzero(~kept))


def without_splits(opened: Opened, shape: Shape, keys: Keys) -> Opened | DataError:
    """With the first further column settled, or else the question that would settle it."""
    table, column = opened.table, shape.splits[0]
    totals = {p: level for p in shape.splits if (level := total_level(keys, p)) is not None}
    if totals:
        where = {table.names[p]: [level] for p, level in totals.items()}
        remedies = [
            r
            for r in level_remedies(keys, next(iter(totals)))
            if r.params["level"] not in totals.values()
        ]
        note = LeftOut(
            "reading.total_taken", *remedies, columns=list(where), levels=list(totals.values())
        )
        narrowed = keeping(table, {p: [level] for p, level in totals.items()})
        return replace(
            opened, table=narrowed, decisions=(*opened.decisions, Decision("where", where, note))
        )
    name = table.names[column]
    if shape.period is not None and is_headed(name, "within_year"):
        year, periods = table.names[shape.period], joined_periods(keys, shape.period, column)
        columns = [
            Labels(year, periods) if p == shape.period else p
            for p in range(len(table.names))
            if p != column
        ]
        decision = Decision(
            "joined_periods", [year, name], Note("reading.joined_periods", year=year, within=name)
        )
        return replace(
            opened, table=RelabelledTable(table, columns), decisions=(*opened.decisions, decision)
        )
    remedies = level_remedies(keys, column)
    if shape.kind == "table" and shape.period is not None:
        remedies.append(Remedy("remedies.no_panel", {"exclude": [table.names[shape.period]]}))
    return DataError(
        "questions.which_level", *remedies, column=name, levels=keys.levels(column).tolist()
    )


def _as_key(label: Any) -> str:
    return folded(label_text(period_named(label) or label))
