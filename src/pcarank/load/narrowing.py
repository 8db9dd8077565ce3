"""Keeping the rows that `where` names, and settling a further column that splits each value."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcarank.infer.shapes import Shape
from pcarank.infer.shapes.keys import Keys, is_headed
from pcarank.infer.shapes.period_names import period_named
from pcarank.infer.shapes.splits import is_total, joined_periods, level_remedies, total_level
from pcarank.load.opened import Opened
from pcarank.messages.errors import DataError, suggestion
from pcarank.messages.notes import LeftOut, Note
from pcarank.messages.remedies import Remedy
from pcarank.spec import ReadOptions
from pcarank.spec.decisions import Decision
from pcarank.spec.names import ColumnFinder, folded
from pcarank.support.writing import label_text
from pcarank.table.edited import EditedTable
from pcarank.table.relabelled import Labels, RelabelledTable
from pcarank.table.table import Table

_AND = " + "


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


def without_last_total(opened: Opened, shape: Shape, keys: Keys) -> Opened | None:
    """A last row such as `Total,,,1520` has no place in a table that is to be reshaped."""
    key = [p for p in (shape.unit, shape.period, shape.series) if p is not None]
    last, table = opened.table.n_rows - 1, opened.table
    if all(keys.codes(p)[last] >= 0 for p in key):
        return None
    labels = [label for p in shape.labels for label in table.labels(p, np.array([last])).dropna()]
    if len(labels) != 1 or not is_total(labels[0]):
        return None
    decision = Decision("totals", labels, LeftOut("reading.totals", count=1, labels=labels))
    return replace(
        opened, table=EditedTable(table, np.array([last])), decisions=(*opened.decisions, decision)
    )


def totals_to_take(shape: Shape, keys: Keys, options: ReadOptions) -> dict[int, Any]:
    """The total of each further column, unless the options choose its rows or keep them all."""
    finder = ColumnFinder(keys.table.names)
    free = set(shape.splits if options.shape != "table" else ()) - {*map(finder.get, options.where)}
    return {p: of for p in shape.splits if p in free and (of := total_level(keys, p)) is not None}


def without_splits(
    opened: Opened, shape: Shape, keys: Keys, totals: Mapping[int, Any]
) -> Opened | DataError:
    """With the first further column settled, or else the question that would settle it."""
    table, column = opened.table, shape.splits[0]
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
    if shape.series is not None:
        both = f"{table.names[shape.series]}{_AND}{name}"
        remedies.append(Remedy("remedies.series", {"series": both}, column=both))
    if shape.kind == "table" and shape.period is not None:
        remedies.append(Remedy("remedies.no_panel", {"exclude": [table.names[shape.period]]}))
    return DataError(
        "questions.which_level", *remedies, column=name, levels=keys.levels(column).tolist()
    )


def series_of_two(opened: Opened, shape: Shape, keys: Keys) -> tuple[str, Note] | None:
    """Where the further column is headed as indicators too, as Measure is beside Variable."""
    if shape.series is None or len(shape.splits) > 1:
        return None
    if not all(keys.is_headed(p, "series") for p in (shape.series, shape.splits[0])):
        return None
    first, second = (opened.table.names[p] for p in (shape.series, shape.splits[0]))
    remedies = level_remedies(keys, shape.splits[0])
    return f"{first}{_AND}{second}", Note(
        "reading.joined_series", *remedies, first=first, second=second
    )


def with_series_column(opened: Opened, name: Hashable | None) -> Opened:
    """A name such as `Variable + Measure` stands for the labels of those columns together."""
    table = opened.table
    if not isinstance(name, str) or _AND.strip() not in name:
        return opened
    finder = ColumnFinder(table.names)
    positions = [p for part in name.split(_AND.strip()) if (p := finder.get(part)) is not None]
    if finder.get(name) is not None or len(positions) <= name.count(_AND.strip()):
        return opened
    codes, names = np.zeros(table.n_rows, np.intp), [""]
    for position in positions:
        own, levels = table.factorize(position)
        texts = ["", *map(label_text, levels.tolist())]
        codes, pairs = pd.factorize(codes * len(texts) + own + 1)
        parts = zip(*np.divmod(pairs, len(texts)), strict=True)
        names = [_qualified(names[a], texts[b]) for a, b in parts]
    column = Labels(name, pd.Index([text or None for text in names])[codes])
    return replace(opened, table=RelabelledTable(table, [*range(len(table.names)), column]))


def _qualified(name: str, by: str) -> str:
    return f"{name} ({by})" if name and by else name or by


def _as_key(label: Any) -> str:
    return folded(label_text(period_named(label) or label))
