"""Controls, each tied to an option: it shows the option's value, and changes it."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from nicegui import events, ui

from pcarank.app.options import Options, changed
from pcarank.app.typed import Notation
from pcarank.app.views.parts import box, hint
from pcarank.app.views.tab import Tab
from pcarank.spec import Spec

Path = tuple[str, ...]
"""An option, then keys within its value."""
Choices = Callable[[], Mapping[Any, str]]

_LOOK = "outlined dense stack-label hide-bottom-space"
_NEEDING_OTHERS = ("dimension_weights", "grade_weights")
_DEFAULTS = Spec().given


class Form:
    def __init__(
        self, tab: Tab, options: Callable[[], Options], edit: Callable[[Options], None]
    ) -> None:
        self.tab, self._options, self._edit = tab, options, edit
        self._redraws: list[Callable[[], object]] = []
        self._is_redrawing = False

    def redraw(self) -> None:
        self._is_redrawing = True
        try:
            for redraw in self._redraws:
                redraw()
        finally:
            self._is_redrawing = False

    def get(self, *path: str) -> Any:
        value = self._options().get(path[0], _DEFAULTS.get(path[0]))
        return reduce(
            lambda of, key: of.get(key) if isinstance(of, dict) else None, path[1:], value
        )

    def put(self, path: Path, value: Any) -> None:
        """Refuses a value that is wrong whatever the other options are."""
        option = path[0]
        if path[1:]:
            others = self.get(option)
            value = changed(others if isinstance(others, dict) else {}, {path[1]: value})
            value = value or (True if option == "robustness" else None)
        if option not in _NEEDING_OTHERS:
            Spec.of(**{option: value or None if isinstance(value, list) else value})
        self._edit({option: value})

    def when(self, applies: Callable[[], object], classes: str = "fields") -> ui.element:
        """A group of controls that shows only where it applies."""
        group = box(classes)
        self._redraws.append(lambda: group.set_visibility(bool(applies())))
        return group

    def explain(self, text: Callable[[], str]) -> None:
        line = hint("")
        self._redraws.append(lambda: line.set_text(text()).set_visibility(bool(text())))

    def text(
        self,
        path: Path,
        notation: Notation,
        label: str | None = None,
        blank: Callable[[], str] = str,
        shown: Callable[[], Any] | None = None,
    ) -> None:
        """It is read on Enter or on leaving it, and so before any click elsewhere takes effect."""
        field = ui.input(label or self._label(path)).props(
            f"{_LOOK} no-error-icon autocomplete=off"
        )
        last: str | None = None

        def commit(event: events.GenericEventArguments) -> None:
            nonlocal last
            last, typed = None, event.args.strip()
            with self.tab.refusing(path):
                self.put(path, notation.read(typed) if typed else None)

        def redraw() -> None:
            nonlocal last
            value = shown() if shown else self.get(*path)
            text = "" if value is None else notation.write(value)
            is_refused = last is None and self.tab.refusal_at(path) is not None
            _set_props(field, placeholder=blank(), error=is_refused)
            if text != last and not is_refused:
                field.value = last = text

        field.on("change", commit)
        self._redraws.append(redraw)

    def select(
        self,
        label: str,
        choices: Choices,
        chosen: Callable[[], Any],
        choose: Callable[[Any], None],
        several: bool = False,
    ) -> None:
        def commit(event: events.ValueChangeEventArguments[Any]) -> None:
            if not self._is_redrawing:
                with self.tab.refusing():
                    choose(event.value)

        field = ui.select({}, label=label, multiple=several, with_input=several, on_change=commit)
        field.props(f"{_LOOK} options-dense :transition-duration=0")
        if several:
            field.props("use-chips", remove="fill-input")

        def redraw() -> None:
            value, labels = chosen(), dict(choices())
            labels |= {
                one: str(one) for one in (value if several else [value]) if one not in labels
            }
            if (labels, value) != (field.options, field.value):
                field.set_options(labels, value=value)

        self._redraws.append(redraw)

    def choice(self, option: str, choices: Choices) -> None:
        """The choice "" leaves the option unset."""
        self.select(
            self._label((option,)),
            choices,
            lambda: "" if (value := self.get(option)) is None else value,
            lambda value: self.put((option,), None if value == "" else value),
        )

    def several(self, option: str, choices: Choices) -> None:
        def chosen() -> list[Any]:
            value = self.get(option)
            return [] if value in (None, True, False) else _as_list(value)

        self.select(
            self._label((option,)), choices, chosen, lambda of: self.put((option,), of), True
        )

    def flag(self, label: str, is_on: Callable[[], bool], turn: Callable[[bool], None]) -> None:
        def commit(event: events.ValueChangeEventArguments[Any]) -> None:
            if not self._is_redrawing:
                turn(event.value)

        field = ui.checkbox(label, on_change=commit).props("dense").classes("wide")
        self._redraws.append(lambda: field.set_value(is_on()))

    def _label(self, path: Path) -> str:
        return self.tab.say(f"option_{path[-1]}")


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _set_props(element: ui.element, **props: object) -> None:
    for name, value in props.items():
        if element.props.get(name) != value:
            element.props[name] = value
