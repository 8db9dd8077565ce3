"""The first screen, which asks for a file."""

from functools import partial

from nicegui import ui

from pcarank.app.arrivals import MOST_MEGABYTES
from pcarank.app.examples import EXAMPLES
from pcarank.app.views.messages import show_refusal
from pcarank.app.views.parts import Region, box, button, file_button, hint, title
from pcarank.app.views.tab import Tab


class Welcome:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        title(tab.say("welcome"))
        self._messages = Region("stack")
        with box("drop"):
            ui.icon("upload_file")
            ui.label(tab.say("drop"))
            file_button(tab, "browse", "data", "unelevated")
            hint(tab.say("formats", limit=MOST_MEGABYTES))
        hint(tab.say("example"))
        with box("buttons"):
            for name in EXAMPLES:
                button(tab.say(f"example_{name}"), partial(tab.bench.open_example, name))
        hint(tab.say("privacy"))

    def redraw(self) -> None:
        study = self._tab.bench.study
        waits = bool(study.options or study.names)
        self._messages.show(self._show_messages, self._tab.refusal, study.names, waits)

    def _show_messages(self) -> None:
        tab, study = self._tab, self._tab.bench.study
        if tab.refusal is not None:
            show_refusal(tab, tab.refusal)
        if study.options or study.names:
            key = "files_wanted" if study.names else "data_wanted"
            ui.label(tab.say(key, names=study.names)).classes("message note").props("role=note")
