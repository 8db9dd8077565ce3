"""Excel and OpenDocument workbooks."""

import contextlib
import io
import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import pyarrow as pa
import python_calamine as calamine

from pcarank.messages.errors import DataError, suggestion
from pcarank.messages.notes import Note
from pcarank.reading.decimals import choose_decimal
from pcarank.reading.grids import GridPiece, grid_layout, plan_grid
from pcarank.reading.layout import Layout
from pcarank.reading.limits import check_grid
from pcarank.reading.packages import Package
from pcarank.reading.pieces import Plan
from pcarank.reading.sources import Source
from pcarank.reading.table import Origin
from pcarank.spec import ReadOptions

_SAMPLED_CELLS = 200_000


def plan_workbook(source: Source, options: ReadOptions) -> Plan:
    content = source.read(0, source.size)
    package = Package(content)
    with _reporting_damage():
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
    with workbook:
        sheets = [s for s in workbook.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        origin = Origin(source.name, format=package.format, sheets=names)
        if options.sheet is not None:
            return _plan_sheet(workbook, package, _chosen(options.sheet, names), origin, options)
        visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        plan = _first_with_table(workbook, package, visible or list(names), origin, options)
    if others := [name for name in visible if name != plan.origin.sheet]:
        note = Note("reading.other_sheets", sheet=plan.origin.sheet, others=others)
        return replace(plan, notes=(note, *plan.notes))
    return plan


def _chosen(asked: str | int, names: tuple[str, ...]) -> str:
    by_name = [name for name in names if name.strip().casefold() == str(asked).strip().casefold()]
    if by_name and isinstance(asked, str):
        return by_name[0]
    if str(asked).isdecimal() and 1 <= int(asked) <= len(names):
        return names[int(asked) - 1]
    if by_name:
        return by_name[0]
    raise DataError("reading.no_such_sheet", sheet=asked, hint=suggestion(asked, names))


def _first_with_table(
    workbook: Any, package: Package, names: list[str], origin: Origin, options: ReadOptions
) -> Plan:
    """Covers and lists of contents are passed over, unless there is nothing better."""
    lesser: list[tuple[int, Plan]] = []
    for name in names:
        try:
            plan = _plan_sheet(workbook, package, name, origin, options)
        except DataError as error:
            if len(names) > 1 and error.message.key.endswith(("no_rows", "no_such_header_row")):
                continue
            raise
        assert plan.rules.layout is not None
        columns = len(plan.rules.layout.numeric)
        rows = len(cast(GridPiece, plan.pieces[0]).rows)
        if columns >= 2 and rows >= 3:
            return plan
        lesser.append((columns * rows, plan))
    if not lesser:
        raise DataError("reading.no_rows")
    return max(lesser, key=lambda entry: entry[0])[1]


def _plan_sheet(
    workbook: Any, package: Package, name: str, origin: Origin, options: ReadOptions
) -> Plan:
    package.check_sheet(name)
    has_merges = package.format != "ods"
    with _reporting_damage():
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
        check_grid(sheet.height, sheet.width)
        rows = sheet.to_python(empty_as_none=True)
    if not rows:
        raise DataError("reading.no_rows")
    top, left = sheet.start
    cells = itertools.islice(itertools.chain.from_iterable(rows), _SAMPLED_CELLS)
    sample = pa.array([cell for cell in cells if isinstance(cell, str)], pa.string())
    decimal, notes = choose_decimal(sample, options.decimal)
    layout = grid_layout(rows, top + 1, decimal, options.header_row)
    for (first, column), (last, _) in sheet.merged_cell_ranges if has_merges else ():
        _fill_down(rows, layout, first - top, last - top, column - left)
    plan = plan_grid(rows, top + 1, layout, replace(origin, sheet=name, decimal=decimal), options)
    return replace(plan, notes=plan.notes + notes)


def _fill_down(
    rows: list[list[object]], layout: Layout, first: int, last: int, column: int
) -> None:
    """A cell merged over rows of data holds for each of them."""
    if layout.body <= first < len(rows) and 0 <= column < len(rows[first]):
        for row in rows[first + 1 : last + 1]:
            if any(cell is not None for cell in row):
                row[column] = rows[first][column]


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
