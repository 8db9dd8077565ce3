"""Three-line tables that fit the page, and the borderless ones that number equations."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from pcarank.export.cells import UNBROKEN_ROWS, header_groups, row_spans, text_columns
from pcarank.export.tables import Column, Style
from pcarank.messages import Lang, say
from pcarank.report.document import Equation, Table
from pcarank.report.formula import omml
from pcarank.report.word.text import BOLD, KEEP_WITH_NEXT, caption, paragraph, prose_runs, run

TEXT_WIDTH = 9070
"""In twips, as are all widths here: A4 less its margins."""
_DIGIT, _PADDING = 90, 140
_EXTRA_WIDTHS = {re.compile("[A-Zmw]"): 45, re.compile("[%MW]"): 60, re.compile("[ .,ijlt()]"): -35}
"""Beyond a digit's, in 9-point Times New Roman."""
_LONGEST_UNBROKEN = 1200
_WIDEST_TEXT, _SQUEEZED_TEXT = 4200, 2300
_NUMBER_WIDTH = 600
_RULE_BELOW = '<w:tcBorders><w:bottom w:val="single" w:sz="6" w:color="auto"/></w:tcBorders>'
_RULE_ABOVE = '<w:tcBorders><w:top w:val="single" w:sz="2" w:color="A6A6A6"/></w:tcBorders>'
_CENTRED = '<w:vAlign w:val="center"/>'


class _Measured(NamedTuple):
    column: Column
    cells: list[tuple[str, bool]]
    content: int
    min_width: int
    best_width: int


def table_xml(table: Table, lang: Lang) -> str:
    # A heading over one column alone has only that column's width.
    alone = {members[0].group for members in header_groups(table.columns) if len(members) == 1}
    measured = [
        _measured(column, cells, column.group if column.group in alone else "")
        for column, cells in zip(table.columns, text_columns(table), strict=True)
    ]
    heading = caption(table.reference, table.title, lang, KEEP_WITH_NEXT)
    continued = run(say("report.continued", lang, table=table.reference))
    parts: list[str] = []
    panels = list(_panels(measured[: table.labels], measured[table.labels :]))
    for panel in panels:
        parts.append(paragraph("Caption", continued, KEEP_WITH_NEXT) if parts else heading)
        has_note = bool(table.note) and panel is panels[-1]
        parts.append(_panel_xml(panel, table, panel is not panels[0], has_note))
    if table.note:
        parts.append(paragraph("Note", prose_runs(table.note, lang)))
    return "".join(parts)


def equation_xml(equation: Equation) -> str:
    lines = "".join(
        paragraph("Equation", f"<m:oMathPara><m:oMath>{omml(line)}</m:oMath></m:oMathPara>")
        for line in equation.lines
    )
    number = paragraph("Equation", run(f"({equation.number})"), '<w:jc w:val="right"/>')
    widths = [TEXT_WIDTH - _NUMBER_WIDTH, _NUMBER_WIDTH]
    row = _row([_cell(widths[0], lines, _CENTRED), _cell(widths[1], number, _CENTRED)])
    return _table("EquationLayout", widths, row)


def _measured(column: Column, cells: list[tuple[str, bool]], above: str) -> _Measured:
    heading = max(_set_width(column.heading), _set_width(above))
    # Chinese breaks anywhere, and reads well from three characters to a line.
    words = re.findall("[!-~]+|[^ -~]{1,3}", f"{column.heading} {above}")
    word = min(max(map(_set_width, words), default=0), _LONGEST_UNBROKEN)
    texts = sorted((text for text, _ in cells), key=cell_len)
    content = max(map(_set_width, texts[-5:]))
    if column.style is Style.TEXT:
        best_width = min(max(content, heading) + _DIGIT, _WIDEST_TEXT)
        return _Measured(column, cells, content, min(best_width, _SQUEEZED_TEXT), best_width)
    return _Measured(column, cells, content, max(content, word), max(content, heading))


def _set_width(text: str) -> int:
    extra = sum(size * len(letters.findall(text)) for letters, size in _EXTRA_WIDTHS.items())
    return _DIGIT * cell_len(text) + extra + _PADDING + _DIGIT // 2


def _panels(labels: list[_Measured], others: list[_Measured]) -> Iterator[list[_Measured]]:
    """Too many columns continue in further tables of about equal width, each with the labels."""
    available = TEXT_WIDTH - sum(measured.min_width for measured in labels)
    while others:
        remaining = sum(measured.min_width for measured in others)
        fair_share = remaining / math.ceil(remaining / available)
        count, used = 1, others[0].min_width
        while (
            count < len(others)
            and used < fair_share
            and used + others[count].min_width <= available
        ):
            count, used = count + 1, used + others[count].min_width
        yield [*labels, *others[:count]]
        others = others[count:]


