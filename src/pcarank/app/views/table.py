"""A table that sorts, searches and copies, with one page of its rows in the browser."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nicegui import events, ui

from pcarank.app.paging import PAGE_ROWS, Pages, Selection, is_numeric
from pcarank.app.views.tab import Tab
from pcarank.export.cells import largest, text_columns
from pcarank.export.tables import Grid

_SEARCHED_FROM = 8
_WORDS = ("search", "copy", "copied", "not_copied", "previous", "next")


class DataTable(ui.element, component="table.js"):
    """Its cells reach the browser as text, and are never read as markup.

    Args:
        pick: What a click on a row does, given its place in the grid.
        remark: Why a row is struck out, if it is.
        action: The words of a button in each row that picks it: as a rule, and if struck out.
        selections: By title, so that a search or an order outlasts a change of options.
        bars: Whether the last column is drawn too.
    """

    def __init__(
        self,
        tab: Tab,
        grid: Grid,
        *,
        number: str = "",
        pick: Callable[[int], None] | None = None,
        remark: Callable[[int], str | None] = lambda _: None,
        action: tuple[str, str] | None = None,
        selections: dict[str, Selection] | None = None,
        bars: bool = False,
    ) -> None:
        super().__init__()
        self._tab, self._pages, self._remark, self._has_bars = tab, Pages(grid), remark, bars
        self._selections = {} if selections is None else selections
        self.props.update(
            number=number,
            caption=grid.title,
            groups=self._pages.groups(),
            headings=[[column.heading, is_numeric(column)] for column in grid.columns],
            words={word: tab.say(word) for word in _WORDS},
            searchable=grid.n_rows >= _SEARCHED_FROM or bool(self._selection.query),
            pickable=pick is not None,
            action=action,
            query=self._selection.query,
        )
        self.on("find", lambda event: self._select(query=event.args, page=0))
        self.on("turn", lambda event: self._select(page=event.args))
        self.on("order", self._sort)
        self.on("take", lambda: self.run_method("copy", *self._pages.copied(self._selection)))
        if pick is not None:
            self.on("pick", lambda event: pick(event.args))
        self._select()

    @property
    def _selection(self) -> Selection:
        return self._selections.get(self._pages.grid.title, Selection())

    def _sort(self, event: events.GenericEventArguments) -> None:
        """Ascending, then descending, then as at first."""
        is_same = self._selection.column == event.args
        column = None if is_same and self._selection.descending else event.args
        self._select(column=column, descending=is_same and column is not None, page=0)

    def _select(self, **changes: Any) -> None:
        selection = replace(self._selection, **changes)
        found = self._pages.rows(selection)
        last_page = max(len(found) - 1, 0) // PAGE_ROWS
        page = min(max(selection.page, 0), last_page)
        self._selections[self._pages.grid.title] = replace(selection, page=page)
        rows = found[(start := page * PAGE_ROWS) : start + PAGE_ROWS]
        part = self._pages.part(rows)
        lines = zip(rows.tolist(), zip(*text_columns(part), strict=True), strict=True)
        extent = {"first": start + 1, "last": start + len(rows), "total": len(found)}
        status = self._tab.say("rows_shown", **extent) if last_page else ""
        self.props.update(
            rows=[{"place": row, "cells": of, "remark": self._remark(row)} for row, of in lines],
            sorted=[selection.column, selection.descending],
            page=[page, last_page],
            status=status if len(found) else self._tab.say("no_match"),
        )
        if self._has_bars:
            longest = largest(self._pages.grid.columns[-1].values) or 1
            self.props["bars"] = (part.columns[-1].values / longest).tolist()
