"""Counting what each column holds, and judging from the counts what kind it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.reading.cells import Mark, Marks
from pcarank.reading.table import Kind
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.support.strings import PADDING, first_bytes, is_text, mask, raw
from pcarank.support.writing import shortened

_LONGEST_QUOTED = 40
_DIGITS_OF_AN_IDENTITY_NUMBER = 17


class Cell(NamedTuple):
    row: int
    text: str


@dataclass(frozen=True)
class Tally:
    """What some rows hold, column by column. Tallies of consecutive rows add up."""

    rows: int
    counts: Ints
    """Columns × marks. A zero is not counted as a number, since it has no scale."""
    zeros: Ints
    codes: Bools
    first: dict[tuple[int, Mark], Cell]
    """The first cell of each column with each mark that may be a fault."""

    def __add__(self, later: "Tally") -> "Tally":
        shifted = {key: Cell(self.rows + row, text) for key, (row, text) in later.first.items()}
        return Tally(
            self.rows + later.rows,
            self.counts + later.counts,
            self.zeros + later.zeros,
            self.codes | later.codes,
            shifted | self.first,
        )

    def of(self, columns: Ints) -> "Tally":
        """The tally of some columns, in their order."""
        new = {int(column): position for position, column in enumerate(columns)}
        first = {(new[old], mark): cell for (old, mark), cell in self.first.items() if old in new}
        counts, zeros, codes = self.counts[columns], self.zeros[columns], self.codes[columns]
        return Tally(self.rows, counts, zeros, codes, first)

    def kinds(self) -> NDArray[np.int8]:
        number, percent, flag, almost, _, _, date, word = self.counts.T
        numeric = number + self.zeros + percent + almost
        filled = numeric + flag + date + word
        cases = [
            (filled == 0, Kind.EMPTY),
            (self.codes, Kind.TEXT),
            (2 * date > filled, Kind.DATE),
            # A third is enough: a fault is heard of, while a lost indicator may not be.
            ((3 * numeric >= filled) | (4 * (flag + numeric) >= 3 * filled), Kind.NUMBER),
        ]
        conditions, kinds = zip(*cases, strict=True)
        return np.asarray(np.select(conditions, kinds, Kind.TEXT), np.int8)

    def faults(self, names: Sequence[Any], locate: Callable[[int], Text]) -> dict[int, DataError]:
        """For each numeric column with one, its first cell that cannot be used."""
        kinds = self.kinds()
        faults = {}
        for (column, mark), cell in sorted(self.first.items(), key=lambda item: item[1].row):
            counts = self.counts[column]
            if column in faults or kinds[column] != Kind.NUMBER:
                continue
            if mark == Mark.PERCENT and not counts[Mark.NUMBER]:
                continue
            if mark == Mark.FLAG and counts[Mark.FLAG] > counts[: Mark.FLAG].sum():
                continue
            key = {Mark.PERCENT: "mixed_percent", Mark.ALMOST: "almost_number"}.get(mark)
            faults[column] = DataError(
                f"reading.{key or 'not_a_number'}",
                where=locate(cell.row),
                column=names[column],
                value=cell.text,
            )
        return faults

    def notes(self, names: Sequence[Any]) -> tuple[Note, ...]:
        numeric = self.kinds() == Kind.NUMBER
        notes = []
        for mark, key in ((Mark.PERCENT, "reading.percents"), (Mark.FLAG, "reading.yes_no")):
            most = self.counts[:, mark] > self.counts[:, Mark.NUMBER]
            if columns := [names[column] for column in np.flatnonzero(numeric & most).tolist()]:
                notes.append(Note(key, columns=columns))
        return tuple(notes)


def count_cells(columns: Sequence[pa.Array], marks: Marks, values: dict[int, Floats]) -> Tally:
    """`marks` is columns × rows; `values` has the columns that were parsed."""
    rows = marks.shape[1]
    counts = np.zeros((len(columns), len(Mark)), np.intp)
    counts[:, Mark.NUMBER] = rows
    first = {}
    for column in np.flatnonzero(marks.any(axis=1)).tolist():
        counts[column] = np.bincount(marks[column], minlength=len(Mark))
        for mark in (Mark.PERCENT, Mark.FLAG, Mark.ALMOST, Mark.DATE, Mark.WORD):
            if counts[column, mark]:
                row = int(np.argmax(marks[column] == mark))
                first[column, mark] = Cell(row, quoted(str(columns[column][row].as_py())))
    zeros = np.zeros(len(columns), np.intp)
    codes = np.zeros(len(columns), bool)
    for column, numbers in values.items():
        if counts[column, Mark.PERCENT]:
            zeros[column] = np.sum((numbers == 0) & (marks[column] == Mark.NUMBER))
        if is_text(columns[column]) and counts[column, Mark.NUMBER] and looks_whole(numbers):
            codes[column] = _are_codes(columns[column], counts[column, Mark.NUMBER])
    counts[:, Mark.NUMBER] -= zeros
    return Tally(rows, counts, zeros, codes, first)


def looks_whole(numbers: Floats) -> bool:
    """Whether the first few numbers have no fraction."""
    return not any(number % 1 > 0 for number in numbers[:8].tolist())


def quoted(text: str) -> str:
    """For a message."""
    return shortened(" ".join(text.split()), _LONGEST_QUOTED)


def _are_codes(text: pa.Array, numbers: int) -> bool:
    """Whether digits are padded with zeros, or are as long as an identity number."""
    lengths, leading = np.diff(raw(text)[1]), first_bytes(text)
    if lengths.max() < _DIGITS_OF_AN_IDENTITY_NUMBER and not np.any(
        ((leading == ord("0")) | (leading <= ord("'"))) & (lengths > 1)
    ):
        return False
    text = pc.utf8_trim(text, PADDING + "'")
    digits = text.filter(pc.ascii_is_decimal(text))
    if len(digits) < numbers:
        return False
    lengths = np.diff(raw(digits)[1])
    padded = np.sum(mask(pc.starts_with(digits, "0")) & (lengths > 1))
    if lengths.min() == lengths.max():
        return bool(padded or lengths[0] >= _DIGITS_OF_AN_IDENTITY_NUMBER)
    return bool(padded > 1 and 4 * padded >= numbers)
