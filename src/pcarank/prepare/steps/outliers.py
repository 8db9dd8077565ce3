"""The JRC's rule for outliers: an indicator fails on its skewness and kurtosis together."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from pcarank.prepare.steps.base import Values
from pcarank.prepare.steps.filling import cells_where
from pcarank.prepare.steps.tails import Beyond
from pcarank.prepare.steps.two_valued import has_levels
from pcarank.support.arrays import Bools, Floats, Ints

MOST_SKEWNESS, MOST_KURTOSIS, MOST_MOVED = 2, 3.5, 5


class Treatment(NamedTuple):
    low: float
    high: float
    """Where it is clipped; infinite for an end that is not."""
    passes: bool
    extremes: tuple[float, float]


class Shapes:
    """Each indicator's power sums, with its extreme values apart so that they can be moved."""

    def __init__(self, values: Values) -> None:
        sample = (
            np.sort(values.sample, axis=0)
            if len(values.sample)
            else np.zeros((1, len(values.names)))
        )
        self._origin = sample[len(sample) // 2]
        low = np.minimum(_distinct_at(sample, MOST_MOVED), self._origin)
        high = np.maximum(_distinct_at(sample[::-1], MOST_MOVED), self._origin)
        # Fourth powers of large or tiny values would leave the range of floats.
        self._unit = np.where((spread := sample[-1] - sample[0]) > 0, spread, 1)
        self._bounds = np.stack([low, high])
        task = partial(_clipped_powers, self._bounds, self._origin, self._unit)
        self._found = values.reduce_fitted(task, Beyond.merge)

    def failing(self) -> Ints:
        """An indicator with two values has no outliers, however rare one of them is."""
        found = self._found
        columns, tails = np.concatenate(found.columns), np.concatenate(found.values)
        powers = self._moved(columns, tails, tails)
        sums = found.sums + [np.bincount(columns, of, len(self._unit)) for of in powers]
        suspects = np.flatnonzero(_fails(*_skewness_and_kurtosis(found.n_rows, sums)))
        return np.array([j for j in suspects.tolist() if len(self._known(j)) > 2], np.intp)

    def treatment(self, column: int) -> Treatment:
        """Move the highest or lowest value to the next, until it passes or enough have moved."""
        tails, known = self._tails[column], self._known(column)
        first, last, moved = 0, len(known) - 1, np.zeros(2)
        while True:
            clipped = np.clip(tails, known[first], known[last])
            sums = self._found.sums[:, column] + self._moved(column, tails, clipped).sum(axis=1)
            skewness, kurtosis = _skewness_and_kurtosis(self._found.n_rows, sums)
            passes = not _fails(skewness, kurtosis) or last - first < 2
            if passes or moved.sum() >= MOST_MOVED:
                low = known[first] if first else -np.inf
                high = known[last] if last < len(known) - 1 else np.inf
                return Treatment(low, high, passes, (known[0], known[-1]))
            first, last = (first, last - 1) if skewness >= 0 else (first + 1, last)
            moved[:] = (tails < known[first]).sum(), (tails > known[last]).sum()

    @cached_property
    def _tails(self) -> list[Floats]:
        return self._found.by_column()

    def _known(self, column: int) -> Floats:
        """Its distinct values, but for those between the bounds."""
        return np.unique([*self._tails[column], *self._bounds[:, column], self._origin[column]])

    def _moved(self, columns: Ints | int, tails: Floats, places: Floats) -> Floats:
        """(4, values): what the sums gain as each tail value goes from its bound to its place."""
        origin, unit = self._origin[columns], self._unit[columns]
        at_bounds = np.clip(tails, *self._bounds[:, columns])
        with np.errstate(over="ignore"):
            return _powers((places - origin) / unit) - _powers((at_bounds - origin) / unit)


def outlying(values: Values) -> tuple[Shapes, Ints]:
    """The indicators that fail the rule, apart from categories, which have no outliers."""
    shapes = Shapes(values)
    failing = shapes.failing()
    return shapes, failing[~has_levels(values)[failing]] if len(failing) else failing


def _powers(values: Floats) -> Floats:
    squares = values * values
    return np.stack([values, squares, squares * values, squares * squares])


def _distinct_at(ordered: Floats, number: int) -> Floats:
    """Each column's distinct value of that number from 0, or its last."""
    passed = np.cumsum(ordered[1:] != ordered[:-1], axis=0, dtype=np.int16)
    rows = np.minimum((passed < number).sum(axis=0) + 1, len(ordered) - 1)
    found: Floats = ordered[rows, np.arange(ordered.shape[1])]
    return found


def _clipped_powers(
    bounds: Floats, origin: Floats, unit: Floats, values: Floats, weights: Floats | None, start: int
) -> Beyond:
    clipped = np.clip(values.T, bounds[0, :, None], bounds[1, :, None], order="C")
    columns, rows = cells_where(clipped != values.T)
    clipped -= origin[:, None]
    clipped *= 1 / unit[:, None]
    squares, ones = clipped * clipped, np.ones(len(values))
    sums = clipped @ ones, squares @ ones, np.vecdot(squares, clipped), np.vecdot(squares, squares)
    return Beyond(len(values), (columns,), (values[rows, columns],), np.array(sums))


def _skewness_and_kurtosis(n: int, sums: Floats) -> tuple[Floats, Floats]:
    """As Excel and pandas compute them, from the sums of the first four powers."""
    with np.errstate(all="ignore"):
        count = np.float64(n if n > 3 else np.nan)
        mean, second, third, fourth = sums / count
        variance = second - mean**2
        skewness = (third - 3 * mean * second + 2 * mean**3) / variance**1.5
        kurtosis = (fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4) / variance**2
        return (
            skewness * np.sqrt(count * (count - 1)) / (count - 2),
            ((count + 1) * (kurtosis - 3) + 6) * (count - 1) / ((count - 2) * (count - 3)),
        )


def _fails(skewness: Floats, kurtosis: Floats) -> Bools:
    return (np.abs(skewness) >= MOST_SKEWNESS) & (kurtosis >= MOST_KURTOSIS)
