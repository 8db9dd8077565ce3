"""Errors and notes, each with a button for every remedy."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from nicegui import ui

from pcarank.app.causes import in_words, pane_of, remedies_of
from pcarank.app.options import remedied
from pcarank.app.views.parts import box, button
from pcarank.app.views.tab import Tab
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.messages.remedies import Remedy


def show_notes(tab: Tab, notes: Iterable[Note], of_scoring: bool = False) -> None:
    for note in notes:
        with box("message note").props("role=note"):
            ui.label(in_words(note, tab.lang))
            _buttons(tab, note.remedies, of_scoring)


def show_error(tab: Tab, error: DataError, of_scoring: bool = False) -> None:
    options = tab.bench.study.scoring if of_scoring else tab.options
    for question in error.questions:
        remedies = remedies_of(question, options)
        with box("message question").props("role=alert"):
            ui.label(_with_source(tab, question, error.source))
            with _buttons(tab, remedies, of_scoring):
                if not remedies and len(tab.bench.history) > 1:
                    button(tab.say("undo_last"), tab.bench.undo)
                if not of_scoring and (pane := pane_of(question.message, remedies)) != tab.pane:
                    where = tab.say("go_to", pane=tab.say(f"pane_{pane}"))
                    button(where, partial(tab.open_pane, pane), "flat")


def show_refusal(tab: Tab, error: DataError) -> None:
    with box("message question").props("role=alert"):
        ui.label(_with_source(tab, error, error.source))
        with box("buttons"):
            button(tab.say("dismiss"), tab.dismiss_refusal)


def _with_source(tab: Tab, error: DataError, source: str | None) -> str:
    text = in_words(error.message, tab.lang)
    return text if source is None else tab.say("common.in_source", source=source, message=text)


def _buttons(tab: Tab, remedies: Sequence[Remedy], of_scoring: bool) -> ui.element:
    def applying(remedy: Remedy) -> Callable[[], None]:
        if of_scoring:
            return lambda: tab.edit_scoring(remedied(tab.bench.study.scoring, remedy))
        return lambda: tab.edit(remedied(tab.options, remedy))

    with box("buttons") as row:
        for remedy in remedies:
            button(remedy.text(tab.lang), applying(remedy))
    return row
