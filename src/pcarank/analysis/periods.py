"""What needs a panel's order in time: tables by period, and values carried beyond a series."""

import numpy as np
import pandas as pd

from pcarank.analysis.fitted import Fitted
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.prepare.steps.interpolation import Interpolation
from pcarank.prepare.study import Study
from pcarank.support.arrays import Ints


class RankedPanel:
    """The unit, period and rank of each ranked row, in the ranking's order."""

    def __init__(self, fitted: Fitted) -> None:
        if (panel := fitted.study.rows.panel) is None:
            raise DataError("errors.no_panel")
        order, self.ranks = fitted.order_and_ranks
        scored, self._panel = order[: len(self.ranks)], panel
        self.units, self.periods = panel.unit_of[scored], panel.period_of[scored]

    def grid(self, column: "pd.Series[float]") -> pd.DataFrame:
        """A column of the ranking as units × periods."""
        panel, shown, ranked = self._panel, self._latest_first(), np.unique(self.periods)
        grid = np.full((len(panel.units), len(panel.periods)), np.nan)
        grid[self.units, self.periods] = column.to_numpy(np.float64)[: len(self.ranks)]
        return pd.DataFrame(grid[np.ix_(shown, ranked)], panel.units[shown], panel.periods[ranked])

    def rank_changes(self) -> pd.DataFrame:
        panel, places, shown = self._panel, np.arange(len(self.units)), self._latest_first()
        # The ranking runs from the first period to the last.
        first, last = np.full((2, len(panel.units)), -1)
        first[self.units[::-1]], last[self.units] = places[::-1], places
        first, last = first[shown], last[shown]
        columns = {
            "first_period": panel.periods[self.periods[first]],
            "first_rank": self.ranks[first],
            "last_period": panel.periods[self.periods[last]],
            "last_rank": self.ranks[last],
            "change": self.ranks[first] - self.ranks[last],
        }
        return pd.DataFrame(columns, panel.units[shown])

    def _latest_first(self) -> Ints:
        return pd.unique(self.units[np.argsort(-self.periods, kind="stable")])


def comparable_ranks(ranks_by_period: pd.DataFrame) -> pd.DataFrame:
    """The units of both the first and the last period, ranked among themselves in each, so that
    none rises because others have left."""
    ends = ranks_by_period.iloc[:, [0, -1]].dropna().astype(float).rank(method="min").astype(int)
    ends = ends.set_axis(["first_rank", "last_rank"], axis=1)
    return ends.assign(change=ends["first_rank"] - ends["last_rank"])


def count_carried(study: Study) -> int:
    """The filled values that lie before a unit's first known value, or after its last."""
    step = next((s for s in study.values.steps.each if isinstance(s, Interpolation)), None)
    if step is None or (panel := study.rows.panel) is None:
        return 0
    units, carried = panel.unit_of[step.rows], np.zeros(len(step.rows), bool)
    for from_start in (True, False):
        places = pd.Series(panel.period_of).groupby(panel.unit_of).rank(ascending=from_start)
        own = pd.Series(places.to_numpy()[step.rows])
        # Nothing is known before the k-th filled value if it is also the unit's k-th row.
        carried |= (own.groupby([units, step.columns]).rank() == own).to_numpy()
    return int(carried.sum())


def with_carried(note: Note, study: Study) -> Note:
    """The note on filled values, with those that no line was drawn through counted apart."""
    if note.code != "gaps_filled" or not (carried := count_carried(study)):
        return note
    between = int(study.summary.filled.sum()) - carried
    how = Text(f"common.fill_{'both' if between else 'carried'}", between=between, carried=carried)
    return Note(note.key, *note.remedies, **{**note.params, "how": how})
