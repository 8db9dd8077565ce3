"""The sections of a report, in order."""

from pathlib import Path

from pcarank.analysis import Analysis
from pcarank.export.cells import label
from pcarank.messages import Lang
from pcarank.report.document import Report
from pcarank.report.draft import Draft, SizeLimits
from pcarank.report.sections.categories import add_levels
from pcarank.report.sections.components import add_components
from pcarank.report.sections.dimensions import add_dimensions
from pcarank.report.sections.findings import add_findings
from pcarank.report.sections.indicators import add_indicators
from pcarank.report.sections.methods import add_methods
from pcarank.report.sections.ranking import add_ranking
from pcarank.report.sections.references import add_references
from pcarank.report.sections.replay import add_replay
from pcarank.report.sections.robustness import add_robustness
from pcarank.report.sections.weights import add_weights
from pcarank.report.wording import term
from pcarank.robustness import Robustness


def compose(
    analysis: Analysis, robustness: Robustness | None, lang: Lang, limits: SizeLimits
) -> Report:
    analysis, robustness = analysis.labelled, robustness and robustness.labelled
    draft = Draft(analysis, robustness, lang, limits)
    add_findings(draft)
    add_methods(draft)
    add_indicators(draft)
    if analysis.method != "equal":
        (add_dimensions if analysis.spec.dimensions else add_components)(draft)
    add_weights(draft)
    add_levels(draft)
    add_ranking(draft)
    if robustness is not None:
        add_robustness(draft, robustness)
    add_references(draft)
    source = analysis.origin.name and label(Path(analysis.origin.name).name)
    add_replay(draft, source)
    subtitle = term("size", rows=analysis.n_rows, indicators=len(analysis.weights))
    if source:
        subtitle = term("sourced", source=source, size=subtitle)
    return Report(
        lang,
        draft.words(term("title_equal" if analysis.method == "equal" else "title")),
        draft.words(subtitle),
        draft.blocks,
    )
