"""Delimited text: its layout, and pieces of it that end where records do."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pcarank.messages.errors import DataError
from pcarank.reading.cells import COMMON_GAPS, UNPROVEN
from pcarank.reading.decimals import choose_decimal
from pcarank.reading.dialect import WHITE_SPACE, choose_delimiter, choose_encoding, encoding_notes
from pcarank.reading.layout import Grid, Layout, find_layout, head_of
from pcarank.reading.limits import LONGEST_CELL, LONGEST_LINE_BYTES
from pcarank.reading.pieces import LEADING_COLUMNS, Cells, Plan, Rules
from pcarank.reading.sources import Source
from pcarank.reading.splitting import (
    NO_FLOATS,
    Floating,
    Units,
    count_of,
    records,
    split_evenly,
    split_unevenly,
    with_simple_delimiter,
)
from pcarank.reading.table import Origin
from pcarank.spec import ReadOptions

PIECE_BYTES = 4 << 20
_HEAD_BYTES = 256 << 10
_HEAD_LINES = 30
_FEWEST_LINES = 500
"""Pieces of a wide table are made longer, since each column of a piece has a fixed cost."""
_SPLIT_AS_BYTES = ("gb18030", "gbk", "gb2312", "cp950", "big5")
_LINE_END = rb"\r\n?|\n"


@dataclass(frozen=True)
class TextPiece:
    source: Source
    encoding: str
    start: int
    size: int
    first_line: int
    delimiter: str = ","
    width: int = 0
    skipped_lines: int = 0
    spaced_quotes: bool = False
    """Whether spaces stand before opening quotes, which Arrow would keep as text."""
    floats: Floating = NO_FLOATS

    @property
    def last(self) -> bool:
        return self.start + self.size == self.source.size

    def cells(self, verbatim: bool = False) -> Iterator[Cells]:
        if not verbatim and (columns := self._split_before_decoding()) is not None:
            yield Cells(columns, self.first_line + np.arange(len(columns[0])), self.last)
            return
        data = self.utf8()
        if self.skipped_lines:
            ends = itertools.islice(re.finditer(_LINE_END, data), self.skipped_lines - 1, None)
            data = data[next(ends).end() :]
        first_line = self.first_line + self.skipped_lines
        data, delimiter = with_simple_delimiter(data, self.delimiter)
        attempts = [NO_FLOATS] if verbatim else dict.fromkeys([self.floats, NO_FLOATS])
        for floats in () if self.spaced_quotes else attempts:
            if (columns := split_evenly(data, delimiter, self.width, floats)) is not None:
                yield Cells(columns, first_line + np.arange(len(columns[0])), self.last)
                return
        text = _decoded(data, "utf-8", first_line)
        yield split_unevenly(text, delimiter, self.width, first_line, self.last)

    def _split_before_decoding(self) -> list[pa.Array] | None:
        """Python decodes on one thread at a time, so it is given only the columns of text."""
        # In these encodings, these delimiters and quotes are never part of another character.
        can_split = self.encoding in _SPLIT_AS_BYTES and self.delimiter in (",", ";", "\t")
        if not can_split or not self.floats.columns or self.spaced_quotes:
            return None
        data = self.source.read(self.start, self.size)
        return split_evenly(data, self.delimiter, self.width, self.floats, self.encoding)

    def utf8(self) -> bytes:
        data = self.source.read(self.start, self.size)
        if self.encoding != "utf-8":
            data = _decoded(data, self.encoding, self.first_line).encode()
        if self.start == 0:
            data = data.removeprefix("\ufeff".encode())
        # MS-DOS ends a file with Ctrl-Z.
        return data.removesuffix(b"\x1a") if self.last else data


def plan_text(source: Source, options: ReadOptions) -> Plan:
    encoding = choose_encoding(source, options.encoding)
    pieces = _cut(source, encoding)
    head = _head(pieces[0], options.header_row or 0)
    delimiter = choose_delimiter(head, options.delimiter)
    data, simple = with_simple_delimiter(head.encode(), delimiter)
    rows, lines, _ = records(data.decode(), simple, 1)
    sample = pa.array(list(itertools.chain.from_iterable(rows)), pa.string())
    decimal, notes = choose_decimal(sample, options.decimal, delimiter)
    top = head_of(rows, options.header_row)
    aligned = delimiter in (WHITE_SPACE, "\t")
    layout = find_layout(top, lines[: len(top)], decimal, options.header_row, aligned)
    spaced_quotes = simple != WHITE_SPACE and f'{delimiter} "' in head
    pieces = [
        replace(piece, delimiter=delimiter, width=len(layout.names), spaced_quotes=spaced_quotes)
        for piece in pieces
    ]
    if len(pieces) > 2:
        floats = _floating(top[layout.body :], layout, decimal)
        pieces[1:-1] = [replace(piece, floats=floats) for piece in pieces[1:-1]]
    if layout.body < len(rows):
        pieces[0] = replace(pieces[0], skipped_lines=lines[layout.body] - 1)
    else:
        pieces = []
    notes += encoding_notes(encoding, options.encoding)
    origin = Origin(
        source.name,
        format="text",
        encoding=encoding,
        delimiter=delimiter,
        decimal=decimal,
        header_row=layout.header_line,
    )
    if options.decimal is None and delimiter != "," and not re.search(r"\d[.,]\d", head):
        decimal = UNPROVEN
    rules = Rules(decimal, options.keep_totals, layout, len(pieces) == 1, row_word="reading.line")
    return Plan(layout.names, pieces, rules, origin, layout.notes + notes)


def _floating(rows: Grid, layout: Layout, decimal: str) -> Floating:
    """The columns that begin with plain numbers, apart from those that may be labels."""
    is_plain = re.compile(rf" *[-+]?[0-9{decimal}]+(?:[eE][-+]?[0-9]+)? *").fullmatch
    rows = [row for row in rows[:200] if len(row) == len(layout.names)]
    plain = (
        column
        for column in layout.numeric[layout.numeric >= LEADING_COLUMNS].tolist()
        if all(row[column] in COMMON_GAPS or is_plain(row[column]) for row in rows)
    )
    return Floating(frozenset(plain), decimal)


def _cut(source: Source, encoding: str) -> list[TextPiece]:
    """Pieces that end at line ends outside quotes. This pass only counts; it parses nothing."""
    unit = np.dtype(f"u{len(' '.encode(encoding))}")
    newline, carriage_return, quote = np.frombuffer('\n\r"'.encode(encoding), unit).tolist()
    pieces: list[TextPiece] = []
    start, line, size = 0, 1, PIECE_BYTES
    # The last piece is never a sliver, so that footnotes stay beside the rows above them.
    while source.size - start > 1.5 * size:
        data = source.read(start, size)
        units = np.frombuffer(data, unit, len(data) // unit.itemsize)
        line_end, count = newline, count_of(newline, units)
        if not count:
            line_end, count = carriage_return, count_of(carriage_return, units)
        if count * 8192 < size and count < _FEWEST_LINES and size < 2 * LONGEST_LINE_BYTES:
            size *= 2
            continue
        if not count:
            raise DataError("reading.line_too_long", line=line, limit=LONGEST_LINE_BYTES >> 20)
        length = _last_record_end(units, line_end, quote if b'"' in data else None) + 1
        pieces.append(TextPiece(source, encoding, start, length * unit.itemsize, line))
        start, line = start + pieces[-1].size, line + count - count_of(line_end, units[length:])
    return [*pieces, TextPiece(source, encoding, start, source.size - start, line)]


def _last_record_end(units: Units, line_end: int, quote: int | None) -> int:
    """The last line end that is outside quotes. It is sought near the back first."""
    first = max(len(units) - 4 * LONGEST_CELL, 0)
    if not len(ends := first + np.flatnonzero(units[first:] == line_end)):
        first, ends = 0, np.flatnonzero(units == line_end)
    if quote is not None:
        before = np.searchsorted(first + np.flatnonzero(units[first:] == quote), ends)
        closed = ends[(count_of(quote, units[:first]) + before) % 2 == 0]
        # A quote that stays open longer than any cell is a stray one, such as an inch mark.
        if len(closed) and ends[-1] - closed[-1] < 4 * LONGEST_CELL:
            return int(closed[-1])
    return int(ends[-1])


def _head(piece: TextPiece, header_line: int) -> str:
    """The first whole lines."""
    data = piece.utf8()
    end = 0
    for line, match in enumerate(re.finditer(_LINE_END, data), 1):
        end = match.end()
        if end >= _HEAD_BYTES and line >= header_line + _HEAD_LINES:
            return _decoded(data[:end], "utf-8", 1)
    if len(data) - end > LONGEST_LINE_BYTES:
        line = data.count(b"\n") + 1
        raise DataError("reading.line_too_long", line=line, limit=LONGEST_LINE_BYTES >> 20)
    return _decoded(data, "utf-8", 1)


def _decoded(data: bytes, encoding: str, first_line: int) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = first_line + data[: error.start].decode(encoding).count("\n")
        raise DataError("reading.wrong_encoding", line=line, encoding=encoding) from error
