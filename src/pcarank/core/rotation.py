"""Varimax with Kaiser normalisation.

A few steps of the SVD iteration, which R and most textbooks use, pick the basin. Trust-region
Newton steps converge in it, and a 45° turn of one pair of columns leaves any saddle.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pcarank.core.criterion import Point, centred_squares, dot, keep
from pcarank.core.polar import made_orthogonal, nearest_orthogonal
from pcarank.support.arrays import Bools, Floats

_ZERO_ROW = 1e-8
_OPENING_GROWTH, _OPENING_STEPS = 1e-3, 30
_MOST_STEPS = 1000
_NO_SLOPE = 1e-13
_LAST_STEP = 3e-6
"""A Newton step of this size leaves an error of about its square."""
_FEWEST_IN_LARGE_STACK = 8
_FIRST_RADIUS, _LARGEST_RADIUS = 0.3, 1.0
# With few components the basins are wide, and a first-order step finds the same one as the SVD.
_FEW_COMPONENTS, _EXACT_STEPS_FOR_FEW = 6, 2
# Beyond these, solving with the whole Hessian costs more than conjugate gradients do.
_DIRECT_COMPONENTS, _DIRECT_HESSIAN_CELLS, _DIRECT_PRODUCT_CELLS = 14, 60_000, 2_000_000


def varimax(loadings: Floats) -> Floats:
    """The (..., p, p) rotation that takes (..., m, p) loadings to a varimax optimum."""
    rows = _kaiser_normalised(loadings)
    if _is_large_stack(rows):
        exact = _EXACT_STEPS_FOR_FEW if rows.shape[1] <= _FEW_COMPONENTS else _OPENING_STEPS
        rough: NDArray[Any] = rows.astype(np.float32)
        turn = made_orthogonal(_svd_iteration(rough, _OPENING_GROWTH, _OPENING_STEPS, exact))
    else:
        turn = _svd_iteration(rows, _OPENING_GROWTH, _OPENING_STEPS, _OPENING_STEPS)
    turn = _converge(rows, turn)
    return turn.mT.reshape(*loadings.shape[:-2], *turn.shape[1:])


def varimax_as_in_r(loadings: Floats) -> Floats:
    """The rotation at which R's `varimax` stops, which need not be an optimum."""
    turn = _svd_iteration(_kaiser_normalised(loadings), 1e-5, _MOST_STEPS, _MOST_STEPS)
    return turn.mT.reshape(*loadings.shape[:-2], *turn.shape[1:])


def _is_large_stack(rows: Floats) -> bool:
    """There the way to the optimum is found in single precision, and only its end in double."""
    return len(rows) >= _FEWEST_IN_LARGE_STACK


def _kaiser_normalised(loadings: Floats) -> Floats:
    """As (stack, p, m), with each indicator of unit length or, if it has none to speak of, zero."""
    rows = np.ascontiguousarray(loadings.reshape(-1, *loadings.shape[-2:]).mT)
    lengths = np.sqrt((rows * rows).sum(axis=1, keepdims=True))
    lengths[lengths <= _ZERO_ROW * lengths.max(axis=2, keepdims=True)] = np.inf
    normalised: Floats = rows / lengths
    return normalised


def _svd_iteration(rows: Floats, growth: float, steps: int, exact_steps: int) -> Floats:
    """From the identity, until the sum of singular values grows by less than `growth`."""
    count, p, _ = rows.shape
    turns, members = np.empty((count, p, p)), np.arange(count)
    identity = np.eye(p, dtype=rows.dtype)
    b, columns, needed, turn = rows, rows.mT.copy(), np.zeros(count), identity
    for step in range(steps):
        target = (b * centred_squares(b)) @ columns
        if step < exact_steps:
            # Where the target vanishes, as for two indicators, rounding would pick the turn.
            turn = nearest_orthogonal(target + 1e-12 * identity)
            total = dot(turn, target).ravel()
        else:
            moment = target @ turn.mT
            singular = np.abs(moment.diagonal(axis1=1, axis2=2)) + 1e-6
            angles = (moment - moment.mT) / (singular[:, None] + singular[:, :, None])
            turn, total = _turned(turn, 1.5 * angles, identity), singular.sum(axis=1)
        growing = total > needed
        if (going_on := np.count_nonzero(growing)) < len(members):
            turns[members] = turn
            if not going_on:
                return turns
            members, rows, columns, turn, total = keep(growing, members, rows, columns, turn, total)
        b, needed = turn @ rows, total * (1 + growth)
    turns[members] = turn
    return turns


