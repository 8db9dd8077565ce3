"""From a file's cells to a partition of numbers, on a thread or on a cluster's worker."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from pcarank.messages.errors import DataError
from pcarank.spec.decisions import Decision
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.support.strings import is_blank
from pcarank.table.cells import Mark, Marks, is_plainly_text, parse_columns
from pcarank.table.partitions import Labels, PartitionSummary, as_run
from pcarank.table.spool import Spool, SpooledNumbers, SpooledText
from pcarank.table.tally import Kind, count_cells, looks_whole

_LEADING_COLUMNS = 4
"""Where identifiers and periods usually stand."""


@dataclass(frozen=True)
class Ragged:
    """What is known of text whose lines differ in their number of cells."""

    fields: Ints
    """How many cells each row has, not counting empty ones beyond the table's width."""
    strict: bool
    """Whether a short row is refused, because any of its cells may be the absent one."""
    unfinished: bool
    """Whether the file ends without a line end."""
    open_quote: int | None
    """The first row with a quotation mark that swallows later lines."""


@dataclass(frozen=True)
class RawChunk:
    """Consecutive rows, column by column, as the file holds them."""

    columns: list[pa.Array]
    lines: Ints
    """The number under which the user finds each row."""
    is_first: bool = False
    is_last: bool = False
    ragged: Ragged | None = None
    index: "pd.Index[Any] | None" = None


class RawPartition(Protocol):
    def chunks(self) -> Iterator[RawChunk]: ...


class Body(NamedTuple):
    """Which rows of a chunk are data."""

    kept: Bools
    ended: bool
    decisions: list[Decision]


FindBody = Callable[[RawChunk, Marks, dict[int, Floats]], Body]
"""Takes a chunk, its marks as columns × rows, and the values of the columns that were parsed."""


@dataclass(frozen=True)
class ParsedChunk:
    start: int
    stop: int
    numbers: Floats | SpooledNumbers
    """Slots × rows."""
    slots: Ints
    """The slot of each of the file's columns; -1 for one of plain text."""
    texts: dict[int, pa.Array | SpooledText]
    """The columns that are likely to be asked for as labels."""
    index: "pd.Index[Any] | None"
    kept: Ints | None
    """Which rows of the raw chunk these are; `None` for all."""

    def read(self, columns: Ints) -> Floats:
        slots = self.slots[columns]
        if (slots < 0).any():
            block = np.full((self.stop - self.start, len(columns)), np.nan)
            block[:, slots >= 0] = self.read(columns[slots >= 0])
            return block
        if isinstance(run := as_run(slots), slice):
            return self.numbers[run].T
        first = min(slots.tolist(), default=0)
        return self.numbers[first : slots.max(initial=-1) + 1][slots - first].T

    def spilled(self, spool: Spool) -> "ParsedChunk":
        """This chunk, or one that reads from disk once memory has had its share."""
        assert isinstance(self.numbers, np.ndarray)
        texts = {column: spool.text(text) for column, text in self.texts.items()}
        return replace(self, numbers=spool.numbers(self.numbers), texts=texts)

    def own(self, rows: Ints) -> Ints:
        """Those of a partition's ascending `rows` that are here, counted within this chunk."""
        return rows[slice(*np.searchsorted(rows, [self.start, self.stop]))] - self.start


@dataclass(frozen=True)
class ParsedPartition:
    raw: RawPartition
    chunks: list[ParsedChunk]
    summary: PartitionSummary

    def blocks(self, width: int) -> list[slice]:
        return [slice(chunk.start, chunk.stop) for chunk in self.chunks if chunk.stop > chunk.start]

    def numbers(self, columns: Ints, rows: slice | Ints) -> Floats:
        if isinstance(rows, slice):
            return next(chunk for chunk in self.chunks if chunk.stop > rows.start).read(columns)
        found = ((chunk, chunk.own(rows)) for chunk in self.chunks)
        return np.concatenate([chunk.read(columns)[own] for chunk, own in found if len(own)])

    def labels(self, column: int | None, rows: Ints | None) -> Labels:
        """A column whose text was not kept is read from the file again."""
        if column is None:
            runs = [chunk.index for chunk in self.chunks]
        elif all(column in chunk.texts for chunk in self.chunks):
            kept = (chunk.texts[column] for chunk in self.chunks)
            runs = [text.load() if isinstance(text, SpooledText) else text for text in kept]
        else:
            again = zip(self.raw.chunks(), self.chunks, strict=True)
            runs = [_take(raw.columns[column], chunk.kept) for raw, chunk in again]
        if rows is None:
            return runs
        return [_take(run, chunk.own(rows)) for run, chunk in zip(runs, self.chunks, strict=True)]


def parse_partition(
    raw: RawPartition, decimal: str, find_body: FindBody, spool: Spool | None = None
) -> ParsedPartition:
    partition = ParsedPartition(raw, [], PartitionSummary())
    try:
        for chunk in raw.chunks():
            parsed = _parse(chunk, decimal, find_body, partition.summary)
            partition.chunks.append(parsed if spool is None else parsed.spilled(spool))
    except DataError as error:
        partition.summary.error = error
    return partition


def _parse(
    chunk: RawChunk, decimal: str, find_body: FindBody, summary: PartitionSummary
) -> ParsedChunk:
    """Adds what the chunk holds to `summary`."""
    columns, lines = chunk.columns, chunk.lines
    is_plain = np.array([is_plainly_text(column) for column in columns], bool)
    parsed = np.flatnonzero(~is_plain).tolist()
    marks: Marks = np.empty((len(columns), len(lines)), np.uint8)
    numbers, marks[parsed] = parse_columns([columns[c] for c in parsed], len(lines), decimal)
    for column in np.flatnonzero(is_plain):
        marks[column] = np.where(is_blank(columns[column]), Mark.BLANK, Mark.WORD)

    body = find_body(chunk, marks, dict(zip(parsed, numbers, strict=True)))
    kept = None if body.kept.all() else np.flatnonzero(body.kept)
    if kept is not None:
        columns, lines = [column.take(kept) for column in columns], lines[kept]
        numbers, marks = numbers.take(kept, axis=1), marks.take(kept, axis=1)
    values = dict(zip(parsed, numbers, strict=True))
    tally = count_cells(columns, marks, values)

    start, starts = summary.rows, np.flatnonzero(np.diff(lines, prepend=-2) != 1)
    summary.line_runs += zip((start + starts).tolist(), lines[starts].tolist(), strict=True)
    summary.tally = summary.tally + tally if summary.tally else tally
    summary.decisions += body.decisions
    summary.ended, summary.has_index = body.ended, chunk.index is not None

    is_numeric, is_whole_file = tally.kinds() == Kind.NUMBER, chunk.is_first and chunk.is_last
    texts = {
        column: text
        for column, text in enumerate(columns)
        if is_whole_file
        or not is_numeric[column]
        or (column < _LEADING_COLUMNS and looks_whole(values[column]))
    }
    slots = np.full(len(columns), -1)
    slots[parsed] = np.arange(len(parsed))
    index = None if chunk.index is None else _take(chunk.index, kept)
    return ParsedChunk(start, summary.rows, numbers, slots, texts, index, kept)


def _take(cells: Any, rows: Ints | None) -> Any:
    return cells if rows is None else cells.take(rows)
