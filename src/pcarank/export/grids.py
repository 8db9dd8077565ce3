"""Frames as short tables, and their layout for a terminal, a notebook or the page."""

from collections.abc import Collection, Iterable
from html import escape
from typing import Any

import pandas as pd
from rich.cells import cell_len

from pcarank.export.cells import abridged, text_columns
from pcarank.export.markup import html_table
from pcarank.export.tables import Grid, Style, text_column
from pcarank.messages import Lang, printable, say
from pcarank.support.writing import label_text

_WHOLE_UP_TO, _SHOWN_OF_LONGER = 40, 20
_WIDEST_CELL = 44
_SCORE_STYLE = "z.4f"
_STYLES = {
    "score_100": "z.1f",
    "median": "g",
    "first_order": ".2f",
    "total": ".2f",
    "mean_shift": ".1f",
    "share_first": ".0%",
    "share_top": ".0%",
    "first_period": "",
    "last_period": "",
}


Block = str | Grid


def grid(
    title: str,
    frame: pd.DataFrame,
    lang: Lang,
    shown: int | None,
    typed: Collection[object] = (),
    **params: Any,
) -> Grid:
    """A frame as text, whole or its head and tail. Headings that the user `typed` stay as typed."""
    total, is_cut = len(frame), is_long(frame, shown)
    tail = min(5, (shown or _SHOWN_OF_LONGER) // 4)
    head = (shown or _SHOWN_OF_LONGER) - tail
    if is_cut:
        frame = frame.take([*range(head), *range(total - tail, total)])
    levels = [frame.index.get_level_values(k) for k in range(frame.index.nlevels)]
    columns: list[Any] = [*levels, *(column for _, column in frame.items())]
    found = []
    for column in columns:
        is_ours, is_label = column.name not in typed, isinstance(column, pd.Index)
        key = f"summary.column_{column.name or 'row'}"
        name = (
            say(key, lang, **params) if is_ours or column.name is None else cell_text(column.name)
        )
        usual = "" if is_label else _SCORE_STYLE
        style = _STYLES.get(column.name, usual) if is_ours else usual
        cells = [cell_text(value, style) for value in column.tolist()]
        found.append(text_column(name, cells, not is_label and column.dtype.kind in "iuf"))
    heading = say(f"summary.title_{title}", lang, **params)
    if is_cut:
        heading = say("summary.shortened", lang, title=heading, shown=head + tail, total=total)
    return Grid(heading, found, head if is_cut else None)


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block if isinstance(block, str) else _aligned(block) for block in blocks)


def as_html(blocks: Iterable[Block]) -> str:
    parts = (
        f'<p style="white-space:pre-wrap">{escape(block)}</p>'
        if isinstance(block, str)
        else f"<h4>{escape(block.title)}</h4>{html_table(block)}"
        for block in blocks
    )
    # These classes keep Jupyter from reading dollar signs in names as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def is_long(frame: pd.DataFrame, shown: int | None) -> bool:
    return len(frame) > (shown or _WHOLE_UP_TO)


def cell_text(value: Any, style: str = "") -> str:
    if isinstance(value, bool):
        return "✓" if value else ""
    if isinstance(value, float) and style and value == value:
        return format(value, style if abs(value) < 1e9 else ".3e")
    return abridged(printable(label_text(value)), _WIDEST_CELL)


def _aligned(table: Grid) -> str:
    padded = []
    for column, cells in zip(table.columns, text_columns(table), strict=True):
        texts = [column.heading, *(text for text, _ in cells)]
        width = max(map(cell_len, texts))
        texts.insert(1, "─" * width)
        pad = str.ljust if column.style is Style.TEXT else str.rjust
        # A Chinese character fills two cells.
        padded.append([pad(text, width + len(text) - cell_len(text)) for text in texts])
    return "\n".join([table.title, *("  ".join(row).rstrip() for row in zip(*padded, strict=True))])
