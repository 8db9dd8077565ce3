"""Finding rows of totals and averages, which would otherwise win the ranking."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcarank.messages import Text
from pcarank.messages.notes import LeftOut, Note
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.support.strings import PADDING, is_blank, raw, tidy_name

_SUMS_ZH = "合计|总计|小计|共计|总和|合計|總計|小計"
_SUMS_EN = "total|totals|subtotal|sub-total"
# These are also ratings, scopes and names, so they count only where they name the row.
_OTHERS_ZH = (
    "平均|平均值|平均数|平均分|平均水平|均值|中位数|最大值|最小值|标准差|汇总|总体"
    "|全国|全國|全省|全市|全县|全区|全部|世界|全球"
)
_OTHERS_EN = (
    "average|avg|mean|median|maximum|minimum|sum|overall|all|world|national|nationwide"
    "|gesamt|insgesamt|summe"
)
_ENDING = r"\s*(?:[(（][^()（）]*[)）])?[\s:：*.]*"
_SUM = re.compile(rf"(?:.{{0,8}}(?:{_SUMS_ZH})|(?:.{{1,30}}[\s,])?(?:{_SUMS_EN})){_ENDING}")
_OTHER = re.compile(
    rf"(?:{_OTHERS_ZH}|.{{1,8}}(?:平均|均值|平均水平)|{_OTHERS_EN}|.{{1,30}} average){_ENDING}"
)
_NO_ROWS = np.empty(0, np.intp)


def find_totals(columns: Sequence[pa.Array]) -> dict[int, str]:
    """The label of each row of totals, by row. `columns` are those that may name rows."""
    found: dict[int, str] = {}
    for position, column in enumerate(columns):
        rows = _rows_with_likely_ending(column)
        if not len(rows):
            continue
        distinct = column.take(rows).dictionary_encode()
        labels = [tidy_name(label) for label in distinct.dictionary.to_pylist()]
        which = distinct.indices.fill_null(len(labels)).to_numpy()
        sums, others = (
            np.array([*(bool(pattern.fullmatch(label.lower())) for label in labels), False])[which]
            for pattern in (_SUM, _OTHER)
        )
        if not (sums | others).any():
            continue
        alone = np.ones(len(rows), bool)
        for other in (*columns[:position], *columns[position + 1 :]):
            alone &= is_blank(other.take(rows))
        chosen = sums | (others & (alone | _names_rows(position, columns)))
        if 2 * chosen.sum() > len(column):
            # A word in most rows is a category, such as "Total" for both sexes.
            chosen &= alone
        named = zip(rows[chosen].tolist(), which[chosen].tolist(), strict=True)
        found = {row: labels[label] for row, label in named} | found
    return dict(sorted(found.items()))


def totals_note(labels: Sequence[str | Text]) -> tuple[Note, ...]:
    distinct = list(dict.fromkeys(labels))
    if not labels:
        return ()
    return (LeftOut("reading.totals", count=len(labels), labels=distinct),)


def _names_rows(position: int, columns: Sequence[pa.Array]) -> bool:
    if position == 0:
        return True
    distinct = [pc.count_distinct(column).as_py() for column in columns]
    return bool(distinct[position] == max(distinct))


def _rows_with_likely_ending(text: pa.Array) -> Ints:
    """A sieve on each label's last two bytes, which spares nearly all rows the patterns."""
    data, bounds = raw(text)
    if len(data) < 2:
        return _NO_ROWS
    pairs = np.ndarray(len(data) - 1, "<u2", data, strides=(1,))
    return np.flatnonzero(_likely_endings().take(pairs[np.maximum(bounds[1:] - 2, 0)]))


@cache
def _likely_endings() -> Bools:
    likely = np.zeros((256, 256), bool)
    words = "|".join((_SUMS_ZH, _SUMS_EN, _OTHERS_ZH, _OTHERS_EN)).split("|")
    for word in (*words, *map(str.upper, words), *PADDING, *")）:：*."):
        *before, last = word.encode()
        likely[last, before[-1] if before else slice(None)] = True
    return likely.ravel()


def row_of_sums(numbers: Floats, rows: Ints) -> int | None:
    """The first or last of `rows`, if in several columns it is the sum of the others."""
    if len(rows) < 5:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        halves = np.nansum(numbers[:, rows], axis=1) / 2
        for row in (rows[-1], rows[0]):
            sums = np.abs(numbers[:, row] - halves) < 1e-3 * np.abs(halves)
            # In a sparse column of counts, 2 = 1 + 1 by chance.
            sums[sums] = np.count_nonzero(np.nan_to_num(numbers[sums][:, rows]), axis=1) > 3
            if sums.sum() >= max(2, len(numbers) / 10):
                return int(row)
    return None
