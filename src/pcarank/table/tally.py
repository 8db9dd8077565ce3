"""What each column holds, as counts that merge, and the kind of column that follows from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.support.strings import PADDING, is_text, mask
from pcarank.support.writing import quoted
from pcarank.table.cells import Mark, Marks, parse_text

_DIGITS_OF_AN_IDENTITY_NUMBER = 17
_FAULTS = {
    Mark.MULTIPLIED: "almost_number",
    Mark.PER_MILLE: "mixed_percent",
    Mark.PERCENT: "mixed_percent",
    Mark.YES_NO: "not_a_number",
    Mark.ALMOST: "almost_number",
    Mark.DATE: "not_a_number",
    Mark.WORD: "not_a_number",
}
"""What each mark is called where it is a fault."""
_ZEROS, _DIGITS, _PADDED, _LENGTH, _SQUARED_LENGTH = range(len(Mark), len(Mark) + 5)


class Kind(IntEnum):
    NUMBER = 0
    TEXT = 1
    DATE = 2
    EMPTY = 3


class Cell(NamedTuple):
    row: int
    text: str


@dataclass(frozen=True)
class Tally:
    """What some rows hold, column by column. Tallies of consecutive rows add up."""

    rows: int
    counts: Ints
    """Columns × counts: of each `Mark`; of zeros beside percentages, which have no scale; and of
    cells that are all digits, those of them padded with zeros, their lengths and squared lengths.
    """
    is_single: Bools
    """Columns stored as float32, whose rounding is coarser."""
    first: Mapping[tuple[int, Mark], Cell]
    """The first cell of each column with each mark that may be a fault."""

    @classmethod
    def of_marks(cls, rows: int, marks: Marks) -> "Tally":
        """For columns that each hold one kind of cell."""
        counts = np.zeros((len(marks), _SQUARED_LENGTH + 1), np.intp)
        counts[np.arange(len(marks)), marks] = rows
        return cls(rows, counts, np.zeros(len(marks), bool), {})

    def __add__(self, later: "Tally") -> "Tally":
        shifted = {key: Cell(self.rows + row, text) for key, (row, text) in later.first.items()}
        counts, is_single = self.counts + later.counts, self.is_single | later.is_single
        return Tally(self.rows + later.rows, counts, is_single, {**shifted, **self.first})

    def of(self, columns: Ints) -> "Tally":
        """The tally of some columns, in their order."""
        new = {old: position for position, old in enumerate(columns.tolist())} if self.first else {}
        first = {(new[old], mark): cell for (old, mark), cell in self.first.items() if old in new}
        return Tally(self.rows, self.counts[columns], self.is_single[columns], first)

    def with_columns(self, columns: Sequence[int], other: "Tally") -> "Tally":
        """With `other` as the tally of these columns."""
        counts = self.counts.copy()
        counts[columns] = other.counts
        first = {key: cell for key, cell in self.first.items() if key[0] not in columns}
        first |= {(columns[slot], mark): cell for (slot, mark), cell in other.first.items()}
        return replace(self, counts=counts, first=first)

    def kinds(self) -> NDArray[np.int8]:
        flag, date = self.counts[:, Mark.YES_NO], self.counts[:, Mark.DATE]
        numeric = self.counts[:, : Mark.BLANK].sum(axis=1) - flag
        filled = numeric + flag + date + self.counts[:, Mark.WORD]
        # A third is enough: a fault is heard of, while a lost indicator may not be.
        is_numeric = (3 * numeric >= filled) | (4 * (flag + numeric) >= 3 * filled)
        kinds = np.where(is_numeric, Kind.NUMBER.value, Kind.TEXT.value).astype(np.int8)
        kinds[2 * date > filled] = Kind.DATE
        if self.counts[:, _DIGITS].any():
            kinds[self._are_codes()] = Kind.TEXT
        kinds[filled == 0] = Kind.EMPTY
        return kinds

    def numeric_with(self, mark: Mark) -> Ints:
        """The numeric columns that hold such cells, and rightly so."""
        found = np.flatnonzero(self.counts[:, mark])
        found = found[self.kinds()[found] == Kind.NUMBER] if len(found) else found
        return (
            found[[not self._is_fault(column, mark) for column in found.tolist()]]
            if len(found)
            else found
        )

    def faults(
        self, names: Sequence[Any], locate: Callable[[int], Text], decimal: str
    ) -> dict[int, DataError]:
        """For each numeric column with one, its first cell that cannot be used."""
        faults: dict[int, DataError] = {}
        if not self.first:
            return faults
        kinds = self.kinds()
        for (column, mark), cell in sorted(self.first.items(), key=lambda item: item[1].row):
            if column in faults or kinds[column] != Kind.NUMBER or not self._is_fault(column, mark):
                continue
            faults[column] = DataError(
                f"reading.{_FAULTS[mark]}",
                *(_marks_that_read(cell.text, decimal) if mark == Mark.ALMOST else ()),
                where=locate(cell.row),
                column=names[column],
                value=cell.text,
            )
        return faults

    def _is_fault(self, column: int, mark: Mark) -> bool:
        """Some marks are faults only beside numbers on another scale."""
        counts = self.counts[column]
        others = counts[: Mark.ALMOST].sum() - counts[mark]
        if mark in (Mark.PERCENT, Mark.PER_MILLE):
            return bool(others - counts[_ZEROS] - counts[Mark.YES_NO])
        if mark in (Mark.YES_NO, Mark.MULTIPLIED):
            return bool(counts[mark] <= others - counts[_ZEROS])
        return mark in _FAULTS

    def _are_codes(self) -> Bools:
        """Whether digits are padded with zeros, or are as long as an identity number."""
        digits, padded, length, squared = self.counts[:, _DIGITS:].T.astype(float)
        is_long = length >= _DIGITS_OF_AN_IDENTITY_NUMBER * digits
        of_one_length = np.abs(squared * digits - length**2) <= 1e-12 * length**2
        telling = np.where(
            of_one_length, (padded > 0) | is_long, (padded > 1) & (4 * padded >= digits)
        )
        codes: Bools = telling & (digits > 0) & (digits >= self.counts[:, Mark.NUMBER])
        return codes


def count_cells(columns: Sequence[pa.Array], marks: Marks, values: Mapping[int, Floats]) -> Tally:
    """`marks` is columns × rows; `values` has the columns that were parsed."""
    tally = Tally.of_marks(marks.shape[1], np.zeros(len(columns), np.uint8))
    counts, first = tally.counts, {}
    for column in np.flatnonzero(marks.any(axis=1)).tolist():
        counts[column, : len(Mark)] = np.bincount(marks[column], minlength=len(Mark))
        for mark in _FAULTS:
            if counts[column, mark]:
                row = int(np.argmax(marks[column] == mark))
                first[column, mark] = Cell(row, quoted(str(columns[column][row].as_py())))
    for column, numbers in values.items():
        if not is_text(columns[column]):
            tally.is_single[column] = columns[column].type in (pa.float32(), pa.float16())
            continue
        counts[column, _ZEROS] = np.count_nonzero((numbers == 0) & (marks[column] == Mark.NUMBER))
        if counts[column, Mark.NUMBER] and looks_whole(numbers):
            counts[column, _DIGITS:] = _count_digits(columns[column])
    return replace(tally, first=first)


def looks_whole(numbers: Floats) -> bool:
    """Whether the first few numbers have no fraction."""
    return not any(number % 1 > 0 for number in numbers[:8].tolist())


def _count_digits(text: pa.Array) -> tuple[int, int, int, int]:
    is_digits = pc.ascii_is_decimal(text)
    if is_digits.false_count:
        text = pc.utf8_trim(text, PADDING + "'")
        is_digits = pc.ascii_is_decimal(text)
    text = text.filter(is_digits)
    lengths = pc.binary_length(text).to_numpy().astype(np.intp)
    padded = np.count_nonzero(mask(pc.starts_with(text, "0")) & (lengths > 1))
    return len(text), int(padded), int(lengths.sum()), int(lengths @ lengths)


def _marks_that_read(cell: str, decimal: str) -> list[Remedy]:
    """The other decimal marks under which a cell is a number."""
    return [
        Remedy("remedies.decimal", {"decimal": mark}, mark=mark)
        for mark in ",."
        if mark != decimal and parse_text(pa.array([cell]), mark).marks[0] <= Mark.PERCENT
    ]
