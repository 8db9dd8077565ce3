"""Finding the header among the first rows of a text file or a sheet."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa

from pcarank.formats.limits import check_width
from pcarank.infer.column_names import column_names, is_units_row, names_all
from pcarank.infer.periods import are_years
from pcarank.infer.words import pattern, words
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.messages.remedies import Remedy
from pcarank.spec.decisions import Decision
from pcarank.support.arrays import Floats, Ints
from pcarank.support.strings import tidy_name
from pcarank.table.cells import Mark, parse_text

HeaderRow = int | tuple[int, int] | None
Grid = Sequence[Sequence[str]]
Row = TypeVar("Row", bound=Sequence[object])

REMARK = rf"(?i)^[\s　(（]*(?:{'|'.join(words('layout.remark_starts'))})|[:：]|。[\s　]*$"
"""How titles and footnotes begin or end."""
_MULTIPLIERS = 10.0 ** np.arange(2, 10)
_MOST_HEADER_ROWS = 4
_RECORDS_JUDGED = 30
_HEAD_CELLS = 30_000


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """One for each column; empty where the header is."""
    header: list[list[str]]
    body: int
    """How many rows come before the data."""
    numeric: Ints
    """The columns that begin with numbers."""
    decision: Decision
    titles: tuple[str, ...]
    """The lines above the header."""


def last_line(header_row: HeaderRow) -> int:
    return header_row[1] if isinstance(header_row, tuple) else header_row or 0


def head_of(rows: Sequence[Row], header_row: HeaderRow) -> Sequence[Row]:
    """As many of the first rows as finding the layout takes."""
    width = max(map(len, rows[:1000]), default=1)
    check_width(width)
    return rows[: last_line(header_row) + min(max(_HEAD_CELLS // max(width, 1), 30), 1000)]


def is_progression(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(len(steps) and steps[0] and np.all(steps == steps[0]))


def find_layout(
    rows: Grid, lines: Sequence[int], decimal: str, header_line: HeaderRow, aligned: bool = False
) -> Layout:
    """`lines` number the rows as the user does. `aligned` is for text separated by white space."""
    head = _Head(rows, decimal)
    if not head.filled.any():
        raise DataError("reading.no_rows")
    for line in header_line if isinstance(header_line, tuple) else filter(None, [header_line]):
        if line not in lines or not head.filled[lines.index(line)].any():
            raise DataError("reading.no_such_header_row", row=line)
    if isinstance(header_line, tuple):
        body = lines.index(header_line[1]) + 1
        header = list(range(lines.index(header_line[0]), body))
    elif header_line:
        chosen = lines.index(header_line)
        found, body = head.find_header(chosen)
        header = [chosen]
        # Units below the chosen row still belong to the header.
        below = chosen + 1 in found and is_units_row(head.cells(chosen + 1))
        body = chosen + 1 + below
    else:
        header, body = head.find_header(0)
        if header_line == 0 and header:
            header, body = [], header[-1]
    records = head.records_from(body)
    numeric = head.numeric_columns(records)
    cells, width = _fitted([head.cells(row) for row in header], [rows[r] for r in records], aligned)
    numeric = numeric[numeric < width]
    names = column_names(cells, numeric.tolist()) if cells else [""] * width
    decision = Decision("header_row", header_line)
    if header_line is None:
        decision = _decision(head, header, body, lines)
    above = (
        " ".join(filter(None, head.cells(row))) for row in range(header[0] if header else body)
    )
    return Layout(names, cells, body, numeric, decision, tuple(filter(None, above)))


class _Head:
    """The first rows, with what each cell holds as rows × columns."""

    def __init__(self, rows: Grid, decimal: str) -> None:
        self.rows = rows
        width = max([1, *map(len, rows)])
        padded = itertools.chain.from_iterable((*row, *[""] * (width - len(row))) for row in rows)
        values, marks = parse_text(pa.array(list(padded), pa.string()), decimal)
        self.values, marks = values.reshape(-1, width), marks.reshape(-1, width)
        self.filled = marks != Mark.BLANK
        self.numbers = marks <= Mark.PERCENT
        self.numeric = self.numbers | (marks == Mark.ALMOST)
        self.words = marks >= Mark.DATE
        self.flags = marks == Mark.YES_NO
        self.counts = self.numeric.sum(axis=1)

    def cells(self, row: int) -> list[str]:
        return [tidy_name(cell) for cell in self.rows[row]]

    def find_header(self, top: int) -> tuple[list[int], int]:
        """The rows of the first header from `top` on, and the row after them."""
        first = self._first_record(top)
        if first is None:
            widest = top + int(np.argmax(self.filled[top:].sum(axis=1)))
            return [widest], widest + 1
        # A row of years or the like above a row of units is still part of the header.
        if (
            top < first < len(self.rows) - 2
            and not self.counts[first + 1]
            and is_units_row(self.cells(first + 1))
        ):
            return [*range(first - int(self.words[first - 1].sum() > 1), first + 2)], first + 2
        columns = self.numeric_columns(self.records_from(first))
        above = (row for row in range(first - 1, top - 1, -1) if self._is_heading(row, columns))
        last = next(above, None)
        if self._is_header_of_numbers(first, last, columns):
            last = first
        if last is None:
            while first > top and self.counts[first - 1] and not self._is_remark(first - 1):
                first -= 1
            return [], first
        header = [last]
        while len(header) < _MOST_HEADER_ROWS and header[0] > top:
            if not self._may_be_header(header[0] - 1, columns):
                break
            header.insert(0, header[0] - 1)
        if len(header) > 1 and last != first and self._is_spoilt_record(last, columns):
            header.pop()
        return header, header[-1] + 1

    def records_from(self, start: int) -> Ints:
        """The first rows with numbers, up to what may be another table's header."""
        records = start + np.flatnonzero(self.counts[start:])[:_RECORDS_JUDGED]
        if not len(records):
            return start + np.flatnonzero(self.filled[start:].any(axis=1))[:_RECORDS_JUDGED]
        headings = self._headings_below(records[0])
        return records[records < headings[0]] if len(headings) else records

    def numeric_columns(self, records: Ints) -> Ints:
        numeric = self.numeric[records].sum(axis=0)
        return np.flatnonzero((numeric > 0) & (numeric >= self.words[records].sum(axis=0)))

    def _first_record(self, top: int) -> int | None:
        """The first row of numbers that is not a line of details above the table."""
        enough = self.counts >= min(max(self.counts[top:].max(), 1), 2)
        candidates = top + np.flatnonzero(enough[top:])
        for row in candidates.tolist():
            if self._is_remark(row) and self.counts[row] < np.median(self.counts[candidates]):
                continue
            headings = self._headings_below(row, candidates[-1])
            if not len(headings) or (run := enough[row : headings[0]].sum()) >= 3:
                return int(row)
            widths = self.filled[row : headings[0] + 1].sum(axis=1)
            headed = row > top and self.words[row - 1, self.numbers[row]].all()
            if widths[-1] <= widths[:-1].max() and (run > 1 or headed):
                return int(row)
        return int(candidates[-1]) if len(candidates) else None

    def _headings_below(self, row: int, stop: int | None = None) -> Ints:
        """The rows without numbers that have words where this one has numbers."""
        texts = self.words[row:stop]
        wordy = (texts.sum(axis=1) >= 2) & texts[:, self.numeric[row]].any(axis=1)
        return row + np.flatnonzero(wordy & (self.counts[row:stop] == 0))

    def _is_remark(self, row: int) -> bool:
        return bool(re.search(REMARK, next((cell for cell in self.rows[row] if cell.strip()), "")))

    def _may_be_header(self, row: int, columns: Ints) -> bool:
        if self.filled[row].sum() < min(2, self.filled.shape[1]):
            return False
        if not self._is_remark(row):
            return True
        labelled_details = any(cell.rstrip().endswith((":", "：")) for cell in self.rows[row])
        return bool(len(columns) > 1 and self.filled[row, columns].all()) and not labelled_details

    def _is_heading(self, row: int, columns: Ints) -> bool:
        # Above numbers, Y and N are names.
        count = np.sum(self.words[row, columns] | self.flags[row, columns])
        wordy = count >= max(self.numbers[row, columns].sum(), 1)
        return bool(wordy) and self._may_be_header(row, columns)

    def _is_header_of_numbers(self, row: int, heading: int | None, columns: Ints) -> bool:
        """Whether what seems the first record is a header, such as one of years."""
        below = self.records_from(row + 1)
        if not len(below):
            return False
        own = self.numbers[row]
        values, next_values = self.values[row, own], self.values[below[0], own]
        counted = len(values) > 2 and is_progression(values) and not is_progression(next_values)
        if heading is not None and names_all(self.cells(heading), columns.tolist()):
            labels = {
                cell for cell, number in zip(self.cells(row), own, strict=False) if not number
            }
            # Yearbooks number their columns in a row below the names.
            legend = counted and abs(values[0]) == 1 and abs(values[1]) == 2
            unlabelled = bool(labels) and labels <= set(words("layout.legend"))
            multipliers = unlabelled and np.isin(values, _MULTIPLIERS).all()
            # A cell of data may say Year too, but then so do those below it.
            own_labels = labels.difference(*map(self.cells, below.tolist()))
            describing = any(map(pattern("layout.describes_columns").fullmatch, own_labels))
            return bool((legend and (unlabelled or values[0] < 0)) or multipliers or describing)
        if are_years(values) and not are_years(next_values[~np.isnan(next_values)]):
            return True
        return heading is None and (counted or self._is_unlike(row, below))

    def _is_unlike(self, row: int, below: Ints) -> bool:
        """Whether a first row's words, or its rising whole numbers, set it apart from the rest."""
        own = self.numbers[row]
        values = self.values[row, own]
        unlike = np.sum((self.numeric | self.words)[row] & ~own & self.numbers[below].all(axis=0))
        rising = np.all(values % 1 == 0) and np.all(np.diff(values) > 0)
        fractions_below = np.all(np.any(self.values[below][:, own] % 1 > 0, axis=0))
        from_zero = values.tolist() == [0, 1] and not self.filled[row, 0]
        apart = rising and (unlike or (len(values) > 2 and fractions_below))
        return bool(unlike > len(values) or apart or from_zero)

    def _is_spoilt_record(self, row: int, columns: Ints) -> bool:
        """Whether a row of words below a whole header is data, whose cells are then faults."""
        cells = self.cells(row)
        if not names_all(self.cells(row - 1), columns.tolist()) or is_units_row(cells):
            return False
        labelled = np.delete(self.filled[row], columns).any()
        spoilt = labelled and not names_all(cells, columns.tolist())
        return bool(spoilt or self.numbers[row, columns].any())


