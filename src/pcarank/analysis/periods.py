"""What needs a panel's order in time: changes of rank, and values carried beyond a series."""

import numpy as np
import pandas as pd

from pcarank.messages import Text
from pcarank.messages.notes import Note
from pcarank.prepare.steps.interpolation import Interpolation
from pcarank.prepare.study import Study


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
