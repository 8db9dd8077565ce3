"""A report as a workbook: its text on the first sheet, and a sheet for each table."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, assert_never

from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_range

from pcarank.export.cells import label, largest, needs_exponents, shown_style
from pcarank.export.tables import Column, Style
from pcarank.messages import say
from pcarank.report.document import (
    Bibliography,
    Block,
    Bullets,
    Citation,
    Code,
    Equation,
    Figure,
    Heading,
    Math,
    Paragraph,
    Prose,
    Reference,
    Report,
    Table,
)
from pcarank.report.formula import plain
from pcarank.support.parallel import with_progress

_FONTS = {"en": "Calibri", "zh": "宋体"}
_HEADER = {"bold": True, "bg_color": "#F0F3F6", "top": 2, "bottom": 1, "text_wrap": True}
_LOOKS: dict[Style | str, dict[str, Any]] = {
    Style.MEASURE: {},
    Style.TEXT: {"align": "left", "indent": 1},
    Style.COUNT: {"num_format": "0"},
    Style.CHANGE: {"num_format": r"\+0;\-0;0"},
    Style.PERCENT: {"num_format": "0.00%"},
    Style.POINTS: {"num_format": "0.00"},
    Style.STATISTIC: {"num_format": "0.000"},
    Style.PRECISE: {"num_format": "0.0000"},
    Style.P_VALUE: {"num_format": '[<0.001]"<0.001";0.000'},
    "text_header": {**_HEADER, "align": "left", "indent": 1},
    "number_header": {**_HEADER, "align": "right"},
    "title": {"text_wrap": True, "bold": True, "font_size": 16},
    "heading": {"text_wrap": True, "bold": True, "font_size": 14},
    "subheading": {"text_wrap": True, "bold": True},
    "prose": {"text_wrap": True},
    "formula": {"text_wrap": True, "font_name": "Cambria", "align": "left", "indent": 3},
    "link": {"text_wrap": True, "underline": True, "font_color": "#1F5F99"},
    "note": {"text_wrap": True, "font_size": 10, "font_color": "#59616C"},
    "code": {"text_wrap": True, "font_size": 10, "font_name": "Consolas"},
}
_SPACE_ABOVE = {"title": 14, "heading": 20, "subheading": 12, "code": 0}
_LONGEST_TEXT, _LONGEST_SHEET_NAME, _TALLEST_ROW, _A4 = 32_767, 31, 409, 9
_PROSE_WIDTH, _WIDEST_COLUMN, _EXPONENT_WIDTH, _LINE_HEIGHT = 100, 50, 11, 15
_CELLS_IN_MEMORY, _CELLS_AT_ONCE, _ROWS_MEASURED = 200_000, 50_000, 50
_NOT_IN_SHEET_NAMES = re.compile(r"[\[\]:*?/\\'\U00010000-\U0010ffff]|_(?=x[0-9A-Fa-f]{4}_)")

Looks = Mapping[Style | str, Any]


def write(report: Report, file: BinaryIO) -> None:
    tables = [block for block in report.blocks if isinstance(block, Table)]
    sheet_names = _sheet_names(tables)
    options: dict[str, Any] = {"default_format_properties": {"font_name": _FONTS[report.lang]}}
    with ExitStack() as cleanup:
        if sum(table.n_rows * len(table.columns) for table in tables) <= _CELLS_IN_MEMORY:
            options["in_memory"] = True
        else:
            folder = cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            options |= {"constant_memory": True, "tmpdir": folder}
        book = Workbook(file, options)
        book.set_properties({"title": report.title, "author": "pcarank"})
        looks = {name: book.add_format(look) for name, look in _LOOKS.items()}
        first = _add_sheet(book, say("report.summary_sheet", report.lang))
        _write_text(first, report, sheet_names, looks)
        for table in tables:
            _write_table(_add_sheet(book, sheet_names[table.reference]), table, looks)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _sheet_names(tables: Iterable[Table]) -> dict[Reference, str]:
    names: dict[Reference, str] = {}
    for table in tables:
        name = label(_NOT_IN_SHEET_NAMES.sub(" ", table.short_title), _LONGEST_SHEET_NAME)
        if name.casefold() in map(str.casefold, names.values()):
            name = f"{name[: _LONGEST_SHEET_NAME - 5]} {table.reference.number}"
        names[table.reference] = name
    return names


def _add_sheet(book: Any, name: str) -> Any:
    sheet = book.add_worksheet(name)
    sheet.set_paper(_A4)
    sheet.set_margins(left=0.3, right=0.3)
    sheet.fit_to_pages(1, 0)
    return sheet


def _write_text(
    sheet: Any, report: Report, sheet_names: Mapping[Reference, str], looks: Looks
) -> None:
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, _PROSE_WIDTH)
    lines: list[tuple[Block | None, str, str]] = [
        (None, report.title, "title"),
        (None, report.subtitle, "prose"),
        *((block, *line) for block in report.blocks for line in _lines(block)),
    ]
    for row, (block, text, look) in enumerate(lines):
        # Not every program fits a row's height to its wrapped text.
        wrapped = max(1, math.ceil(1.1 * cell_len(text) / _PROSE_WIDTH))
        sheet.set_row(row, min(_LINE_HEIGHT * wrapped + _SPACE_ABOVE.get(look, 5), _TALLEST_ROW))
        if isinstance(block, Table) and look == "link":
            sheet.write_url(row, 0, f"internal:'{sheet_names[block.reference]}'!A1")
        _write_string(sheet, row, 0, text, looks[look])


def _write_table(sheet: Any, table: Table, looks: Looks) -> None:
    columns = table.columns
    sheet.freeze_panes(1, table.labels)
    sheet.set_row(0, _LINE_HEIGHT * (1 + any(column.group for column in columns)) + 5)
    sheet.ignore_errors({"number_stored_as_text": xl_range(0, 0, table.n_rows, len(columns) - 1)})
    for place, column in enumerate(columns):
        sheet.set_column(place, place, _width(column))
        look = looks["text_header" if column.style is Style.TEXT else "number_header"]
        _write_string(
            sheet, 0, place, "\n".join(filter(None, (column.group, column.heading))), look
        )
    kinds = [(place, c.style is Style.TEXT, looks[_look(c)]) for place, c in enumerate(columns)]
    starts = range(0, table.n_rows, max(1, _CELLS_AT_ONCE // len(columns)))
    for start in with_progress(starts, len(starts), "writing"):
        values = (column.values[start : start + starts.step].tolist() for column in columns)
        for row, cells in enumerate(zip(*values, strict=True), start + 1):
            for (place, is_label, look), value in zip(kinds, cells, strict=True):
                # Excel keeps 15 digits, so a longer code has to stay text.
                if is_label and not (type(value) is int and abs(value) < 10**15):
                    _write_string(sheet, row, place, label(value, _LONGEST_TEXT), look)
                elif value == value:
                    sheet.write_number(row, place, value, look)


def _write_string(sheet: Any, row: int, place: int, text: str, look: Any) -> None:
    if 2 * len(text) > _LONGEST_TEXT:
        # The limit counts UTF-16 units.
        text = text.encode("utf-16-le")[: 2 * _LONGEST_TEXT].decode("utf-16-le", "ignore")
    if text:
        sheet.write_string(row, place, text, look)


def _lines(block: Block) -> Iterator[tuple[str, str]]:
    match block:
        case Heading(level, number, text):
            yield f"{number}  {text}", "heading" if level == 1 else "subheading"
        case Paragraph(prose):
            yield _plain(prose), "prose"
        case Bullets(items):
            yield from ((f"• {_plain(item)}", "prose") for item in items)
        case Equation(_, lines):
            yield from ((plain(line), "formula") for line in lines)
        case Table(reference=reference, title=title, note=note):
            yield f"{reference}  {title}", "link"
            if note:
                yield _plain(note), "note"
        case Code(text):
            yield from ((line, "code") for line in text.split("\n"))
        case Bibliography(works):
            yield from ((f"{Citation(k)} {work}", "prose") for k, work in enumerate(works, 1))
        case Figure():
            return
        case _:
            assert_never(block)


def _plain(prose: Prose) -> str:
    return "".join(plain(span.source) if isinstance(span, Math) else str(span) for span in prose)


def _look(column: Column) -> Style:
    """`Style.MEASURE` is Excel's General, which is ragged but hides no magnitude."""
    if column.style is Style.MEASURE and not needs_exponents(column.values):
        return Style.STATISTIC
    return shown_style(column.values, column.style)


def _width(column: Column) -> float:
    values = column.values
    if column.style is Style.TEXT:
        sample = values[:: max(1, len(values) // _ROWS_MEASURED)]
        widest = max(cell_len(label(value)) for value in sample)
    else:
        widest = (
            _EXPONENT_WIDTH if _look(column) is Style.MEASURE else len(f"-{largest(values):.4f}")
        )
    widest = max(widest, cell_len(column.heading), cell_len(column.group))
    return min(1.1 * widest + 3, _WIDEST_COLUMN)
