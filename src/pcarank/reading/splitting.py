"""Splitting delimited text into cells."""

import csv
import io
import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from pcarank.messages.errors import DataError
from pcarank.reading.cells import COMMON_GAPS
from pcarank.reading.dialect import WHITE_SPACE
from pcarank.reading.grids import columns_of
from pcarank.reading.limits import LONGEST_CELL
from pcarank.reading.pieces import Cells, Ragged
from pcarank.support.strings import is_text, plain, raw

Units = NDArray[np.unsignedinteger[Any]]
"""Text as its code units: bytes, or in UTF-16 pairs of them."""

_STAND_IN = b"\x1f"
_UNITS_IN_CACHE = 1 << 17


class Floating(NamedTuple):
    """Columns for Arrow to convert as it splits, which saves holding them as text."""

    columns: frozenset[int]
    decimal: str


NO_FLOATS = Floating(frozenset(), ".")


def count_of(unit: int, units: Units) -> int:
    starts = range(0, len(units), _UNITS_IN_CACHE)
    return sum(int(np.count_nonzero(units[s : s + starts.step] == unit)) for s in starts)


def with_simple_delimiter(data: bytes, delimiter: str) -> tuple[bytes, str]:
    """The same records, parted by single bytes."""
    if delimiter != WHITE_SPACE:
        if len(delimiter.encode()) == 1:
            return data, delimiter
        return data.replace(delimiter.encode(), _STAND_IN), _STAND_IN.decode()
    units = np.frombuffer(b"\n" + data.replace(b"\t", b" "), np.uint8)
    spare = (units[1:] == ord(" ")) & (units[:-1] <= ord(" "))
    data = units[1:][~spare].tobytes().removesuffix(b" ")
    return data.replace(b" \n", b"\n").replace(b" \r", b"\r"), delimiter


def split_evenly(
    data: bytes, delimiter: str, width: int, floats: Floating = NO_FLOATS, encoding: str = "utf-8"
) -> list[pa.Array] | None:
    """Arrow's split, if every line is one record of `width` cells and `floats` are plain."""
    types = {str(c): pa.float64() if c in floats.columns else pa.string() for c in range(width)}
    if not data.endswith((b"\n", b"\r")):
        data += b"\n"
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data), column_names=types),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                null_values=COMMON_GAPS,
                decimal_point=floats.decimal,
                check_utf8=encoding == "utf-8",
            ),
        )
        if table.num_rows != count_of(data[-1], np.frombuffer(data, np.uint8)):
            return None
        columns = [_as_utf8(plain(column), encoding) for column in table.columns]
    except (pa.ArrowInvalid, UnicodeDecodeError):
        return None
    if str(columns[-1][-1].as_py()).endswith(("\n", "\r")):
        return None
    large = (column for column in columns if is_text(column) and column.nbytes > LONGEST_CELL)
    return None if any(np.diff(raw(c)[1]).max() > LONGEST_CELL for c in large) else columns


def split_unevenly(text: str, delimiter: str, width: int, first_line: int, last: bool) -> Cells:
    """Python's split, for lines of any length and for cells that span lines."""
    rows, lines, open_quote = records(text, delimiter, first_line)
    fields = np.fromiter(map(len, rows), np.intp, len(rows))
    for row in np.flatnonzero(fields > width).tolist():
        cells = rows[row]
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if delimiter == WHITE_SPACE:
            _join_leading_words(cells, width)
        fields[row] = len(cells)
    unfinished = last and bool(rows) and not text.endswith(("\n", "\r"))
    ragged = Ragged(fields, delimiter == WHITE_SPACE, unfinished, open_quote)
    return Cells(columns_of(rows, width), np.array(lines, np.intp), last, ragged)


def records(
    text: str, delimiter: str, first_line: int
) -> tuple[list[list[str]], list[int], int | None]:
    """Rows of any length, the line where each starts, and the first that has an unclosed quote."""
    # The empty line added here comes back as a row, unless a quote swallows it.
    ending = "\n" if text.endswith("\n") or not text else "\n\n"
    reader = csv.reader(
        io.StringIO(text + ending, newline=""), delimiter=delimiter, skipinitialspace=True
    )
    rows: list[list[str]] = []
    lines = [first_line]
    try:
        for row in reader:
            rows.append(row)
            lines.append(first_line + reader.line_num)
    except csv.Error as error:
        raise DataError("reading.cell_too_long", line=lines[-1], limit=LONGEST_CELL) from error
    if rows[-1]:
        return rows, lines[:-1], len(rows) - 1
    # Two stray quotes close each other, and leave whole records inside one cell.
    record = re.compile(rf"{re.escape(delimiter)} ?-?[\d.]+{re.escape(delimiter)} ?-?[\d.]+\r?\n")
    spanning = np.flatnonzero(np.diff(lines) > 1).tolist()
    swallowing = (row for row in spanning if any(map(record.search, rows[row])))
    return rows[:-1], lines[:-2], next(swallowing, None)


def _join_leading_words(cells: list[str], width: int) -> None:
    """Mend a name such as New York, which white space has parted."""
    count = len(cells) - width + 1
    if not any(re.search(r"\d", cell) for cell in cells[:count]):
        cells[:count] = [" ".join(cells[:count])]


def _as_utf8(column: pa.Array, encoding: str) -> pa.Array:
    if encoding == "utf-8" or not is_text(column):
        return column
    data, bounds = raw(column)
    lines = np.insert(data[: bounds[-1]], bounds[1:-1], ord("\n")).tobytes().decode(encoding)
    cells = pc.split_pattern(pa.array([lines]), "\n").flatten()
    if len(cells) != len(column):
        raise pa.ArrowInvalid("a cell holds a line break")
    return cells
