"""The options of a study: checked here, whichever interface they come from."""

import os
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any

from pcarank.messages import Text
from pcarank.messages.errors import DataError, nearest
from pcarank.spec.checks import (
    as_mapping,
    flag,
    invalid,
    is_flag,
    is_list,
    is_number,
    known_option,
    one_of_any_case,
    some_text,
    whole_number,
)
from pcarank.spec.hierarchy import (
    Dimensions,
    branches,
    check_weights,
    checked_dimensions,
    in_lasting_order,
)
from pcarank.spec.robustness import checked_settings

Column = Hashable
Direction = str | float | tuple[float, float]

CHOICES = {
    "method": ("abs", "squared", "oecd", "composite", "factor", "sum", "equal"),
    "rotation": ("varimax", "none"),
    "convention": ("standard", "textbook", "mathmodels", "princomp"),
    "missing": ("skip", "error", "mean", "median", "interpolate", "group-mean"),
    "scaling": ("zscore", "minmax"),
    "correlation": ("pearson", "polychoric"),
}
BLENDING_METHODS = ("composite", "factor", "sum")
"""Those that sum the components' scores, and so depend on their signs."""
TRANSFORMS = ("log", "log1p", "none")
CN_REGIONS = "cn-regions"
SHAPES = ("table", "long", "periods-across", "units-across")
RULES = ("kaiser", "elbow", "parallel", "all")
MOST_GRADES = 100
EVERY_COLUMN = "*"
_SINGLE_COLUMNS = ("id", "time", "row_weights", "group", "series", "values")
DESCRIPTIONS = ("labels", "units", "definitions")
_UNSAID_DEFAULTS = {
    "keep_totals": False,
    "unscaled": False,
    "rescale_dimensions": True,
    "scaling": "zscore",
    "correlation": "pearson",
}
_SIGN_MEANT_BY = {
    **dict.fromkeys(("+", "benefit", "positive", "max", "正向"), "+"),
    **dict.fromkeys(("-", "cost", "negative", "min", "负向", "逆向"), "-"),
}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. `None` leaves the choice to the reader."""

    sheet: str | int | tuple[str | int, ...] | None = None
    """A sheet's name or its number from 1, several of them, or `*` for all."""
    header_row: int | tuple[int, int] | None = None
    """The header's line or sheet row, from 1 as the user sees it, or its first and last; 0 for
    no header."""
    transpose: bool | None = None
    """Whether indicators are in rows. Left unset, a file that looks so gets a suggestion."""
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    shape: str | None = None
    series: Column | None = None
    values: Column | None = None
    where: Mapping[Column, tuple[Hashable, ...]] = field(default_factory=dict)
    keep_totals: bool = False
    drop_rows: tuple[Hashable, ...] = ()
    keep_rows: tuple[Hashable, ...] = ()
    missing_codes: Mapping[Column, tuple[float, ...]] = field(default_factory=dict)
    """By column, or under `EVERY_COLUMN` for all indicators."""


