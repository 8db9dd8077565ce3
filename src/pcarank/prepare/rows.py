"""The rows of a table as a study sees them: labelled, and perhaps as a panel."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pcarank.messages import LISTED_AT_MOST, Text, listing
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.prepare.cells import describe_row
from pcarank.prepare.names import spelled_alike
from pcarank.prepare.panel import Panel
from pcarank.prepare.projection import pick_rows
from pcarank.reading.table import Table
from pcarank.support.arrays import Ints
from pcarank.support.parallel import in_order, thread_count
from pcarank.support.strings import plain
from pcarank.support.writing import label_text

# Hashing millions of labels for the sake of a hint would cost as much as the fit.
_ROWS_CHECKED_FOR_REPEATS = 100_000
# Putting millions of names in the ranking's order takes as long as the fit.
_ROWS_TAKEN_IN_PARTS = 50_000


class Rows:
    """The labels of a table's rows. Nothing is gathered or hashed until it is needed."""

    def __init__(
        self, table: Table, id_column: int | None, time: int | None, candidates: Sequence[int] = ()
    ) -> None:
        self.table, self.id_column = table, id_column
        self._given_time, self._candidates = time, candidates

    @cached_property
    def labels(self) -> "pd.Index[Any]":
        return self.table.labels(self.id_column)

    @property
    def are_named(self) -> bool:
        """Whether the labels are more than the rows' numbers."""
        if self.id_column is not None:
            return True
        first = self.table.labels(None, np.arange(min(self.table.n_rows, 1)))
        return first.name is not None or first.dtype.kind not in "iu"

    @property
    def time(self) -> int | None:
        """The given period column, or one that tells repeated labels apart."""
        return self._given_time if self._given_time is not None else self._recognised[0]

    @cached_property
    def panel(self) -> Panel | None:
        if self._given_time is None:
            return self._recognised[1]
        return Panel.of(self.labels, self.table.labels(self._given_time))

    def index(self, rows: Ints | slice = slice(None)) -> "pd.Index[Any]":
        if self.panel is not None:
            return self.panel.index(rows)
        if isinstance(rows, slice):
            return self.labels[rows]
        is_arrow_text = isinstance(self.labels.array, pd.arrays.ArrowStringArray)
        if len(rows) < _ROWS_TAKEN_IN_PARTS or not is_arrow_text:
            return self.labels.take(rows)
        # Joined here, or each thread would join the chunks for itself.
        whole = plain(pa.array(self.labels.array))
        parts = list(in_order(whole.take, np.array_split(rows, thread_count())))
        taken: Any = pd.array(pa.chunked_array(parts), self.labels.dtype)
        return pd.Index(taken, name=self.labels.name, copy=False)

    def blank(self, valueless: Ints) -> Ints:
        """Those of the rows with no value that have no label either; they are ignored."""
        if not len(valueless):
            return valueless
        if not self.are_named:
            return valueless
        return valueless[np.flatnonzero(self.table.labels(self.id_column, valueless).isna())]

    def check(self, blank: Ints) -> None:
        if self.panel is None:
            return
        if not self.are_named:
            raise DataError("errors.panel_without_id")
        self.panel.check(self.table, blank)

    def gap_error(self, positions: Ints, row: int) -> DataError:
        cells = pick_rows(self.table, positions, np.array([row]))[0]
        column = self.table.columns[positions[np.isnan(cells)][0]]
        place = describe_row(self.table, self.id_column, row)
        return DataError("errors.gap", place=place, column=column)

    def listed(self, first: Ints, total: int) -> Sequence[object] | Text:
        """Some rows by name, for a note."""
        first = first[:LISTED_AT_MOST]
        labels = self.table.labels(self.id_column, first)
        unnamed = not self.are_named
        names: list[object] = [
            self.table.locate(row) if unnamed or pd.isna(label) else label
            for row, label in zip(first.tolist(), labels, strict=True)
        ]
        if not self.table.remote and self.panel is not None:
            periods = self.panel.periods[self.panel.period_of[first]]
            names = [label_text(pair) for pair in zip(names, periods, strict=True)]
        return listing(names, total)

    def notes(self) -> list[Note]:
        if (panel := self.panel) is not None:
            notes = []
            if self._given_time is None:
                notes.append(
                    Note("notes.panel_assumed", id=panel.units.name, time=panel.periods.name)
                )
            if panel.times is None:
                notes.append(Note("notes.period_order_assumed", periods=list(panel.periods)))
            if alike := spelled_alike(panel.units[:_ROWS_CHECKED_FOR_REPEATS]):
                groups = [Text("common.group", members=group) for group in alike]
                notes.append(Note("notes.similar_units", groups=groups))
            return notes
        labels = self.labels[:_ROWS_CHECKED_FOR_REPEATS]
        if labels.nunique(dropna=False) == len(labels):
            return []
        repeated = labels[labels.duplicated()].dropna().unique()
        names = listing(list(repeated[:LISTED_AT_MOST]), len(repeated))
        return [Note("notes.repeated_labels", labels=names)] if len(repeated) else []

    @cached_property
    def _recognised(self) -> tuple[int, Panel] | tuple[None, None]:
        for position in self._candidates:
            if not self.are_named:
                break
            panel = Panel.of(self.labels, self.table.labels(position))
            keys = (panel.unit_of * len(panel.periods) + panel.period_of)[~panel.keyless]
            repeats = len(keys) - len(panel.units)
            # Where the period tells nearly all repeats apart, the rest are mistakes to be named.
            if repeats > 0 and len(keys) - len(pd.unique(keys)) <= repeats // 5:
                return position, panel
        return None, None
