"""The scores of groups of rows, such as regions or industries."""

from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.fitted import Fitted
from pcarank.core.groups import between_share, group_statistics
from pcarank.load import Variable
from pcarank.messages import Lang, say
from pcarank.messages.errors import DataError
from pcarank.spec import CN_REGIONS
from pcarank.support.arrays import Ints, Names
from pcarank.support.writing import label_text

_REGIONS = [f"common.region_{name}" for name in ("east", "central", "west", "northeast")]


class Grouping:
    """Over the rows that have a score and, with survey weights, a positive weight."""

    def __init__(self, fitted: Fitted) -> None:
        dataset = fitted.study.dataset
        if dataset.groups is None:
            raise DataError("errors.no_group")
        self._fitted, (group_of, self._names) = fitted, dataset.groups
        if self._names.dtype.kind in "iuf":
            order = self._names.argsort()
            group_of, self._names = np.append(order.argsort(), -1)[group_of], self._names[order]
        scores, weights = fitted.scores[0], dataset.row_weights()
        weights = np.ones(len(scores)) if weights is None else weights
        rows = np.flatnonzero(~np.isnan(scores) & (weights > 0))
        self._scores, self._weights = scores[rows], weights[rows]
        self._group_of_any, self._group_of = group_of, group_of[rows]
        self._panel = dataset.panel
        self._period_of = 0 * rows if self._panel is None else self._panel.period_of[rows]
        self.n_ungrouped = int((self._group_of < 0).sum())
        self.n_groups = int(np.count_nonzero(np.bincount(self._group_of + 1)[1:]))

    def by_group(self, pooled: bool = False) -> pd.DataFrame:
        """In a panel also by period, unless the periods are `pooled`."""
        rows = self._group_of >= 0
        if pooled or self._panel is None:
            groups, found = self._statistics(rows, self._group_of)
            return found.set_axis(self._names[groups])
        periods = self._panel.periods
        keys, found = self._statistics(rows, self._group_of * len(periods) + self._period_of)
        levels = [self._names[keys // len(periods)], periods[keys % len(periods)]]
        return found.set_axis(pd.MultiIndex.from_arrays(levels))

    def total(self, pooled: bool = False) -> pd.DataFrame:
        """The same for all rows, with the share of variance `between` the groups."""
        panel = None if pooled else self._panel
        period_of = self._period_of * (panel is not None)
        periods, found = self._statistics(slice(None), period_of)
        found["between"] = [self._between(period_of == period) for period in periods]
        return found.set_axis(pd.Index(["all"]) if panel is None else panel.periods[periods])

    def of_ranking(self, lang: Lang) -> Names:
        """Each row's group, in the ranking's order."""
        numbers = self._group_of_any[self._fitted.order_and_ranks[0]]
        return np.array([*self.worded(self._names, lang), ""], object)[numbers]

    def title(self, lang: Lang) -> str:
        spec, column = self._fitted.study.spec, self._names.name
        if spec.group == CN_REGIONS:
            return say("common.region", lang)
        return spec.labels.get(column) or self._variable.label or label_text(column)

    def worded(self, names: Any, lang: Lang) -> list[str]:
        """Codes by their labels in an SPSS or Stata file, and China's regions in this language."""
        words = self._variable.value_labels
        if self._fitted.study.spec.group == CN_REGIONS:
            words = {say(key, "zh"): say(key, lang) for key in _REGIONS}
        return [words.get(name) or label_text(name) for name in names]

    @property
    def _variable(self) -> Variable:
        return self._fitted.study.dataset.variables.get(self._names.name, Variable())

    def _statistics(self, rows: Any, keys: Ints) -> tuple[Ints, pd.DataFrame]:
        numbers, present = pd.factorize(keys[rows], sort=True)
        found = group_statistics(self._scores[rows], self._weights[rows], numbers)
        return present, pd.DataFrame(found)

    def _between(self, rows: Any) -> float:
        rows = rows & (self._group_of >= 0)
        parts = self._scores[rows], self._weights[rows], self._group_of[rows]
        return between_share(*parts, self._fitted.tolerance)