@dataclass(frozen=True)
class Spec:
    """Checked options. `Spec.of` makes one; `pcarank.evaluate` describes each field."""

    id: Column | None = None
    time: Column | None = None
    row_weights: Column | None = None
    columns: tuple[Column, ...] | None = None
    exclude: tuple[Column, ...] = ()
    carry: tuple[Column, ...] = ()
    unscaled: tuple[Column, ...] | bool = False
    method: str = "abs"
    components: int | float | str = 0.85
    rotation: str = "varimax"
    convention: str = "standard"
    missing: str = "skip"
    grades: int | tuple[float, ...] | None = None
    seed: int = 0
    directions: Mapping[Column, Direction] = field(default_factory=dict)
    dimensions: Dimensions = field(default_factory=dict)
    dimension_weights: Mapping[str, float] = field(default_factory=dict)
    rescale_dimensions: bool = True
    indicators: Any = field(default=None, compare=False)
    """A path or a frame; once it is read, an `IndicatorSheet`."""
    per: Mapping[Column, Column] = field(default_factory=dict)
    transform: Mapping[Column, str] = field(default_factory=dict)
    winsorize: float | str | None = None
    scaling: str = "zscore"
    group: Column | None = None
    categorical: tuple[Column, ...] = ()
    ordinal: Mapping[Column, tuple[Hashable, ...]] = field(default_factory=dict)
    """Each column's levels from low to high, or none where its codes are in order."""
    correlation: str = "pearson"
    grade_weights: tuple[Column, ...] = ()
    grade_labels: tuple[str, ...] = ()
    component_names: tuple[str, ...] = ()
    clusters: int | None = None
    labels: Mapping[Column, str] = field(default_factory=dict)
    units: Mapping[Column, str] = field(default_factory=dict)
    definitions: Mapping[Column, str] = field(default_factory=dict)
    robustness: Mapping[str, Any] | None = None
    reading: ReadOptions = ReadOptions()

    @classmethod
    def of(cls, **options: object) -> "Spec":
        """Check options as a user gives them. `None` stands for the default."""
        checked: dict[str, Any] = {}
        for key, value in options.items():
            known_option(key, _CHECKS)
            if value is not None:
                checked[key] = _CHECKS[key](key, value)
        reading = ReadOptions(**{key: checked.pop(key) for key in READING if key in checked})
        if labels := checked.get("grade_labels"):
            _check_grade_labels(labels, checked.setdefault("grades", len(labels)))
        if checked.get("grade_weights") and "grades" not in checked:
            raise DataError("categories.weights_without_grades")
        spec = cls(**checked, reading=reading)
        if spec.indicators is None:
            check_weights(spec.dimensions, spec.dimension_weights)
        return spec

    @property
    def dimension_members(self) -> list[Column]:
        return [name for branch in branches(self.dimensions) for name in branch.columns]

    @property
    def named_indicators(self) -> list[Column]:
        """With their denominators, which are measured like them."""
        treated = (*self.directions, *self.transform, *self.per, *self.per.values())
        treated += (*self.categorical, *self.ordinal)
        listed = (
            getattr(self.indicators, "names", ()) if hasattr(self.indicators, "entries") else ()
        )
        return [*(self.columns or ()), *treated, *self.dimension_members, *listed]

    @property
    def given(self) -> dict[str, Any]:
        """Every option, with the user's own names for columns and rows."""
        return {key: value for key, value in vars(self).items() if key != "reading"} | vars(
            self.reading
        )

    def options(self) -> dict[str, Any]:
        """The options that are set, as plain values that `Spec.of`, TOML and JSON take."""
        given = self.given
        given |= {key: str(given[key]) for key in _SINGLE_COLUMNS if isinstance(given[key], tuple)}
        given["dimensions"] = in_lasting_order(self.dimensions)
        if self.robustness is not None:
            given["robustness"] = self.robustness or True
        # What a sheet said is among the other options once it has been applied.
        is_path = isinstance(self.indicators, str | os.PathLike)
        given["indicators"] = os.fspath(self.indicators) if is_path else None
        return {
            key: _plain(value)
            for key, value in given.items()
            if value not in (None, (), {}, _UNSAID_DEFAULTS.get(key))
        }


def _plain(value: object) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        # A tuple within a list can only be a column's name.
        return [str(item) if isinstance(item, tuple) else _plain(item) for item in value]
    return value if isinstance(value, str | int | float) else str(value)


def _column(option: str, value: object) -> Column:
    if isinstance(value, bool) or not isinstance(value, Hashable):
        raise invalid(option, value, "column")
    return value


def _columns(option: str, value: Any) -> tuple[Column, ...]:
    return tuple(_column(option, name) for name in (value if is_list(value) else [value]))


