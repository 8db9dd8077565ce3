"""The varimax criterion near a stack of rotated loadings, and the steps that climb it.

Loadings are held as (stack, p, m), so that a component is a row. A step is a skew p × p matrix
whose entries are the angles by which the pairs of components turn. Slope and curvature are scaled
alike, and the curvature is negated, so that it is positive at a maximum.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pcarank.support.arrays import Bools, Floats, Ints

# Keeps rounding from moving a step along a direction in which the criterion is flat.
_RIDGE = 1e-6


def centred_squares(b: Floats) -> Floats:
    """The criterion is the sum of the squares of these."""
    squares = b * b
    squares -= squares @ _averager(b.shape[2], b.dtype)
    return squares


def dot(first: Floats, second: Floats) -> Floats:
    """(stack, 1, 1): the inner products of two stacks of matrices."""
    return first.reshape(len(first), 1, -1) @ second.reshape(len(first), -1, 1)


def keep(chosen: Bools, *stacks: NDArray[Any]) -> list[Any]:
    """The chosen members of each stack."""
    return [stack[chosen] for stack in stacks]


class Point(NamedTuple):
    b: Floats
    columns: Floats
    """bᵀ, laid out anew: BLAS multiplies small matrices much faster untransposed."""
    squares: Floats
    value: Floats
    moment: Floats
    slope: Floats

    @classmethod
    def at(cls, b: Floats) -> "Point":
        columns, squares = b.mT.copy(), centred_squares(b)
        moment = (b * squares) @ columns
        return cls(b, columns, squares, dot(squares, squares), moment, moment - moment.mT)

    def take(self, chosen: Bools) -> "Point":
        return Point(*keep(chosen, *self))

    def in_single_precision(self) -> "Point":
        return Point._make(part.astype(np.float32) for part in self)

    def pair_curvatures(self) -> tuple[Floats, Floats]:
        """The curvature for each pair of components alone, and the size of its terms."""
        gain, gram, bend = self._curvature_terms()
        one_sided = gain @ (self.columns * self.columns) - gram * gram
        own = np.diagonal(bend, axis1=1, axis2=2)
        size = own[:, None] + own[:, :, None]
        # Summed so, it is exactly symmetric, and so steps are exactly skew.
        return size - (one_sided + one_sided.mT), size

    def newton_step(self) -> tuple[Floats, Bools]:
        """The exact Newton step, and whether it can be trusted to head for a maximum."""
        count, p, m = self.b.shape
        gain, gram, bend = self._curvature_terms()
        blocks = bend[:, None] + gram[..., None] * gram[:, :, None]
        weighted = (gain[:, :, None] * self.b[:, None]).reshape(count, p * p, m)
        blocks = blocks.reshape(count, -1) - (weighted @ self.columns).reshape(count, -1)
        layout = _layout(p)
        d = len(layout.pairs)
        hessian: Floats = np.zeros((count, d * d))
        hessian[:, layout.places] = blocks.take(layout.sources, axis=1) * layout.signs
        diagonal = blocks.take(layout.own, axis=1) + blocks.take(layout.other, axis=1) + _RIDGE
        hessian[:, :: d + 1] = diagonal
        hessian = hessian.reshape(count, d, d)
        # NumPy's Cholesky fails for a whole stack at once; these signs tell nearly as much.
        concave = (diagonal.min(axis=1) > 2 * _RIDGE) & (np.linalg.det(hessian) > 0)
        if not concave.all():
            hessian[~concave] = np.eye(d)
        slope = self.slope.reshape(count, -1, 1).take(layout.pairs, axis=1)
        step = np.linalg.solve(hessian, slope)[:, :, 0] @ layout.to_skew
        return step.reshape(count, p, p), concave

    def truncated_step(self, radius: Floats) -> Floats:
        """Conjugate gradients towards the Newton step, cut short at about `radius`."""
        count, p, m = self.b.shape
        gain, gram, bend = self._curvature_terms()
        curvature, size = self.pair_curvatures()
        inverse = 1 / (np.sqrt(curvature**2 + 16 * self.slope**2) + 0.1 * size + _RIDGE)
        b, columns, residual, radius = self.b, self.columns, self.slope, radius.astype(size.dtype)
        steps, step, members = np.zeros((count, p, p)), np.zeros_like(residual), np.arange(count)
        direction = residual * inverse
        left = dot(residual, direction)
        enough = np.maximum(left * np.minimum(0.01, np.sqrt(left) / m), 1e-26 * m)
        going = np.ones_like(left, bool)
        for _ in range(p * p):
            bent = direction @ bend + np.vecdot(direction, gram)[..., None] * gram
            bent -= ((direction @ b) * gain) @ columns
            bent = bent - bent.mT
            bending, reach = dot(direction, bent), np.sqrt(dot(direction, direction))
            least = left * reach / radius
            length = going * left / np.maximum(bending, least)
            radius = radius - length * reach / 2
            step += length * direction
            residual = residual - length * bent
            scaled = residual * inverse
            now_left = dot(residual, scaled)
            going &= (bending > least) & (now_left > enough)
            if not (going_on := np.count_nonzero(going)):
                break
            direction = scaled + now_left / left * direction
            left = now_left
            # Copying the rest costs a step's work, so a few that have ended are carried along.
            if going_on < 0.7 * len(members):
                steps[members], chosen = step, going.ravel()
                members, b, columns, gain, gram, bend, inverse = keep(
                    chosen, members, b, columns, gain, gram, bend, inverse
                )
                step, residual, direction, left, enough, radius, going = keep(
                    chosen, step, residual, direction, left, enough, radius, going
                )
        steps[members] = step
        return steps

    def _curvature_terms(self) -> tuple[Floats, Floats, Floats]:
        """Row k of a step meets the curvature bend + gramₖ gramₖᵀ − b diag(gainₖ) bᵀ."""
        gram = (self.b @ self.columns) * (2 / self.b.shape[2]) ** 0.5
        return self.squares + 2 * self.b * self.b, gram, (self.moment + self.moment.mT) / 2


class _Layout(NamedTuple):
    """Where the p blocks of p × p curvatures go in the Hessian over the pairs; indices are flat."""

    pairs: Ints
    to_skew: Floats
    own: Ints
    other: Ints
    places: Ints
    sources: Ints
    signs: Floats


@cache
def _layout(p: int) -> _Layout:
    first, second = np.triu_indices(p, 1)
    d = len(first)
    number = np.zeros((p, p), dtype=np.intp)
    number[first, second] = number[second, first] = np.arange(d)
    to_skew = np.zeros((d, p, p))
    to_skew[np.arange(d), first, second] = 1
    k, i, j = np.indices((p, p, p)).reshape(3, -1)
    sources = np.flatnonzero((k != i) & (k != j) & (i != j))
    return _Layout(
        pairs=first * p + second,
        to_skew=(to_skew - to_skew.mT).reshape(d, -1),
        own=first * p * p + second * (p + 1),
        other=second * p * p + first * (p + 1),
        places=(number[k, i] * d + number[k, j])[sources],
        sources=sources,
        signs=np.sign((i - k) * (j - k))[sources].astype(np.float64),
    )


@cache
def _averager(m: int, dtype: "np.dtype[Any]") -> Floats:
    return np.full((m, 1), 1 / m, dtype)
