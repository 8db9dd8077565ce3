"""Scores as a ranking table, on a scale that a fit sets and a saved model keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcarank.core.ranks import grades_of, quantile_cuts, ranked
from pcarank.prepare.rows import Rows
from pcarank.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Scale:
    lowest: float
    highest: float
    """The scores that map to 0 and 100."""
    tolerance: float
    """Scores this close tie."""
    grade_cuts: tuple[float, ...] = ()
    """Ascending, on the 0-100 scale."""
    grade_labels: tuple[str, ...] = ()

    @classmethod
    def fitted(
        cls,
        scores: Floats,
        weights: Floats | None,
        tolerance: float,
        grades: int | Sequence[float] | None,
        labels: tuple[str, ...],
    ) -> "Scale":
        scale = cls(float(np.fmin.reduce(scores)), float(np.fmax.reduce(scores)), tolerance)
        if grades is None:
            return scale
        if isinstance(grades, int):
            present = ~np.isnan(scores)
            if not present.all():
                scores, weights = scores[present], None if weights is None else weights[present]
            grades = scale.to_100(quantile_cuts(scores, weights, grades, tolerance)).tolist()
        return cls(scale.lowest, scale.highest, tolerance, tuple(grades), labels)

    @property
    def is_flat(self) -> bool:
        return self.highest - self.lowest <= self.tolerance

    def to_100(self, scores: Floats) -> Floats:
        if self.is_flat:
            return scores * 0 + 50
        scaled = scores - self.lowest
        scaled /= self.highest - self.lowest
        scaled *= 100
        return scaled

    def grades(self, scores_100: Floats) -> Ints:
        # A score that equals a cut up to rounding has reached it.
        slack = 0 if self.is_flat else 100 * self.tolerance / (self.highest - self.lowest)
        return grades_of(scores_100, np.array(self.grade_cuts) - slack)


def ranking_order(scores: Floats, rows: Rows, blank: Ints, tolerance: float) -> tuple[Ints, Ints]:
    """Rows in the ranking's order, those with no score last, and the ranks of the others."""
    periods = None if rows.panel is None else rows.panel.period_of
    unscored = np.isnan(scores)
    if not unscored.any():
        return ranked(scores, tolerance, periods)
    scored = np.flatnonzero(~unscored)
    order, ranks = ranked(scores[scored], tolerance, None if periods is None else periods[scored])
    unscored[blank] = False
    return np.concatenate([scored[order], np.flatnonzero(unscored)]), ranks


def ranking_table(
    scores: Floats,
    dimension_names: Sequence[str],
    scale: Scale,
    rows: Rows,
    order: Ints,
    ranks: Ints | None,
) -> pd.DataFrame:
    """From (1 + d, n) overall and dimension scores."""
    overall = scores[0].take(order)
    columns: dict[str, Any] = {} if ranks is None else {"rank": _padded(ranks, len(order))}
    columns["score"], columns["score_100"] = overall, scale.to_100(overall)
    if scale.grade_cuts:
        grades, unscored = scale.grades(columns["score_100"]), np.isnan(overall)
        nullable = ranks is None or unscored.any()
        columns["grade"] = pd.arrays.IntegerArray(grades, unscored) if nullable else grades
        if scale.grade_labels:
            codes, labels = np.where(unscored, -1, grades - 1), pd.Index(scale.grade_labels)
            columns["grade"] = pd.Categorical.from_codes(codes, labels, ordered=True)
    for name, dimension_scores in zip(dimension_names, scores[1:], strict=True):
        columns[name] = dimension_scores.take(order)
    index = rows.index(order)
    for name, cells in rows.carried(order).items():
        if name not in index.names:
            # An earlier ranking may be carried, too.
            columns[f"{name}_2" if name in columns else name] = cells
    return pd.DataFrame(columns, index, copy=False)


def grade_numbers(grades: "pd.Series[Any]") -> Ints:
    """From 1, whether or not the grades have labels. None may be missing."""
    is_labelled = isinstance(grades.dtype, pd.CategoricalDtype)
    return np.asarray(grades.cat.codes + 1 if is_labelled else grades, np.intp)


def ranks_by_row(order: Ints, ranks: Ints, n_rows: int) -> Ints:
    """What `ranking_order` gives, in the table's order, with 0 for a row that has no rank."""
    found = np.zeros(n_rows, np.int64)
    found[order[: len(ranks)]] = ranks
    return found


def blank_at_zero(numbers: Ints) -> Any:
    """A column of ranks or clusters, which is nullable only if a row has none."""
    return numbers if numbers.all() else pd.arrays.IntegerArray(numbers, numbers == 0)


def _padded(ranks: Ints, length: int) -> Any:
    if len(ranks) == length:
        return ranks
    return blank_at_zero(np.pad(ranks, (0, length - len(ranks))))
