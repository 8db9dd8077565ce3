"""What the values alone say of a column of whole numbers, in whatever language it is headed.

Each test takes a column without its missing values.
"""

import numpy as np
import pandas as pd

from pcarank.infer.periods import are_years
from pcarank.support.arrays import Floats

FEWEST_PLACES = 8
"""With fewer rows, a rating is too often a shuffle of 1..n by chance."""
FEWEST_IN_A_GRID = 40
"""From here on, measures that half fill a grid all but surely share a cell."""
_SPREADSHEET_DATES = (1, 73_050)
"""From 1900 to 2100, in days."""


def are_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def are_repeated_years(values: Floats) -> bool:
    """Few years, each of them many times, as in a panel."""
    if not are_years(values):
        return False
    counts = np.unique(values, return_counts=True)[1]
    is_dense = np.ptp(values) < 10 * len(counts) and len(counts) <= 75
    return bool(
        is_dense and np.median(counts) >= 3 and 3 * np.quantile(counts, 0.1) >= np.median(counts)
    )


def are_consecutive_years(values: Floats) -> bool:
    return are_years(values) and 5 <= len(np.unique(values)) == np.ptp(values) + 1


def are_periods(values: Floats, is_plainly_headed: bool) -> bool:
    """Written as 2020, 20203, 202001 or 20200131; under a plain header also as 2020.25."""
    first, last = (1800, 2200) if is_plainly_headed else (1800, 2050)
    low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
    in_range = any(first * k <= low <= high < last * k for k in (1, 10, 100, 10_000))
    return in_range and (is_plainly_headed or are_whole(values))


def are_spreadsheet_dates(values: Floats) -> bool:
    low, high = _SPREADSHEET_DATES
    return bool(
        len(values) and low <= values.min() and 20_000 < np.median(values) <= values.max() <= high
    )


def run_on(values: Floats) -> bool:
    """Each one more than the last."""
    return len(values) > 2 and bool((np.diff(values) == 1).all())


def are_places(values: Floats, step: int = 1) -> bool:
    """From about 1 to about n, mostly distinct and evenly spread. `step` rows stand for each."""
    n = len(values)
    if n < FEWEST_PLACES or values.min() < 0 or values.max() > 1.3 * n * step:
        return False
    ordered = np.sort(values)
    distinct = 1 + np.count_nonzero(np.diff(ordered))
    if n >= 20:
        return bool(
            distinct >= 0.85 * n and np.abs(ordered / step - np.arange(1, n + 1)).max() <= 0.15 * n
        )
    # So few could be a rating, unless they are exactly their own ranks.
    is_own_rank = (np.searchsorted(ordered, ordered) + min(ordered[0], 1) == ordered).all()
    allowed_ties = n // 5 if n >= 12 or (np.diff(values) >= 0).all() else 0
    return bool(is_own_rank and n - distinct <= allowed_ties)


def rise(values: Floats) -> bool:
    """Whether each value that has not come before is the largest so far."""
    distinct = pd.unique(values)
    return len(distinct) >= 6 and distinct[0] >= 0 and bool((np.diff(distinct) > 0).all())


def digits_of(values: Floats) -> int:
    """How many digits all have; 0 if they differ."""
    low, high = (len(f"{value:.0f}") for value in (values.min(), values.max()))
    return low if low == high and values.min() > 0 else 0


def share_a_prefix(values: Floats) -> bool:
    """Long numbers that differ only in their last digits, as the codes of one region's towns do."""
    is_varied = len(np.unique(values)) >= 3
    return bool(is_varied and digits_of(values) >= 5 and np.ptp(values) < 0.005 * values.min())


def mostly_step_by_one(values: Floats) -> bool:
    """As codes do, and as many as there are rows, which a rating's are not."""
    distinct = np.unique(values)
    return len(distinct) == len(values) >= FEWEST_PLACES and 2 * np.sum(
        np.diff(distinct) == 1
    ) > len(distinct)


def follows_others(values: Floats, others: Floats) -> bool:
    """Whether a column that the rows are sorted by goes with another, as a measure would."""
    ranks = pd.DataFrame(np.column_stack([values, others])).rank()
    with np.errstate(invalid="ignore", divide="ignore"):
        strongest = ranks.iloc[:, 1:].corrwith(ranks[0]).abs().max()
    return bool(strongest > max(0.5, min(2.5 / np.sqrt(len(values)), 0.8)))


def fill_a_grid(pairs: Floats) -> bool:
    """Whether two columns give each row a cell of its own, as cluster and household numbers do."""
    if len(pairs) < FEWEST_IN_A_GRID or np.isnan(pairs).any():
        return False
    return pd.Index(pairs[:, 0] * (np.ptp(pairs[:, 1]) + 1) + pairs[:, 1]).is_unique


def are_cluster_weights(values: Floats, clusters: Floats) -> bool:
    """One value for each cluster, scaled to a mean of one or, as in the DHS, of a million."""
    is_scaled = np.isclose(values.mean(), [1, 1e6], rtol=0.02).any() and values.min() > 0
    by_cluster = pd.Series(values).groupby(clusters).nunique()
    return bool(is_scaled and by_cluster.max() == 1 and 2 * len(set(values)) > len(by_cluster))
