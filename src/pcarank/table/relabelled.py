"""A table with columns of labels replaced, added or taken away, as a view of another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcarank.messages import Text
from pcarank.support.arrays import Floats, Ints
from pcarank.support.strings import as_labels, from_pandas
from pcarank.table.cells import Mark
from pcarank.table.table import BlockTask, Outcome, Table
from pcarank.table.tally import Tally


class Labels(NamedTuple):
    """A whole column of labels. One that stands for a column of numbers keeps those."""

    name: Any
    labels: "pd.Index[Any]"
    numbers_of: int | None = None


class RelabelledTable(Table):
    def __init__(self, base: Table, columns: Sequence[int | Labels]) -> None:
        """Each of `columns` is a position in `base`, or new labels."""
        self._base, self._columns = base, columns
        self.decimal, self.remote = base.decimal, base.remote
        self.names = [base.names[c] if isinstance(c, int) else c.name for c in columns]
        sources = [c if isinstance(c, int) else c.numbers_of for c in columns]
        self._picks = np.array([source or 0 for source in sources], np.intp)
        kept = np.array([source is not None for source in sources])
        text = Tally.of_marks(base.n_rows, np.full(len(columns), Mark.WORD.value))
        own = base.tally.of(self._picks[kept])
        self.tally = replace(
            text.with_columns(np.flatnonzero(kept).tolist(), own),
            is_single=kept & base.tally.is_single[self._picks],
        )

    @classmethod
    def replacing(cls, base: Table, labels: "dict[int, pd.Index[Any]]") -> "RelabelledTable":
        positions = range(len(base.names))
        return cls(
            base, [Labels(base.names[p], labels[p], p) if p in labels else p for p in positions]
        )

    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        return self._base.map(self._picks[positions], task)

    def reduce(
        self,
        positions: Ints,
        task: BlockTask[Outcome],
        merge: Callable[[Outcome, Outcome], Outcome],
    ) -> Outcome:
        return self._base.reduce(self._picks[positions], task, merge)

    def take(self, positions: Ints, rows: Ints) -> Floats:
        return self._base.take(self._picks[positions], rows)

    def locate(self, row: int) -> Text:
        return self._base.locate(row)

    def distinct(self, position: int, without: Ints | None = None) -> int:
        if isinstance(column := self._columns[position], int):
            return self._base.distinct(column, without)
        return super().distinct(position, without)

    def read_labels(self, position: int | None, rows: Ints | None) -> "pd.Index[Any]":
        column = None if position is None else self._columns[position]
        if not isinstance(column, Labels):
            return self._base.read_labels(column, rows)
        labels = column.labels if rows is None else column.labels[rows]
        # Beside blanks, years were fractions or text.
        if labels.dtype.kind == "f" and (labels % 1 == 0).all():
            labels = labels.astype("int64")
        elif pd.api.types.infer_dtype(labels) == "string":
            labels = as_labels([from_pandas(labels.array)])
        return labels.rename(column.name)