def _direction(column: Column, value: Any) -> Direction:
    if isinstance(value, str):
        word = value.strip().replace("−", "-")
        if word in ("+", "-"):
            return word
        near = nearest(word, _SIGN_MEANT_BY)
        hint = "" if near is None else Text("common.did_you_mean", nearest=_SIGN_MEANT_BY[near])
        raise DataError("errors.bad_direction", column=column, value=repr(value), hint=hint)
    if is_number(value):
        return float(value)
    bounds = list(value) if is_list(value) else []
    if len(bounds) != 2 or not all(map(is_number, bounds)):
        raise DataError("errors.bad_direction", column=column, value=repr(value), hint="")
    low, high = map(float, bounds)
    if low > high:
        raise DataError("errors.reversed_interval", column=column, low=low, high=high)
    return low, high


def _components(option: str, value: Any) -> int | float | str:
    number = value
    if isinstance(value, str):
        typed = value.strip()
        try:
            percent = typed.endswith(("%", "％"))
            number = (
                float(typed[:-1]) / 100
                if percent
                else int(typed)
                if typed.isdigit()
                else float(typed)
            )
        except ValueError:
            return one_of_any_case(option, typed, RULES)
        if percent and number > 1:
            raise invalid(option, value, "components")
    if not is_number(number) or number <= 0 or (number > 1 and number != int(number)):
        raise invalid(option, value, "components")
    return int(number) if isinstance(number, Integral) or number > 1 else float(number)


def _grades(option: str, value: Any) -> int | tuple[float, ...]:
    if isinstance(value, Integral) and 2 <= int(value) <= MOST_GRADES:
        return int(value)
    cuts = list(value) if is_list(value) else []
    usable = all(is_number(cut) and 0 <= cut <= 100 for cut in cuts)
    if not cuts or not usable or len(set(cuts)) < len(cuts):
        raise invalid(option, value, "grades")
    return tuple(sorted(map(float, cuts)))


def _component_names(option: str, value: Any) -> tuple[str, ...]:
    names = tuple(some_text(option, name) for name in (value if is_list(value) else [value]))
    # These head the columns of `component_ranks`.
    headings = [*names, *(f"{name}_rank" for name in names), "score", "rank"]
    if len(set(headings)) < len(headings) or not all(map(str.strip, names)):
        raise DataError("errors.component_names_clash")
    return names


def _header_row(option: str, value: Any) -> int | tuple[int, int]:
    if not is_list(value):
        return whole_number(option, value)
    rows = [whole_number(option, row, least=1) for row in value]
    if len(rows) != 2 or rows[0] > rows[1]:
        raise invalid(option, value, "header_rows")
    return rows[0], rows[1]


def _sheets(option: str, value: Any) -> str | int | tuple[str | int, ...] | None:
    listed = value if is_list(value) else [value]
    sheets = [one if isinstance(one, str) else whole_number(option, one, least=1) for one in listed]
    return tuple(sheets) if len(sheets) > 1 else next(iter(sheets), None)


def _where(option: str, value: Any) -> dict[Column, tuple[Hashable, ...]]:
    return {
        column: tuple(_level(option, level) for level in (of if is_list(of) else [of]))
        for column, of in as_mapping(option, value).items()
    }


def _level(option: str, level: Any) -> Hashable:
    """NumPy's numbers become Python's, which TOML can hold."""
    if not isinstance(level, Hashable):
        raise invalid(option, level, "text")
    return level.item() if is_number(level) and hasattr(level, "item") else level


def _missing_codes(option: str, value: Any) -> dict[Column, tuple[float, ...]]:
    by_column = dict(value.items()) if isinstance(value, Mapping) else {EVERY_COLUMN: value}
    lists = {column: list(of) if is_list(of) else [of] for column, of in by_column.items()}
    if not all(is_number(code) for codes in lists.values() for code in codes):
        raise invalid(option, value, "codes")
    return {
        column: tuple(int(code) if code == int(code) else float(code) for code in codes)
        for column, codes in lists.items()
        if codes or column != EVERY_COLUMN
    }


