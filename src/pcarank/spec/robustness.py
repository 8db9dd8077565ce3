"""The settings of the robustness checks, and which of the analyst's choices they vary."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from pcarank.messages.errors import DataError
from pcarank.spec.checks import (
    as_mapping,
    flag,
    invalid,
    is_flag,
    is_list,
    is_number,
    known_option,
    one_of,
    whole_number,
)

VARIED = (
    *("sample", "method", "components", "scaling", "winsorize", "missing"),
    *("indicators", "dimension_weights"),
)
OFFSETS = {"p-1": -1, "p": 0, "p+1": 1}
SETTINGS = ("draws", "level", "seed", "top", "vary")
Checks = Mapping[str, Callable[[str, Any], Any]]


def checked_settings(value: object, checks: Checks) -> dict[str, Any] | None:
    """`checks` are those of the options whose values may be varied."""
    if is_flag(value):
        return {} if value else None
    given = {key: of for key, of in as_mapping("robustness", value).items() if of is not None}
    for key in given:
        known_option(key, SETTINGS)
    level = given.get("level", 0.5)
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise DataError("errors.expected_level", value=repr(level))
    checkers: dict[str, Callable[[Any], Any]] = {
        "draws": lambda of: whole_number("draws", of, least=2),
        "level": float,
        "seed": lambda of: whole_number("seed", of),
        "top": lambda of: whole_number("top", of, least=1),
        "vary": lambda of: _vary(of, checks),
    }
    return {key: checkers[key](of) for key, of in given.items()}


def _vary(value: Any, checks: Checks) -> dict[str, Any]:
    """Each choice has `True`, for its usual values, or those to use."""
    if not hasattr(value, "items"):
        value = dict.fromkeys(map(str, value if is_list(value) else [value]), True)
    found: dict[str, Any] = {}
    for choice, values in value.items():
        one_of("vary", choice, VARIED)
        if is_flag(values) or choice == "sample":
            found |= {choice: True} if flag(choice, values) else {}
        elif choice == "dimension_weights":
            if not is_number(values) or not 0 < values < 1:
                raise invalid(choice, values, "spread")
            found[choice] = float(values)
        else:
            listed = (
                _value(choice, one, checks) for one in (values if is_list(values) else [values])
            )
            # 1 is one component, and 1.0 is all of the variance.
            found[choice] = tuple({repr(one): one for one in listed}.values())
            if not found[choice]:
                raise invalid(choice, values, "values")
    if not found:
        raise invalid("vary", value, "values")
    return found


def _value(choice: str, value: Any, checks: Checks) -> Any:
    if choice == "indicators":
        return checks["id"](choice, value)
    if choice == "components" and isinstance(value, str) and value in OFFSETS:
        return value
    if choice == "winsorize":
        return (None if value is None else checks[choice](choice, value)) or "none"
    return checks[choice](choice, value)
