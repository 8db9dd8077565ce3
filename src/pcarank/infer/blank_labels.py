"""Labels of a panel that were typed once and left blank below."""

from typing import Any

import numpy as np
import pandas as pd

from pcarank.infer.periods import look_like_periods
from pcarank.support.arrays import Ints
from pcarank.table.table import Table
from pcarank.table.tally import Kind

_SAMPLED_ROWS = 1000


def filled_labels(table: Table) -> "dict[int, pd.Index[Any]]":
    """Leading columns, filled downwards, if only so the next ones tell a panel's rows apart."""
    leading = np.flatnonzero(table.kinds != Kind.EMPTY)[:4].tolist()
    filled = {}
    for column in leading[:2] if table.n_rows >= 4 else ():
        if _begins_with_blanks(table, column):
            for other in leading[leading.index(column) + 1 :]:
                if (above := _rows_above(table, column, other)) is not None:
                    filled[column] = table.labels(column, above)
                    break
    return filled


def _begins_with_blanks(table: Table, column: int) -> bool:
    rows = np.arange(min(table.n_rows, _SAMPLED_ROWS))
    if table.kinds[column] == Kind.NUMBER:
        blank = np.isnan(table.take(np.array([column]), rows)[:, 0])
    else:
        blank = np.asarray(table.labels(column, rows).isna())
    return bool(blank.any() and not blank[0] and 4 * blank.sum() >= len(rows))


def _rows_above(table: Table, column: int, other: int) -> Ints | None:
    """For each row, the one whose label it takes; `None` if the two columns make no panel."""
    rows = np.arange(min(table.n_rows, _SAMPLED_ROWS))
    dated = [look_like_periods(table.labels(p, rows)) for p in (column, other)]
    if not any(dated) or any(
        table.kinds[p] == Kind.NUMBER and not is_dated
        for p, is_dated in zip((column, other), dated, strict=True)
    ):
        return None
    blank, codes = np.asarray(table.labels(column).isna()), table.labels(other).factorize()[0]
    numbers, keyed = np.arange(table.n_rows), codes >= 0
    above = np.maximum.accumulate(np.where(blank, 0, numbers))
    pairs = (above * (codes.max() + 1) + codes)[keyed]
    # A few rows, such as of totals, may have no second label.
    is_keyed = 5 * len(pairs) >= 4 * table.n_rows and np.sum(~blank & keyed) >= 2
    repeats = 3 * (codes.max() + 1) <= 2 * len(pairs)
    if is_keyed and repeats and len(pd.unique(pairs)) == len(pairs):
        return np.where(keyed, above, numbers)
    return None
