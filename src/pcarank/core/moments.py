"""Weighted means and co-moments that merge across blocks, threads and machines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pcarank.core.scatter import Scatter
from pcarank.support.arrays import Counts, Floats, Ints

_ORIGIN_ROWS = 32


@dataclass(frozen=True, slots=True)
class Moments:
    """The moments of m columns, or a stack of them.

    The mean is kept as `origin + shift`, with an origin among the data, so that an offset of 1e9
    costs no precision in a merge.
    """

    count: Floats
    """(..., 1): the rows that take part."""
    weight: Floats
    """(..., 1): their total weight."""
    origin: Floats
    shift: Floats
    comoment: Scatter
    """The weighted sum of products of deviations from the mean."""
    latent: Floats | None = None
    """Correlations to analyse in place of Pearson's. They do not merge."""

    @property
    def mean(self) -> Floats:
        return self.origin + self.shift

    def covariance_factor(self, ddof: int) -> Floats:
        """What turns co-moments into covariances, with the weights rescaled to sum to n."""
        return self.count / (self.weight * np.maximum(self.count - ddof, 1))

    def as_stack(self) -> "Moments":
        """A stack of one."""
        comoment = Scatter(self.comoment.array[None], self.comoment.is_factored)
        latent = None if self.latent is None else self.latent[None]
        return Moments(
            self.count[None], self.weight[None], self.origin, self.shift[None], comoment, latent
        )

    def members(self, chosen: Ints) -> "Moments":
        """Some of a stack."""
        latent = None if self.latent is None else self.latent[chosen]
        origin = np.broadcast_to(self.origin, self.shift.shape)[chosen]
        count, weight, shift = self.count[chosen], self.weight[chosen], self.shift[chosen]
        return Moments(count, weight, origin, shift, self.comoment.members(chosen), latent)

    def merge(self, other: "Moments") -> "Moments":
        weight = self.weight + other.weight
        share = other.weight / np.where(weight > 0, weight, 1)
        delta = (other.origin - self.origin) + (other.shift - self.shift)
        comoment = (delta * (self.weight * share))[..., :, None] * delta[..., None, :]
        comoment += self.comoment.array
        comoment += other.comoment.array
        shift = self.shift + delta * share
        return Moments(self.count + other.count, weight, self.origin, shift, Scatter(comoment))


def stacked(stacks: Sequence[Moments]) -> Moments:
    """One stack, from the `members` of several."""
    parts = zip(
        *((s.count, s.weight, s.origin, s.shift, s.comoment.array) for s in stacks), strict=True
    )
    count, weight, origin, shift, comoment = map(np.concatenate, parts)
    latents = [stack.latent for stack in stacks if stack.latent is not None]
    scatter = Scatter(comoment, stacks[0].comoment.is_factored)
    return Moments(
        count, weight, origin, shift, scatter, np.concatenate(latents) if latents else None
    )


def moments_of(rows: Floats, weights: Floats | None = None, is_factored: bool = False) -> Moments:
    """The moments of an n × m block with positive weights. Factored moments do not merge.

    A column with a missing or infinite value gets a mean that is not finite.
    """
    n = len(rows)
    shares = np.ones(n) if weights is None else weights
    total = shares.sum(keepdims=True)
    if weights is None:
        sample = rows[:: max(1, n // _ORIGIN_ROWS)]
        origin = np.full(len(sample), 1 / len(sample)) @ sample
    else:
        origin = weights @ rows / total
    deviations = rows - origin
    shift = shares @ deviations / total
    if is_factored:
        deviations -= shift
    if weights is not None:
        deviations *= np.sqrt(weights)[:, None]
    if not is_factored:
        deviations = deviations.T @ deviations - (total * shift)[:, None] * shift
    return Moments(np.array([float(n)]), total, origin, shift, Scatter(deviations, is_factored))


def resampled_moments(
    deviations: Floats, origin: Floats, repeats: Counts, weights: Floats | None, is_factored: bool
) -> Moments:
    """A stack of moments, one for each row of (stack, n) `repeats` of n rows.

    The rows are `deviations` from a typical one, `origin`, which is near any resample's mean.
    """
    count = repeats.sum(axis=1, keepdims=True, dtype=np.float64)
    shares = repeats.astype(np.float64) if weights is None else repeats * weights
    total = shares.sum(axis=1, keepdims=True)
    shift = shares @ deviations / np.where(total > 0, total, 1)
    if is_factored:
        scatter = (deviations - shift[:, None, :]) * np.sqrt(shares)[:, :, None]
    else:
        scatter = _weighted_products(deviations, shares)
        scatter -= (total * shift)[:, :, None] * shift[:, None, :]
    return Moments(count, total, origin, shift, Scatter(scatter, is_factored))


def _weighted_products(deviations: Floats, shares: Floats) -> Floats:
    """Σ share · d dᵀ for each row of `shares`, as one matrix product per column of the result."""
    columns = np.ascontiguousarray(deviations.T)
    m = len(columns)
    products = np.empty((m, m, len(shares)))
    for j in range(m):
        products[j, j:] = products[j:, j] = (columns[j:] * columns[j]) @ shares.T
    return np.ascontiguousarray(products.transpose(2, 0, 1))
