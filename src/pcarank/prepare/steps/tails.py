"""The ends of each indicator's distribution, from one pass that keeps only the extreme values."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pcarank.prepare.steps.base import Values
from pcarank.prepare.steps.filling import cells_where
from pcarank.support.arrays import Floats, Ints

_SURE = 4.5
"""Standard errors by which a bound from the sample lies inside the quantile."""


@dataclass(frozen=True)
class Beyond:
    """The values that lie strictly outside two bounds per indicator."""

    n_rows: int
    columns: tuple[Ints, ...]
    values: tuple[Floats, ...]
    sums: Floats
    """Whatever else the pass adds up, as (k, indicators)."""

    def merge(self, other: "Beyond") -> "Beyond":
        columns, values = self.columns + other.columns, self.values + other.values
        return Beyond(self.n_rows + other.n_rows, columns, values, self.sums + other.sums)

    def by_column(self) -> list[Floats]:
        """Each ascending."""
        count = self.sums.shape[1]
        columns = np.concatenate(self.columns).astype(np.min_scalar_type(count))
        values = np.concatenate(self.values)[np.argsort(columns, kind="stable")]
        ends = np.cumsum(np.bincount(columns, minlength=count))
        return [np.sort(own) for own in np.split(values, ends[:-1])]


def quantiles(values: Values, share: float) -> Floats:
    """(2, indicators): at `share` and 1 − `share`, as `numpy.quantile` gives them by default."""
    sample, width = np.sort(values.sample, axis=0), len(values.names)
    wider = share + _SURE * np.sqrt(share / max(len(sample), 1))
    while True:
        inner = int(wider * len(sample)) + 1
        if 2 * inner < len(sample):
            bounds = sample[[inner, -1 - inner]]
        else:
            bounds = np.zeros((2, width)) + (np.median(sample, axis=0) if len(sample) else 0)
        found = values.reduce_fitted(partial(_at_or_beyond, bounds), Beyond.merge)
        if not found.n_rows:
            return np.array([[-np.inf], [np.inf]]).repeat(width, axis=1)
        ends = [
            _quantiles_of(found.n_rows, share, tails, own, ties)
            for tails, own, ties in zip(found.by_column(), bounds.T, found.sums.T, strict=True)
        ]
        if not np.isnan(ends).any():
            return np.array(ends).T
        # Rows in order of an indicator can mislead the sample. Bounds at the median cannot fail.
        wider *= 3


def _at_or_beyond(bounds: Floats, values: Floats, weights: Floats | None, start: int) -> Beyond:
    low, high = bounds
    outer = values <= low
    outer |= values >= high
    rows, columns = cells_where(outer)
    found = values[rows, columns]
    at_low, at_high = found == low[columns], found == high[columns]
    ties = [np.bincount(columns[at], minlength=len(low)) for at in (at_low, at_high & ~at_low)]
    strict = ~(at_low | at_high)
    return Beyond(len(values), (columns[strict],), (found[strict],), np.array(ties, np.float64))


def _quantiles_of(n: int, share: float, tails: Floats, bounds: Floats, ties: Floats) -> Floats:
    """NaN where one lies between the bounds, among the values that were not kept."""
    below = int(np.searchsorted(tails, bounds[0]))
    known = np.concatenate([tails[:below], [bounds[0], np.nan, bounds[1]], tails[below:]])
    counts = np.ones(len(known))
    counts[below : below + 3] = ties[0], n - len(tails) - ties.sum(), ties[1]
    places = np.array([share, 1 - share]) * (n - 1)
    neighbours = np.minimum(np.floor(places) + np.array([[0], [1]]), n - 1)
    lower, upper = known[np.searchsorted(np.cumsum(counts), neighbours, side="right")]
    ends: Floats = lower + (places % 1) * (upper - lower)
    return ends
