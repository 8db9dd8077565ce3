"""What every input becomes: blocks of numbers, with labels beside them."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.support.arrays import Floats, Ints
from pcarank.support.strings import distinct_of
from pcarank.table.tally import Tally

Outcome = TypeVar("Outcome")
BlockTask = Callable[[Floats, int], Outcome]
"""Takes a rows × columns block, which it must not change, and the number of its first row."""

_ROWS_OF_KEPT_LABELS = 2000
"""Up to here, making a column's labels costs the same for a few rows as for all."""


class Table(ABC):
    """A table in memory, spooled to disk or on a cluster. Rows and columns count from 0."""

    names: list[Any]
    """Unique: text for a file, a frame's own keys for a frame."""
    tally: Tally
    decimal: str
    """The mark with which numbers typed as text were read."""
    remote: bool = False
    """Whether the rows are on a cluster, so that nothing may gather whole numeric columns."""

    inherited_faults: Mapping[int, DataError] = {}
    """Of the cells that its columns were made from."""
    sample: Any = None

    @property
    def n_rows(self) -> int:
        return self.tally.rows

    @functools.cached_property
    def columns(self) -> "pd.Index[Any]":
        columns: pd.Index[Any] = pd.Index(self.names, tupleize_cols=False)
        return columns

    @functools.cached_property
    def kinds(self) -> NDArray[np.int8]:
        """The `Kind` of each column."""
        return self.tally.kinds()

    @functools.cached_property
    def faults(self) -> dict[int, DataError]:
        """For a numeric column with a cell that is no number: what to raise if it is used."""
        return {**self.inherited_faults, **self.tally.faults(self.names, self.locate, self.decimal)}

    @abstractmethod
    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        """`task` of each block of the numeric columns at `positions`, in row order.

        Blocks are float64 with NaN for a missing value. Tasks may run on other threads and, if
        the table is `remote`, on other machines, where they must be pure and picklable.
        """

    @abstractmethod
    def take(self, positions: Ints, rows: Ints) -> Floats:
        """Some rows, in ascending order, of the numeric columns at `positions`."""

    @abstractmethod
    def locate(self, row: int) -> Text:
        """Where the user finds a row: a line of a text file, a sheet's row, an index label."""

    @abstractmethod
    def read_labels(self, position: int | None, rows: Ints | None) -> "pd.Index[Any]":
        """`labels`, never from a cache."""

    def labels(self, position: int | None, rows: Ints | None = None) -> "pd.Index[Any]":
        """A column of any kind as the user typed it, named after the column; all or some rows.

        `None` gives the frame's own index, or for a file the row numbers from 1.
        """
        if self.n_rows > _ROWS_OF_KEPT_LABELS:
            return self.read_labels(position, rows)
        if position not in self._kept_labels:
            self._kept_labels[position] = self.read_labels(position, None)
        whole = self._kept_labels[position]
        return whole.view() if rows is None else whole[rows]

    @functools.cached_property
    def _kept_labels(self) -> "dict[int | None, pd.Index[Any]]":
        return {}

    def reduce(
        self,
        positions: Ints,
        task: BlockTask[Outcome],
        merge: Callable[[Outcome, Outcome], Outcome],
    ) -> Outcome:
        """The outcomes of `map`, merged in row order; `merge` is associative."""
        return functools.reduce(merge, self.map(positions, task))

    def head(self, positions: Ints, count: int) -> Floats:
        """The first `count` rows of the numeric columns at `positions`; fewer if that is all."""
        return self.take(positions, np.arange(min(count, self.n_rows)))

    def numbers(self, positions: Ints) -> Floats:
        """The numeric columns at `positions`, whole. The result may be a view: do not change it."""
        return self.gather(positions, _transposed, len(positions)).T

    def gather(self, positions: Ints, task: BlockTask[Floats], height: int) -> Floats:
        """The `height` × rows outcomes of `map`, side by side; each thread writes its own."""
        if self.remote:
            return np.concatenate(list(self.map(positions, task)), axis=1)
        whole = np.empty((height, self.n_rows))

        def place(block: Floats, first_row: int) -> None:
            whole[:, first_row : first_row + len(block)] = task(block, first_row)

        for _ in self.map(positions, place):
            pass
        return whole

    def factorize(self, position: int | None) -> "tuple[Ints, pd.Index[Any]]":
        """A column's distinct labels, and each row's number among them; -1 for a blank."""
        labels = self.labels(position)
        codes, distinct = labels.factorize()
        return codes, pd.Index(distinct, name=labels.name)

    def distinct_labels(self, position: int | None) -> list[Any]:
        """For a column with few."""
        return self.labels(position).to_series().drop_duplicates().tolist()

    def distinct(self, position: int, without: Ints | None = None) -> int:
        """How many different labels a column holds, apart from the ascending rows `without`."""
        labels = self.labels(position)
        return len(distinct_of(labels if without is None else labels.delete(without)))


def _transposed(block: Floats, first_row: int) -> Floats:
    return block.T
