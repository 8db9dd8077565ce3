"""What every reader gives: blocks of numbers, with labels beside them."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.support.arrays import Floats, Ints

Outcome = TypeVar("Outcome")
BlockTask = Callable[[Floats, int], Outcome]
"""Takes a rows × columns block, which it must not change, and the number of its first row."""


_ROWS_OF_KEPT_LABELS = 2000
"""Up to here, making a column's labels costs the same for a few rows as for all."""


class Kind(IntEnum):
    NUMBER = 0
    TEXT = 1
    DATE = 2
    EMPTY = 3


@dataclass(frozen=True)
class Origin:
    """Where a table came from and how it was read. `None` stands for "does not apply"."""

    name: str | None = None
    paths: tuple[Path, ...] = ()
    format: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    transposed: bool = False
    checksum: Callable[[], str | None] | None = None
    """Gives the SHA-256 of the bytes that were read, or `None` if they have changed since."""


class Table(ABC):
    """A table in memory, spooled to disk or on a cluster. Rows and columns count from 0."""

    columns: "pd.Index[Any]"
    """Unique names: text for a file, a frame's own keys for a frame."""
    kinds: NDArray[np.int8]
    """The `Kind` of each column."""
    n_rows: int
    faults: Mapping[int, DataError]
    """For a numeric column with a cell that is no number: what to raise if the column is used."""
    origin: Origin
    notes: tuple[Note, ...]
    single_precision: frozenset[int] = frozenset()
    """Columns stored as float32, whose rounding is coarser."""
    remote: bool = False
    """Whether the rows are on a cluster, so that nothing may gather whole numeric columns."""

    @functools.cached_property
    def names(self) -> list[Any]:
        """`columns` as a list, which is slow to make from an index."""
        return self.columns.tolist()

    @abstractmethod
    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        """`task` of each block of the numeric columns at `positions`, in row order.

        Blocks are float64 with NaN for a gap, and none is empty. Tasks may run on other threads
        and, if the table is `remote`, on other machines, where they must be pure and picklable.
        """

    def labels(self, position: int | None, rows: Ints | None = None) -> "pd.Index[Any]":
        """A column of any kind as the user typed it, named after the column; all or some rows.

        `None` gives the frame's own index, or for a file the row numbers from 1.
        """
        if position is None or self.n_rows > _ROWS_OF_KEPT_LABELS:
            return self._read_labels(position, rows)
        if position not in self._kept_labels:
            self._kept_labels[position] = self._read_labels(position, None)
        whole = self._kept_labels[position]
        return whole.view() if rows is None else whole[rows]

    @functools.cached_property
    def _kept_labels(self) -> "dict[int, pd.Index[Any]]":
        return {}

    @abstractmethod
    def _read_labels(self, position: int | None, rows: Ints | None) -> "pd.Index[Any]": ...

    @abstractmethod
    def locate(self, row: int) -> Text:
        """Where the user finds a row: a line of a text file, a sheet's row, an index label."""

    def reduce(
        self,
        positions: Ints,
        task: BlockTask[Outcome],
        merge: Callable[[Outcome, Outcome], Outcome],
    ) -> Outcome:
        """The outcomes of `map`, merged in row order; `merge` is associative."""
        return functools.reduce(merge, self.map(positions, task))

    def numbers(self, positions: Ints) -> Floats:
        """The numeric columns at `positions`, whole. The result may be a view: do not change it."""
        return self.gather(positions, _transposed, len(positions)).T

    def gather(self, positions: Ints, task: BlockTask[Floats], height: int) -> Floats:
        """The `height` × rows outcomes of `map`, side by side; each thread writes its own."""
        whole = np.empty((height, self.n_rows))

        def place(block: Floats, first_row: int) -> None:
            whole[:, first_row : first_row + len(block)] = task(block, first_row)

        for _ in self.map(positions, place):
            pass
        return whole

    def head(self, positions: Ints, count: int) -> Floats:
        """The first `count` rows of the numeric columns at `positions`; fewer if that is all."""
        blocks: list[Floats] = []
        for block in self.map(positions, _itself):
            blocks.append(block[:count])
            if sum(map(len, blocks)) >= count:
                break
        return np.concatenate(blocks)[:count]

    def distinct(self, position: int) -> int:
        """How many different labels a column holds."""
        return int(self.labels(position).nunique())


def _itself(block: Floats, first_row: int) -> Floats:
    return block


def _transposed(block: Floats, first_row: int) -> Floats:
    return block.T
