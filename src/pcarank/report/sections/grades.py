"""The grades: their cuts and sizes, and the indicators in each."""

import numpy as np

from pcarank.export.tables import Style
from pcarank.model.ranking import grade_numbers
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.readings import says
from pcarank.report.wording import phrases, quoted, term

_says = phrases("report_categories")
_MOST_PROFILED = 10


def add_grades(draft: Draft) -> None:
    analysis = draft.analysis
    cuts, labels = analysis.grade_cuts[::-1], analysis.spec.grade_labels
    grades = grade_numbers(analysis.ranking["grade"].dropna())
    counts = np.bincount(grades, minlength=len(cuts) + 2)[1:]
    group = draft.words(term("column_score_100"))
    columns = [
        draft.column(
            "grade", labels or np.arange(len(counts)) + 1, Style.TEXT if labels else Style.COUNT
        ),
        draft.column("at_least", [*cuts, np.nan], Style.POINTS, group),
        draft.column("below", [np.nan, *cuts], Style.POINTS, group),
        draft.column("count", counts, Style.COUNT),
        draft.column("proportion", counts / counts.sum(), Style.PERCENT),
    ]
    if is_weighted := bool(analysis.spec.grade_weights or analysis.spec.row_weights is not None):
        heading = draft.words(_says("weighted_share"))
        columns.append(named_column(heading, analysis.grade_shares, Style.PERCENT))
    notes = [] if analysis.time is None else [says("counts_all_periods")]
    table = draft.table("grades", columns, *notes)
    first, last = (
        quoted(labels[k]) if labels else _says("grade", number=k % len(counts) + 1) for k in (0, -1)
    )
    draft.paragraph(
        _says(
            "grades",
            table=table,
            total=counts.sum(),
            first=first,
            last=last,
            top=counts[0],
            bottom=counts[-1],
        )
    )
    if len(counts) <= _MOST_PROFILED:
        _profile(draft, is_weighted)


def _profile(draft: Draft, is_weighted: bool) -> None:
    analysis = draft.analysis
    means, found = analysis.grade_profile, analysis.descriptives
    is_share = bool(((found["min"] >= 0) & (found["max"] <= 1)).all())
    group = draft.words(term("column_grade"))
    columns = [draft.column("indicator", means.index, Style.TEXT)]
    style = Style.STATISTIC if is_share else Style.MEASURE
    columns += [named_column(grade, of, style, group) for grade, of in means.items()]
    notes = [_says("means_are_shares")] * is_share + [_says("means_weighted")] * is_weighted
    table = draft.table("grade_profile", columns, *notes, weights=analysis.weights)
    draft.paragraph(_says("profile", table=table))
