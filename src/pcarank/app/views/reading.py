"""The controls for how files are read. One that is left on automatic shows what was decided."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pcarank.app import typed
from pcarank.app.views.form import Form
from pcarank.app.views.parts import box, folded
from pcarank.load import Opened
from pcarank.spec import SHAPES
from pcarank.spec.decisions import Decisions, value_of

_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar", ".": "point"}
_DELIMITER = typed.Notation(str, lambda mark: {"\t": "tab", " ": "space"}.get(mark, mark))


class ReadingControls:
    def __init__(
        self, form: Form, opened: Callable[[], Opened | None], decisions: Callable[[], Decisions]
    ) -> None:
        self._form, self._opened, self._decisions = form, opened, decisions
        self._say, self._sheets = form.tab.say, list[str]()
        with box("fields"):
            with form.when(self._sheet_choices, "field"):
                form.several("sheet", self._sheet_choices)
                form.explain(partial(self._found, "sheet"))
            self._text("header_row", typed.ROWS)
            self._choice("transpose", (False, True))
            self._text("where", typed.CONDITIONS, lambda: self._say("where_example"))
        with folded(self._say("more_reading")), box("fields"):
            with form.when(lambda: not self._sheet_choices(), "field"):
                form.text(("sheet",), typed.Notation(typed.words, _sheet_text))
            self._choice("shape", SHAPES)
            self._text("encoding", typed.TEXT)
            self._text("delimiter", _DELIMITER)
            self._choice("decimal", ".,")
            self._text("series", typed.TEXT)
            self._text("values", typed.TEXT)
            self._text("time", typed.TEXT)
            self._text("drop_rows", typed.WORDS)
            self._text("keep_rows", typed.WORDS)
            form.text(("missing_codes", "*"), typed.NUMBERS, self._say("option_missing_codes"))
            form.flag(
                self._say("option_keep_totals"),
                lambda: form.get("keep_totals"),
                lambda is_on: form.put(("keep_totals",), is_on or None),
            )

    def _sheet_choices(self) -> dict[str, str]:
        """They are remembered, since a wrong choice may leave the workbook unread."""
        if (opened := self._opened()) is not None:
            self._sheets = list(opened.origin.sheets)
        if len(self._sheets) < 2:
            return {}
        return {name: name for name in self._sheets} | {"*": self._say("all_sheets")}

    def _text(self, option: str, notation: typed.Notation, blank: Any = None) -> None:
        with box("field"):
            self._form.text((option,), notation, blank=blank or partial(self._found, option))
            self._form.explain(partial(self._reason, option))

    def _choice(self, option: str, values: Sequence[Any]) -> None:
        def choices() -> dict[Any, str]:
            automatic = self._found(option) or self._say("automatic")
            return {"": automatic} | {value: self._label(option, value) for value in values}

        with box("field"):
            self._form.choice(option, choices)
            self._form.explain(partial(self._reason, option))

    def _found(self, option: str) -> str:
        inferred = [decision for decision in self._decisions() if decision.source == "inferred"]
        value = value_of(inferred, option)
        return "" if value is None else self._say("detected", value=self._label(option, value))

    def _reason(self, option: str) -> str:
        """Any other kind of reason is a note, and is shown as one."""
        reasons = (d.reason for d in self._decisions() if d.subject == option)
        plain = (r for r in reasons if r.key.startswith("reasons.") and r.key != "reasons.given")
        return next((reason.text(self._form.tab.lang) for reason in plain), "")

    def _label(self, option: str, value: Any) -> Any:
        if option == "shape":
            return self._say(f"shape_{value}")
        if option == "transpose":
            return self._say("indicators_in_rows" if value else "indicators_in_columns")
        if option in ("delimiter", "decimal") and value in _MARKS:
            return self._say(f"mark_{_MARKS[value]}")
        return typed.ROWS.write(value) if option == "header_row" else value


def _sheet_text(sheets: Any) -> str:
    return typed.WORDS.write(sheets if isinstance(sheets, list) else [sheets])
