"""Splitting delimited text into cells."""

import csv
import io
import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from pcarank.formats.grids import columns_of
from pcarank.formats.limits import LONGEST_CELL
from pcarank.messages.errors import DataError
from pcarank.support.arrays import Ints
from pcarank.support.strings import plain, raw
from pcarank.table.chunks import Ragged

Units = NDArray[np.unsignedinteger[Any]]
"""Text as its code units: bytes, or in UTF-16 pairs of them."""

WHITE_SPACE = " "
"""As a delimiter, it stands for any run of spaces and tabs."""
_STAND_IN = b"\x1f"
_UNITS_IN_CACHE = 1 << 17


def count_of(unit: int, units: Units) -> int:
    starts = range(0, len(units), _UNITS_IN_CACHE)
    return sum(int(np.count_nonzero(units[s : s + starts.step] == unit)) for s in starts)


def with_simple_delimiter(data: bytes, delimiter: str) -> tuple[bytes, str]:
    """The same records, separated by single bytes."""
    if delimiter != WHITE_SPACE:
        if len(delimiter.encode()) == 1:
            return data, delimiter
        return data.replace(delimiter.encode(), _STAND_IN), _STAND_IN.decode()
    units = np.frombuffer(b"\n" + data.replace(b"\t", b" "), np.uint8)
    spare = (units[1:] == ord(" ")) & (units[:-1] <= ord(" "))
    data = units[1:][~spare].tobytes().removesuffix(b" ")
    return data.replace(b" \n", b"\n").replace(b" \r", b"\r"), delimiter


def split_evenly(data: bytes, delimiter: str, width: int) -> list[pa.Array] | None:
    """Arrow's split, if every line is one record of `width` cells."""
    types = dict.fromkeys(map(str, range(width)), pa.string())
    if not data.endswith((b"\n", b"\r")):
        data += b"\n"
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data), column_names=types),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=types),
        )
    except pa.ArrowInvalid:
        return None
    columns = [plain(column) for column in table.columns]
    if table.num_rows != count_of(data[-1], np.frombuffer(data, np.uint8)):
        return None
    if columns[-1][-1].as_py().endswith(("\n", "\r")):
        return None
    large = (column for column in columns if column.nbytes > LONGEST_CELL)
    return None if any(np.diff(raw(c)[1]).max() > LONGEST_CELL for c in large) else columns


def split_unevenly(
    text: str, delimiter: str, width: int, first_line: int, last: bool
) -> tuple[list[pa.Array], Ints, Ragged]:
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
    return columns_of(rows, width), np.array(lines, np.intp), ragged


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
    spanning = np.flatnonzero(np.diff(lines) > 1).tolist()
    physical = re.split(r"\r\n?|\n", text) if spanning else []
    spans = (
        (row, physical[lines[row] - first_line : lines[row + 1] - first_line]) for row in spanning
    )
    swallowing = (row for row, span in spans if _are_records(span, delimiter))
    return rows[:-1], lines[:-2], next(swallowing, None)


def _are_records(lines: list[str], delimiter: str) -> bool:
    """Two stray quotes close each other, and leave whole records inside one cell."""
    mark = re.escape(delimiter)
    shapes = {(line.count(delimiter), delimiter + " " in line) for line in (lines[0], lines[-1])}
    return len(shapes) == 1 and bool(re.search(rf"(?:{mark} ?-?[\d.]+){{2}}$", lines[0]))


def _join_leading_words(cells: list[str], width: int) -> None:
    """Mend a name such as New York, which white space has split."""
    count = len(cells) - width + 1
    if not any(re.search(r"\d", cell) for cell in cells[:count]):
        cells[:count] = [" ".join(cells[:count])]
