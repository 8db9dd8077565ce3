"""The values of the page's controls, and the options of `evaluate` that they amount to."""

from collections.abc import Collection, Mapping
from typing import Any

from pcarank.app.columns import SINGLE_ROLES, ColumnEdits, column_options
from pcarank.spec import CHOICES, Column, Spec

_COPIED = (*CHOICES, "seed")
WITH_LEVELS = ("categorical", "ordinal")
WINSORISING = {"none": None, "one": 0.01, "five": 0.05, "jrc": "jrc"}
_WINSORISING_OF = {rule: name for name, rule in WINSORISING.items()}


class Settings:
    """Kept apart from the controls, whose own state Streamlit drops once they are hidden."""

    def __init__(self, spec: Spec) -> None:
        self.columns = ColumnEdits(spec)
        self._orders = spec.ordinal
        self._of_levels: dict[Column, Any] = {}
        """The directions of levels such as floor=tile, which have no row among the columns."""
        self.dimension_weights = dict(spec.dimension_weights)
        self.values: dict[str, Any] = {
            **{option: getattr(spec, option) for option in _COPIED},
            **{"share": 85.0, "count": 2, "classes": 4, "cuts": [60, 80]},
            **_components_controls(spec.components),
            **_grades_controls(spec.grades),
            "covariance": spec.unscaled is True,
            "unscaled": [] if isinstance(spec.unscaled, bool) else list(spec.unscaled),
            "weigh_dimensions": bool(spec.dimension_weights),
            "winsorize": _WINSORISING_OF.get(spec.winsorize, "none"),
            **{option: list(getattr(spec, option)) for option in WITH_LEVELS},
            "robustness": False,
            "figure": "ranking",
        }

    def apply(self, option: str, value: Any) -> None:
        if option == "exclude":
            for name in value:
                self.columns.set(name, "role", "excluded")
        elif option == "directions":
            self._of_levels |= value
            for name, sign in value.items():
                self.columns.set(name, "role", "indicator")
                self.columns.set(name, "direction", "benefit" if sign == "+" else "cost")
        elif option == "categorical":
            self.values[option] = [*self.values[option], *value]
        elif option == "winsorize":
            self.values[option] = _WINSORISING_OF[value]
        elif option in SINGLE_ROLES:
            self.columns.set(value, "role", option)
        else:
            self.values |= (
                _components_controls(value) if option == "components" else {option: value}
            )

    def options(self, guesses: Mapping[Column, str], dummies: Collection[Column]) -> dict[str, Any]:
        """For a table whose columns have these guessed roles, and of which some are `dummies`."""
        values = self.values
        options = column_options(self.columns.choices(guesses), guesses, self.columns.excluded())
        options |= {option: values[option] for option in _COPIED}
        options["winsorize"] = WINSORISING[values["winsorize"]]
        categorical, ordinal = ([c for c in values[key] if c in guesses] for key in WITH_LEVELS)
        options |= {
            "categorical": categorical,
            "ordinal": {c: self._orders.get(c, ()) for c in ordinal},
        }
        options["exclude"] = [c for c in options["exclude"] if c not in (*categorical, *ordinal)]
        undirected = {*categorical, *(c for c in dummies if not self.columns.has_direction(c))}
        options["directions"] = {
            c: way for c, way in options["directions"].items() if c not in undirected
        }
        options["directions"] |= {
            level: way
            for level, way in self._of_levels.items()
            if any(str(level).startswith(f"{c}=") for c in categorical)
        }
        amounts = {"share": values["share"] / 100, "count": values["count"]}
        options["components"] = amounts.get(values["components"], values["components"])
        grades = {"none": None, "classes": values["classes"], "cuts": values["cuts"] or None}
        options["grades"] = grades[values["grades"]]
        unscaled = [name for name in values["unscaled"] if name in options["directions"]]
        options["unscaled"] = values["covariance"] or unscaled
        if values["weigh_dimensions"]:
            options["dimension_weights"] = {
                name: self.dimension_weights.setdefault(name, 1.0) for name in options["dimensions"]
            }
        return options


def _components_controls(components: int | float | str) -> dict[str, Any]:
    if isinstance(components, str):
        return {"components": components}
    if isinstance(components, int):
        return {"components": "count", "count": components}
    return {"components": "share", "share": 100 * components}


def _grades_controls(grades: int | tuple[float, ...] | None) -> dict[str, Any]:
    if grades is None:
        return {"grades": "none"}
    if isinstance(grades, int):
        return {"grades": "classes", "classes": grades}
    return {"grades": "cuts", "cuts": list(grades)}
