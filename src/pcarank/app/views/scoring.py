"""Scoring new rows with the study's model or a saved one: the pane, and the scores beside it."""

import sys
from dataclasses import replace
from functools import partial

from nicegui import ui

from pcarank.app import typed
from pcarank.app.downloads import OF_NEW_ROWS, score_files
from pcarank.app.views.form import Form
from pcarank.app.views.messages import show_error, show_notes
from pcarank.app.views.parts import Region, Same, box, button, file_button, hint, title
from pcarank.app.views.reading import ReadingControls
from pcarank.app.views.tab import Tab
from pcarank.app.views.table import DataTable
from pcarank.export.summary import ranking_grid


class ScoringPane:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        hint(tab.say("scoring_help"))
        self._files = Region("stack")
        self._form = form = Form(tab, lambda: tab.bench.study.scoring, tab.edit_scoring)
        with form.when(lambda: tab.bench.study.new_rows, "stack"):
            title(tab.say("reading_new_rows"))
            form.text(("id",), typed.TEXT)
            ReadingControls(form, lambda: None, tuple)

    def redraw(self) -> None:
        study = self._tab.bench.study
        self._files.show(self._show_files, Same(study.model), Same(study.new_rows))
        self._form.redraw()

    def _show_files(self) -> None:
        tab, study = self._tab, self._tab.bench.study
        title(tab.say("model"))
        with box("buttons"):
            ui.label(study.model.name if study.model else tab.say("own_model"))
            file_button(tab, "choose_model", "new_rows", "flat dense")
            if study.model is not None:
                button(tab.say("use_own_model"), self._drop_model, "flat dense")
        title(tab.say("new_rows"))
        with box("buttons"):
            for file in study.new_rows:
                ui.label(file.name).classes("file")
            file_button(tab, "choose_new_rows", "new_rows")

    def _drop_model(self) -> None:
        self._tab.bench.change(replace(self._tab.bench.study, model=None))


class Scores:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        with box("buttons summary") as self._downloads:
            for kind in OF_NEW_ROWS:
                save = partial(tab.download, partial(score_files, kind))
                button(tab.say(f"download_scores_{kind}"), save, icon="download")
        self._body = Region("document")

    def redraw(self) -> None:
        outcome = self._tab.bench.outcome
        self._downloads.set_visibility(outcome.scored is not None)
        self._body.show(self._show, Same(outcome))

    def _show(self) -> None:
        tab, outcome = self._tab, self._tab.bench.outcome
        if outcome.scoring_error is not None:
            show_error(tab, outcome.scoring_error, of_scoring=True)
        elif outcome.scored is None:
            hint(tab.say("no_model" if outcome.study.new_rows else "no_new_rows"))
        else:
            show_notes(tab, outcome.scored.notes, of_scoring=True)
            DataTable(tab, ranking_grid(outcome.scored.ranking, tab.lang, sys.maxsize))