def _widths(panel: Sequence[_Measured]) -> list[int]:
    min_width, best_width = (
        sum(measured.min_width for measured in panel),
        sum(measured.best_width for measured in panel),
    )
    if best_width <= TEXT_WIDTH:
        return [measured.best_width + (TEXT_WIDTH - best_width) // len(panel) for measured in panel]
    granted = max(TEXT_WIDTH - min_width, 0) / max(best_width - min_width, 1)
    return [
        int(measured.min_width + granted * (measured.best_width - measured.min_width))
        for measured in panel
    ]


def _panel_xml(panel: Sequence[_Measured], table: Table, is_continued: bool, has_note: bool) -> str:
    widths = _widths(panel)
    rows = list(zip(*(measured.cells for measured in panel), strict=True))
    if is_continued and not table.spanned:
        # Above its diagonal, a triangular matrix has nothing to show.
        rows = [row for row in rows if any(text for text, _ in row[table.labels :])] or rows
    layouts = [_layout(measured, widths[k], is_first=not k) for k, measured in enumerate(panel)]
    xml = [_header([measured.column for measured in panel], widths)]
    merged = row_spans(table)[: table.labels if is_continued else None]
    # A merged cell that a page cuts has no text on the second page.
    within_merged = {
        place
        for spans in merged
        for start, span in enumerate(spans)
        if span <= UNBROKEN_ROWS
        for place in range(start, start + span - 1)
    }
    for place, row in enumerate(rows):
        is_at_end = place < 2 or place >= len(rows) - 2
        is_held = len(rows) <= UNBROKEN_ROWS or is_at_end or place in within_merged
        keep = KEEP_WITH_NEXT * (is_held and (place < len(rows) - 1 or has_note))
        # A merged cell is centred on its rows, so a faint rule has to show where they begin.
        rule = _RULE_ABOVE * bool(merged and place and merged[-1][place])
        cells = []
        for k, ((text, strong), (style, indent)) in enumerate(zip(row, layouts, strict=True)):
            span = merged[k][place] if k < len(merged) else 1
            merge = "" if span == 1 else '<w:vMerge w:val="restart"/>' if span else "<w:vMerge/>"
            content = paragraph(style, run(text if span else "", BOLD * strong), keep + indent)
            cells.append(_cell(widths[k], content, merge + rule * bool(span) + _CENTRED))
        xml.append(_row(cells))
    return _table("ThreeLine", widths, "".join(xml))


def _layout(measured: _Measured, size: int, is_first: bool) -> tuple[str, str]:
    """A cell's style and indent. Cells align left or right, as a block centred in the column."""
    margin = max(size - measured.content, 0) // 2
    if measured.column.style is not Style.TEXT:
        return "TableNumber", f'<w:ind w:right="{margin}"/>'
    return "TableText", "" if is_first else f'<w:ind w:left="{margin}"/>'


def _header(columns: Sequence[Column], widths: Sequence[int]) -> str:
    def cell(text: str, size: int, properties: str, style: str = "TableHeading") -> str:
        return _cell(size, paragraph(style, run(text), KEEP_WITH_NEXT), properties + _CENTRED)

    upper, lower, place = [], [], 0
    has_groups = any(column.group for column in columns)
    for members in header_groups(columns):
        sizes, group = widths[place : place + len(members)], members[0].group
        if group:
            upper.append(
                cell(group, sum(sizes), f'<w:gridSpan w:val="{len(sizes)}"/>{_RULE_BELOW}')
            )
        for column, size in zip(members, sizes, strict=True):
            style = "TableText" if column.style is Style.TEXT and not place else "TableHeading"
            if group or not has_groups:
                lower.append(cell(column.heading, size, _RULE_BELOW, style))
            else:
                merged = f'<w:vMerge w:val="restart"/>{_RULE_BELOW}'
                upper.append(cell(column.heading, size, merged, style))
                lower.append(cell("", size, f"<w:vMerge/>{_RULE_BELOW}"))
        place += len(members)
    return "".join(_row(cells, "<w:tblHeader/>") for cells in (upper, lower) if cells)


def _table(style: str, widths: Sequence[int], rows: str) -> str:
    grid = "".join(f'<w:gridCol w:w="{size}"/>' for size in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        '<w:jc w:val="center"/><w:tblLayout w:type="fixed"/></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"
    )


def _row(cells: Sequence[str], properties: str = "") -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def _cell(size: int, content: str, properties: str) -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{size}" w:type="dxa"/>{properties}</w:tcPr>{content}</w:tc>'
