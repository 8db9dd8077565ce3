"""What each score is made of: dimensions, components and indicators."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcarank.analysis import Analysis
from pcarank.analysis.standing import Standing
from pcarank.export.tables import Column, Style
from pcarank.messages import Text
from pcarank.report.document import Reference
from pcarank.report.draft import MOST_CELLS, Draft, named_column
from pcarank.report.sections.hierarchy import depth_of, dimensions_at, level_heading
from pcarank.report.sections.loadings import component_columns
from pcarank.report.sections.readings import ROUNDING, extremes, says
from pcarank.report.sections.rows import (
    RANKING_STYLES,
    add_row_table,
    levels_listed_apart,
)
from pcarank.report.wording import listed, names, quoted, row_name, row_names, valued

_MOST_DIMENSIONS_READ = 12
_MOST_DIMENSIONS_IN_A_TABLE, _MOST_TABLES = 8, 6


def add_makeup(draft: Draft, latest: Standing) -> None:
    analysis = draft.analysis
    if analysis.spec.dimensions:
        sentences = []
        for level in levels_listed_apart(draft):
            dimensions, heading = dimensions_at(analysis, level).index, level_heading(draft, level)
            key = "dimension_scores" if depth_of(analysis) == 1 else "level_scores"
            # Tables of about equal width, each of which fits a page.
            count = -(-len(dimensions) // _MOST_DIMENSIONS_IN_A_TABLE)
            for some in np.array_split(dimensions.to_numpy(), count)[:_MOST_TABLES]:
                table = add_row_table(
                    draft, key, analysis.ranking[["rank", *some]], RANKING_STYLES, level=heading
                )
                sentences.append(says("scores_of", table=table, names=names(pd.Index(some))))
        draft.paragraph(*sentences, *_best_by_dimension(analysis, latest))
        draft.figure("profile")
    elif analysis.method != "equal":
        _component_scores(draft)
    parts = analysis.contributions_at([latest.start]).iloc[0]
    leader, noise = row_name(latest.rows.index, 0), ROUNDING * parts.abs().max()
    sentences = [
        says("contributions" if analysis.spec.scaling == "zscore" else "contributions_minmax")
    ]
    for key, sign in (("lifted", 1), ("lowered", -1)):
        if latest.rows["rank"].iloc[-1] > 1 and len(signed := (sign * parts)[sign * parts > noise]):
            largest = sign * extremes(signed, 3 if sign > 0 else 1)
            sentences.append(says(key, leader=leader, names=valued(largest, Style.PRECISE)))
    draft.paragraph(*sentences)
    draft.figure("contributions")
    count = len(parts)
    if draft.limits.is_workbook and count <= draft.limits.columns:
        if analysis.n_rows * count <= MOST_CELLS:
            frame = analysis.contributions
            cells = [named_column(name, values, Style.PRECISE) for name, values in frame.items()]
            _in_input_order(draft, "contributions", frame, cells)
        else:
            draft.paragraph(says("contributions_omitted"))


def _best_by_dimension(analysis: Analysis, latest: Standing) -> Iterator[Text]:
    rows, best = latest.rows, []
    dimensions = [
        name for name in dimensions_at(analysis, 1).index if np.ptp(rows[name].to_numpy()) > 0
    ]
    for name in dimensions[:_MOST_DIMENSIONS_READ]:
        scores = rows[name].to_numpy()
        leaders = row_names(rows.index[scores >= scores.max() - ROUNDING])
        best.append(says("best_in", name=quoted(name), names=leaders))
    if best:
        key = "best_by_dimension" if latest.period is None else "best_by_dimension_panel"
        yield says(
            key,
            best=best if len(best) == len(dimensions) else listed(best, len(dimensions)),
            period=latest.period,
        )


def _component_scores(draft: Draft) -> None:
    """On a page, only those that the score is a blend of."""
    analysis, limits = draft.analysis, draft.limits
    if analysis.n_rows > limits.rows or analysis.n_rows * analysis.n_components > MOST_CELLS:
        return
    for method, key in (("composite", "component_scores"), ("factor", "factor_scores")):
        if limits.is_workbook or analysis.method.replace("sum", "factor") == method:
            frame = getattr(analysis, key)
            cells, notes = component_columns(draft, frame)
            draft.paragraph(says(key, table=_in_input_order(draft, key, frame, cells, *notes)))


def _in_input_order(
    draft: Draft, key: str, frame: pd.DataFrame, cells: list[Column], *notes: Text
) -> Reference:
    labels = draft.labels(frame.index)
    return draft.table(key, [*labels, *cells], *notes, labels=len(labels), sortable=True)
