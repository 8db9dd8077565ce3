"""What is typed into a field, as an option's value; and that value as text again."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pcarank.load import typed_number
from pcarank.messages.errors import DataError
from pcarank.support.writing import written

_SEPARATORS = re.compile("[,，、;；\t]")


class Notation(NamedTuple):
    read: Callable[[str], Any]
    """Raises a `DataError` for text that it cannot read."""
    write: Callable[[Any], str] = written


def number(text: str) -> int | float:
    if (value := typed_number(text)) is None:
        raise DataError("app.not_a_number", text=text)
    return int(value) if value.is_integer() else value


def words(text: str) -> list[str]:
    return [word for part in _SEPARATORS.split(text) if (word := part.strip())]


def pairs(text: str) -> dict[str, str]:
    """`a=1; b=2`."""
    parts = [
        re.split("[=＝]", part, maxsplit=1) for part in re.split("[;；]", text) if part.strip()
    ]
    if not all(len(part) == 2 and all(map(str.strip, part)) for part in parts):
        raise DataError("app.not_pairs", text=text)
    return {name.strip(): value.strip() for name, value in parts}


def _count(text: str) -> int:
    if isinstance(value := number(text), float):
        raise DataError("app.not_whole", text=text)
    return value


def _share(text: str) -> float:
    """85%, 85 and 0.85 are the same."""
    value = number(text)
    if not 0 < value <= 100:
        raise DataError("app.not_a_share", text=text)
    return value / 100 if value >= 1 or re.search("[%％]", text) else value


def _rows(text: str) -> int | list[int]:
    ends = re.split("[-–~至到]", unicodedata.normalize("NFKC", text))
    return [*map(_count, ends)] if len(ends) == 2 and all(ends) else _count(text)


def _listed(values: Any) -> str:
    return ", ".join(map(written, values))


def _conditions(where: Mapping[str, Any]) -> str:
    return "; ".join(f"{column}={_listed(levels)}" for column, levels in where.items())


TEXT = Notation(str)
NUMBER = Notation(number)
COUNT = Notation(_count)
SHARE = Notation(_share, lambda share: f"{100 * share:.10g}%")
ROWS = Notation(_rows, lambda rows: str(rows) if isinstance(rows, int) else "{}–{}".format(*rows))
WORDS = Notation(words, _listed)
NUMBERS = Notation(lambda text: [n for w in words(text) for n in map(number, w.split())], _listed)
CONDITIONS = Notation(lambda text: {c: words(of) for c, of in pairs(text).items()}, _conditions)
