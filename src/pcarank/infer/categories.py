"""The levels that a column of categories holds, whether as text, categories or labelled codes."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from pcarank.formats.variables import Variable
from pcarank.infer.words import as_words, pattern
from pcarank.messages.errors import DataError, suggestion
from pcarank.messages.remedies import Remedy
from pcarank.spec.levels import Level, Levels
from pcarank.spec.names import folded
from pcarank.support.arrays import Counts
from pcarank.support.writing import label_text
from pcarank.table.cells import Mark, parse_columns
from pcarank.table.table import Table

MOST_LEVELS = 100
_MOST_SPELLINGS = 100_000
_ANSWERS = ("none", "空")
"""Missing among numbers, but an answer to "which toilet?"."""


class Categories:
    """The distinct cells of one column, each as a level or as `None` for a missing value."""

    def __init__(
        self, table: Table, position: int, variable: Variable, missing_codes: Collection[float]
    ) -> None:
        self._name = table.names[position]
        self._cell_of, self._cells = table.factorize(position)
        self._missing_codes = missing_codes
        self._code_of = {folded(v): k for k, v in variable.value_labels.items()}
        self._labels, self._decimal = variable.value_labels, table.decimal
        if len(self._cells) > _MOST_SPELLINGS:
            raise self._too_many(len(self._cells))
        self._levels = self._parsed(self._cells.tolist())

    @property
    def unanswered(self) -> list[str]:
        """Labels such as "don't know", which count as missing values."""
        return [level.name for level in self._levels if level and _is_no_answer(level.name)]

    def levels(self, is_ordinal: bool, order: Sequence[Hashable] = ()) -> Levels:
        if order:
            return Levels(self._name, self._in_order(order), True)
        found = [level for level in self._levels if level and not _is_no_answer(level.name)]
        if getattr(self._cells, "ordered", False):
            places = dict(zip(self._levels, self._cells.codes, strict=True))  # type: ignore[attr-defined]
            found.sort(key=places.__getitem__)
        elif all(level.code is not None for level in found):
            found.sort(key=lambda level: (level.code, level.name))
        elif is_ordinal:
            raise DataError(
                "categories.no_order", column=self._name, levels=[f.name for f in found]
            )
        else:
            found.sort(key=_natural_order)
        distinct: dict[Hashable, Level] = {}
        for level in found:
            distinct.setdefault(folded(level.name) if level.code is None else level.code, level)
        if (
            len(distinct) > MOST_LEVELS
            or 2 * MOST_LEVELS > len(distinct) == len(self._cell_of) > 12
        ):
            raise self._too_many(len(distinct))
        names = Counter(folded(level.name) for level in distinct.values())
        levels = (
            level._replace(name=f"{level.name} ({level.code:g})")
            if names[folded(level.name)] > 1
            else level
            for level in distinct.values()
        )
        return Levels(self._name, tuple(levels), is_ordinal)

    def codes(self, levels: Sequence[Level]) -> tuple[Counts, list[str]]:
        """Each row's place among `levels`, or -1; and the labels that are not among them."""
        places = self._places(levels)
        pairs = zip(self._levels, places, strict=True)
        unseen = [own.name for own, at in pairs if own and at < 0 and not _is_no_answer(own.name)]
        return np.array([*places, -1], np.int8)[self._cell_of], unseen

    def _places(self, levels: Sequence[Level]) -> list[int]:
        by_name = {folded(level.name): place for place, level in enumerate(levels)}
        by_code: dict[float | None, int] = {
            level.code: place for place, level in enumerate(levels) if level.code is not None
        }

        def place_of(own: Level) -> int:
            place = by_name.get(folded(own.name), by_code.get(own.code, -1))
            # Another survey may give the code to something else.
            names = (folded(own.name), folded(levels[place].name)) if levels else ("", "")
            are_labels = own.code in self._labels and names[1] != label_text(own.code)
            return -1 if are_labels and not names[1].startswith(names[0]) else place

        return [-1 if own is None else place_of(own) for own in self._levels]

    def _in_order(self, order: Sequence[Hashable]) -> tuple[Level, ...]:
        texts = [label_text(level) for level in order]
        levels = [
            level or Level(text, None)
            for level, text in zip(self._parsed(texts), texts, strict=True)
        ]
        if len({folded(level.name) for level in levels}) < len(levels) or len(levels) > MOST_LEVELS:
            raise DataError("categories.repeated_level", column=self._name, limit=MOST_LEVELS)
        if unlisted := self.codes(levels)[1]:
            hint = suggestion(unlisted[0], texts)
            raise DataError("categories.unlisted", column=self._name, levels=unlisted, hint=hint)
        return tuple(levels)

    def _parsed(self, cells: Sequence[Any]) -> list[Level | None]:
        texts = [" ".join(label_text(cell).split()) for cell in cells]
        decimal = self._decimal if all(isinstance(cell, str) for cell in cells) else "."
        (numbers,), (marks,) = parse_columns([pa.array(texts, pa.string())], len(texts), decimal)
        found: list[Level | None] = []
        for text, number, mark in zip(texts, numbers.tolist(), marks.tolist(), strict=True):
            code = self._code_of.get(folded(text))
            if mark == Mark.NUMBER or (mark == Mark.YES_NO and code is None):
                code = number
                text = str(
                    self._labels.get(code, label_text(code) if mark == Mark.NUMBER else text)
                )
            is_blank = mark in (Mark.BLANK, Mark.MISSING) and text.casefold() not in _ANSWERS
            code = float(code) if isinstance(code, int | float) else None
            found.append(None if is_blank or code in self._missing_codes else Level(text, code))
        return found

    def _too_many(self, count: int) -> DataError:
        remedy = Remedy("remedies.exclude", {"exclude": [self._name]})
        return DataError("categories.too_many_levels", remedy, column=self._name, count=count)


def _is_no_answer(text: str) -> bool:
    return bool(pattern("answers.no_answer").fullmatch(as_words(text).lstrip("0123456789 ")))


def _natural_order(level: Level) -> list[str]:
    return [
        part.zfill(20 * part.isdecimal()) for part in re.split(r"(\d+)", folded(level.name))
    ] + [level.name]
