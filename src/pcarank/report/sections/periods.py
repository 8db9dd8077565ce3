"""A panel's scores and ranks over time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcarank.analysis import Analysis
from pcarank.export.cells import label
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.document import Reference
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.readings import says
from pcarank.report.wording import row_names


def movers(analysis: Analysis) -> Iterator[Text]:
    """Who rose and fell most between their first and last periods."""
    if analysis.n_periods < 2:
        return
    change = analysis.rank_changes["change"]
    if not change.any():
        yield says("no_movers")
        return
    yield says("movers")
    for key, places in (("rose", change.to_numpy()), ("fell", -change.to_numpy())):
        if (most := places.max()) > 0:
            yield says(key, count=most, names=row_names(change.index[places == most]))


def add_periods(draft: Draft) -> None:
    analysis = draft.analysis
    scores, changes = analysis.scores_by_period, analysis.rank_changes
    table = _by_period(draft, "scores_by_period", scores, Style.STATISTIC)
    both = scores.iloc[:, [0, -1]].dropna().to_numpy()
    sentences = [says("scores_by_period", table=table)]
    if len(both):
        first, last = label(scores.columns[0]), label(scores.columns[-1])
        higher = int((both[:, 1] > both[:, 0]).sum())
        sentences.append(says("higher", first=first, last=last, total=len(both), higher=higher))
    draft.paragraph(*sentences)
    ranks = analysis.ranks_by_period
    table = _by_period(draft, "ranks_by_period", ranks, Style.COUNT)
    wins = (ranks.to_numpy(np.float64, na_value=np.nan) == 1).sum(axis=1)
    winners = row_names(ranks.index[wins == wins.max()])
    draft.paragraph(says("wins", table=table, names=winners, wins=wins.max(), total=ranks.shape[1]))
    columns = draft.labels(changes.index)
    for name, values in changes.items():
        style = {"first_rank": Style.COUNT, "last_rank": Style.COUNT, "change": Style.CHANGE}
        columns.append(draft.column(str(name), values, style.get(str(name), Style.TEXT)))
    table = draft.table("rank_changes", columns, says("rise_is_positive"), sortable=True)
    rose, fell = (changes["change"] > 0).sum(), (changes["change"] < 0).sum()
    counts = says("changes", table=table, rose=rose, fell=fell, same=len(changes) - rose - fell)
    draft.paragraph(counts, *movers(analysis))


def _by_period(draft: Draft, key: str, grid: pd.DataFrame, style: Style) -> Reference:
    total, count = grid.shape[1], draft.most_columns(len(grid))
    shown = grid.iloc[:, -count:]
    cells = [named_column(period, values, style) for period, values in shown.items()]
    notes = [says("last_periods", count=count, total=total)] if count < total else []
    return draft.table(key, [*draft.labels(grid.index), *cells], *notes, sortable=True)
