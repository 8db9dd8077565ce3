"""Excel and OpenDocument workbooks."""

import contextlib
import io
from collections.abc import Iterator
from typing import NamedTuple

import python_calamine as calamine

from pcarank.formats.limits import check_grid
from pcarank.formats.packages import Package
from pcarank.formats.sources import Source
from pcarank.messages.errors import DataError, nearest, suggestion
from pcarank.messages.remedies import Remedy


class Sheet(NamedTuple):
    rows: list[list[object]]
    first_line: int
    merged: list[tuple[int, int, int]]
    """The first row, last row and first column of each merged range, counted in `rows`."""

    def fill_merged(self, first_row: int) -> None:
        """From `first_row` on, a cell merged over several rows holds for each of them."""
        for first, last, column in self.merged:
            if first_row <= first < len(self.rows) and 0 <= column < len(self.rows[first]):
                for row in self.rows[first + 1 : last + 1]:
                    if any(cell is not None for cell in row):
                        row[column] = self.rows[first][column]


class Workbook:
    def __init__(self, source: Source) -> None:
        content = source.read(0, source.size)
        self._package = Package(content)
        self.format = self._package.format
        with _reporting_damage():
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self.names = tuple(sheet.name for sheet in sheets)
        self.visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]

    def find(self, asked: str | int) -> str:
        """The sheet that a name, or a number from 1, stands for."""
        typed = str(asked).strip().casefold()
        by_name = [name for name in self.names if name.strip().casefold() == typed]
        if by_name and isinstance(asked, str):
            return by_name[0]
        if typed.isdecimal() and 1 <= int(typed) <= len(self.names):
            return self.names[int(typed) - 1]
        if by_name:
            return by_name[0]
        near = nearest(asked, self.names)
        remedies = sheet_remedies(self.visible if near is None else [near])
        hint = suggestion(asked, self.names)
        raise DataError("reading.no_such_sheet", *remedies, sheet=asked, hint=hint)

    def sheet(self, name: str) -> Sheet:
        self._package.check_sheet(name)
        has_merges = self.format != "ods"
        with _reporting_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=has_merges)
            check_grid(sheet.height, sheet.width)
            rows: list[list[object]] = sheet.to_python(empty_as_none=True)  # type: ignore[assignment]
        if not rows or sheet.start is None:
            raise DataError("reading.no_rows")
        top, left = sheet.start
        ranges = (sheet.merged_cell_ranges if has_merges else None) or ()
        merged = [(first - top, last - top, column - left) for (first, column), (last, _) in ranges]
        return Sheet(rows, top + 1, merged)


def sheet_remedies(names: list[str]) -> list[Remedy]:
    return [Remedy("remedies.sheet", {"sheet": name}, sheet=name) for name in names[:3]]


@contextlib.contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError as error:
        raise DataError("reading.encrypted") from error
    except BaseException as error:
        # A panic in Rust arrives as an exception that cannot be imported.
        if isinstance(error, calamine.CalamineError | OSError) or "Panic" in type(error).__name__:
            raise DataError("reading.damaged", reason=str(error)[:80]) from error
        raise
