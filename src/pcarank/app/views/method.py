"""The pane of the method. All but the first choices are folded away."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pcarank.app import typed
from pcarank.app.options import dimension_names
from pcarank.app.views.form import Form
from pcarank.app.views.parts import Region, box, folded, hint
from pcarank.app.views.tab import Tab
from pcarank.spec import CHOICES, CN_REGIONS, RULES
from pcarank.spec.robustness import VARIED

# For an option that takes values of several kinds: each kind's first value.
_KINDS: Mapping[str, Mapping[str, Any]] = {
    "components": {"share": 0.85, "count": 2, **{rule: rule for rule in RULES}},
    "winsorize": {"none": None, "share": 0.01, "jrc": "jrc"},
    "grades": {"none": None, "classes": 4, "cuts": [60, 80]},
}
_NOTATIONS = {
    "share": typed.SHARE,
    "count": typed.COUNT,
    "classes": typed.COUNT,
    "cuts": typed.NUMBERS,
}


class MethodPane:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._form = self._new_form()
        self._weights_form = self._new_form()
        with box("fields"):
            with box("wide"):
                self._choice("method")
            self._kinds("components")
        for group, build in {
            "preparation": self._preparation,
            "analysis": self._analysis,
            "dimensions": self._dimensions,
            "classes": self._classes,
            "robustness": self._robustness,
        }.items():
            with folded(tab.say(f"group_{group}")), box("fields"):
                build()

    def redraw(self) -> None:
        names = dimension_names(self._tab.options)
        self._weights.show(partial(self._show_weights, names), names)
        self._form.redraw()
        self._weights_form.redraw()

    def _new_form(self) -> Form:
        return Form(self._tab, lambda: self._tab.options, self._tab.edit)

    def _preparation(self) -> None:
        self._choice("missing")
        self._choice("scaling")
        self._kinds("winsorize")
        form = self._form
        with form.when(lambda: form.get("unscaled") is not True, "wide"):
            form.several("unscaled", self._columns)
        self._flag("covariance", "unscaled", True, None)

    def _analysis(self) -> None:
        for option in ("rotation", "convention", "correlation"):
            self._choice(option)
        self._text("seed", typed.COUNT)
        self._text("component_names", typed.WORDS)

    def _dimensions(self) -> None:
        self._weights = Region("fields wide")
        with self._form.when(lambda: self._form.get("dimensions"), "wide"):
            self._flag("option_rescale_dimensions", "rescale_dimensions", None, False)

    def _show_weights(self, names: list[str]) -> None:
        say = self._tab.say
        hint(say("dimension_weights_why" if names else "no_dimensions")).classes("wide")
        self._weights_form = form = self._new_form()
        for name in names:
            form.text(("dimension_weights", name), typed.NUMBER, name, lambda: say("by_default"))

    def _classes(self) -> None:
        form, say = self._form, self._tab.say
        self._kinds("grades")
        with form.when(
            lambda: any(map(form.get, ("grades", "grade_labels", "grade_weights"))), "fields wide"
        ):
            self._text("grade_labels", typed.WORDS)
            form.several("grade_weights", self._columns)
        groups = {"": say("no_group"), CN_REGIONS: say("cn_regions")}
        with box("field"):
            form.choice("group", lambda: groups | self._columns())
            hint(say("group_why"))
        self._text("clusters", typed.COUNT)
        with box("wide"):
            form.several("carry", self._columns)

    def _robustness(self) -> None:
        form, say = self._form, self._tab.say

        def vary(choices: list[str]) -> None:
            before = form.get("robustness", "vary") or {}
            form.put(("robustness", "vary"), {of: before.get(of, True) for of in choices})

        self._flag("option_robustness", "robustness", True, None)
        hint(say("robustness_why")).classes("wide")
        with form.when(lambda: form.get("robustness"), "fields wide"):
            for key, notation in (
                ("draws", typed.COUNT),
                ("level", typed.SHARE),
                ("top", typed.COUNT),
            ):
                form.text(("robustness", key), notation, blank=self._in_force(key, notation))
            with box("wide"):
                labels = {choice: say(f"robustness.choice_{choice}") for choice in VARIED}
                form.select(
                    say("option_vary"),
                    lambda: labels,
                    lambda: list(form.get("robustness", "vary") or ()),
                    vary,
                    several=True,
                )

    def _in_force(self, key: str, notation: typed.Notation) -> Callable[[], str]:
        def text() -> str:
            checks = self._tab.bench.outcome.checks
            return notation.write(getattr(checks, key)) if checks else self._tab.say("by_default")

        return text

    def _columns(self) -> dict[str, str]:
        return {name: name for name in self._tab.bench.study.columns}

    def _choice(self, option: str) -> None:
        form, say = self._form, self._tab.say
        labels = {choice: say(f"{option}_{choice}") for choice in CHOICES[option]}
        with box("field"):
            form.choice(option, lambda: labels)
            form.explain(lambda: say(f"{option}_{form.get(option)}_why"))

    def _text(self, option: str, notation: typed.Notation) -> None:
        with box("field"):
            self._form.text((option,), notation)
            hint(self._tab.say(f"{option}_why"))

    def _flag(self, label: str, option: str, on: Any, off: Any) -> None:
        def is_on() -> bool:
            value = self._tab.options.get(option)
            return value is on or isinstance(value, dict) or (on is None and value is True)

        put = partial(self._form.put, (option,))
        self._form.flag(self._tab.say(label), is_on, lambda now: put(on if now else off))

    def _kinds(self, option: str) -> None:
        """A list of the kinds, and beside it a field for those that take a number."""
        form, say, kinds = self._form, self._tab.say, _KINDS[option]

        def kind() -> str:
            value = form.get(option)
            alike = (kind for kind, first in kinds.items() if type(first) is type(value))
            return value if isinstance(value, str) else next(alike)

        def is_kind(name: str) -> bool:
            return kind() == name

        def value_if(name: str) -> Any:
            return form.get(option) if is_kind(name) else None

        with box("fields wide"):
            with box("field"):
                labels = {name: say(f"{option}_{name}") for name in kinds}
                label = say(f"option_{option}")
                form.select(label, lambda: labels, kind, lambda of: form.put((option,), kinds[of]))
                form.explain(lambda: say(f"{option}_{kind()}_why"))
            for name in filter(_NOTATIONS.get, kinds):
                with form.when(partial(is_kind, name), "field"):
                    label = say(f"{option}_{name}_field")
                    form.text((option,), _NOTATIONS[name], label, shown=partial(value_if, name))
