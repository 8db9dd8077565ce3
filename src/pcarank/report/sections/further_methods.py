"""The methods of what is done with the scores: groups, clusters and robustness checks."""

from collections.abc import Iterator

from pcarank.analysis import Analysis
from pcarank.messages import Text
from pcarank.report.draft import Draft
from pcarank.report.wording import phrases, quoted
from pcarank.spec import CN_REGIONS

_says = phrases("report_methods")


def add_further_methods(draft: Draft) -> None:
    analysis, spec = draft.analysis, draft.analysis.spec
    if spec.group is not None or spec.clusters:
        draft.subheading("further")
    if spec.group is not None:
        group = (
            _says("regions")
            if spec.group == CN_REGIONS
            else quoted(analysis.grouping.title(draft.lang))
        )
        draft.paragraph(_says("groups", group=group))
        draft.equation(r"Q = \frac{\sum_e{n_e (\bar{S}_e − \bar{S})^2}}{\sum_i{(S_i − \bar{S})^2}}")
        if spec.row_weights is not None:
            draft.paragraph(_says("groups_weighted"))
    if spec.clusters:
        draft.paragraph(*_clusters(analysis))
    if draft.robustness is not None:
        draft.paragraph(_says("checked"))


def _clusters(analysis: Analysis) -> Iterator[Text]:
    spec = analysis.spec
    basis = _says("on_dimensions" if spec.dimensions else "on_components")
    if spec.method == "equal" and not spec.dimensions:
        basis = _says("on_leading", count=analysis.n_components, share=analysis.kept_share)
    yield _says("clusters", count=spec.clusters, basis=basis)
    if analysis.time is not None:
        yield _says("clusters_panel")
    if spec.row_weights is not None:
        yield _says("clusters_unweighted")
    yield _says("clusters_numbered")
