"""The panes in which a study is set up, each with the notes that are about it."""

from typing import Protocol

from nicegui import ui

from pcarank.app.causes import pane_of
from pcarank.app.views.data import DataPane
from pcarank.app.views.indicators import IndicatorsPane
from pcarank.app.views.messages import show_notes
from pcarank.app.views.method import MethodPane
from pcarank.app.views.parts import Region, Same, box
from pcarank.app.views.scoring import ScoringPane
from pcarank.app.views.tab import Tab
from pcarank.messages.notes import Note


class Pane(Protocol):
    def __init__(self, tab: Tab) -> None: ...

    def redraw(self) -> None: ...


_PANES: dict[str, type[Pane]] = {
    "data": DataPane,
    "indicators": IndicatorsPane,
    "method": MethodPane,
    "scoring": ScoringPane,
}


class Setup:
    """A pane is built when it is first opened."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._panes: dict[str, Pane] = {}
        self._badges: dict[str, ui.label] = {}
        with box("setup", "section"):
            with ui.tabs().props("dense no-caps inline-label align=left") as self._tabs:
                for name in _PANES:
                    with ui.tab(name, tab.say(f"pane_{name}")):
                        self._badges[name] = ui.label().classes("count")
            self._places = {name: box(f"pane {name}").props("role=tabpanel") for name in _PANES}
            self._notes = Region("notes").props("tabindex=0")
        self._tabs.set_value(tab.pane)
        self._tabs.on_value_change(lambda event: tab.open_pane(str(event.value)))

    def redraw(self) -> None:
        tab, outcome = self._tab, self._tab.bench.outcome
        questions = outcome.error.questions if outcome.error else ()
        asked = [pane_of(question.message, question.remedies) for question in questions]
        if not tab.bench.study.files:
            tab.pane = tab.pane if tab.pane == "data" else "scoring"
        elif tab.seeks_question and tab.bench.is_settled:
            tab.seeks_question = False
            if asked:
                tab.pane = asked[0] if outcome.preview else "data"
        self._tabs.set_value(tab.pane)
        for name, place in self._places.items():
            place.set_visibility(name == tab.pane)
            count = len(self._notes_on(name))
            self._badges[name].set_text("!" if name in asked else str(count))
            self._badges[name].set_visibility(name in asked or count > 0)
        if tab.pane not in self._panes:
            with self._places[tab.pane]:
                self._panes[tab.pane] = _PANES[tab.pane](tab)
        self._panes[tab.pane].redraw()
        notes = self._notes_on(tab.pane)
        self._notes.show(lambda: show_notes(tab, notes), *map(Same, notes))
        self._notes.set_visibility(bool(notes))

    def _notes_on(self, pane: str) -> list[Note]:
        notes = self._tab.bench.outcome.notes
        return [note for note in notes if pane_of(note, note.remedies) == pane]
