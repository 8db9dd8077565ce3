"""A report being written: it numbers what is added, and shortens it to its size limits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from pcarank.analysis import Analysis
from pcarank.export.cells import label
from pcarank.export.tables import Column, Style
from pcarank.messages import Lang, Text, catalogue
from pcarank.report.document import (
    Block,
    Bullets,
    Equation,
    Figure,
    Heading,
    Paragraph,
    Reference,
    Table,
)
from pcarank.report.wording import Writer, phrases, term
from pcarank.robustness import Robustness
from pcarank.support.arrays import Bools, Ints

_caption = phrases("report_captions")


@dataclass(frozen=True)
class SizeLimits:
    """The most that a format shows whole."""

    rows: int
    head: int
    tail: int
    indicators: int
    columns: int
    """Components, periods or dimensions."""
    correlations: int
    ranking_rows: int = 0
    """The ranking's own limit, where that is higher."""
    is_workbook: bool = False
    """A workbook has no figures, and has the tables that are for further work, not for reading."""

    def most_rows(self, key: str) -> int:
        return max(self.rows, self.ranking_rows * key.startswith("ranking"))


SIZE_LIMITS = {
    "docx": SizeLimits(rows=250, head=50, tail=20, indicators=100, columns=30, correlations=25),
    "html": SizeLimits(
        rows=10_000,
        head=500,
        tail=100,
        indicators=300,
        columns=50,
        correlations=60,
        ranking_rows=100_000,
    ),
    "xlsx": SizeLimits(
        rows=1_048_575,
        head=1_000_000,
        tail=1000,
        indicators=1_048_575,
        columns=1000,
        correlations=500,
        is_workbook=True,
    ),
}
MOST_CELLS = 1_000_000
"""Of one table other than the ranking."""


class Draft:
    def __init__(
        self, analysis: Analysis, robustness: Robustness | None, lang: Lang, limits: SizeLimits
    ) -> None:
        self.analysis, self.robustness, self.lang, self.limits = analysis, robustness, lang, limits
        self.writer = Writer(lang, analysis.row_names)
        self.blocks: list[Block] = []
        self._counts: Counter[str] = Counter()

    def words(self, text: Text) -> str:
        return self.writer.words(text)

    def heading(self, key: str) -> None:
        self._counts["subsection"] = 0
        self.blocks.append(Heading(1, str(self._next("section")), self.words(term(f"on_{key}"))))

    def subheading(self, key: str, **params: object) -> None:
        number = f"{self._counts['section']}.{self._next('subsection')}"
        self.blocks.append(Heading(2, number, self.words(term(f"on_{key}", **params))))

    def paragraph(self, *sentences: Text) -> None:
        if sentences:
            self.blocks.append(Paragraph(self.writer.prose(sentences)))

    def bullets(self, items: Iterable[Sequence[Text]]) -> None:
        self.blocks.append(Bullets([self.writer.prose(item) for item in items]))

    def equation(self, *lines: str) -> None:
        self.blocks.append(Equation(self._next("equation"), lines))

    def column(
        self, key: str, values: Any, style: Style, group: str = "", **params: object
    ) -> Column:
        """A column headed by `column_{key}` of the catalogue."""
        return named_column(self.words(term(f"column_{key}", **params)), values, style, group)

    def labels(self, index: "pd.Index[Any]") -> list[Column]:
        """The columns that name rows, headed as in the user's table. A code has its name next."""
        columns = [
            self.column("row", values, Style.TEXT)
            if values.name is None
            else named_column(values.name, values, Style.TEXT)
            for values in map(index.get_level_values, range(index.nlevels))
        ]
        if (names := self.analysis.row_names) is not None:
            found = names.reindex(index.get_level_values(0))
            columns.insert(1, named_column(names.name, found, Style.TEXT))
        return columns

    def table(
        self,
        key: str,
        columns: Sequence[Column],
        *notes: Text,
        labels: int = 1,
        sortable: bool = False,
        spanned: int = 0,
        weights: "pd.Series[float] | None" = None,
        **params: object,
    ) -> Reference:
        """Add a table. A long one keeps its ends or, given `weights`, its heaviest rows."""
        limits, total, cut = self.limits, len(columns[0].values), None
        kept: Ints | None = None
        if weights is not None and total > limits.indicators:
            heaviest = np.argsort(-np.abs(weights.to_numpy()), kind="stable")
            kept = np.sort(heaviest[: limits.indicators // 2])
            notes += (term("heaviest_only", count=len(kept), total=total),)
        elif total > limits.most_rows(key):
            kept, cut = np.r_[: limits.head, total - limits.tail : total], limits.head
            notes += (term("ends_only", head=limits.head, tail=limits.tail, total=total),)
        if kept is not None:
            columns = [_rows_of(column, kept) for column in columns]
            notes += (term("whole_ranking" if key.startswith("ranking") else "whole_table"),)
        title, short_key = self.words(_caption(key, **params)), f"{key}_sheet"
        has_short = short_key in catalogue("report_captions")
        short = self.words(_caption(short_key, **params)) if has_short else title
        reference = self._reference("table")
        note = self.writer.prose((term("note"), *notes) if notes else ())
        self.blocks.append(
            Table(
                title,
                columns,
                cut,
                spanned,
                reference=reference,
                short_title=short,
                labels=labels,
                note=note,
                sortable=sortable,
            )
        )
        return reference

    def most_columns(self, n_rows: int) -> int:
        return min(self.limits.columns, max(10, MOST_CELLS // n_rows))

    def figure(self, kind: str) -> None:
        """Add a figure, if this format has figures and this study has that one."""
        if kind not in self._figure_kinds:
            return
        from pcarank.plots import render

        def draw(file_format: str, **setting: Any) -> bytes:
            given = self.analysis, kind, file_format, self.lang
            return render(*given, robustness=self.robustness, **setting)

        title = self.words(_caption(f"figure_{kind}"))
        has_note = (key := f"figure_{kind}_note") in catalogue("report_captions")
        note = self.writer.prose((term("note"), _caption(key)) if has_note else ())
        reference = self._reference("figure")
        mention = self.writer.prose([_caption(f"figure_{kind}_mention", figure=reference)])
        last = -2 if isinstance(self.blocks[-1], Figure) else -1
        if isinstance(before := self.blocks[last], Paragraph):
            space = " " * (self.lang == "en")
            self.blocks[last] = Paragraph([*before.prose, space, *mention])
        else:
            self.blocks.append(Paragraph(mention))
        self.blocks.append(Figure(reference, title, note, draw))

    @cached_property
    def _figure_kinds(self) -> Sequence[str]:
        if self.limits.is_workbook:
            return ()
        from pcarank.plots import figure_kinds

        return figure_kinds(self.analysis, self.robustness is not None)

    def _reference(self, kind: Literal["table", "figure"]) -> Reference:
        return Reference(kind, self.words(term(kind)), self._next(kind))

    def _next(self, kind: str) -> int:
        self._counts[kind] += 1
        return self._counts[kind]


def named_column(
    heading: object, values: Any, style: Style, group: str = "", strong: Bools | None = None
) -> Column:
    if not isinstance(values, pd.Series):
        cells = np.asarray(values, object if style is Style.TEXT else np.float64)
    elif style is Style.TEXT:
        cells = values.to_numpy(object)
    else:
        cells = values.to_numpy(np.float64, na_value=np.nan)
    return Column(label(heading), cells, style, group, strong)


def _rows_of(column: Column, rows: Ints) -> Column:
    strong = None if column.strong is None else column.strong[rows]
    return replace(column, values=column.values[rows], strong=strong)
