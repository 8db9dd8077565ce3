"""What each score is made of: dimensions, components and indicators."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcarank.analysis.sources import summed_per_column
from pcarank.analysis.standing import Standing
from pcarank.analysis.system import dimensions_at
from pcarank.export.tables import Column, Style
from pcarank.messages import Text
from pcarank.report.document import Reference
from pcarank.report.draft import MOST_CELLS, Draft, named_column
from pcarank.report.sections.component_ranks import add_component_ranks
from pcarank.report.sections.hierarchy import depth_of, level_heading
from pcarank.report.sections.loadings import component_columns
from pcarank.report.sections.readings import ROUNDING, extremes, says
from pcarank.report.sections.rows import (
    RANKING_STYLES,
    add_row_table,
    levels_listed_apart,
)
from pcarank.report.sections.symbols import titled, titles
from pcarank.report.wording import listed, names, quoted, row_name, row_names, valued

_MOST_DIMENSIONS_READ = 12
_MOST_DIMENSIONS_IN_A_TABLE, _MOST_TABLES = 8, 6


def add_makeup(draft: Draft, latest: Standing, ranking: Reference) -> None:
    analysis = draft.analysis
    if analysis.spec.dimensions:
        _dimension_scores(draft, latest, ranking)
        draft.figure("profile")
    elif analysis.method != "equal":
        add_component_ranks(draft)
        if draft.limits.is_workbook:
            _component_scores(draft)
    parts = analysis.contributions_at([latest.start]).iloc[0]
    count, parts = len(parts), summed_per_column(analysis, parts)
    leader, noise = row_name(latest.rows.index, 0), ROUNDING * parts.abs().max()
    sentences = [
        says("contributions" if analysis.spec.scaling == "zscore" else "contributions_minmax")
    ]
    if len(parts) < count:
        sentences.append(says("dummies_summed"))
    is_shared = (latest.rows["rank"] == 1).sum() > 1
    for key, sign in (("lifted_shared" if is_shared else "lifted", 1), ("lowered", -1)):
        if latest.rows["rank"].iloc[-1] > 1 and len(signed := (sign * parts)[sign * parts > noise]):
            largest = sign * extremes(signed, 3 if sign > 0 else 1)
            sentences.append(says(key, leader=leader, names=valued(largest, Style.PRECISE)))
    draft.paragraph(*sentences)
    draft.figure("contributions")
    if draft.limits.is_workbook and count <= draft.limits.columns:
        if analysis.n_rows * count <= MOST_CELLS:
            frame = analysis.contributions
            cells = [named_column(name, values, Style.PRECISE) for name, values in frame.items()]
            _in_input_order(draft, "contributions", frame, cells)
        else:
            draft.paragraph(says("contributions_omitted"))


def _dimension_scores(draft: Draft, latest: Standing, ranking: Reference) -> None:
    analysis, apart = draft.analysis, levels_listed_apart(draft)
    if 1 not in apart:
        top = dimensions_at(analysis, 1).index
        opening = says("beside_ranks", table=ranking, names=names(top))
        draft.paragraph(opening, *_best_by_dimension(top, latest))
    for level in apart:
        dimensions, heading = dimensions_at(analysis, level).index, level_heading(draft, level)
        key = "dimension_scores" if depth_of(analysis) == 1 else "level_scores"
        # Tables of about equal width, each of which fits a page.
        count = -(-len(dimensions) // _MOST_DIMENSIONS_IN_A_TABLE)
        for places in np.array_split(np.arange(len(dimensions)), count)[:_MOST_TABLES]:
            some = dimensions[places]
            scores = analysis.ranking[["rank", *some]]
            table = add_row_table(draft, key, scores, RANKING_STYLES, level=heading)
            opening = says("scores_of", table=table, names=names(some))
            draft.paragraph(opening, *_best_by_dimension(some, latest))


def _best_by_dimension(among: "pd.Index[str]", latest: Standing) -> Iterator[Text]:
    rows, best = latest.rows, []
    dimensions = [name for name in among if np.ptp(rows[name].to_numpy()) > ROUNDING]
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
    analysis, limits = draft.analysis, draft.limits
    if analysis.n_rows > limits.rows or analysis.n_rows * analysis.n_components > MOST_CELLS:
        return
    for key, is_factor in (("component_scores", False), ("factor_scores", True)):
        frame = titled(getattr(analysis, key), titles(draft, is_factor, is_factor))
        cells, notes = component_columns(draft, frame)
        draft.paragraph(says(key, table=_in_input_order(draft, key, frame, cells, *notes)))


def _in_input_order(
    draft: Draft, key: str, frame: pd.DataFrame, cells: list[Column], *notes: Text
) -> Reference:
    labels = draft.labels(frame.index)
    return draft.table(key, [*labels, *cells], *notes, labels=len(labels), sortable=True)
