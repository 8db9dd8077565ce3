"""The rows that a reader means by "the ranking": in a panel, those of its last period."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pcarank.support.writing import label_text


class Standing(NamedTuple):
    """The ranked rows of a table in the ranking's order; of a panel, those of its last period."""

    rows: pd.DataFrame
    period: str | None
    start: int
    """The place of the first of them in the table."""


def standing(table: pd.DataFrame) -> Standing:
    ranked = table.iloc[: table["rank"].count() or None]
    if not isinstance(ranked.index, pd.MultiIndex):
        return Standing(ranked, None, 0)
    periods = np.asarray(ranked.index.codes[1])
    start = int((periods == periods[-1]).argmax())
    return Standing(ranked.iloc[start:].droplevel(1), label_text(ranked.index[-1][1]), start)
