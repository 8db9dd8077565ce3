"""The rows of a table as a study sees them: labelled, and perhaps as a panel."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.load import Dataset, Kind, Panel
from pcarank.messages import LISTED_AT_MOST, Text, listing
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.prepare.cells import describe_row
from pcarank.prepare.steps import missing_remedies
from pcarank.spec.names import folded
from pcarank.support.arrays import Ints
from pcarank.support.strings import distinct_of
from pcarank.support.writing import label_text

# Hashing millions of labels for the sake of a hint would cost as much as the fit.
_ROWS_CHECKED_FOR_REPEATS = 100_000


class Rows:
    """The labels of a table's rows. Nothing is gathered or hashed until it is needed."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._table, self._roles = dataset, dataset.table, dataset.roles

    @cached_property
    def labels(self) -> "pd.Index[Any]":
        return self._table.labels(self._roles.id)

    @property
    def panel(self) -> Panel | None:
        return self._dataset.panel

    def index(self, rows: Ints | slice = slice(None)) -> "pd.Index[Any]":
        if self.panel is not None:
            return self.panel.index(rows)
        return self.labels[rows] if isinstance(rows, slice) else self.labels.take(rows)

    def carried(self, rows: Ints) -> dict[Any, Any]:
        """The columns to copy into a ranking; numbers as numbers."""
        table, columns = self._table, {}
        for position in self._roles.carried:
            cells: Any = table.labels(position, None)
            if (
                table.kinds[position] == Kind.NUMBER
                and cells.dtype.kind == "O"
                and position not in table.faults
            ):
                cells = pd.Index(table.numbers(np.array([position]))[:, 0])
            columns[table.names[position]] = cells.take(rows).array
        return columns

    def blank(self, valueless: Ints) -> Ints:
        """Those of the rows with no value that have no label either; they are ignored."""
        if not len(valueless) or not self._roles.is_named:
            return valueless
        return valueless[np.flatnonzero(self._table.labels(self._roles.id, valueless).isna())]

    def check(self, blank: Ints) -> None:
        if self.panel is None:
            return
        if not self._roles.is_named:
            raise DataError("errors.panel_without_id")
        self.panel.check(self._table, blank)

    def missing_value_error(self, row: int) -> DataError:
        table, measured = self._table, self._roles.measured
        cells = table.take(measured, np.array([row]))[0]
        return DataError(
            "errors.missing_value",
            *missing_remedies("skip", "mean", "median"),
            place=describe_row(table, self._roles.id, row),
            column=table.names[measured[np.isnan(cells)][0]],
        )

    def listed(self, first: Ints, total: int) -> Sequence[object] | Text:
        """Some rows by name, for a note."""
        first = first[:LISTED_AT_MOST]
        labels = self._table.labels(self._roles.id, first)
        names: list[object] = [
            self._table.locate(row) if not self._roles.is_named or pd.isna(label) else label
            for row, label in zip(first.tolist(), labels, strict=True)
        ]
        if not self._roles.is_named:
            # The ranking numbers the rows of data, and a file its lines.
            names = [
                place
                if isinstance(place, Text) and place.key == "common.indexed_row"
                else Text("common.numbered_row", number=label, place=place)
                for place, label in zip(names, labels, strict=True)
            ]
        if not self._table.remote and self.panel is not None:
            periods = self.panel.periods[self.panel.period_of[first]]
            names = [label_text(pair) for pair in zip(names, periods, strict=True)]
        return listing(names, total)

    def notes(self) -> list[Note]:
        if self.panel is not None:
            alike = _spelled_alike(self.panel.units[:_ROWS_CHECKED_FOR_REPEATS])
            groups = [Text("common.group", members=group) for group in alike]
            return [Note("notes.similar_units", groups=groups)] if groups else []
        labels = self.labels[:_ROWS_CHECKED_FOR_REPEATS]
        if len(distinct_of(labels)) == len(labels):
            return []
        repeated = labels[labels.duplicated()].dropna().unique()
        names = listing(list(repeated[:LISTED_AT_MOST]), len(repeated))
        return [Note("notes.repeated_labels", labels=names)] if len(repeated) else []


def _spelled_alike(labels: "pd.Index[Any]") -> list[list[str]]:
    """Labels that differ only in case, width, padding, a final stop or a final 省 or 市."""
    groups: dict[str, list[str]] = {}
    for label in labels.tolist():
        if isinstance(label, str):
            groups.setdefault(folded(label).rstrip(".。省市"), []).append(label)
    return [group for group in groups.values() if len(group) > 1]
