"""Rows that are the sum, mean or extreme of other rows, whatever their labels.

The functions take rows × columns, with NaN for a missing value.
"""

import warnings
from typing import NamedTuple

import numpy as np

from pcarank.support.arrays import Bools, Floats, Ints

_PROBED_COLUMNS = 4
_FEWEST_SUMMED = 4


class Subtotals(NamedTuple):
    """Rows that equal the sum of the run of rows above or below them, in two or more columns."""

    rows: Ints
    starts: Ints
    stops: Ints
    share: Floats
    """Of the columns, those in which they do."""
    evidence: Floats
    """−log10 of the chance that some row would."""


def sum_of_the_others(numbers: Floats, sums: Floats, counts: Ints) -> int | None:
    """The row that in several columns is half of `sums`, which add up `counts` values but 0."""
    least = max(2, numbers.shape[1] / 10)
    halves = sums / 2
    # In a sparse column of counts, 2 = 1 + 1 by chance.
    matches = (np.abs(numbers - halves) < 1e-3 * np.abs(halves)) & (counts > _FEWEST_SUMMED)
    row = int(matches.sum(axis=1).argmax())
    return row if matches[row].sum() >= least else None


def subtotals(numbers: Floats) -> Subtotals | None:
    """Runs are sought in the most skewed columns, and then checked in all."""
    values = np.where(np.isfinite(numbers), numbers, 0)
    sums = values.sum(axis=0)
    usable = np.flatnonzero((values.min(axis=0) >= 0) & (sums > 0))
    if len(usable) < 2:
        return None
    skewed = usable[np.argsort(-values.max(axis=0)[usable] / sums[usable])]
    probed = skewed[:: max(len(skewed) // (2 * _PROBED_COLUMNS), 1)][:_PROBED_COLUMNS]
    rows, starts, stops = _runs(values[:, probed])
    if not len(rows):
        return None
    totals = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    own, units = values[rows], _last_digits(values)
    error = np.abs(totals[stops] - totals[starts] - own)
    rounding = units * ((stops - starts + 1) / 2)[:, None] + 1e-9 * np.abs(own)
    matches = (error <= np.minimum(rounding, 0.01 * own + units)) & (own >= 20 * units)
    chances = np.where(matches, (2 * error + units) / np.where(matches, own, 1), 1)
    evidence = -np.log10(chances.clip(1e-12, 1)).sum(axis=1) - np.log10(2 * len(values))
    share = matches.sum(axis=1) / np.maximum((own != 0).sum(axis=1), 1)
    kept = matches.sum(axis=1) >= 2
    return Subtotals(rows[kept], starts[kept], stops[kept], share[kept], evidence[kept])


def is_statistic(row: Floats, others: Floats, extremes: bool = True) -> bool:
    """Whether in most columns the row is the others' mean or, with `extremes`, any statistic."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        spread = np.nanstd(others, axis=0, ddof=1)
        statistics = [np.nanmean(others, axis=0)]
        if extremes:
            statistics += [
                f(others, axis=0) for f in (np.nanmin, np.nanmax, np.nanmedian, np.nanstd)
            ]
            statistics.append(spread)
        tolerance = np.minimum(0.51 * _last_digits(row[None]) + 1e-9 * spread, 0.03 * spread)
        matches = (np.abs(np.array(statistics) - row) <= tolerance) & (spread > 0)
    return bool(matches.sum(axis=1).max() >= max(2, 2 / 3 * np.sum((row == row) & (spread > 0))))


def dominates(row: Floats, others: Floats, times: float = 1.5) -> bool:
    """Whether in several columns the row is far above all the others, as a sum would be."""
    largest = np.fmax.reduce(others, initial=0)
    return bool(np.sum((row >= times * largest) & (largest > 0)) >= max(2, len(row) / 10))


def is_typical(row: Floats, others: Floats) -> bool:
    """Whether nearly every value lies near the middle, as a weighted mean does, or far above."""
    low, high = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=-np.inf)
    present = (others == others).sum(axis=0)
    below = (others < row).sum(axis=0) / present
    fits: Bools = ((below >= 0.2) & (below <= 0.8)) | (row > 1.5 * high)
    known = (row == row) & (high > low)
    return bool(known.any() and fits[known].mean() >= 0.8)


def _runs(values: Floats) -> tuple[Ints, Ints, Ints]:
    """Each row that is nearly the sum of a run beside it in one column, with the run's bounds."""
    # The columns are put end to end, each scaled to add up to 1, and searched in one go.
    n, own = len(values), (values / values.sum(axis=0)).T.ravel()
    totals, places = np.concatenate([[0], own.cumsum()]), np.arange(len(own))
    first, slack = places - places % n, 0.01 * own
    starts = np.maximum(_nearest(totals, totals[:-1] - own), first)
    stops = np.minimum(_nearest(totals, totals[1:] + own), first + n)
    above = (np.abs(totals[:-1] - totals[starts] - own) < slack) & (places - starts > 1)
    below = (np.abs(totals[stops] - totals[1:] - own) < slack) & (stops - places > 2)
    found = np.hstack(
        [
            np.array([places, starts, places])[:, above],
            np.array([places, places + 1, stops])[:, below],
        ]
    )
    found -= first[found[0]]
    return found[0], found[1], found[2]


def _nearest(ascending: Floats, targets: Floats) -> Ints:
    return np.searchsorted((ascending[1:] + ascending[:-1]) / 2, targets)


def _last_digits(values: Floats) -> Floats:
    """For each column, the unit of the last decimal that its first rows have."""
    first = np.nan_to_num(values[:50]).clip(-1e12, 1e12)
    scaled = first * 10.0 ** np.arange(7)[:, None, None]
    is_whole = (np.abs(scaled - scaled.round()) <= 1e-6 + 1e-12 * np.abs(scaled)).all(axis=1)
    units: Floats = 10.0 ** -np.where(is_whole.any(axis=0), is_whole.argmax(axis=0), 7)
    return units
