"""Tables as cells of text, laid out for a terminal or a notebook."""

import html
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd
from rich.cells import cell_len

from pcarank.messages import Lang, printable, say
from pcarank.support.writing import label_text, shortened

_WHOLE_UP_TO, _SHOWN_OF_LONGER = 40, 20
_WIDEST_CELL = 44
_SCORE_STYLE = "z.4f"
_STYLES = {
    "score_100": "z.1f",
    "mean_shift": ".1f",
    "share_first": ".0%",
    "share_top": ".0%",
    "first_period": "",
    "last_period": "",
}


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    is_text: list[bool]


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
    header, cells = [], []
    for column in columns:
        is_ours = column.name not in typed
        key = f"summary.column_{column.name or 'row'}"
        header.append(
            say(key, lang, **params) if is_ours or column.name is None else cell_text(column.name)
        )
        usual = "" if isinstance(column, pd.Index) else _SCORE_STYLE
        style = _STYLES.get(column.name, usual) if is_ours else usual
        cells.append([cell_text(value, style) for value in column.tolist()])
    rows = [list(row) for row in zip(*cells, strict=True)]
    heading = say(f"summary.title_{title}", lang, **params)
    if is_cut:
        rows.insert(head, ["…"] * len(header))
        heading = say("summary.shortened", lang, title=heading, shown=head + tail, total=total)
    is_text = [
        k < len(levels) or column.dtype.kind not in "iuf" for k, column in enumerate(columns)
    ]
    return Grid(heading, header, rows, is_text)


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block if isinstance(block, str) else _aligned(block) for block in blocks)


def as_html(blocks: Iterable[Block]) -> str:
    def row(cells: Sequence[str], tag: str, is_text: Sequence[bool]) -> str:
        sides = ("left" if text else "right" for text in is_text)
        return "".join(
            f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )

    parts = []
    for block in blocks:
        if isinstance(block, str):
            parts.append(f'<p style="white-space:pre-wrap">{html.escape(block)}</p>')
            continue
        body = "".join(f"<tr>{row(cells, 'td', block.is_text)}</tr>" for cells in block.rows)
        head = f"<thead><tr>{row(block.header, 'th', block.is_text)}</tr></thead>"
        parts.append(
            f"<h4>{html.escape(block.title)}</h4><table>{head}<tbody>{body}</tbody></table>"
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
    return shortened(printable(label_text(value)), _WIDEST_CELL)


def _aligned(block: Grid) -> str:
    widths = [max(map(cell_len, column)) for column in zip(block.header, *block.rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = (
            cell + " " * (width - cell_len(cell)) if text else " " * (width - cell_len(cell)) + cell
            for cell, width, text in zip(cells, widths, block.is_text, strict=True)
        )
        return "  ".join(padded).rstrip()

    rule = "  ".join("─" * width for width in widths)
    return "\n".join([block.title, line(block.header), rule, *map(line, block.rows)])
