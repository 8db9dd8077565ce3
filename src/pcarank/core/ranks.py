"""Ranks and grades of scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pcarank.support.arrays import Bools, Floats, Ints

_PACKED_FROM = 10_000


def ranked(
    scores: Floats, tolerance: Floats | float, periods: Ints | None = None
) -> tuple[Ints, Ints]:
    """The order of (..., n) finite scores, by period and then best first, and ranks in that order.

    Scores within `tolerance` share the lowest rank.
    """
    is_long = scores.ndim == 1 and len(scores) > _PACKED_FROM
    order = _packed_order(scores) if is_long else np.argsort(scores, axis=-1)[..., ::-1]
    places = np.arange(1, scores.shape[-1] + 1)
    if periods is not None:
        sizes = np.bincount(periods)
        # A stable sort of small integers is a radix sort.
        narrow = periods.astype(np.min_scalar_type(len(sizes)))
        order = _along(order, np.argsort(narrow[order], axis=-1, kind="stable"))
        before = np.repeat(np.cumsum(sizes) - sizes, sizes)
    descending = _along(scores, order)
    tied = descending[..., :-1] - descending[..., 1:] <= tolerance
    if periods is not None:
        tied &= before[1:] == before[:-1]
    ranks = places if scores.ndim == 1 else np.tile(places, (*scores.shape[:-1], 1))
    if tied.any():
        ranks[..., 1:][tied] = 0
        np.maximum.accumulate(ranks, axis=-1, out=ranks)
        if scores.ndim == 1:
            _put_ties_in_input_order(order, ranks, tied)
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
    """The ascending scores that part `classes` classes of equal weight. No cut splits a tie.

    A row's class is set by the share of the weight that lies above it.
    """
    if weights is None:
        descending, above = np.sort(scores)[::-1], np.arange(1.0, len(scores) + 1)
    else:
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


def _packed_order(scores: Floats) -> Ints:
    """Descending order by a plain sort of (rounded score, row) keys, thrice as fast as argsort."""
    row_bits = len(scores).bit_length()
    top, span = scores.max(), np.ptp(scores)
    depths = top - scores
    depths /= span or 1
    depths *= 2.0 ** (62 - row_bits)
    keys = depths.astype(np.int64)
    keys <<= row_bits
    keys |= np.arange(len(scores))
    keys.sort()
    order: Ints = keys & ((1 << row_bits) - 1)
    keys >>= row_bits
    unsettled = _in_a_run(keys[1:] == keys[:-1])
    rows = order[unsettled]
    order[unsettled] = rows[np.argsort(-scores[rows], kind="stable")]
    return order


def _in_a_run(equals_next: Bools) -> Ints:
    return np.flatnonzero(np.append(equals_next, False) | np.append(False, equals_next))


def _along(values: NDArray[Any], order: Ints) -> NDArray[Any]:
    return values.take(order) if order.ndim == 1 else np.take_along_axis(values, order, axis=-1)


def _put_ties_in_input_order(order: Ints, ranks: Ints, tied: Bools) -> None:
    places = _in_a_run(tied)
    order[places] = np.sort(ranks[places] * len(order) + order[places]) % len(order)
