"""The opening: who leads and trails, what weighs most, how far PCA suits, and the notes."""

from collections.abc import Iterator

from pcarank.analysis import Analysis
from pcarank.analysis.standing import standing
from pcarank.analysis.system import dimensions_at
from pcarank.messages import Text
from pcarank.report.draft import Draft
from pcarank.report.sections.clusters import cluster_sizes
from pcarank.report.sections.dimensions import stage_suitability
from pcarank.report.sections.groups import group_readings
from pcarank.report.sections.hierarchy import depth_of
from pcarank.report.sections.indicators import is_about_input
from pcarank.report.sections.periods import movers
from pcarank.report.sections.readings import (
    heaviest_and_lightest,
    kept,
    leaders_and_last,
    says,
    suitability,
)
from pcarank.report.sections.robustness import stability
from pcarank.report.sections.weights import weight_readings
from pcarank.report.wording import listed

_SAID = ("singular", "negative_weights")
"""Notes that the findings have made already."""


def add_findings(draft: Draft) -> None:
    analysis, robustness = draft.analysis, draft.robustness
    draft.heading("findings")
    draft.paragraph(*_scope(analysis))
    found = [[*leaders_and_last(standing(analysis.ranking))]]
    if analysis.time is not None:
        found.append([*movers(analysis)])
    if analysis.spec.group is not None:
        found.append([*group_readings(draft)])
    if analysis.spec.clusters:
        found.append([cluster_sizes(analysis)])
    if analysis.spec.dimensions:
        found.append([*heaviest_and_lightest(dimensions_at(analysis, 1)["weight"], "dimensions")])
    found.append([*weight_readings(analysis)])
    if analysis.method != "equal" and analysis.spec.dimensions:
        found.append([*stage_suitability(analysis)])
    elif analysis.method != "equal":
        found.append(
            [*suitability(analysis.adequacy, bool(analysis.spec.categorical)), kept(analysis)]
        )
    if robustness is not None:
        found.append([*stability(robustness)])
    draft.bullets(filter(None, found))
    if notes := [[n] for n in analysis.notes if n.code not in _SAID and not is_about_input(n)]:
        draft.paragraph(says("notes", count=len(notes)))
        draft.bullets(notes)


def _scope(analysis: Analysis) -> Iterator[Text]:
    ranked, count = analysis.ranking["rank"].count(), len(analysis.weights)
    if analysis.time is None:
        yield says("scope", rows=ranked, indicators=count)
    else:
        units, periods = len(analysis.rank_changes), analysis.n_periods
        yield says("scope_panel", units=units, periods=periods, rows=ranked, indicators=count)
    if (depth := depth_of(analysis)) > 1:
        counts = [len(dimensions_at(analysis, level + 1)) for level in range(depth)]
        yield says("scope_levels", levels=depth + 1, counts=listed([*counts, count], depth + 1))
    elif depth:
        yield says("scope_dimensions", count=len(analysis.spec.dimensions))
    yield says("relative")
