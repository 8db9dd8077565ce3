"""The pane with a row for each column of the data: its role, direction, dimensions and steps."""

import csv
import io
from typing import Any

from nicegui import events, ui

from pcarank.app.arrivals import Arrivals
from pcarank.app.causes import columns_of
from pcarank.app.cells import CHOICES, FURTHER, INDICATOR_ROLES, LEVEL, Cells
from pcarank.app.options import OF_COLUMNS
from pcarank.app.views.parts import box, file_button, hint
from pcarank.app.views.tab import Tab
from pcarank.load import Upload, sheet_in

_WORDS = (
    *("columns", "select_all", "find_columns", "gaps", "selected"),
    *("select_some", "for_selected", "more_rows"),
)


class Editor(ui.element, component="editor.js"):
    pass


class IndicatorsPane:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        hint(tab.say("indicators_help"))
        self._editor = Editor()
        words = {word: tab.say(word) for word in _WORDS}
        self._editor.props.update(words=words, headings=[], rows=[], revision=0)
        self._editor.on("fill", self._fill).on("block", self._paste)
        with box("buttons spread"):
            self._further = ui.checkbox(tab.say("further_cells"), on_change=self.redraw)
            self._further.props("dense")
            file_button(tab, "choose_sheet", "sheet", "flat dense")

    def redraw(self) -> None:
        tab, outcome = self._tab, self._tab.bench.outcome
        self._editor.set_visibility(outcome.preview is not None)
        if outcome.preview is None:
            return
        cells = Cells(tab.options, outcome.preview)
        errors = filter(None, [tab.refusal, *(outcome.error.questions if outcome.error else ())])
        marks = {name: "noted" for note in outcome.notes for name in columns_of(note)}
        marks |= {
            name: "asked" for error in errors for name in columns_of(error.message, error.remedies)
        }
        labels = {name: of.label for name, of in outcome.preview.dataset.variables.items()}
        overview, rows = outcome.preview.overview, []
        for name, guess, gaps, examples in overview.itertuples():
            role = cells.role(name)
            is_guess = role == "excluded" and guess not in CHOICES["role"]
            why = tab.say(f"summary.role_{guess}") if is_guess else None
            row = {"name": name, "cells": cells.row(name), "gaps": gaps, "examples": examples}
            row["label"] = labels.get(name, "")
            unused = role not in INDICATOR_ROLES
            rows.append(row | {"why": why, "mark": marks.get(name), "unused": unused})
        self._editor.props.update(headings=self._headings(cells), rows=rows)
        if tab.refusal is None:
            self._editor.props["revision"] += 1

    def _headings(self, cells: Cells) -> list[dict[str, Any]]:
        say, is_all = self._tab.say, bool(self._further.value)
        depth = max(cells.depth + is_all, 1)
        labels = {key: say(f"cell_{key}") for key in ("role", "direction", "best")}
        for level in range(depth):
            labels[f"{LEVEL}{level}"] = say(
                "cell_level" if level else "cell_dimension", n=level + 1
            )
        labels |= {key: say(f"cell_{key}") for key in FURTHER * is_all}
        return [
            {
                "key": key,
                "kind": "level" if key.startswith(LEVEL) else key,
                "label": label,
                "choices": {of: say(f"{key}_{of}") for of in CHOICES.get(key, ())} or None,
                "optional": key == "transform",
            }
            for key, label in labels.items()
        ]

    def _fill(self, event: events.GenericEventArguments) -> None:
        names, key, text = (event.args[part] for part in ("names", "key", "text"))
        with self._tab.refusing((key, *names) if len(names) == 1 else None):
            if (cells := self._cells(names)) is not None:
                # Among many, a column such as the id is passed over.
                for name in [n for n in names if key in cells.row(n)] or names:
                    cells.set(name, key, text)
                self._keep(cells)

    def _paste(self, event: events.GenericEventArguments) -> None:
        names, keys, text = (event.args[part] for part in ("names", "keys", "text"))
        with self._tab.refusing():
            if (sheet := sheet_in(Upload(self._tab.say("pasted"), text.encode()))) is not None:
                self._tab.bench.receive(Arrivals(sheet=sheet), "sheet")
            elif (cells := self._cells(names)) is not None:
                lines = csv.reader(io.StringIO(text, newline=""), delimiter="\t")
                cells.paste(names, keys, [line or [""] for line in lines])
                self._keep(cells)

    def _cells(self, names: list[str]) -> Cells | None:
        """`None` if another table has taken the place of the one that was edited."""
        preview = self._tab.bench.outcome.preview
        if preview is None or not {*names} <= {*preview.overview.index}:
            return None
        return Cells(self._tab.options, preview)

    def _keep(self, cells: Cells) -> None:
        before = self._tab.options
        after = {key: cells.options.get(key) for key in OF_COLUMNS}
        self._tab.edit({key: value for key, value in after.items() if value != before.get(key)})
