"""A table of any length, searched and sorted here, so that the browser holds one page of it."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pcarank.export.cells import header_groups, shown_style, text_columns, texts
from pcarank.export.markup import html_table
from pcarank.export.tables import Column, Grid, Style
from pcarank.support.arrays import Ints

PAGE_ROWS = 100
_MOST_CELLS_WITH_MARKUP = 50_000
_NOT_SEARCHED = re.compile(r"[\W_]")


@dataclass(frozen=True)
class Selection:
    query: str = ""
    column: int | None = None
    descending: bool = False
    page: int = 0


class Pages:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    def rows(self, selection: Selection) -> Ints:
        """The places of the rows that were found, in order."""
        rows = np.arange(self.grid.n_rows)
        if selection.column is not None and selection.column < len(self.grid.columns):
            keys = _sort_keys(self.grid.columns[selection.column]).iloc[rows]
            ordered = keys.sort_values(ascending=not selection.descending, kind="stable")
            rows = ordered.index.to_numpy()
        if words := [word for part in selection.query.split() if (word := _plain(part))]:
            found = [row for row in rows.tolist() if all(w in self._lines[row] for w in words)]
            if selection.column is None:
                whole = "".join(words)
                found.sort(key=lambda row: all(cells[row] != whole for cells in self._labels))
            rows = np.array(found, np.intp)
        return rows

    def part(self, rows: Ints) -> Grid:
        """Each column keeps the style that it has as a whole."""
        columns = [
            replace(
                column,
                values=column.values[rows],
                style=shown_style(column.values, column.style),
                strong=None if column.strong is None else column.strong[rows],
            )
            for column in self.grid.columns
        ]
        return Grid(self.grid.title, columns, spanned=self.grid.spanned)

    def copied(self, selection: Selection) -> tuple[str, str | None]:
        """As text with tabs, and as HTML for Word, with minus signs that Excel reads."""
        part = self.part(self.rows(selection))
        columns = [[text for text, _ in cells] for cells in text_columns(part)]
        headings = [" ".join(filter(None, (c.group, c.heading))) for c in part.columns]
        lines = ("\t".join(cells) for cells in (headings, *zip(*columns, strict=True)))
        text = "\n".join(lines).replace("−", "-")
        if part.n_rows * len(columns) > _MOST_CELLS_WITH_MARKUP:
            return text, None
        return text, html_table(part).replace("−", "-")

    def groups(self) -> list[tuple[str, int]]:
        """The upper row of the header, if it has two: each heading and its width."""
        found = [(some[0].group, len(some)) for some in header_groups(self.grid.columns)]
        return found if any(group for group, _ in found) else []

    @cached_property
    def _labels(self) -> list[list[str]]:
        named = [column for column in self.grid.columns if not is_numeric(column)]
        leading = self.grid.columns[: getattr(self.grid, "labels", 1)]
        searched = {id(column): column for column in (*leading, *named)}.values()
        return [[*map(_plain, texts(column))] for column in searched]

    @cached_property
    def _lines(self) -> list[str]:
        return ["".join(cells) for cells in zip(*self._labels, strict=True)]


def is_numeric(column: Column) -> bool:
    return column.style is not Style.TEXT or column.values.dtype.kind == "f"


def _sort_keys(column: Column) -> "pd.Series[float] | pd.Series[str]":
    if column.values.dtype.kind == "f":
        return pd.Series(column.values, dtype=float)
    cells = pd.Series([text or None for text in texts(column)], dtype="string")
    numbers = pd.to_numeric(cells.str.replace("−", "-"), errors="coerce")
    return numbers if numbers.count() == cells.count() else cells.str.casefold()


def _plain(text: str) -> str:
    """Without case, width, accents or punctuation."""
    return _NOT_SEARCHED.sub("", unicodedata.normalize("NFKD", text)).casefold()
