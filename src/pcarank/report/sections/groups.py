"""The scores of groups, and how much of the variance lies between them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcarank.export.cells import label, number
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.periods import period_columns
from pcarank.report.sections.readings import ROUNDING, extremes
from pcarank.report.wording import phrases, term, valued

_says = phrases("report_groups")


def add_groups(draft: Draft) -> None:
    analysis, grouping = draft.analysis, draft.analysis.grouping
    draft.subheading("groups")
    if not grouping.n_groups:
        draft.paragraph(_says("none"))
        return
    groups = grouping.by_group(pooled=True).sort_values("mean", ascending=False, kind="stable")
    found, title = pd.concat([groups, grouping.total(pooled=True)]), grouping.title(draft.lang)
    names = [*grouping.worded(groups.index, draft.lang), draft.words(term("all"))]
    columns = [named_column(title, names, Style.TEXT), draft.column("n", found["n"], Style.COUNT)]
    columns += [draft.column(key, found[key], Style.PRECISE) for key in groups.columns[1:]]
    notes = [_says("pooled")] * (analysis.n_periods > 1)
    if analysis.spec.row_weights is not None:
        notes.append(_says("weighted"))
    if grouping.n_ungrouped:
        notes.append(_says("ungrouped", count=grouping.n_ungrouped))
    table = draft.table("groups", columns, *notes)
    draft.paragraph(_says("table", table=table), *group_readings(draft))
    if analysis.n_periods > 1:
        _by_period(draft, groups.index, [*names, draft.words(_says("between_row"))])
    draft.figure("groups")


def group_readings(draft: Draft) -> Iterator[Text]:
    grouping = draft.analysis.grouping
    if grouping.n_groups < 2:
        return
    scope = _says(
        "by_pooled" if draft.analysis.n_periods > 1 else "by",
        group=label(grouping.title(draft.lang)),
    )
    yield _highest_and_lowest(draft, grouping.by_group(pooled=True)["mean"], scope)
    if not np.isnan(share := grouping.total(pooled=True)["between"].iloc[0]):
        yield _says("between", share=share)


def _by_period(draft: Draft, order: "pd.Index[str]", names: list[str]) -> None:
    analysis, total = draft.analysis, draft.analysis.groups_total
    means = analysis.groups["mean"].unstack().reindex(index=order, columns=total.index)
    cells, notes = period_columns(
        draft, pd.concat([means, total[["mean", "between"]].T]), Style.PRECISE
    )
    groups = named_column(analysis.grouping.title(draft.lang), names, Style.TEXT)
    table = draft.table("groups_by_period", [groups, *cells], _says("of_each_period"), *notes)
    sentences, first, last = [_says("by_period", table=table)], *map(label, total.index[[0, -1]])
    if len(latest := means.iloc[:, -1].dropna()) > 1:
        sentences.append(_highest_and_lowest(draft, latest, _says("in_period", period=last)))
    if total["between"].iloc[[0, -1]].notna().all() and len(order) > 1:
        before, after = (number(share, Style.PERCENT) for share in total["between"].iloc[[0, -1]])
        sentences.append(_says("between_ends", first=first, last=last, before=before, after=after))
    draft.paragraph(*sentences)


def _highest_and_lowest(draft: Draft, means: "pd.Series[float]", scope: Text) -> Text:
    means = means.set_axis(draft.analysis.grouping.worded(means.index, draft.lang))
    if np.ptp(means.to_numpy()) <= ROUNDING:
        return _says("alike", scope=scope)
    high, low = extremes(means, 1), -extremes(-means, 1)
    return _says(
        "ends", scope=scope, high=valued(high, Style.PRECISE), low=valued(low, Style.PRECISE)
    )