def _fitted(header: list[list[str]], records: Grid, aligned: bool) -> tuple[list[list[str]], int]:
    """The table's width, and the header's rows at that width."""
    usual = Counter(map(len, records or header)).most_common(1)[0][0] if records or header else 1
    if not header:
        return [], usual
    if aligned and header[-1][0] == "#" and len(header[-1]) == usual + 1:
        header = [header[-1][1:]]
    longest = max(map(len, header))
    if usual > longest and any(cell.strip() for row in records for cell in row[longest:]):
        if aligned and usual == longest + 1:
            # R writes no name above the row names.
            header = [["", *row] for row in header]
        else:
            usual = longest
    named = max((position + 1 for position, name in enumerate(header[-1]) if name), default=0)
    width = max(usual, named)
    return [(row + [""] * width)[:width] for row in header], width


def _decision(head: _Head, header: list[int], body: int, lines: Sequence[int]) -> Decision:
    top = header[0] if header else body
    line, where = lines[top], Text("common.row", row=lines[top])
    if not header:
        remedy = Remedy("remedies.header_row", {"header_row": line}, row=line)
        return Decision("header_row", 0, Note("reading.no_header", remedy))
    if len(header) > 1:
        last = lines[header[-1]]
        remedy = Remedy("remedies.header_row", {"header_row": line}, row=line)
        note = Note("reading.header_rows", remedy, first=line, last=last)
        return Decision("header_row", (line, last), note)
    numbers, reason = head.values[top, head.numbers[top]], Text("reasons.header")
    if len(numbers) > 1 and not are_years(numbers):
        remedy = Remedy("remedies.no_header", {"header_row": 0})
        reason = Note("reading.numbered_header", remedy, where=where)
    elif head.filled[:top].any():
        reason = Note("reading.header_below_titles", where=where)
    return Decision("header_row", line, reason)
