"""Checks of one option's value, which name the option and what it takes."""

import math
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar

from pcarank.messages.errors import DataError, suggestion

Choice = TypeVar("Choice")


def invalid(option: str, value: object, expected: str) -> DataError:
    return DataError(f"errors.expected_{expected}", option=option, value=repr(value)[:80])


def known_option(option: str, options: Collection[str]) -> None:
    if option not in options:
        raise DataError("errors.unknown_option", option=option, hint=suggestion(option, options))


def is_number(value: Any) -> bool:
    if isinstance(value, int):
        return not isinstance(value, bool) and abs(value) <= sys.float_info.max
    return isinstance(value, Real) and math.isfinite(value)


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def some_text(option: str, value: object) -> str:
    if not isinstance(value, str) or not value:
        raise invalid(option, value, "text")
    return value


def is_flag(value: object) -> bool:
    # NumPy's boolean has the same name, and importing NumPy would slow `--help`.
    return type(value).__name__ == "bool"


def flag(option: str, value: object) -> bool:
    if not is_flag(value):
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
