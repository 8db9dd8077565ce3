"""Correlations of the normal variables of which ordinal and yes/no indicators are cuts.

The contingency tables come from the moments of the levels' dummies, so they merge and resample as
any moments do. SciPy is imported only here and when needed, as it would slow each command.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from pcarank.core.moments import Moments
from pcarank.support.arrays import Bools, Floats, Ints

_EMPTY = 1e-13
"""A share of the rows up to this is rounding."""
_FARTHEST = 8.0
_MOST_STEPS, _LAST_STEP = 60, 1e-6


class Latent(NamedTuple):
    correlation: Floats
    perfect: Bools
    """(..., m, m): the pairs whose table leaves no room for a correlation short of ±1."""
    has_empty_cells: Bools
    lowest_eigenvalue: Floats
    """Before negative ones were clipped."""


@dataclass(frozen=True)
class Discrete:
    """Which of `count` indicators are cuts of a normal variable."""

    levels: Mapping[int, Floats]
    """By indicator, its values in ascending order."""
    count: int

    @cached_property
    def mask(self) -> Bools:
        return np.isin(np.arange(self.count), list(self.levels))

    @cached_property
    def sizes(self) -> Ints:
        """The columns of each indicator in `expanded`."""
        return np.array([len(self.levels.get(j, [0])) for j in range(self.count)])

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def expanded(self, values: Floats) -> Floats:
        """With a dummy per level. A filled value that is no level has none."""
        columns = np.empty((self.sizes.sum(), len(values)))
        for j, (start, column) in enumerate(zip(self.starts, values.T, strict=True)):
            if j in self.levels:
                columns[start : start + self.sizes[j]] = column == self.levels[j][:, None]
            else:
                columns[start] = column
        return columns.T


def level_scores(shares: Floats) -> Floats:
    """The mean of the standard normal between each level's thresholds; 0 for an empty level."""
    shares = _normalised(shares)
    density = _density(_thresholds(shares))
    padded = np.pad(density, [*[(0, 0)] * (density.ndim - 1), (1, 1)])
    scores: Floats = -np.diff(padded) / np.where(shares > _EMPTY, shares, np.inf)
    return scores


def latent_correlation(moments: Moments, discrete: Discrete) -> Latent:
    """From the moments of `discrete.expanded` rows, or a stack of them."""
    means, m = moments.mean, discrete.count
    covariance = moments.comoment.dense() / moments.weight[..., None]
    correlation = _polyserial(covariance, means, discrete)
    perfect, has_empty = np.zeros((2, *correlation.shape), bool)
    joint = covariance + means[..., :, None] * means[..., None, :]
    by_size = {
        k: np.flatnonzero(discrete.mask & (discrete.sizes == k)) for k in set(discrete.sizes)
    }
    for a, b in combinations_with_replacement(sorted(k for k in by_size if k > 1), 2):
        first, second = (of.ravel() for of in np.meshgrid(by_size[a], by_size[b], indexing="ij"))
        first, second = (of[(first < second) | (a != b)] for of in (first, second))
        rows = discrete.starts[first, None] + np.arange(a)
        columns = discrete.starts[second, None] + np.arange(b)
        tables = joint[..., rows[:, :, None], columns[:, None, :]]
        tables = np.where(tables > _EMPTY, tables, 0)
        margins = (means[..., of].reshape(-1, of.shape[1]) for of in (rows, columns))
        rho = _most_likely(tables.reshape(-1, a, b), *margins).reshape(tables.shape[:-2])
        found = (rho, np.abs(rho) == 1, (tables == 0).any(axis=(-2, -1)))
        for matrix, values in zip((correlation, perfect, has_empty), found, strict=True):
            matrix[..., first, second] = matrix[..., second, first] = values
    correlation[..., np.arange(m), np.arange(m)] = 1
    values, vectors = np.linalg.eigh(correlation)
    if (values[..., 0] < 0).any():
        clipped = (vectors * np.maximum(values, 0)[..., None, :]) @ vectors.mT
        scale = np.sqrt(np.diagonal(clipped, axis1=-2, axis2=-1))
        correlation = clipped / (scale[..., :, None] * scale[..., None, :])
    return Latent(correlation, perfect, has_empty, values[..., 0])


def _polyserial(covariance: Floats, means: Floats, discrete: Discrete) -> Floats:
    """Also Pearson's, between continuous indicators. Between discrete ones it means nothing."""
    factors = np.empty(means.shape)
    variances = np.diagonal(covariance, axis1=-2, axis2=-1)
    for j, (start, size) in enumerate(zip(discrete.starts, discrete.sizes, strict=True)):
        own = slice(start, start + size)
        if j in discrete.levels:
            shares = means[..., own]
            centred = np.arange(size) - _normalised(shares) @ np.arange(size)[:, None]
            spread = _density(_thresholds(_normalised(shares))).sum(axis=-1, keepdims=True)
            divisor = spread * shares.sum(axis=-1, keepdims=True)
            factors[..., own] = centred / np.where(divisor > _EMPTY, divisor, np.inf)
        else:
            factors[..., own] = 1 / np.sqrt(
                np.where(variances[..., own] > 0, variances[..., own], np.inf)
            )
    weighed = covariance * factors[..., :, None] * factors[..., None, :]
    summed = np.add.reduceat(np.add.reduceat(weighed, discrete.starts, -1), discrete.starts, -2)
    return np.clip(summed, -1, 1)


