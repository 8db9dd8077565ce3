"""Delimited text, in partitions that end where records do."""

import codecs
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pcarank.formats.limits import LONGEST_CELL, LONGEST_LINE_BYTES
from pcarank.formats.sources import Source
from pcarank.formats.splitting import (
    Units,
    count_of,
    split_evenly,
    split_unevenly,
    with_simple_delimiter,
)
from pcarank.messages.errors import DataError
from pcarank.table.chunks import RawChunk

PARTITION_BYTES = 4 << 20
_HEAD_BYTES = 256 << 10
_HEAD_LINES = 30
_FEWEST_LINES = 500
"""Partitions of a wide table are made longer, since each column of one has a fixed cost."""
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
_LINE_END = rb"\r\n?|\n"
_TEXT_FORMULA = re.compile(rb'(?<![^\t\r\n,;|])(?:="([^"\r\n]*)"|"=""([^"\r\n]*)""")')
"""How exports keep Excel from dropping a code's zeros: ="000001"."""


@dataclass(frozen=True)
class TextPartition:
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

    @property
    def is_last(self) -> bool:
        return self.start + self.size == self.source.size

    def chunks(self) -> Iterator[RawChunk]:
        data = self.utf8()
        if self.skipped_lines:
            ends = itertools.islice(re.finditer(_LINE_END, data), self.skipped_lines - 1, None)
            data = data[next(ends).end() :]
        line = self.first_line + self.skipped_lines
        data, delimiter = with_simple_delimiter(data, self.delimiter)
        columns = None if self.spaced_quotes else split_evenly(data, delimiter, self.width)
        if columns is None:
            text = _decoded(data, "utf-8", line)
            columns, lines, ragged = split_unevenly(text, delimiter, self.width, line, self.is_last)
        else:
            lines, ragged = line + np.arange(len(columns[0])), None
        yield RawChunk(columns, lines, self.start == 0, self.is_last, ragged)

    def utf8(self) -> bytes:
        data = self.source.read(self.start, self.size)
        if self.encoding != "utf-8":
            data = _decoded(data, self.encoding, self.first_line).encode()
        if self.start == 0:
            data = data.removeprefix("\ufeff".encode())
        if b"=" in data and b'="' in data:
            data = _TEXT_FORMULA.sub(rb'"\1\2"', data)
        # MS-DOS ends a file with Ctrl-Z.
        return data.removesuffix(b"\x1a") if self.is_last else data

    def head(self, header_line: int) -> str:
        """The first whole lines, well past `header_line`."""
        data, end = self.utf8(), 0
        for line, match in enumerate(re.finditer(_LINE_END, data), 1):
            end = match.end()
            if end >= _HEAD_BYTES and line >= header_line + _HEAD_LINES:
                return _decoded(data[:end], "utf-8", 1)
        if len(data) - end > LONGEST_LINE_BYTES:
            line = data.count(b"\n") + 1
            raise DataError("reading.line_too_long", line=line, limit=LONGEST_LINE_BYTES >> 20)
        return _decoded(data, "utf-8", 1)


def codec_for(encoding: str, start: bytes = b"") -> str:
    """The name of a codec that can decode any whole lines of a file that begins with `start`."""
    try:
        name = codecs.lookup(encoding).name.removesuffix("-sig")
        "\n".encode(name)
    except (LookupError, ValueError) as error:
        raise DataError("reading.unknown_encoding", encoding=encoding) from error
    if name in _NOT_FOR_FILES:
        raise DataError("reading.unknown_encoding", encoding=encoding)
    if name in ("utf-16", "utf-32"):
        big_endian = start.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
        return f"{name}-be" if big_endian else f"{name}-le"
    return name


def is_decodable(source: Source, encoding: str) -> bool:
    starts = range(0, source.size, PARTITION_BYTES)
    try:
        for _ in codecs.iterdecode((source.read(s, PARTITION_BYTES) for s in starts), encoding):
            pass
    except UnicodeError:
        return False
    return True


def cut(source: Source, encoding: str) -> list[TextPartition]:
    """Partitions that end at line ends outside quotes. This pass only counts; it parses nothing."""
    unit = np.dtype(f"u{len(' '.encode(encoding))}")
    quote, *separators = np.frombuffer('"\n\r,;\t| '.encode(encoding), unit).tolist()
    newline, carriage_return = separators[:2]
    partitions: list[TextPartition] = []
    start, line, size = 0, 1, PARTITION_BYTES
    # The last partition is never a sliver, so that footnotes stay beside the rows above them.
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
        length = _last_record_end(units, line_end, quote, separators) + 1
        partitions.append(TextPartition(source, encoding, start, length * unit.itemsize, line))
        start += partitions[-1].size
        line += count - count_of(line_end, units[length:])
    return [*partitions, TextPartition(source, encoding, start, source.size - start, line)]


def _last_record_end(units: Units, line_end: int, quote: int, separators: list[int]) -> int:
    """The last line end that is outside quotes. No cell is long, so only the back is seen."""
    first = max(len(units) - 4 * LONGEST_CELL, 0)
    if not len(ends := first + np.flatnonzero(units[first:] == line_end)):
        return int(np.flatnonzero(units == line_end)[-1])
    quotes = first + np.flatnonzero(units[first:] == quote)
    runs = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
    quotes = quotes[runs[np.diff(runs, append=len(quotes)) % 2 == 1]]
    # A quote that begins a cell opens or closes; any other closes, or is an inch mark.
    toggles = np.isin(units[quotes - 1], separators) | (quotes == 0)
    toggled = np.cumsum(toggles)
    is_open = (toggled - np.maximum.accumulate(np.where(toggles, 0, toggled))) % 2 == 1
    closed = ends[~np.append(False, is_open)[np.searchsorted(quotes, ends)]]
    return int(closed[-1] if len(closed) else ends[-1])


def _decoded(data: bytes, encoding: str, first_line: int) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = first_line + data[: error.start].decode(encoding).count("\n")
        start = data.rfind(b"\n", 0, error.start) + 1
        text = data[start : error.start + LONGEST_CELL].partition(b"\n")[0]
        raise DataError(
            "reading.wrong_encoding", line=line, encoding=encoding, text=text
        ) from error
