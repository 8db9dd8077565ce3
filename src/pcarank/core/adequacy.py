"""Whether the data suit PCA: KMO, Bartlett's test, and columns that repeat or oppose others."""

import math
from typing import NamedTuple

import numpy as np

from pcarank.core.scatter import Scatter
from pcarank.support.arrays import Bools, Floats, Ints

_SINGULAR = 1e-12
_UNCORRELATED = 1e-11
_OPPOSED = -0.3


class Suitability(NamedTuple):
    kmo: float
    msa: Floats
    chi2: float
    df: int
    p: float


def suitability(correlation: Floats, n_rows: int) -> Suitability | Bools:
    """The tests or, for a singular matrix, which columns depend on one another."""
    m = len(correlation)
    values, vectors = np.linalg.eigh(correlation)
    null = values <= _SINGULAR * values[-1]
    if null.any():
        return np.asarray((vectors[:, null] ** 2).sum(axis=1) > 1e-10)
    inverse = (vectors / values) @ vectors.T
    scale = np.sqrt(np.diagonal(inverse))
    off_diagonal = 1 - np.eye(m)
    plain = (correlation**2 * off_diagonal).sum(axis=0)
    partial = ((inverse / scale / scale[:, None]) ** 2 * off_diagonal).sum(axis=0)
    chi2 = max(0.0, -(n_rows - 1 - (2 * m + 5) / 6) * float(np.log(values).sum()))
    df = m * (m - 1) // 2
    kmo = float(_kmo(plain.sum(), partial.sum()))
    return Suitability(kmo, _kmo(plain, partial), chi2, df, chi2_tail(chi2, df))


def _kmo(plain: Floats, partial: Floats) -> Floats:
    """NaN where the correlations are zero up to rounding, which makes the ratio 0 / 0."""
    return plain / np.where(plain > _UNCORRELATED**2, plain + partial, np.nan)


def chi2_tail(chi2: float, df: int) -> float:
    """P(χ² > chi2), a finite sum for whole df. Importing SciPy would slow each command."""
    if chi2 <= 0:
        return 1.0
    half, first = chi2 / 2, df % 2 / 2
    # Terms fall off like a Poisson law around `half`, so only those near the largest count.
    reach = int(10 * math.sqrt(half)) + 50
    peak = min(int(half), df // 2)
    powers = (first + k for k in range(max(0, peak - reach), min(df // 2, peak + reach)))
    terms = (math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers)
    return min(1.0, math.fsum(terms) + (math.erfc(math.sqrt(half)) if df % 2 else 0.0))


def duplicate_groups(correlation: Scatter) -> list[Ints]:
    """Columns that are equal up to units and sign, found without comparing every pair."""
    probes = np.random.default_rng(0).standard_normal((correlation.size, 4))
    images = np.abs(correlation.times(probes / math.sqrt(correlation.size)))
    order = np.argsort(images[:, 0])
    near = np.abs(np.diff(images[order], axis=0)).max(axis=1) < 1e-9
    edges = np.flatnonzero(np.diff(near, prepend=False, append=False))
    groups = [np.sort(order[start : end + 1]) for start, end in edges.reshape(-1, 2)]
    return sorted(groups, key=min)


def running_against(correlation: Scatter, first_component: Floats, n_rows: int) -> Bools:
    """Columns that fall, beyond chance, as the majority side of the first component rises."""
    majority = (first_component > 0).astype(np.float64)
    covariances = correlation.times(majority[:, None])[:, 0]
    correlations: Floats = covariances / math.sqrt(max(float(covariances @ majority), 1e-12))
    return (correlations < min(_OPPOSED, -2 / math.sqrt(n_rows))) & (first_component <= 0)
