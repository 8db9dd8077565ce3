"""The varimax criterion near a stack of rotated loadings, and the steps that climb it.

Loadings are held as (stack, p, m), so that a component is a row. A step is a skew p × p matrix
whose entries are the angles by which the pairs of components rotate. Gradient and curvature are
scaled alike, and the curvature is negated, so that it is positive at a maximum.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pcarank.support.arrays import Bools, Floats

# Keeps rounding from moving a step along a direction in which the criterion is flat.
_RIDGE = 1e-6
# A member that has ended, and is carried along, may have no residual at all.
_TINY = 1e-37
_MANY_COMPONENTS = 32


def centred_squares(b: Floats) -> Floats:
    """The criterion is the sum of the squares of these."""
    squares = b * b
    squares -= squares.mean(axis=2, keepdims=True)
    return squares


def dot(first: Floats, second: Floats) -> Floats:
    """(stack, 1, 1): the inner products of two stacks of matrices."""
    return first.reshape(len(first), 1, -1) @ second.reshape(len(first), -1, 1)


def select(chosen: Bools, *stacks: NDArray[Any]) -> list[Any]:
    """The chosen members of each stack."""
    return list(stacks) if chosen.all() else [stack[chosen] for stack in stacks]


class Point(NamedTuple):
    b: Floats
    squares: Floats
    value: Floats
    moment: Floats
    gradient: Floats

    @classmethod
    def at(cls, b: Floats) -> "Point":
        squares = centred_squares(b)
        moment = (b * squares) @ b.mT
        return cls(b, squares, dot(squares, squares), moment, moment - moment.mT)

    def pair_curvatures(self, terms: tuple[Floats, Floats, Floats]) -> tuple[Floats, Floats]:
        """The curvature for each pair of components alone, and the size of its terms."""
        gain, gram, hessian_term = terms
        one_sided = gain @ (self.b * self.b).mT - gram * gram
        own = np.diagonal(hessian_term, axis1=1, axis2=2)
        size = own[:, None] + own[:, :, None]
        # Summed so, it is exactly symmetric, and so steps are exactly skew.
        return size - (one_sided + one_sided.mT), size

    def truncated_step(self, radius: Floats) -> Floats:
        """Conjugate gradients towards the Newton step, cut short at about `radius`."""
        count, p, m = self.b.shape
        # A step need not be exact, as the next gradient is. With many components that saves half.
        precision: Any = np.float32 if p >= _MANY_COMPONENTS else np.float64
        point = Point(*(np.asarray(array, precision) for array in self))
        gain, gram, hessian_term = terms = point.curvature_terms()
        curvature, size = point.pair_curvatures(terms)
        preconditioner = 1 / (np.sqrt(curvature**2 + 16 * point.gradient**2) + 0.1 * size + _RIDGE)
        scale = np.sqrt(dot(point.gradient, point.gradient))
        b, residual, radius = point.b, point.gradient / scale, radius.astype(precision) / scale
        steps, step, members = np.zeros((count, p, p)), np.zeros_like(residual), np.arange(count)
        direction = residual * preconditioner
        residual_norm = dot(residual, direction)
        share = np.minimum(0.01, scale * np.sqrt(residual_norm) / m)
        tolerance = np.maximum(residual_norm * share, 1e-26 * m / scale**2)
        tolerance = np.maximum(tolerance, residual_norm * (100 * np.finfo(precision).eps) ** 2)
        active = np.ones_like(residual_norm, bool)
        for _ in range(p * p):
            product = direction @ hessian_term + np.vecdot(direction, gram)[..., None] * gram
            product -= ((direction @ b) * gain) @ b.mT
            product = product - product.mT
            along, norm = dot(direction, product), np.sqrt(dot(direction, direction))
            least = residual_norm * norm / radius
            length = active * residual_norm / (np.maximum(along, least) + _TINY)
            radius = radius - length * norm / 2
            step += length * direction
            residual = residual - length * product
            scaled = residual * preconditioner
            next_norm = dot(residual, scaled)
            active &= (along > least) & (next_norm > tolerance)
            if not (n_active := np.count_nonzero(active)):
                break
            direction = scaled + next_norm / (residual_norm + _TINY) * direction
            residual_norm = next_norm
            # Copying the rest costs a step's work, so a few that have ended are carried along.
            if n_active < 0.7 * len(members):
                steps[members], chosen = step, active.ravel()
                members, b, gain, gram, hessian_term, preconditioner = select(
                    chosen, members, b, gain, gram, hessian_term, preconditioner
                )
                step, residual, direction, residual_norm, tolerance, radius, active = select(
                    chosen, step, residual, direction, residual_norm, tolerance, radius, active
                )
        steps[members] = step
        return np.asarray(steps * scale)

    def curvature_terms(self) -> tuple[Floats, Floats, Floats]:
        """Row k of a step meets the curvature hessian_term + gramₖ gramₖᵀ − b diag(gainₖ) bᵀ."""
        gram = (self.b @ self.b.mT) * (2 / self.b.shape[2]) ** 0.5
        return self.squares + 2 * self.b * self.b, gram, (self.moment + self.moment.mT) / 2
