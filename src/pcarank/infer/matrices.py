"""Noticing a correlation matrix, which has been given in place of the data."""

import numpy as np

from pcarank.infer.sample import Sample


def is_correlation_matrix(sample: Sample) -> bool:
    """Square with a unit diagonal, and symmetric or only one triangle."""
    n = sample.table.n_rows
    if n < 3 or not sample.is_whole or not n <= len(sample.numeric) <= n + 1:
        return False
    matrix = sample.numbers[:, -n:]
    if not np.allclose(np.diagonal(matrix), 1) or np.any(np.abs(matrix) > 1 + 1e-9):
        return False
    upper, lower = (np.nan_to_num(half[np.triu_indices(n, 1)]) for half in (matrix, matrix.T))
    is_matrix = np.allclose(upper, lower, atol=0.011) or not upper.any() or not lower.any()
    return bool(is_matrix and np.any((upper + lower) % 1))
