"""From the cells of a piece to blocks of numbers, on a thread or on a cluster's worker."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.reading.body import find_body
from pcarank.reading.cells import Mark, Marks, is_plainly_text, parse_columns
from pcarank.reading.frames import as_run
from pcarank.reading.panels import filled_labels
from pcarank.reading.pieces import LEADING_COLUMNS, Cells, Piece, Plan, Rules
from pcarank.reading.spool import Spool, SpooledNumbers, SpooledText
from pcarank.reading.table import Kind
from pcarank.reading.tally import Tally, count_cells, looks_whole
from pcarank.reading.totals import find_totals, row_of_sums
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.support.strings import is_blank, is_text


@dataclass(frozen=True)
class Block:
    numbers: Floats | SpooledNumbers
    """Slots × rows."""
    slots: Ints
    """The slot of each of the file's columns; -1 for one of plain text."""
    texts: dict[int, pa.Array | SpooledText]
    """The columns that are likely to be asked for as labels."""
    rows: int
    kept: Ints | None
    """Which rows of the cells these are; `None` for all."""

    def read(self, columns: Ints) -> Floats:
        slots = self.slots[columns]
        run = as_run(slots)
        if isinstance(run, slice):
            return self.numbers[run].T
        first = min(slots.tolist(), default=0)
        return self.numbers[first : slots.max(initial=0) + 1][slots - first].T

    def shelved(self, spool: Spool) -> "Block":
        """This block, or one that reads from disk once memory has had its share."""
        assert isinstance(self.numbers, np.ndarray)
        texts = {column: spool.text(text) for column, text in self.texts.items()}
        return replace(self, numbers=spool.numbers(self.numbers), texts=texts)


@dataclass
class Survey:
    """The little that the table needs to know of a piece."""

    tally: Tally | None = None
    line_runs: list[tuple[int, int]] = field(default_factory=list)
    """The first row, and its line, of each run of consecutive lines."""
    totals: list[str | Text] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    ended: bool = False
    error: DataError | None = None
    """Not raised at once, since it is none of our business if an earlier piece ends the table."""

    @property
    def rows(self) -> int:
        return self.tally.rows if self.tally else 0


@dataclass(frozen=True)
class Part:
    """A parsed piece."""

    piece: Piece
    blocks: list[Block]
    survey: Survey

    def text(self, column: int, rows: Ints | None) -> list[pa.Array]:
        """A column as typed. One whose text was not kept is read from the file again."""
        if all(column in block.texts for block in self.blocks):
            kept = [block.texts[column] for block in self.blocks]
            parts = [text.load() if isinstance(text, SpooledText) else text for text in kept]
        else:
            parts = [
                _take(cells.columns[column], block.kept)
                for cells, block in zip(self.piece.cells(verbatim=True), self.blocks, strict=False)
            ]
        return parts if rows is None else list(pa.chunked_array(parts).take(rows).chunks)


def parse_piece(piece: Piece, rules: Rules, shelve: Callable[[Block], Block] | None = None) -> Part:
    part = Part(piece, [], Survey())
    try:
        for cells in piece.cells():
            block = _digest(cells, rules, part.survey)
            part.blocks.append(shelve(block) if shelve else block)
    except DataError as error:
        part.survey.error = error
    return part


def jobs_of(plans: list[Plan]) -> list[tuple[int, Piece]]:
    """Every piece, with the number of its file."""
    return [(file, piece) for file, plan in enumerate(plans) for piece in plan.pieces]


class _Parsed:
    """Cells with their marks, and the values of the columns that are not plain text."""

    def __init__(self, cells: Cells, decimal: str) -> None:
        columns, rows = cells.columns, len(cells.lines)
        plain = np.array([is_plainly_text(column) for column in columns], bool)
        self.parsed = np.flatnonzero(~plain).tolist()
        self.numbers, marks = parse_columns([columns[c] for c in self.parsed], rows, decimal)
        self.marks: Marks = np.empty((len(columns), rows), np.uint8)
        self.marks[~plain] = marks
        for column in np.flatnonzero(plain):
            self.marks[column] = np.where(is_blank(columns[column]), Mark.BLANK, Mark.WORD)

    @property
    def values(self) -> dict[int, Floats]:
        return dict(zip(self.parsed, self.numbers, strict=True))

    def keep(self, rows: Ints) -> None:
        self.numbers, self.marks = self.numbers.take(rows, axis=1), self.marks.take(rows, axis=1)


def _digest(cells: Cells, rules: Rules, survey: Survey) -> Block:
    parsed = _Parsed(cells, rules.decimal)
    data = _rows_of_data(cells, parsed, rules, survey)
    kept = None if data.all() else np.flatnonzero(data)
    if kept is not None:
        cells = Cells([column.take(kept) for column in cells.columns], cells.lines[kept])
        parsed.keep(kept)
    if rules.whole and rules.layout is not None:
        for column, text in filled_labels(cells.columns, parsed.marks, parsed.values).items():
            cells.columns[column] = text
            name = rules.layout.names[column] or f"V{column + 1}"
            survey.notes.append(Note("reading.filled_labels", column=name))
            parsed = _Parsed(cells, rules.decimal)
    values = parsed.values
    tally = count_cells(cells.columns, parsed.marks, values)
    starts = np.flatnonzero(np.diff(cells.lines, prepend=-2) != 1)
    survey.line_runs += zip(
        (survey.rows + starts).tolist(), cells.lines[starts].tolist(), strict=True
    )
    survey.tally = survey.tally + tally if survey.tally else tally
    kinds = tally.kinds()
    texts = {
        column: text
        for column, text in enumerate(cells.columns)
        if (rules.whole and is_text(text))
        or rules.frame
        or kinds[column] != Kind.NUMBER
        or (column < LEADING_COLUMNS and looks_whole(values[column]))
    }
    slots = np.full(len(cells.columns), -1)
    slots[parsed.parsed] = np.arange(len(parsed.parsed))
    return Block(parsed.numbers, slots, texts, tally.rows, kept)


def _rows_of_data(cells: Cells, parsed: _Parsed, rules: Rules, survey: Survey) -> Bools:
    marks = parsed.marks
    if rules.layout is not None:
        data, survey.ended, notes = find_body(
            cells, marks, parsed.values, rules.layout, rules.row_word
        )
        survey.notes += notes
    else:
        data = rules.frame | (marks[0] != Mark.BLANK)
        data[~data] = (marks[:, ~data] != Mark.BLANK).any(axis=0)
    if rules.keep_totals or not data.any():
        return data
    rows = None if data.all() else np.flatnonzero(data)
    words = np.zeros(len(marks), np.intp)
    for column in np.flatnonzero(marks.max(axis=1) == Mark.WORD):
        words[column] = np.count_nonzero(data & (marks[column] == Mark.WORD))
    # The word for a total may also stand in a leading column of serial numbers or years.
    wordy = [*np.flatnonzero(2 * words >= data.sum())]
    wordy += [c for c in np.flatnonzero(words[:LEADING_COLUMNS]) if c not in wordy]
    named = [_take(cells.columns[c], rows) for c in wordy if is_text(cells.columns[c])]
    totals = find_totals(named)
    data[np.flatnonzero(data)[list(totals)]] = False
    survey.totals += totals.values()
    if rules.whole and (row := row_of_sums(parsed.numbers, np.flatnonzero(data))) is not None:
        data[row] = False
        survey.totals.append(Text(rules.row_word, row=int(cells.lines[row])))
    return data


def _take(column: pa.Array, rows: Ints | None) -> pa.Array:
    return column if rows is None else pc.take(column, rows)
