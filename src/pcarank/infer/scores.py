"""Earlier scores: columns that were computed from the indicators, and would count them twice."""

from collections.abc import Sequence

import numpy as np

from pcarank.infer.headers import is_header_of
from pcarank.infer.sample import Sample
from pcarank.support.arrays import Floats
from pcarank.support.parallel import one_blas_thread

_MOST_COLUMNS = 200
_SPARE_ROWS = 10
"""Beyond the number of columns. With fewer, any column is nearly a weighted sum of the others."""
_UNEXPLAINED, _UNEXPLAINED_IF_NAMED = 1e-5, 1e-4
"""Shares of a column's variance, which allow for its rounding."""
_LEAST_USUAL, _EXACT = 0.02, 1e-14
_FEWEST_TERMS, _FEWEST_TERMS_IF_NAMED = 5, 3
_SMALLEST_TERM, _LARGEST_TERM = 0.01, 1.5
"""In standard deviations of the score."""


def earlier_scores(sample: Sample, positions: Sequence[int]) -> list[int]:
    """Those of the numeric columns that are weighted sums of several others.

    A plain sum, such as GDP beside its sectors, counts only if it is headed as a score.
    """
    if not _FEWEST_TERMS_IF_NAMED < len(positions) <= _MOST_COLUMNS:
        return []
    values = sample.numbers[:, sample.slots(positions)]
    values = values[~np.isnan(values).any(axis=1)]
    if len(values) < len(positions) + _SPARE_ROWS:
        return []
    with np.errstate(all="ignore"):
        sds = values.std(axis=0)
        z = (values - values.mean(axis=0)) / sds
    varying = np.flatnonzero(np.isfinite(z).all(axis=0) & (sds > 0) & (sds < np.inf))
    z, sds, positions = z[:, varying], sds[varying], [positions[slot] for slot in varying.tolist()]
    # BLAS's threads would gain nothing here, and then spin while ours read the rows.
    with one_blas_thread():
        # What the columns to its left leave of each one's variance.
        unexplained = np.diagonal(np.linalg.qr(z, mode="r")) ** 2 / len(z)
    if not len(unexplained) or unexplained.min() > _LEAST_USUAL:
        return []
    # Where the columns all grow together, as years or sizes do, one may fit the rest by chance.
    if np.median(unexplained[unexplained > _EXACT]) < _LEAST_USUAL:
        return []
    named = [k for k, p in enumerate(positions) if is_header_of("score", sample.table.names[p])]
    found: list[int] = []
    for slot in named[::-1]:
        others = [k for k in range(len(positions)) if k != slot and k not in found]
        tried = ([k for k in others if k not in named], [k for k in others if k < slot], others)
        if any(_is_score(z, sds, slot, terms, True) for terms in tried):
            found.append(slot)
    for slot in np.flatnonzero(unexplained < _UNEXPLAINED).tolist():
        terms = [k for k in range(slot) if k not in found and unexplained[k] >= _UNEXPLAINED]
        if slot not in found and _is_score(z, sds, slot, terms, False):
            found.append(slot)
    return [positions[slot] for slot in sorted(found)]


def _is_score(z: Floats, sds: Floats, slot: int, terms: list[int], is_named: bool) -> bool:
    weights = np.linalg.lstsq(z[:, terms], z[:, slot])[0]
    unexplained = np.mean((z[:, slot] - z[:, terms] @ weights) ** 2)
    counts = np.abs(weights) >= _SMALLEST_TERM
    # Large terms that cancel are one part worked out from a total and the other parts.
    if np.abs(weights).max(initial=0) > _LARGEST_TERM:
        return False
    if is_named:
        is_sum = counts.sum() >= _FEWEST_TERMS_IF_NAMED and weights.min() > -_SMALLEST_TERM
        return bool(is_sum and unexplained < _UNEXPLAINED_IF_NAMED)
    # In a plain sum or mean the weights are alike, but for units that differ by powers of ten.
    powers = np.log10(np.abs(weights / sds[terms])[counts])
    steps = powers - powers[:1]
    is_weighted = (np.abs(steps - steps.round()) > 0.02).sum() * 2 > len(steps)
    return bool(counts.sum() >= _FEWEST_TERMS and unexplained < _UNEXPLAINED and is_weighted)
