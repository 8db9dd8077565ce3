"""Ward's hierarchical clustering."""

import numpy as np

from pcarank.support.arrays import Floats, Ints


def ward(points: Floats) -> Floats:
    """SciPy's linkage matrix. Ties between distances are settled alike in any order of rows."""
    from scipy.cluster.hierarchy import linkage

    order = np.lexsort(_rounded(points).T)
    merges: Floats = linkage(points[order], "ward")
    renumbered = np.concatenate([order, len(points) + np.arange(len(merges))])
    merges[:, :2] = renumbered[merges[:, :2].astype(np.intp)]
    return merges


def cut(merges: Floats, count: int) -> Ints:
    """The node that each point is under when `count` are left, even where heights tie."""
    n = len(merges) + 1
    tops = np.arange(2 * n - count)
    for step, (left, right) in reversed(list(enumerate(merges[: n - count, :2].tolist()))):
        tops[int(left)] = tops[int(right)] = tops[n + step]
    return tops[:n]


def count_distinct(points: Floats) -> int:
    return len(np.unique(_rounded(points), axis=0))


def _rounded(points: Floats) -> Floats:
    return (points / (float(np.abs(points).max()) or 1.0)).round(9)
