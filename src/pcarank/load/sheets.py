"""Which sheets of a workbook are read, and how each is to be parsed."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from pcarank.formats.sources import Source
from pcarank.formats.workbooks import Workbook, sheet_remedies
from pcarank.load.plans import Plan, decimal_of, grid_layout, plan_grid
from pcarank.messages import Text
from pcarank.messages.errors import DataError, error_source
from pcarank.messages.notes import LeftOut, Note
from pcarank.messages.remedies import Remedy
from pcarank.spec import ReadOptions
from pcarank.spec.decisions import Decision
from pcarank.spec.names import folded
from pcarank.table.partitions import Part

ALL_SHEETS = "*"
_SAMPLED_CELLS = 200_000


class _Sheet(NamedTuple):
    name: str
    plan: Plan
    rows: int
    numeric_columns: int


def plan_sheets(source: Source, options: ReadOptions, expected: ReadOptions) -> list[Plan]:
    book, asked = Workbook(source), options.sheet
    shown = book.visible or list(book.names)
    if asked is None:
        known = [str(expected.sheet)] if expected.sheet in book.names else []
        sheets = [_first_with_table(_with_rows(book, known or shown, options, expected))]
        decisions = [Decision("sheet", sheets[0].name, _why_only(sheets[0].name, book))]
    elif asked == ALL_SHEETS:
        found = _with_rows(book, shown, options, expected)
        if not (sheets := [sheet for sheet in found if sheet.numeric_columns and sheet.rows > 1]):
            raise DataError("reading.no_rows")
        read = [sheet.name for sheet in sheets]
        decisions = [Decision("sheet", asked), Decision("sheets", read, Text("reasons.sheets"))]
        if others := [name for name in shown if name not in read]:
            note = LeftOut("reading.sheets_without_table", sheets=others)
            decisions.append(Decision("sheets_without_table", others, note))
    else:
        names = dict.fromkeys(map(book.find, _listed(asked, book)))
        sheets = []
        for name in names:
            with error_source(f"{source.name} [{name}]" if len(names) > 1 else None):
                sheets.append(_planned(book, name, options, expected))
        decisions = [Decision("sheet", tuple(names) if len(names) > 1 else sheets[0].name)]
    plans = []
    for name, plan, *_ in sheets:
        is_alone = len(sheets) == 1
        part = replace(plan.part, name=source.name if is_alone else f"{source.name} [{name}]")
        own, stem = (*decisions, *plan.decisions), source.stem if is_alone else name
        plans.append(replace(plan, part=part, decisions=own, sheets=book.names, stem=stem))
    return plans


def _listed(asked: str | int | tuple[str | int, ...], book: Workbook) -> list[str | int]:
    """Commas separate sheets, unless a sheet's name has them."""
    if isinstance(asked, tuple):
        return [sheet for each in asked for sheet in _listed(each, book)]
    if isinstance(asked, int) or folded(asked) in map(folded, book.names):
        return [asked]
    return [*re.split("[,，]", asked)]


def _why_only(name: str, book: Workbook) -> Text:
    if not (others := [other for other in book.visible if other != name]):
        return Text("reasons.only_sheet")
    every = Remedy("remedies.all_sheets", {"sheet": ALL_SHEETS})
    return Note("reading.other_sheets", every, *sheet_remedies(others), sheet=name, others=others)


def _with_rows(
    book: Workbook, names: Sequence[str], options: ReadOptions, expected: ReadOptions
) -> Iterator[_Sheet]:
    for name in names:
        try:
            yield _planned(book, name, options, expected)
        except DataError as error:
            if len(names) == 1 or error.code not in ("no_rows", "no_such_header_row"):
                raise


def _first_with_table(sheets: Iterator[_Sheet]) -> _Sheet:
    """Covers and lists of contents are passed over, unless there is nothing better."""
    lesser = []
    for sheet in sheets:
        if sheet.numeric_columns >= 2 and sheet.rows >= 3:
            return sheet
        lesser.append(sheet)
    if not lesser:
        raise DataError("reading.no_rows")
    return max(lesser, key=lambda sheet: sheet.numeric_columns * sheet.rows)


def _planned(book: Workbook, name: str, options: ReadOptions, expected: ReadOptions) -> _Sheet:
    sheet = book.sheet(name)
    cells = itertools.islice(itertools.chain.from_iterable(sheet.rows), _SAMPLED_CELLS)
    texts = pa.array([cell for cell in cells if isinstance(cell, str)], pa.string())
    decimal = decimal_of([texts], options, expected)
    layout = grid_layout(sheet.rows, sheet.first_line, decimal.value, options)
    sheet.fill_merged(layout.body)
    plan = plan_grid(sheet.rows, sheet.first_line, layout, Part(name, layout.names, decimal.value))
    plan = replace(plan, decisions=(decimal, layout.decision))
    return _Sheet(name, plan, len(sheet.rows) - layout.body, len(layout.numeric))