def _most_likely(tables: Floats, row_shares: Floats, column_shares: Floats) -> Floats:
    """Each table's ρ with its thresholds fixed, by Newton's method within a shrinking bracket."""
    row_shares, column_shares = _normalised(row_shares), _normalised(column_shares)
    agree, disagree = _has_concordant(tables), _has_concordant(tables[..., ::-1])
    rho = agree.astype(np.float64) - disagree
    unsolved = np.flatnonzero(agree & disagree)
    tables, shares = tables[unsolved], (row_shares[unsolved], column_shares[unsolved])
    h, k = _thresholds(shares[0])[:, :, None], _thresholds(shares[1])[:, None, :]
    first, second = map(level_scores, shares)
    attenuation = np.vecdot(shares[0], first**2) * np.vecdot(shares[1], second**2)
    product = np.vecdot(first, np.vecdot(tables, second[:, None, :])) / tables.sum(axis=(1, 2))
    guess = np.clip(product / attenuation, -0.9, 0.9)
    low, high = np.full(len(guess), -1 + 1e-9), np.full(len(guess), 1 - 1e-9)
    for _ in range(_MOST_STEPS):
        if not len(unsolved):
            break
        slope, curvature = _derivatives(tables, h, k, guess[:, None, None])
        low, high = np.where(slope > 0, guess, low), np.where(slope > 0, high, guess)
        step = guess - slope / np.where(curvature < 0, curvature, np.nan)
        rho[unsolved] = np.where((step >= low) & (step <= high), step, (low + high) / 2)
        moving = np.abs(rho[unsolved] - guess) > _LAST_STEP
        unsolved, tables, h, k, low, high = (x[moving] for x in (unsolved, tables, h, k, low, high))
        guess = rho[unsolved]
    return rho


def _has_concordant(tables: Floats) -> Bools:
    """Whether any two rows of the data differ the same way in both indicators."""
    lower = np.cumsum(np.cumsum(tables, axis=-1), axis=-2)[..., :-1, :-1]
    return np.asarray((lower * tables[..., 1:, 1:]).any(axis=(-2, -1)))


def _derivatives(tables: Floats, h: Floats, k: Floats, rho: Floats) -> tuple[Floats, Floats]:
    """The first and second of the log-likelihood, by ρ."""
    from scipy.special import ndtr, owens_t

    rest = 1 - rho**2
    root, below_h, below_k = np.sqrt(rest), ndtr(h), ndtr(k)
    cdf = np.zeros((len(tables), tables.shape[1] + 1, tables.shape[2] + 1))
    cdf[:, 1:-1, 1:-1] = (
        (below_h + below_k - (h * k < 0)) / 2
        - owens_t(h, (k - rho * h) / (h * root))
        - owens_t(k, (h - rho * k) / (k * root))
    )
    cdf[:, 1:-1, -1], cdf[:, -1, 1:-1], cdf[:, -1, -1] = below_h[..., 0], below_k[:, 0], 1
    density, change = np.zeros((2, *cdf.shape))
    inner = np.exp((2 * rho * h * k - h**2 - k**2) / (2 * rest)) / (2 * np.pi * root)
    density[:, 1:-1, 1:-1] = inner
    change[:, 1:-1, 1:-1] = (
        inner * (rho * rest + h * k * (1 + rho**2) - rho * (h**2 + k**2)) / rest**2
    )
    chances, first, second = (np.diff(np.diff(of), axis=1) for of in (cdf, density, change))
    # A cell that holds rows, but that this ρ makes all but impossible, calls for a smaller one.
    is_beyond = ((chances < 1e-14) & (tables > 0)).any(axis=(1, 2))
    chances = np.maximum(chances, 1e-14)
    slope = (tables * first / chances).sum(axis=(1, 2))
    curvature = (tables * (second / chances - (first / chances) ** 2)).sum(axis=(1, 2))
    return np.where(is_beyond, -rho[:, 0, 0], slope), np.where(is_beyond, 0, curvature)


def _thresholds(shares: Floats) -> Floats:
    from scipy.special import ndtri

    cuts = np.clip(
        ndtri(np.clip(np.cumsum(shares, axis=-1)[..., :-1], 0, 1)), -_FARTHEST, _FARTHEST
    )
    # The formula by Owen's T divides by them.
    return np.where(cuts == 0, 1e-15, cuts)


def _density(values: Floats) -> Floats:
    return np.asarray(np.exp(-(values**2) / 2) / np.sqrt(2 * np.pi))


def _normalised(shares: Floats) -> Floats:
    shares = np.where(shares > _EMPTY, shares, 0)
    return np.asarray(shares / np.maximum(shares.sum(axis=-1, keepdims=True), _EMPTY))
