"""Scores, ranks and grades."""

from collections.abc import Iterator

from pcarank.analysis.standing import Standing, standing
from pcarank.analysis.system import dimensions_at
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.document import Reference
from pcarank.report.draft import Draft
from pcarank.report.sections.clusters import add_clusters
from pcarank.report.sections.grades import add_grades
from pcarank.report.sections.groups import add_groups
from pcarank.report.sections.makeup import add_makeup
from pcarank.report.sections.periods import add_periods
from pcarank.report.sections.readings import ROUNDING, leaders_and_last, says
from pcarank.report.sections.rows import (
    RANKING_STYLES,
    add_row_table,
    levels_listed_apart,
)


def add_ranking(draft: Draft) -> None:
    analysis = draft.analysis
    latest = standing(analysis.ranking)
    draft.heading("ranking")
    draft.subheading("overall")
    ranking = _ranking(draft, latest)
    draft.figure("ranking")
    if analysis.grade_cuts:
        draft.subheading("grades")
        add_grades(draft)
    if analysis.n_periods > 1:
        draft.subheading("periods")
        add_periods(draft)
        draft.figure("trend")
    draft.subheading("makeup")
    add_makeup(draft, latest, ranking)
    if analysis.spec.group is not None:
        add_groups(draft)
    if analysis.spec.clusters:
        add_clusters(draft)


def _ranking(draft: Draft, latest: Standing) -> Reference:
    ranking = draft.analysis.ranking
    skipped = len(ranking) - ranking["rank"].count()
    notes = [says("unranked", count=skipped)] if skipped else []
    for level in levels_listed_apart(draft):
        ranking = ranking.drop(columns=dimensions_at(draft.analysis, level).index)
    spec, styles = draft.analysis.spec, dict(RANKING_STYLES)
    if not draft.analysis.grade_cuts:
        # A carried column may have this name.
        del styles["grade"]
    if spec.clusters:
        styles["cluster"] = Style.COUNT
    if (named := draft.analysis.row_names) is not None:
        # It stands beside the code already.
        ranking = ranking.drop(columns=[named.name], errors="ignore")
    if spec.group is not None:
        grouping = draft.analysis.grouping
        if (title := grouping.title(draft.lang)) not in (*ranking.columns, *ranking.index.names):
            ranking[title] = grouping.of_ranking(draft.lang)
    table = add_row_table(draft, "ranking", ranking, styles, *notes)
    draft.paragraph(says("ranking", table=table), *leaders_and_last(latest), *_zero(draft, latest))
    return table


def _zero(draft: Draft, latest: Standing) -> Iterator[Text]:
    analysis = draft.analysis
    # Uncentred indicators move the mean score away from zero.
    is_centred = analysis.spec.convention != "mathmodels" or analysis.indicators["scaled"].all()
    if is_centred and analysis.spec.scaling == "zscore":
        scores = latest.rows["score"]
        above = int((scores > ROUNDING * scores.abs().max()).sum())
        if latest.rows["rank"].iloc[-1] > 1:
            mean = says("mean" if analysis.spec.row_weights is None else "weighted_mean")
            yield says("zero" if latest.period is None else "zero_panel", above=above, mean=mean)
