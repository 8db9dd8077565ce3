"""The top of the page: progress, undoing, starting afresh and the language."""

from nicegui import ui

from pcarank.app.views.parts import box, button
from pcarank.app.views.tab import Tab
from pcarank.messages import LANGUAGES, say

_SECONDS_BETWEEN_LOOKS = 0.2


class Header:
    def __init__(self, tab: Tab) -> None:
        self._tab, bench = tab, tab.bench
        with box("top", "header"):
            ui.label(tab.say("title")).classes("brand").props("role=heading aria-level=1")
            self._example = button(tab.say("close_example"), bench.close_example, "flat")
            ui.space()
            with box("progress").props("role=status") as self._progress:
                self._activity = ui.label()
                self._bar = ui.linear_progress(show_value=False, size="6px").props(
                    "instant-feedback"
                )
                button(tab.say("stop"), bench.stop, "outline dense")
            self._undo = button(tab.say("undo"), bench.undo, "flat", "undo")
            self._clear = button(tab.say("start_afresh"), self._ask_to_clear, "flat")
            for lang in LANGUAGES:
                if lang != tab.lang:
                    other = button(say("app.language_name", lang), None, "flat", "translate")
                    other.props(f"href=/{lang} lang={lang}")
        with ui.dialog().props(":transition-duration=0") as self._question, ui.card():
            ui.label(tab.say("start_afresh_why"))
            with box("buttons"):
                button(tab.say("clear"), self._start_afresh, "unelevated")
                button(tab.say("cancel"), self._question.close).props("autofocus")
        ui.timer(_SECONDS_BETWEEN_LOOKS, self._show_progress)

    def redraw(self) -> None:
        bench = self._tab.bench
        self._example.set_visibility(bench.study.example is not None)
        self._undo.set_visibility(bool(bench.history))
        self._clear.set_visibility(bool(bench.history or bench.study.names))
        if bench.is_settled:
            self._show_progress()

    def _show_progress(self) -> None:
        progress = self._tab.bench.progress
        self._progress.set_visibility(progress is not None)
        if progress is not None:
            activity, share = progress
            self._activity.set_text(self._tab.say(f"common.progress_{activity}"))
            self._bar.set_value(round(share or 0, 2))
            self._bar.props(f":indeterminate={'true' if share in (None, 1) else 'false'}")

    def _ask_to_clear(self) -> None:
        self._question.open()

    def _start_afresh(self) -> None:
        self._question.close()
        self._tab.pane = "indicators"
        self._tab.bench.clear()