def _converge(rows: Floats, turn: Floats) -> Floats:
    count, p, m = rows.shape
    turns, members, identity = turn.copy(), np.arange(count), np.eye(p)
    radius = np.full((count, 1, 1), _FIRST_RADIUS)
    point = Point.at(turn @ rows)
    for _ in range(_MOST_STEPS):
        step, is_last = _next_step(point, radius)
        tried = _turned(turn, step, identity)
        if ending := np.count_nonzero(is_last):
            turns[members] = tried
            if ending == len(members):
                return turns
            point = point.take(~is_last)
            members, rows, turn, tried, step, radius = keep(
                ~is_last, members, rows, turn, tried, step, radius
            )
        reached = Point.at(tried @ rows)
        # On a parabola a Newton step gains exactly slope · step.
        gained = reached.value - point.value + _NO_SLOPE * m
        poor = gained < dot(point.slope, step) / 4
        if np.count_nonzero(poor):
            radius = np.where(poor, np.minimum(radius, np.sqrt(dot(step, step))) / 6, radius)
            tried = np.where(gained < 0, turn, tried)
            reached = Point.at(tried @ rows)
        turn, point, radius = tried, reached, np.minimum(1.5 * radius, _LARGEST_RADIUS)
    turns[members] = turn
    return turns


def _turned(turn: Floats, step: Floats, identity: Floats) -> Floats:
    """Cayley's transform of a skew step keeps the turn orthogonal."""
    return 2 * np.linalg.solve(identity - step / 2, turn) - turn


def _next_step(point: Point, radius: Floats) -> tuple[Floats, Bools]:
    """A step for each matrix, and whether it is so small that nothing is left after it."""
    count, p, m = point.b.shape
    too_many = count * p**4 / 4 > _DIRECT_HESSIAN_CELLS or count * p * p * m > _DIRECT_PRODUCT_CELLS
    if too_many or p > _DIRECT_COMPONENTS:
        return _careful_step(point, radius)
    step, concave = point.newton_step()
    size = dot(step, step)
    careful, is_last = ~concave | (size > radius * radius).ravel(), size.ravel() < _LAST_STEP**2
    if (doubtful := np.count_nonzero(careful)) == count:
        return _careful_step(point, radius)
    if doubtful:
        step[careful], is_last[careful] = _careful_step(point.take(careful), radius[careful])
    return step, is_last


def _careful_step(point: Point, radius: Floats) -> tuple[Floats, Bools]:
    count, p, m = point.b.shape
    sloping = dot(point.slope, point.slope).ravel() > (100 * _NO_SLOPE * m) ** 2
    step, is_last = np.zeros((count, p, p)), ~sloping
    if sloping.any():
        rough = point.in_single_precision() if _is_large_stack(point.b) else point
        if sloping.all():
            return rough.truncated_step(radius), is_last
        step[sloping] = rough.take(sloping).truncated_step(radius[sloping])
    troughs = np.triu(point.take(is_last).pair_curvatures()[0] < -1e-9 * m, 1).reshape(-1, p * p)
    # The criterion is a sinusoid in four times a pair's angle: its peak is 45° from a trough.
    for member, pairs in zip(np.flatnonzero(is_last), troughs, strict=True):
        if pairs.any():
            first, second = divmod(int(pairs.argmax()), p)
            step[member, first, second] = 2 * np.tan(np.pi / 8)
            step[member, second, first] = -step[member, first, second]
            is_last[member] = False
    return step, is_last
