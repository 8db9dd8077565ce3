"""Checks of one option's value, which name the option and what it takes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar

from pcarank.messages.errors import DataError, suggestion

Choice = TypeVar("Choice")


def invalid(option: str, value: object, expected: str) -> DataError:
    return DataError(f"errors.expected_{expected}", option=option, value=repr(value)[:80])


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and abs(float(value)) < math.inf


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def some_text(option: str, value: object) -> str:
    if not isinstance(value, str) or not value:
        raise invalid(option, value, "text")
    return value


def flag(option: str, value: object) -> bool:
    # NumPy's boolean has the same name, and importing NumPy would slow `--help`.
    if type(value).__name__ != "bool":
        raise invalid(option, value, "flag")
    return bool(value)


def whole_number(option: str, value: Any, least: int = 0) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise DataError("errors.expected_whole", option=option, value=repr(value), least=least)
    return int(value)


def one_of(option: str, value: Choice, choices: Sequence[str]) -> Choice:
    if not isinstance(value, str) or value not in choices:
        hint = suggestion(value, choices)
        raise DataError("errors.bad_choice", option=option, value=str(value), hint=hint)
    return value


def one_of_any_case(option: str, value: object, choices: tuple[str, ...]) -> str:
    """As `one_of`, whatever the case or padding."""
    word = str(value).strip().lower()
    return word if word in choices else one_of(option, str(value), choices)


def as_mapping(option: str, value: Any) -> dict[Any, Any]:
    if not hasattr(value, "items"):
        raise invalid(option, value, "mapping")
    return dict(value.items())
