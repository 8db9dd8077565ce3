"""A further column, such as sex, that splits each value of a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pcarank.infer.shapes.keys import Keys, is_headed
from pcarank.infer.shapes.series import by_name
from pcarank.messages.remedies import Remedy
from pcarank.support.writing import label_text

_MOST_LEVELS, _MOST_OFFERED = 120, 4


def splitting_columns(keys: Keys, key: Sequence[int | None], others: Sequence[int]) -> list[int]:
    """The fewest of `others` that tell apart nearly all rows that repeat in `key`; or none."""
    found: list[int] = []
    candidates = [
        p for p in others if 1 < keys.count(p) <= _MOST_LEVELS and not keys.is_headed(p, "remark")
    ]
    repeats = left = keys.repeats(key) if candidates else 0
    while left and candidates:
        after = {p: keys.repeats([*key, *found, p]) for p in candidates}
        best = min(candidates, key=lambda p: (after[p], total_level(keys, p) is None))
        if after[best] == left:
            break
        alike = [p for p in candidates if keys.are_alike(best, p)]
        found.append(by_name(keys, [p for p in alike if total_level(keys, p) is not None] or alike))
        left, candidates = after[best], [p for p in candidates if p not in alike]
    # A few repeats are mistakes, to be named where they stand.
    return found if 20 * repeats >= keys.table.n_rows and 10 * left <= repeats else []


def total_level(keys: Keys, column: int) -> Any:
    """The level that takes in the others, if there is just one."""
    levels = keys.levels(column).tolist()
    totals = [level for level in levels if is_total(level)]
    return totals[0] if len(totals) == 1 else None


def is_total(level: object) -> bool:
    """Some offices put the column's name first: `Sex: Total`."""
    return is_headed(str(level).rpartition(":")[2], "total")


def level_remedies(keys: Keys, column: int) -> list[Remedy]:
    """To keep one level, the commonest first."""
    counts = np.bincount(keys.codes(column) + 1)[1:]
    name, levels = keys.table.names[column], keys.levels(column)[np.argsort(-counts, kind="stable")]
    return [
        Remedy("remedies.where", {"where": {name: x}}, column=name, level=x)
        for x in levels[:_MOST_OFFERED].tolist()
    ]


def joined_periods(keys: Keys, year: int, within: int) -> "pd.Index[Any]":
    """Years and their months or quarters, as one column."""
    parts = keys.levels(within)
    are_quarters = (
        parts.dtype.kind in "iuf" and parts.max() <= 4 and "m" not in str(parts.name).lower()
    )
    shape = "{} {}" if parts.dtype.kind not in "iuf" else "{}Q{}" if are_quarters else "{}-{:0>2}"
    years = keys.levels(year)
    names = [
        shape.format(label_text(y).removesuffix("年"), label_text(p)) for y in years for p in parts
    ]
    has_both = (keys.codes(year) >= 0) & (keys.codes(within) >= 0)
    codes = np.where(has_both, keys.codes(year) * len(parts) + keys.codes(within), -1)
    return pd.Index([*names, None])[codes]
