"""Small elements that every view uses."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

from pcarank.app.views.tab import Tab


class Region(ui.element):
    """Is built anew only when what it shows has changed, so that focus and scrolling last."""

    def __init__(self, classes: str = "") -> None:
        super().__init__()
        self.classes(classes)
        self._shown: tuple[object, ...] | None = None

    def show(self, build: Callable[[], object], *state: object) -> None:
        if state != self._shown:
            self._shown = state
            with self.clear():
                build()


class Same:
    """Equal only for the very same object, however slow or odd its own comparison is."""

    def __init__(self, thing: object) -> None:
        self._thing = thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._thing is self._thing


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def button(
    text: str, action: Callable[[], Any] | None, look: str = "outline", icon: str | None = None
) -> ui.button:
    return ui.button(text, on_click=action, icon=icon).props(f"no-caps {look}")


def file_button(tab: Tab, key: str, purpose: str, look: str = "outline") -> ui.button:
    chooser = button(tab.say(key), None, look)
    return chooser.on("click", js_handler=f"() => pcarank.choose('{purpose}')")


def title(text: str) -> None:
    ui.label(text).classes("title").props("role=heading aria-level=2")


def hint(text: str) -> ui.label:
    return ui.label(text).classes("hint")


def folded(text: str) -> ui.expansion:
    return ui.expansion(text).props("dense switch-toggle-side :duration=0").classes("folded")
