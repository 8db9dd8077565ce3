"""Labels of a panel that were typed once and left blank below."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcarank.reading.cells import Mark, Marks
from pcarank.reading.layout import are_years
from pcarank.support.arrays import Floats
from pcarank.support.strings import is_text, matches

_PERIOD = r"^\D{0,3}(?:19|20)\d\d\D{0,3}\d{0,2}\D?\s*$"


def filled_labels(
    columns: Sequence[pa.Array], marks: Marks, values: dict[int, Floats]
) -> dict[int, pa.Array]:
    """The leading column, filled downwards, if only so the next ones tell a panel's rows apart."""
    blank = marks == Mark.BLANK
    leading = np.flatnonzero(~blank.all(axis=1))[:4].tolist()

    def is_period(column: int) -> bool:
        if not is_text(columns[column]):
            return False
        typed = ~blank[column]
        dated = (marks[column] == Mark.DATE) | matches(columns[column], _PERIOD)
        return bool(dated[typed].all()) or (column in values and are_years(values[column][typed]))

    def is_label(column: int) -> bool:
        return bool(np.all(marks[column] >= Mark.BLANK)) or is_period(column)

    filled = {}
    for column in leading[:2]:
        gaps = blank[column]
        if gaps[0] or 3 * gaps.sum() < len(gaps) or np.sum(~gaps) < 2 or not is_label(column):
            continue
        above = np.maximum.accumulate(np.where(gaps, 0, np.arange(len(gaps))))
        for other in leading:
            if other <= column or blank[other].any() or not is_label(other):
                continue
            codes = pc.dictionary_encode(columns[other]).indices.to_numpy()
            repeats = 3 * (codes.max() + 1) <= 2 * len(codes)
            unique_pairs = len(set(zip(above.tolist(), codes.tolist(), strict=True))) == len(codes)
            if repeats and unique_pairs and (is_period(column) or is_period(other)):
                filled[column] = columns[column].take(above)
    return filled
