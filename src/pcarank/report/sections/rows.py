"""Tables with a line for each ranked row."""

from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.standing import standing
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.document import Reference
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.hierarchy import depth_of
from pcarank.report.sections.readings import says
from pcarank.report.wording import term
from pcarank.support.arrays import Ints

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
    """Columns with no style are dimension scores, or carried from the data."""
    key, frame, period, more_notes = shown_rows(draft, key, frame)
    notes += more_notes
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


def shown_rows(
    draft: Draft, key: str, frame: pd.DataFrame
) -> tuple[str, pd.DataFrame, str | None, tuple[Text, ...]]:
    """For a table in the ranking's order: its caption's key, its rows, their period if they have
    just one, and its notes."""
    if not isinstance(frame.index, pd.MultiIndex):
        return key, frame, None, ()
    limits, notes = draft.limits, (says("within_periods"),)
    # On a page, only the ranking itself is worth its length in every period.
    if len(frame) > limits.most_rows(key) or (key != "ranking" and not limits.is_workbook):
        frame, period, _ = standing(frame)
        notes_of_period = (says("last_period_only"), term("whole_table"))
        return f"{key}_of_period", frame, period, (*notes, *notes_of_period)
    if not limits.is_workbook:
        frame = frame.take(latest_first(frame))
    return key, frame, None, notes


def latest_first(ranking: pd.DataFrame) -> Ints:
    """Its order on a page: sentences speak of a panel's latest period, so that leads."""
    if not isinstance(index := ranking.index, pd.MultiIndex):
        return np.arange(len(index))
    return np.argsort(-np.where(ranking["rank"].isna(), -1, index.codes[1]), kind="stable")


def _style_of(carried: "pd.Series[Any]") -> Style:
    return Style.MEASURE if carried.dtype.kind == "f" else Style.TEXT


def levels_listed_apart(draft: Draft) -> list[int]:
    """Those whose scores have no room beside the ranks."""
    if draft.limits.is_workbook:
        return []
    first = 1 if len(draft.analysis.spec.dimensions) > _MOST_DIMENSIONS_BESIDE_RANKS else 2
    return list(range(first, depth_of(draft.analysis) + 1))
