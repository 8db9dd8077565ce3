"""Varimax with Kaiser normalisation.

A few steps of the SVD iteration, which R and most textbooks use, pick the basin. Trust-region
Newton steps, by conjugate gradients, converge in it,
and a 45° rotation of one pair of columns leaves any saddle.
"""

import numpy as np

from pcarank.core.criterion import Point, centred_squares, dot, select
from pcarank.support.arrays import Bools, Floats
from pcarank.support.parallel import with_progress

_ZERO_ROW = 1e-8
_OPENING_GROWTH, _OPENING_STEPS = 1e-3, 30
_MOST_STEPS = 1000
_ROUNDING = 1e-13
_FIRST_RADIUS, _LARGEST_RADIUS = 0.3, 1.0


def varimax(loadings: Floats) -> Floats:
    """The (..., p, p) rotation that takes (..., m, p) loadings to a varimax optimum."""
    rows = _kaiser_normalised(loadings)
    rotation = _converge(rows, _svd_iteration(rows, _OPENING_GROWTH, _OPENING_STEPS))
    return rotation.mT.reshape(*loadings.shape[:-2], *rotation.shape[1:])


def varimax_as_in_r(loadings: Floats) -> Floats:
    """The rotation at which R's `varimax` stops, which need not be an optimum."""
    rotation = _svd_iteration(_kaiser_normalised(loadings), 1e-5, _MOST_STEPS)
    return rotation.mT.reshape(*loadings.shape[:-2], *rotation.shape[1:])


def _kaiser_normalised(loadings: Floats) -> Floats:
    """As (stack, p, m), with each indicator of unit length or, if it has none to speak of, zero."""
    rows = np.ascontiguousarray(loadings.reshape(-1, *loadings.shape[-2:]).mT)
    lengths = np.sqrt((rows * rows).sum(axis=1, keepdims=True))
    lengths[lengths <= _ZERO_ROW * lengths.max(axis=2, keepdims=True)] = np.inf
    normalised: Floats = rows / lengths
    return normalised


def _svd_iteration(rows: Floats, growth: float, steps: int) -> Floats:
    """From the identity, until the sum of singular values grows by less than `growth`."""
    count, p, _ = rows.shape
    rotations, members = np.empty((count, p, p)), np.arange(count)
    b, needed = rows, np.zeros(count)
    for _ in range(steps):
        target = (b * centred_squares(b)) @ rows.mT
        # Where the target vanishes, as for two indicators, rounding would pick the rotation.
        rotations[members] = rotation = _nearest_orthogonal(target + 1e-12 * np.eye(p))
        total = dot(rotation, target).ravel()
        if not (growing := total > needed).any():
            break
        members, rows, rotation, total = select(growing, members, rows, rotation, total)
        b, needed = rotation @ rows, total * (1 + growth)
    # One Newton-Schulz step removes what rounding left of them not being orthogonal.
    return 1.5 * rotations - 0.5 * rotations @ (rotations.mT @ rotations)


def _nearest_orthogonal(matrices: Floats) -> Floats:
    """U Vᵀ of each one's SVD. Eigenvectors give it sooner, unless it is nearly singular."""
    values, vectors = np.linalg.eigh(matrices.mT @ matrices)
    is_singular = values[:, 0] <= 1e-10 * values[:, -1]
    values[is_singular] = 1
    nearest: Floats = (matrices @ vectors / np.sqrt(values)[:, None, :]) @ vectors.mT
    if is_singular.any():
        u, _, vt = np.linalg.svd(matrices[is_singular])
        nearest[is_singular] = u @ vt
    return nearest


def _converge(rows: Floats, rotation: Floats) -> Floats:
    count, _, m = rows.shape
    rotations, members = rotation.copy(), np.arange(count)
    radius = np.full((count, 1, 1), _FIRST_RADIUS)
    point = Point.at(rotation @ rows)
    steps = range(_MOST_STEPS)
    for _ in with_progress(steps, None, "rotating") if count == 1 else steps:
        step, moving = _next_step(point, radius)
        if not moving.any():
            break
        members, rows, rotation, step, radius, value, gradient = select(
            moving, members, rows, rotation, step, radius, point.value, point.gradient
        )
        tried = _rotated(rotation, step)
        point = Point.at(tried @ rows)
        # On a parabola a Newton step gains exactly gradient · step.
        gained = point.value - value + _ROUNDING * m
        if (poor := gained < dot(gradient, step) / 4).any():
            radius = np.where(poor, np.minimum(radius, np.sqrt(dot(step, step))) / 6, radius)
            tried = np.where(gained < 0, rotation, tried)
            point = Point.at(tried @ rows)
        rotations[members] = rotation = tried
        radius = np.minimum(1.5 * radius, _LARGEST_RADIUS)
    return rotations


def _rotated(rotation: Floats, step: Floats) -> Floats:
    """Cayley's transform of a skew step keeps the rotation orthogonal."""
    return 2 * np.linalg.solve(np.eye(step.shape[-1]) - step / 2, rotation) - rotation


def _next_step(point: Point, radius: Floats) -> tuple[Floats, Bools]:
    """A step for each matrix, and whether it has one, which it has not at a maximum."""
    count, p, m = point.b.shape
    moving = dot(point.gradient, point.gradient).ravel() > (100 * _ROUNDING * m) ** 2
    if moving.all():
        return point.truncated_step(radius), moving
    step = np.zeros((count, p, p))
    if moving.any():
        step[moving] = Point(*select(moving, *point)).truncated_step(radius[moving])
    stationary = Point(*select(~moving, *point))
    troughs = np.triu(
        stationary.pair_curvatures(stationary.curvature_terms())[0] < -1e-9 * m, 1
    ).reshape(-1, p * p)
    # The criterion is a sinusoid in four times a pair's angle: its peak is 45° from a trough.
    for member, pairs in zip(np.flatnonzero(~moving), troughs, strict=True):
        if pairs.any():
            first, second = divmod(int(pairs.argmax()), p)
            step[member, first, second] = 2 * np.tan(np.pi / 8)
            step[member, second, first] = -step[member, first, second]
            moving[member] = True
    return step, moving
