"""The orthogonal matrix nearest to each of a stack: U Vᵀ, where U Σ Vᵀ is its SVD."""

import numpy as np

from pcarank.support.arrays import Floats

# Singular values down to this share of the largest reach 1 in so many steps.
_SMALLEST_SHARE, _STEPS = 0.008, 8
_SHORTFALL = 1e-4


def nearest_orthogonal(matrices: Floats) -> Floats:
    """In single precision by products alone, which on a stack take a fifth of the SVD's time."""
    return _by_products(matrices) if matrices.dtype == np.float32 else _by_svd(matrices)


def made_orthogonal(nearly: Floats) -> Floats:
    """From single precision to double: each step squares the error."""
    exact = nearly.astype(np.float64)
    for _ in range(2):
        exact = 1.5 * exact - 0.5 * exact @ (exact.mT.copy() @ exact)
    return exact


def _by_products(matrices: Floats, is_last_round: bool = False) -> Floats:
    """The Newton-Schulz iteration, with the scaling of Chen and Chow."""
    identity = np.eye(matrices.shape[-1], dtype=matrices.dtype)
    square = matrices.mT.copy() @ matrices
    # No eigenvalue exceeds the largest sum of a row.
    bound = (np.abs(square) @ identity.sum(axis=0)).max(axis=1)[:, None, None] + 1e-30
    nearest: Floats = matrices / np.sqrt(bound)
    square, least = square / bound, _SMALLEST_SHARE
    for _ in range(_STEPS):
        scale = (3 / (1 + least + least**2)) ** 0.5
        square *= -(scale**3) / 2
        square += 1.5 * scale * identity
        nearest = nearest @ square
        square = nearest.mT.copy() @ nearest
        least = scale * least * (3 - (scale * least) ** 2) / 2
    unfinished = np.einsum("kii->k", square) < len(identity) - _SHORTFALL
    if unfinished.any():
        rest = nearest[unfinished]
        nearest[unfinished] = _by_svd(rest) if is_last_round else _by_products(rest, True)
    return nearest


def _by_svd(matrices: Floats) -> Floats:
    left, _, right = np.linalg.svd(matrices)
    nearest: Floats = left @ right
    return nearest
