"""What is refused as too large. Each limit lies far above real use."""

from pcarank.messages.errors import DataError

MOST_COLUMNS = 100_000
LONGEST_CELL = 131_072
LONGEST_LINE_BYTES = 16 << 20
MOST_UNPACKED_BYTES = 1 << 30
MOST_GRID_CELLS = 20_000_000
"""For what is held whole, cell by cell: a sheet's used range, or a table to be transposed."""


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise DataError("reading.too_many_columns", count=columns, limit=MOST_COLUMNS)


def check_grid(rows: int, columns: int) -> None:
    if rows * columns > MOST_GRID_CELLS:
        raise DataError("reading.too_many_cells", rows=rows, columns=columns, limit=MOST_GRID_CELLS)
