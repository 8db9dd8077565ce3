"""Each component's score and rank, beside the overall score and rank."""

from collections.abc import Iterator

import pandas as pd

from pcarank.analysis.standing import standing
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.draft import MOST_CELLS, Draft
from pcarank.report.sections.readings import says
from pcarank.report.sections.rows import shown_rows
from pcarank.report.sections.symbols import score_titles
from pcarank.report.sections.weights import is_blend, is_sole_component
from pcarank.report.wording import row_names, term

_MOST_READ = 8


def add_component_ranks(draft: Draft) -> None:
    analysis, limits = draft.analysis, draft.limits
    if is_sole_component(analysis):
        # The table would repeat the ranking.
        return
    if analysis.n_rows * analysis.n_components > MOST_CELLS:
        draft.paragraph(says("component_ranks_omitted"))
        return
    key = "component_ranks" if analysis.method == "composite" else "factor_ranks"
    key, frame, period, notes = shown_rows(draft, key, analysis.component_ranks)
    headings = score_titles(draft)[: limits.columns // 2]
    if len(headings) < analysis.n_components:
        notes += (says("first_components", count=len(headings), total=analysis.n_components),)
    if not is_blend(analysis):
        notes += (says("not_a_blend"),)
    columns = draft.labels(frame.index)
    labels, overall = len(columns), draft.words(term("group_overall"))
    for heading, place in [
        *zip(headings, range(0, frame.shape[1], 2), strict=False),
        (overall, -2),
    ]:
        columns += [
            draft.column("own_score", frame.iloc[:, place], Style.STATISTIC, heading),
            draft.column("rank", frame.iloc[:, place + 1], Style.COUNT, heading),
        ]
    table = draft.table(key, columns, *notes, labels=labels, sortable=True, period=period)
    draft.paragraph(
        says("component_ranks", table=table), *_readings(analysis.component_ranks, headings)
    )


def _readings(ranks: pd.DataFrame, headings: list[str]) -> Iterator[Text]:
    rows, period, _ = standing(ranks)
    if len(rows) < 2:
        return
    best = [
        says("best_in", name=heading, names=row_names(rows.index[rows.iloc[:, 2 * k + 1] == 1]))
        for k, heading in enumerate(headings[:_MOST_READ])
    ]
    yield says(f"best_by_component{'_panel' * (period is not None)}", best=best, period=period)
