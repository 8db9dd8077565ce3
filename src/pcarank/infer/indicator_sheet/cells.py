"""What one cell of an indicator sheet says."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from pcarank.infer.words import as_words, pattern
from pcarank.messages import Text
from pcarank.messages.errors import DataError, nearest
from pcarank.spec import Direction

_NUMBER = r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)"
_SIGNS = {"+": "+", "↑": "+", "1": "+", "+1": "+", "-": "-", "--": "-", "↓": "-", "-1": "-"}
_DASHES = str.maketrans("−–—―‐", "-----")
_DIRECTIONS = ("正向", "负向", "逆向", "positive", "negative", "benefit", "cost")
_CODES = (0, 2)
"""Beside 1, either may stand for a cost."""


class Row(NamedTuple):
    place: Text
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def is_one_of(key: str, cell: str) -> bool:
    """Whether the cell is in the list `key` of the sheet's words."""
    text = " ".join(as_words(cell).split())
    spellings = (text, text.replace(" ", "")) if not text.isascii() else (text,)
    return any(map(pattern(f"sheet.{key}").fullmatch, spellings))


def direction_in(cell: str, name: str, row: Row) -> Direction | None:
    text = unicodedata.normalize("NFKC", cell).translate(_DASHES).lower().strip(" '\"()[]")
    if not text:
        return None
    if (found := _direction(text)) is None:
        near = nearest(text, _DIRECTIONS)
        hint = "" if near is None else Text("common.did_you_mean", nearest=near)
        raise DataError(
            "sheet.unknown_direction", value=cell, name=name, place=row.place, hint=hint
        )
    if isinstance(found, tuple) and found[0] > found[1]:
        raise DataError("errors.reversed_interval", column=name, low=found[0], high=found[1])
    return found


def is_direction(cell: str) -> bool:
    return _direction(unicodedata.normalize("NFKC", cell).translate(_DASHES).lower()) is not None


def transform_in(cell: str, name: str, row: Row) -> str:
    for kind in ("log", "log1p", "nothing"):
        if is_one_of(kind, cell):
            return "" if kind == "nothing" else kind
    raise DataError("sheet.unknown_transform", value=cell, name=name, place=row.place)


def _direction(text: str) -> Direction | None:
    if sign := _SIGNS.get(text.removesuffix(".0")):
        return sign
    if not re.search(r"\d", text):
        # 正向(+) says it twice.
        signs = {sign for key, sign in (("benefit", "+"), ("cost", "-")) if is_one_of(key, text)}
        return signs.pop() if signs else None
    numbers = pattern("sheet.target").sub("", text).strip(" :()[]")
    # Excel takes 10:20 for a time of day.
    if found := re.fullmatch(rf"{_NUMBER} *(?::|~|,|-|to|至|到) *{_NUMBER}(?::00)?", numbers):
        return float(found[1]), float(found[2])
    if found := re.fullmatch(rf"=? *{_NUMBER}", numbers):
        # Excel turns =7 into 7.
        return None if text == found[1] and float(text) in _CODES else float(found[1])
    return None
