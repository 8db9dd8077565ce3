"""How the label columns of a table depend on one another."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pcarank.infer.headers import header_words
from pcarank.infer.words import pattern
from pcarank.support.arrays import Ints
from pcarank.table.table import Table


class Keys:
    """A column is a position, or `None` for the index. Each is gathered once, when first needed."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._factorised = cache(table.factorize)

    def codes(self, column: int | None) -> Ints:
        return self._factorised(column)[0]

    def levels(self, column: int | None) -> "pd.Index[Any]":
        return self._factorised(column)[1]

    def count(self, column: int | None) -> int:
        return len(self.levels(column))

    def is_headed(self, column: int | None, kind: str) -> bool:
        """`kind` is a list of `words/shapes.toml`."""
        return is_headed(
            self.levels(None).name if column is None else self.table.names[column], kind
        )

    def determine(self, columns: Sequence[int | None], other: int) -> bool:
        """Whether rows that agree in `columns` agree in `other`."""
        if other in columns:
            return True
        # Fewer labels cannot tell more apart.
        if math.prod(self.count(column) + 1 for column in columns) < self.count(other):
            return False
        key, count = self._combined(columns)
        seen = np.empty(count, self.codes(other).dtype)
        seen[key] = self.codes(other)
        return bool(np.array_equal(seen[key], self.codes(other)))

    def are_alike(self, first: int, second: int) -> bool:
        """As a name and its code are."""
        if first == second:
            return True
        return self.count(first) == self.count(second) and self.determine([first], second)

    def repeats(self, columns: Sequence[int | None]) -> int:
        """How many rows have the labels of an earlier one."""
        key, count = self._combined(columns)
        is_used = np.zeros(count, bool)
        is_used[key] = True
        return len(key) - int(np.count_nonzero(is_used))

    def _combined(self, columns: Sequence[int | None]) -> tuple[Ints, int]:
        """A number for each row's labels, and a bound on these that is in step with the rows."""
        key, count = np.zeros(self.table.n_rows, np.intp), 1
        for column in columns:
            key *= self.count(column) + 1
            key += self.codes(column) + 1
            count *= self.count(column) + 1
            if count > 4 * len(key):
                key, distinct = pd.factorize(key)
                count = len(distinct)
        return key, count


def is_headed(header: object, kind: str) -> bool:
    return bool(pattern(f"shapes.{kind}").fullmatch(header_words(str(header))))
