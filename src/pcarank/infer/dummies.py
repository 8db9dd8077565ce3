"""Finding sets of 0/1 columns of which exactly one is 1 in each row."""

import math
import operator
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pcarank.infer.sample import Sample
from pcarank.support.arrays import Floats, Ints

_MOST_COLUMNS = 3000
_MOST_TRIES = 20_000
_BY_CHANCE = 0.05


class _Overlaps(NamedTuple):
    together: Floats
    """For each two columns, the rows in which both are 1."""
    present: Floats
    others: Floats
    """For each column, its values other than 0 and 1."""

    def merge(self, other: "_Overlaps") -> "_Overlaps":
        return _Overlaps(*map(operator.add, self, other))


def dummy_sets(sample: Sample, positions: Ints) -> list[list[int]]:
    """Among the columns at `positions`. Beside other 0/1 columns, few rows give sets by chance."""
    binary = np.intersect1d(positions, sample.whole)
    if len(binary) >= 2:
        low, high = (extreme[sample.slots(binary)] for extreme in sample.extremes)
        binary = binary[(low >= 0) & (high <= 1)]
    if not 2 <= len(binary) <= _MOST_COLUMNS:
        return []
    overlaps = _overlaps(sample.numbers[:, sample.slots(binary)], 0)
    if not sample.is_whole and any(_covers(overlaps)):
        overlaps = sample.table.reduce(binary, _overlaps, _Overlaps.merge)
    found = list(_covers(overlaps))
    if sum(len(cover) for cover in found if len(cover) > 2) < len(binary):
        found = [cover for cover in found if _is_no_chance(cover, overlaps)]
    return [sorted(binary[cover].tolist()) for cover in found]


def _overlaps(block: Floats, start: int) -> _Overlaps:
    ones, present = (block == 1).astype(np.float32), (block == block).sum(axis=0)
    together = (ones.T @ ones).astype(np.float64)
    return _Overlaps(together, present, present - together.diagonal() - (block == 0).sum(axis=0))


def _covers(overlaps: _Overlaps) -> Iterator[list[int]]:
    """Columns that exclude one another, and whose ones add up to all their rows."""
    counts, tries = overlaps.together.diagonal(), 0
    free = np.argsort(-counts, kind="stable")
    free = free[(counts[free] > 0) & (overlaps.others[free] == 0)]
    while len(free):
        first, free = int(free[0]), free[1:]
        rows = overlaps.present[first]
        pending = [([first], free[overlaps.present[free] == rows])]
        while pending and tries < _MOST_TRIES:
            tries += 1
            chosen, rest = pending.pop()
            rest = rest[overlaps.together[chosen[-1], rest] == 0]
            if not (lacking := rows - counts[chosen].sum()):
                yield chosen
                free = free[~np.isin(free, chosen)]
                break
            if counts[rest].sum() >= lacking:
                pending += [(chosen, rest[1:]), ([*chosen, int(rest[0])], rest[1:])]


def _is_no_chance(cover: list[int], overlaps: _Overlaps) -> bool:
    if len(cover) < 2:
        return False
    rows = overlaps.present[cover[0]]
    shares = overlaps.together.diagonal()[cover] / rows
    exactly_one = (shares / (1 - shares)).sum() * (1 - shares).prod()
    choices = math.comb(len(overlaps.present), len(cover))
    return bool(math.log(choices) + rows * math.log(exactly_one) < math.log(_BY_CHANCE))