def _winsorize(option: str, value: Any) -> float | str | None:
    share = value
    if isinstance(value, str):
        typed = value.strip().lower().replace("％", "%")
        if typed in ("jrc", "none"):
            return typed if typed == "jrc" else None
        with suppress(ValueError):
            share = float(typed.removesuffix("%")) / (100 if typed.endswith("%") else 1)
    if not is_number(share) or not 0 <= share < 0.5:
        raise DataError("steps.expected_winsorize", value=repr(value)[:80])
    return float(share) or None


def _ordinal(option: str, value: Any) -> dict[Column, tuple[Hashable, ...]]:
    if not hasattr(value, "items"):
        return dict.fromkeys(_columns(option, value), ())
    if not all(map(is_list, dict(value.items()).values())):
        raise invalid(option, value, "levels")
    return _where(option, value)


def _grade_labels(option: str, value: Any) -> tuple[str, ...]:
    return tuple(some_text(option, str(label).strip()) for label in _columns(option, value))


def _check_grade_labels(labels: tuple[str, ...], grades: int | tuple[float, ...]) -> None:
    count = grades if isinstance(grades, int) else len(grades) + 1
    if len(set(labels)) != len(labels) or not 2 <= len(labels) == count <= MOST_GRADES:
        raise DataError("categories.grade_labels", count=max(count, 2), labels=list(labels))


def _sheet(option: str, value: object) -> object:
    is_table = hasattr(value, "columns") or hasattr(value, "entries")
    if not is_table and not isinstance(value, str | os.PathLike):
        raise DataError("sheet.expected_sheet", value=repr(value)[:80])
    return value


def _by_column(check: Callable[[str, Any], Any]) -> Callable[[str, Any], dict[Column, Any]]:
    return lambda key, value: {c: check(key, of) for c, of in as_mapping(key, value).items()}


def _dimension_weights(option: str, value: object) -> dict[str, float]:
    weights = as_mapping(option, value)
    usable = all(is_number(weight) and weight >= 0 for weight in weights.values())
    if not usable or (weights and not sum(weights.values())):
        raise invalid(option, value, "weights")
    return {str(name): float(weight) for name, weight in weights.items()}


READING = tuple(option.name for option in fields(ReadOptions))
_CHECKS: dict[str, Any] = {
    **dict.fromkeys(_SINGLE_COLUMNS, _column),
    **dict.fromkeys(("columns", "exclude", "carry", "drop_rows", "keep_rows"), _columns),
    **dict.fromkeys(CHOICES, lambda key, value: one_of_any_case(key, value, CHOICES[key])),
    "seed": whole_number,
    "missing_codes": _missing_codes,
    "header_row": _header_row,
    **dict.fromkeys(("transpose", "keep_totals", "rescale_dimensions"), flag),
    **dict.fromkeys(("encoding", "delimiter"), some_text),
    "unscaled": lambda key, value: bool(value) if is_flag(value) else _columns(key, value),
    "directions": lambda key, value: {
        column: _direction(column, direction)
        for column, direction in as_mapping(key, value).items()
    },
    "components": _components,
    "grades": _grades,
    "indicators": _sheet,
    "robustness": lambda key, value: checked_settings(value, _CHECKS),
    **dict.fromkeys(("categorical", "grade_weights"), _columns),
    "ordinal": _ordinal,
    "grade_labels": _grade_labels,
    "per": _by_column(_column),
    "transform": _by_column(lambda key, value: one_of_any_case(key, value, TRANSFORMS)),
    "winsorize": _winsorize,
    **dict.fromkeys(DESCRIPTIONS, _by_column(some_text)),
    "component_names": _component_names,
    "clusters": lambda key, value: whole_number(key, value, least=2),
    "dimensions": checked_dimensions,
    "dimension_weights": _dimension_weights,
    "sheet": _sheets,
    "shape": lambda key, value: one_of_any_case(key, value, SHAPES),
    "where": _where,
    "decimal": lambda key, value: one_of_any_case(key, value, (".", ",")),
}
OPTIONS = tuple(_CHECKS)
