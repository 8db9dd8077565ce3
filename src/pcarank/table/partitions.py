"""What a table is made of: parts (files or frames), each in partitions of consecutive rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import pandas as pd
import pyarrow as pa

from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.spec.decisions import Decision
from pcarank.support.arrays import Floats, Ints
from pcarank.table.tally import Tally

Labels = list["pa.Array | pd.Index[Any]"]
"""Consecutive runs of one column's cells."""


@dataclass
class PartitionSummary:
    """The little that a table needs to know of a partition, wherever that is held."""

    tally: Tally | None = None
    line_runs: list[tuple[int, int]] = field(default_factory=list)
    """The first row, and its line, of each run of consecutive lines; none for a frame."""
    has_index: bool = False
    decisions: list[Decision] = field(default_factory=list)
    ended: bool = False
    """Whether another table begins, so that the rest of the file is not read."""
    error: DataError | None = None
    """Not raised at once, since it does not matter if an earlier partition ends the table."""

    @property
    def rows(self) -> int:
        return self.tally.rows if self.tally else 0


class Partition(Protocol):
    @property
    def summary(self) -> PartitionSummary: ...

    def blocks(self, width: int) -> list[slice]:
        """The runs of rows in which `width` columns are best read. None is empty."""

    def numbers(self, columns: Ints, rows: slice | Ints) -> Floats:
        """Rows × columns, for one of the `blocks` or for any ascending rows."""

    def labels(self, column: int | None, rows: Ints | None) -> Labels:
        """A column as typed, or for `None` the index; all rows, or some in ascending order."""


@dataclass(frozen=True)
class Part:
    """A file, sheet or frame."""

    name: str | None
    columns: Sequence[Any]
    """A name for each column of its partitions; empty text where a column has none."""
    decimal: str
    row_word: str = "common.row"
    line_names: Sequence[str] = ()
    """What to call lines 1, 2 and so on, where numbers would mean nothing to the user."""

    def where(self, line: int) -> Text:
        return Text(self.row_word, row=self.line_names[line - 1] if self.line_names else line)


def as_run(numbers: Ints) -> slice | Ints:
    """A slice where the numbers are consecutive, so that indexing with them gives a view."""
    if not len(numbers):
        return numbers
    first, count = int(numbers[0]), len(numbers)
    if count == 1 or (numbers[1:] - numbers[:-1] == 1).all():
        return slice(first, first + count)
    return numbers
