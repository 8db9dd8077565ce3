"""Beside the settings: an open question, or else the results and their downloads."""

from dataclasses import replace
from functools import partial

from nicegui import ui

from pcarank.app.downloads import OF_A_STUDY, study_files
from pcarank.app.views.messages import show_error, show_notes, show_refusal
from pcarank.app.views.parts import Region, box, button, hint
from pcarank.app.views.results import Results
from pcarank.app.views.scoring import Scores
from pcarank.app.views.tab import Tab

_IN_VIEW = 2


class Output:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        with box("output", "section") as output:
            self._messages = Region("stack messages")
            with box("results") as self._of_new_rows:
                self._scores = Scores(tab)
            with box("results") as self._of_study:
                with box("buttons summary"):
                    self._subtitle = hint("")
                    self._show_downloads()
                self._results = Results(tab)
        ui.skip_link(tab.say("skip"), target=output)

    def redraw(self) -> None:
        tab, outcome = self._tab, self._tab.bench.outcome
        state = tab.refusal, outcome.error, outcome.absent, tab.bench.study.notices, tab.pane
        self._messages.show(self._show_messages, *state)
        shows_scores = tab.pane == "scoring" and tab.refusal is None
        self._of_new_rows.set_visibility(shows_scores)
        if shows_scores:
            self._scores.redraw()
        report = outcome.reports.get(tab.lang)
        is_shown = report is not None and tab.pane != "scoring" and tab.refusal is None
        self._of_study.set_visibility(is_shown)
        self._subtitle.set_text(report.subtitle if report else "")
        self._results.redraw()

    def _show_downloads(self) -> None:
        """They are never rebuilt, or a click that ends some typing would find them gone."""
        tab = self._tab
        saves = {
            tab.say(f"download_{kind}"): partial(tab.download, partial(study_files, kind, tab.lang))
            for kind in OF_A_STUDY
        }
        for number, label in enumerate(list(saves)[:_IN_VIEW]):
            button(label, saves.pop(label), "outline" if number else "unelevated", "download")
        more = button(tab.say("more_downloads"), None).props("icon-right=expand_more")
        with more, ui.menu().props(":transition-duration=0"):
            for label, save in saves.items():
                ui.menu_item(label, save).props("dense role=menuitem")

    def _show_messages(self) -> None:
        tab, outcome = self._tab, self._tab.bench.outcome
        if tab.refusal is not None:
            show_refusal(tab, tab.refusal)
        if tab.pane == "scoring":
            return
        if outcome.error is not None:
            show_error(tab, outcome.error)
        show_notes(tab, filter(None, [outcome.absent]))
        if notices := tab.bench.study.notices:
            show_notes(tab, notices)
            button(tab.say("got_it"), self._dismiss_notices, "flat dense")

    def _dismiss_notices(self) -> None:
        self._tab.bench.change(replace(self._tab.bench.study, notices=()))
