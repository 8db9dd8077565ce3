"""Values as the text of a cell, and text that every format can hold."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from pcarank.export.tables import Column, Grid, Style
from pcarank.messages import printable
from pcarank.support.arrays import Floats
from pcarank.support.writing import label_text

LONGEST_CELL = 120
UNBROKEN_ROWS = 14
"""A table up to this long stays on one page."""
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_FORMATS = {
    Style.COUNT: "z.0f",
    Style.CHANGE: "+.0f",
    Style.PERCENT: "z.2%",
    Style.POINTS: "z.2f",
    Style.STATISTIC: "z.3f",
    Style.PRECISE: "z.4f",
    Style.MEASURE: "z.3f",
    Style.P_VALUE: ".3f",
}
_TINY, _LARGE, _HUGE = 1e-3, 1e5, 1e12


def encodable(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def label(value: object, longest: int = LONGEST_CELL) -> str:
    """A user's name for something, on one line and of bounded length."""
    text = label_text(value)
    return abridged(text if text.isprintable() else encodable(printable(text)), longest)


def abridged(text: str, longest: int) -> str:
    """Without its middle, since long names often differ only at the end."""
    if len(text) <= longest:
        return text
    tail = 2 * longest // 5
    return f"{text[: longest - tail - 1]}…{text[-tail:]}"


def number(value: float, style: Style) -> str:
    if value != value:
        return ""
    size, spec = abs(value), _FORMATS[style]
    if style is Style.P_VALUE and value < 0.001:
        return "<0.001"
    if size >= _HUGE or (style is Style.MEASURE and 0 < size < _TINY):
        spec = ".3e"
    elif size >= _LARGE or (style is Style.CHANGE and not value):
        spec = "z.0f"
    return format(value, spec).replace("-", "−")


def texts(column: Column) -> list[str]:
    if column.style in (Style.TEXT, Style.PREFORMATTED):
        return [label(value) for value in column.values.tolist()]
    style = shown_style(column.values, column.style)
    if style in (Style.MEASURE, Style.P_VALUE, Style.CHANGE) or largest(column.values) >= _LARGE:
        return [number(value, style) for value in column.values.tolist()]
    # No value is a special case, and a ranking may have 100,000 of them.
    lines = (f"{{:{_FORMATS[style]}}}\n" * len(column.values)).format(*column.values.tolist())
    return lines.replace("nan%", "").replace("nan", "").replace("-", "−").split("\n")[:-1]


def shown_style(values: Floats, style: Style) -> Style:
    """Unscaled indicators, or very many, can make all values too small for their decimals."""
    if style not in (Style.STATISTIC, Style.PRECISE):
        return style
    return Style.MEASURE if 1e-12 < largest(values) < _TINY else style


def largest(values: Floats) -> float:
    return float(np.fmax.reduce(np.abs(values), initial=0))


def needs_exponents(values: Floats) -> bool:
    sizes = np.abs(values)
    return bool((((sizes > 0) & (sizes < _TINY)) | (sizes >= _HUGE)).any())


def text_columns(table: Grid) -> list[list[tuple[str, bool]]]:
    """Each cell's text and whether it is bold, with a row of dots where rows were left out."""
    found = []
    for column in table.columns:
        strong = [False] * table.n_rows if column.strong is None else column.strong.tolist()
        cells = list(zip(texts(column), strong, strict=True))
        if table.cut is not None:
            cells.insert(table.cut, ("…", False))
        found.append(cells)
    return found


def row_spans(table: Grid) -> list[list[int]]:
    """For each merged column, the rows that a cell of `text_columns` covers: 0 if it is covered."""
    found, starts = [], np.zeros(table.n_rows, bool)
    starts[[0, table.cut or 0]] = True
    for column in table.columns[: table.spanned]:
        shown = np.array(texts(column), object)
        starts[1:] |= shown[1:] != shown[:-1]
        spans = np.zeros(table.n_rows, np.intp)
        spans[starts] = np.diff(np.flatnonzero(starts), append=table.n_rows)
        found.append((spans if table.cut is None else np.insert(spans, table.cut, 1)).tolist())
    return found


def header_groups(columns: Sequence[Column]) -> Iterator[list[Column]]:
    """Neighbours under one heading together, and every other column by itself."""
    for group, members in groupby(columns, lambda column: column.group):
        together = list(members)
        yield from [together] if group else ([member] for member in together)
