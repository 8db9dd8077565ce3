"""A table as HTML. Every text is escaped, and alignment needs no style sheet."""

from collections.abc import Iterator, Sequence
from html import escape

from pcarank.export.cells import header_groups, row_spans, text_columns
from pcarank.export.tables import Column, Grid, Style

_TEXT = ' class="text" style="text-align:left"'


def html_table(table: Grid, caption_id: str = "") -> str:
    label = f' aria-labelledby="{caption_id}"' if caption_id else ""
    return (
        f'<table style="text-align:right"{label}><thead>{_header(table.columns)}</thead>'
        f"<tbody>\n{''.join(_rows(table))}</tbody></table>"
    )


def _header(columns: Sequence[Column]) -> str:
    upper: list[str] = []
    lower: list[str] = []
    place = 0
    span = ' rowspan="2"' * any(column.group for column in columns)
    for members in header_groups(columns):
        if group := members[0].group:
            upper.append(f'<th class="group" colspan="{len(members)}">{escape(group)}</th>')
        for column in members:
            side = _TEXT if column.style is Style.TEXT else ""
            attributes = f'scope="col" data-column="{place}"{side}{"" if group else span}'
            (lower if group else upper).append(f"<th {attributes}>{escape(column.heading)}</th>")
            place += 1
    return "".join(f"<tr>{''.join(row)}</tr>" for row in (upper, lower) if row)


def _rows(table: Grid) -> Iterator[str]:
    columns = []
    for column, cells in zip(table.columns, text_columns(table), strict=True):
        is_text = column.style is Style.TEXT
        usual = f"<td{_TEXT}><span>%s</span></td>" if is_text else "<td>%s</td>"
        columns.append([("<td><b>%s</b></td>" if b else usual) % escape(text) for text, b in cells])
    merged = row_spans(table)
    for column_cells, spans in zip(columns, merged, strict=False):
        column_cells[:] = [
            f'<td rowspan="{span}"{cell.removeprefix("<td")}' if span else ""
            for cell, span in zip(column_cells, spans, strict=True)
        ]
    for place, row in enumerate(zip(*columns, strict=True)):
        opening = '<tr class="cut">' if place == table.cut else "<tr>"
        if merged and place and merged[-1][place]:
            opening = '<tr class="ruled">'
        yield f"{opening}{''.join(row)}</tr>\n"
