"""Tables with a line for each ranked row."""

from typing import Any

import pandas as pd

from pcarank.analysis.standing import standing
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.document import Reference
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.hierarchy import depth_of
from pcarank.report.sections.readings import says
from pcarank.report.wording import term

RANKING_STYLES = {
    "rank": Style.COUNT,
    "score": Style.PRECISE,
    "score_100": Style.POINTS,
    "grade": Style.COUNT,
}
_MOST_DIMENSIONS_BESIDE_RANKS = 4


def add_row_table(
    draft: Draft,
    key: str,
    frame: pd.DataFrame,
    styles: dict[str, Style],
    *notes: Text,
    **params: Any,
) -> Reference:
    """A table in the ranking's order; of a panel that is too long, its last period.

    Columns with no style are dimension scores, or carried from the data.
    """
    period = None
    if frame.index.nlevels > 1:
        notes += (says("within_periods"),)
        # On a page, only the ranking itself is worth its length in every period.
        if len(frame) > draft.limits.rows or (
            "score" not in frame and not draft.limits.is_workbook
        ):
            frame, period, _ = standing(frame)
            key = f"{key}_of_period"
            notes += (says("last_period_only"), term("whole_table"))
    labels = draft.labels(frame.index)
    if draft.analysis.spec.grade_labels and "grade" in styles:
        styles = {**styles, "grade": Style.TEXT}
    columns = [
        draft.column(name, frame[name], style, "", **params)
        for name, style in styles.items()
        if name in frame
    ]
    dimensions = draft.analysis.hierarchy.index if draft.analysis.spec.dimensions else ()
    carried = [name for name in frame.columns if name not in styles and name not in dimensions]
    others = [name for name in frame.columns if name in dimensions]
    group = draft.words(term("group_dimensions"))
    shown = others[: draft.limits.columns]
    columns += [named_column(name, frame[name], Style.STATISTIC, group) for name in shown]
    if len(shown) < len(others):
        notes += (says("first_stages", count=len(shown), total=len(others)),)
    columns[:0] = labels
    columns += [named_column(name, frame[name], _style_of(frame[name])) for name in carried]
    return draft.table(
        key, columns, *notes, labels=len(labels), sortable=True, period=period, **params
    )


def _style_of(carried: "pd.Series[Any]") -> Style:
    return Style.MEASURE if carried.dtype.kind == "f" else Style.TEXT


def levels_listed_apart(draft: Draft) -> list[int]:
    """Those whose scores have no room beside the ranks."""
    if draft.limits.is_workbook:
        return []
    first = 1 if len(draft.analysis.spec.dimensions) > _MOST_DIMENSIONS_BESIDE_RANKS else 2
    return list(range(first, depth_of(draft.analysis) + 1))
