"""A panel's scores and ranks over time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcarank.analysis import Analysis
from pcarank.analysis.periods import comparable_ranks
from pcarank.export.cells import label
from pcarank.export.tables import Column, Style
from pcarank.messages import Text
from pcarank.report.document import Reference
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.readings import ROUNDING, says
from pcarank.report.wording import row_names


def movers(analysis: Analysis) -> Iterator[Text]:
    """Who rose and fell most between the first and the last period."""
    if analysis.n_periods < 2:
        return
    ranks = analysis.ranks_by_period
    change = comparable_ranks(ranks)["change"]
    ends = {"first": label(ranks.columns[0]), "last": label(ranks.columns[-1])}
    if len(change) < 2:
        yield says("not_comparable", **ends)
        return
    rose, fell = int((change > 0).sum()), int((change < 0).sum())
    among = says("among" if _is_balanced(ranks) else "among_common", total=len(change), **ends)
    if not change.any():
        yield says("no_movers", among=among)
        return
    yield says("changes", among=among, rose=rose, fell=fell, same=len(change) - rose - fell)
    for key, places in (("rose", change.to_numpy()), ("fell", -change.to_numpy())):
        if (most := places.max()) > 0:
            yield says(key, count=most, names=row_names(change.index[places == most]))


def _is_balanced(ranks: pd.DataFrame) -> bool:
    """Whether the first and the last period rank the same units."""
    return ranks.iloc[:, 0].isna().equals(ranks.iloc[:, -1].isna())


def add_periods(draft: Draft) -> None:
    analysis = draft.analysis
    scores = analysis.scores_by_period
    first, last = label(scores.columns[0]), label(scores.columns[-1])
    table = _by_period(draft, "scores_by_period", scores, Style.STATISTIC)
    both = scores.iloc[:, [0, -1]].dropna().to_numpy()
    sentences = [says("scores_by_period", table=table)]
    if len(both):
        higher = int((both[:, 1] - both[:, 0] > ROUNDING * np.abs(both).max()).sum())
        sentences.append(says("higher", first=first, last=last, total=len(both), higher=higher))
    draft.paragraph(*sentences)
    ranks = analysis.ranks_by_period
    table = _by_period(draft, "ranks_by_period", ranks, Style.COUNT)
    wins = (ranks.to_numpy(np.float64, na_value=np.nan) == 1).sum(axis=1)
    winners = row_names(ranks.index[wins == wins.max()])
    draft.paragraph(says("wins", table=table, names=winners, wins=wins.max(), total=ranks.shape[1]))
    if len(changes := comparable_ranks(ranks)) < 2:
        draft.paragraph(*movers(analysis))
        return
    labels = draft.labels(changes.index)
    columns = [
        draft.column("rank_in", changes["first_rank"], Style.COUNT, period=first),
        draft.column("rank_in", changes["last_rank"], Style.COUNT, period=last),
        draft.column("change", changes["change"], Style.CHANGE),
    ]
    notes = [says("rise_is_positive"), *[says("ranked_again")] * (not _is_balanced(ranks))]
    table = draft.table("rank_changes", labels + columns, *notes, labels=len(labels), sortable=True)
    draft.paragraph(says("rank_changes", table=table), *movers(analysis))


def period_columns(
    draft: Draft, grid: pd.DataFrame, style: Style
) -> tuple[list[Column], list[Text]]:
    """The latest periods that there is room for, and a note if those are not all."""
    total, count = grid.shape[1], draft.most_columns(len(grid))
    cells = [
        named_column(period, values, style) for period, values in grid.iloc[:, -count:].items()
    ]
    return cells, [says("last_periods", count=count, total=total)] if count < total else []


def _by_period(draft: Draft, key: str, grid: pd.DataFrame, style: Style) -> Reference:
    labels, (cells, notes) = draft.labels(grid.index), period_columns(draft, grid, style)
    return draft.table(key, labels + cells, *notes, labels=len(labels), sortable=True)
