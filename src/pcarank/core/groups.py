"""Weighted statistics of one variable within groups, which are numbered from 0."""

import numpy as np

from pcarank.support.arrays import Floats, Ints


def group_statistics(values: Floats, weights: Floats, group_of: Ints) -> dict[str, Floats | Ints]:
    """No group is empty. Within each, the weights are rescaled to sum to its count."""
    counts, totals = np.bincount(group_of), np.bincount(group_of, weights)
    means = np.bincount(group_of, weights * values) / totals
    spread = np.bincount(group_of, weights * (values - means[group_of]) ** 2) / totals
    lowest, highest = np.full(len(counts), np.inf), np.full(len(counts), -np.inf)
    np.minimum.at(lowest, group_of, values)
    np.maximum.at(highest, group_of, values)
    sds = np.sqrt(spread * counts / np.where(counts > 1, counts - 1, np.nan))
    return {"n": counts, "mean": means, "sd": sds, "min": lowest, "max": highest}


def between_share(values: Floats, weights: Floats, group_of: Ints, tolerance: float) -> float:
    """η², the share of the sum of squares that lies between groups; NaN if nothing varies."""
    if not len(values) or np.ptp(values) <= tolerance:
        return np.nan
    centred, totals = values - np.average(values, weights=weights), np.bincount(group_of, weights)
    sums = np.bincount(group_of, weights * centred)[totals > 0]
    return min(1.0, float((sums**2 / totals[totals > 0]).sum() / (weights @ centred**2)))
