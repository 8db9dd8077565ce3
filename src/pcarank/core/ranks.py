"""Ranks and grades of scores."""

import numpy as np

from pcarank.support.arrays import Floats, Ints


def ranked(
    scores: Floats, tolerance: Floats | float, periods: Ints | None = None
) -> tuple[Ints, Ints]:
    """The order of (..., n) finite scores, by period and then best first, and ranks in that order.

    Scores within `tolerance` share the lowest rank.
    """
    order = np.argsort(-scores, axis=-1)
    if periods is not None:
        sizes = np.bincount(periods)
        # A stable sort of small integers is a radix sort.
        narrow = periods.astype(np.min_scalar_type(len(sizes)))
        order = np.take_along_axis(order, np.argsort(narrow[order], kind="stable"), axis=-1)
        before = np.repeat(np.cumsum(sizes) - sizes, sizes)
    descending = scores.take(order) if scores.ndim == 1 else np.take_along_axis(scores, order, -1)
    tied = descending[..., :-1] - descending[..., 1:] <= tolerance
    if periods is not None:
        tied &= before[1:] == before[:-1]
    ranks = np.arange(1, scores.shape[-1] + 1)
    if scores.ndim > 1:
        ranks = np.tile(ranks, (*scores.shape[:-1], 1))
    if tied.any():
        ranks[..., 1:][tied] = 0
        np.maximum.accumulate(ranks, axis=-1, out=ranks)
        if scores.ndim == 1:
            # Ties go in input order. A stable sort would miss those that differ by rounding.
            in_tie = np.flatnonzero(np.append(tied, False) | np.append(False, tied))
            order[in_tie] = np.sort(ranks[in_tie] * len(order) + order[in_tie]) % len(order)
    if periods is not None:
        ranks -= before
    return order, ranks


def ranks_of(scores: Floats, tolerance: Floats | float, periods: Ints | None = None) -> Ints:
    """The rank of each of (..., n) scores, in their own order."""
    order, ranks = ranked(scores, tolerance, periods)
    in_place = np.empty(order.shape, dtype=np.intp)
    np.put_along_axis(in_place, order, ranks, axis=-1)
    return in_place


def quantile_cuts(scores: Floats, weights: Floats | None, classes: int, tolerance: float) -> Floats:
    """The ascending scores that separate `classes` classes of equal weight. No cut splits a tie.

    A row's class is set by the share of the weight that lies above it.
    """
    weights = np.ones(len(scores)) if weights is None else weights
    scores, weights = scores[weights > 0], weights[weights > 0]
    order = np.argsort(scores)[::-1]
    descending, above = scores[order], np.cumsum(weights[order])
    lowest_in_class = descending[
        np.searchsorted(above, above[-1] * (np.arange(1, classes) / classes - 1e-12))
    ]
    ascending = descending[::-1]
    cuts = []
    for lowest in lowest_in_class[::-1]:
        below = int(np.searchsorted(ascending, lowest - tolerance)) - 1
        cuts.append((lowest + ascending[below]) / 2 if below >= 0 else ascending[0])
    return np.array(cuts)


def grades_of(scores: Floats, cuts: Floats) -> Ints:
    """1 at or above the highest of the ascending cuts, 2 below it, and so on."""
    return len(cuts) + 1 - np.searchsorted(cuts, scores, side="right")
