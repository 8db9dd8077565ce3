"""Finding rows of totals and averages, which would otherwise win the ranking."""

import operator
import re

import numpy as np

from pcarank.infer.roles import Roles
from pcarank.support.arrays import Floats, Ints
from pcarank.support.strings import tidy_name
from pcarank.table.cells import Mark
from pcarank.table.table import Table
from pcarank.table.tally import Kind

_SUMS = "合计|总计|小计|共计|总和|合計|總計|小計|total|totals|subtotal|sub-total"
_OTHERS = (
    "平均|平均值|平均数|平均分|平均水平|均值|中位数|最大值|最小值|标准差|汇总|总体"
    "|全国|全國|全省|全市|全县|全区|全部|世界|全球|average|avg|mean|median|maximum|minimum|sum"
    "|overall|all|world|national|nationwide|gesamt|insgesamt|summe"
)
_WORD = rf"(?i)(?:(?:.{{0,8}}|.{{1,30}}[\s,])(?:{_SUMS})|{_OTHERS}|.{{1,30}}(?: average|平均|均值))"
_TOTAL = rf"{_WORD}\s*(?:[(（][^()（）]*[)）])?[\s:：*.]*"
_SAMPLED_ROWS = 1000


def find_totals(table: Table, roles: Roles) -> Ints:
    """The rows whose names say so, and a first or last row that is the sum of the others."""
    n = table.n_rows
    rows = np.union1d(np.arange(min(n, _SAMPLED_ROWS)), np.arange(max(n - _SAMPLED_ROWS, 0), n))
    found = np.zeros(n, bool)
    for position in (
        roles.id,
        *(c for c, mark in table.tally.first if mark == Mark.WORD and c < 3),
    ):
        labels = {x for x in table.labels(position, rows).tolist() if isinstance(x, str)}
        if words := [label for label in labels if re.fullmatch(_TOTAL, tidy_name(label))]:
            named = table.labels(position).isin(words)
            if position != roles.id:
                named &= table.labels(roles.id).isna() | (table.kinds[position] == Kind.NUMBER)
            found |= named & (2 * named.sum() <= n)
    kept, columns = np.flatnonzero(~found), np.flatnonzero(table.kinds == Kind.NUMBER)
    if len(kept) >= 5:
        sample = np.nan_to_num(table.take(columns, rows[~found[rows]]))
        for row, own in ((kept[-1], sample[-1]), (kept[0], sample[0])):
            largest = (np.abs(own) >= np.abs(sample).max(axis=0)) & ((sample != 0).sum(axis=0) > 3)
            if largest.sum() >= (least := max(2, len(columns) / 10)):
                sums = table.reduce(columns, _sums, operator.add)
                halves = (sums - np.nansum(table.take(columns, np.flatnonzero(found)), axis=0)) / 2
                found[row] = (
                    np.sum(largest & (np.abs(own - halves) < 1e-3 * np.abs(halves))) >= least
                )
    return np.flatnonzero(found)


def _sums(block: Floats, start: int) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.nansum(block, axis=0))
