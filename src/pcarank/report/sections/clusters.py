"""The clusters: their members, and what sets each apart."""

from collections.abc import Iterator

import pandas as pd

from pcarank.analysis import Analysis
from pcarank.analysis.system import is_directed
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.readings import says, score_text
from pcarank.report.sections.symbols import score_titles
from pcarank.report.wording import MOST_LISTED, listed, phrases, row_names, valued

_says = phrases("report_groups")
_DISTINCTIVE = 0.5
"""Standard deviations from the mean."""
_MOST_DESCRIBED, _MOST_MEMBERS, _MOST_FEATURES = 20, 40, 5


def add_clusters(draft: Draft) -> None:
    analysis = draft.analysis
    draft.subheading("clusters")
    draft.paragraph(cluster_sizes(analysis))
    draft.figure("dendrogram")
    clusters = analysis.clusters
    sizes, scores, profiles = clusters.iloc[:, 0], clusters.iloc[:, 1], clusters.iloc[:, 2:]
    headings = profiles.columns.tolist()
    if analysis.method != "equal" and not analysis.spec.dimensions:
        headings = score_titles(draft)
        profiles.columns = pd.Index(analysis.component_names or headings)
    notes = [_says("standardised"), *[_says("unit_means")] * (analysis.time is not None)]
    notes += [says("directed")] * _shows_directed_values(analysis)
    if (total := profiles.shape[1]) > draft.limits.columns:
        profiles = profiles.iloc[:, : draft.limits.columns]
        notes.append(_says("first_columns", count=draft.limits.columns, total=total))
    group = draft.words(_says("profile"))
    columns = [
        draft.column("cluster", clusters.index, Style.COUNT),
        draft.column("members", sizes, Style.COUNT),
        draft.column("mean_score", scores, Style.PRECISE),
        *(
            named_column(h, values, Style.STATISTIC, group)
            for h, values in zip(headings, profiles.to_numpy().T, strict=False)
        ),
    ]
    draft.paragraph(_says("clusters", table=draft.table("clusters", columns, *notes)))
    draft.bullets(
        [*_described(analysis, number, scores[number], profiles.loc[number])]
        for number in clusters.index[:_MOST_DESCRIBED]
    )


def cluster_sizes(analysis: Analysis) -> Text:
    sizes = analysis.clusters.iloc[:, 0]
    counts = [f"{size:,}" for size in sizes]
    key = "sizes" if len(sizes) <= _MOST_DESCRIBED else "many_sizes"
    return _says(key, total=sizes.sum(), count=len(sizes), sizes=listed(counts, len(counts)))


def _shows_directed_values(analysis: Analysis) -> bool:
    return analysis.method == "equal" and not analysis.spec.dimensions and is_directed(analysis)


def _described(
    analysis: Analysis, number: int, score: float, profile: "pd.Series[float]"
) -> Iterator[Text]:
    members = analysis.clustering.members(number)
    yield _says("cluster", number=number, count=len(members), score=score_text(score))
    above, below = profile[profile >= _DISTINCTIVE], profile[profile <= -_DISTINCTIVE]
    for key, means in (
        ("above", above.sort_values(ascending=False)),
        ("below", below.sort_values()),
    ):
        if len(means):
            worded = f"{key}_directed" if _shows_directed_values(analysis) else key
            yield _says(worded, names=valued(means, Style.STATISTIC, _MOST_FEATURES))
    if not len(above) + len(below):
        yield _says("average")
    if len(members) <= _MOST_MEMBERS:
        yield _says("members", count=len(members), names=row_names(members, most=_MOST_MEMBERS))
    else:
        yield _says("first_members", names=row_names(members, most=MOST_LISTED // 2))
