"""The kinds of figure, their options, and which of them apply to a study."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from inspect import signature
from typing import Any

from pcarank.analysis import Analysis
from pcarank.messages.errors import DataError, suggestion
from pcarank.plots.bars import intervals, ranking, weights
from pcarank.plots.choices import RowChoice
from pcarank.plots.comparisons import profile, trend
from pcarank.plots.contributions import contributions
from pcarank.plots.dendrogram import dendrogram
from pcarank.plots.fallback import complete_fonts
from pcarank.plots.groups import groups
from pcarank.plots.heatmaps import correlation, loadings
from pcarank.plots.scatter import biplot, scores
from pcarank.plots.scree import scree
from pcarank.plots.sensitivity import sensitivity
from pcarank.plots.sheet import Sheet
from pcarank.spec.checks import one_of

_PAINTERS: Mapping[str, Callable[..., None]] = {
    "scree": scree,
    "loadings": loadings,
    "correlation": correlation,
    "weights": weights,
    "scores": scores,
    "biplot": biplot,
    "ranking": ranking,
    "contributions": contributions,
    "trend": trend,
    "profile": profile,
    "groups": groups,
    "dendrogram": dendrogram,
    "intervals": intervals,
    "sensitivity": sensitivity,
}
OF_ROBUSTNESS = ("intervals", "sensitivity")
KINDS = tuple(_PAINTERS)
_ROW_OPTIONS = [field.name for field in fields(RowChoice)]
_MOST_CORRELATED_UNASKED = 1000


def figure_kinds(analysis: Analysis, with_intervals: bool = False) -> list[str]:
    """The kinds that apply, in the order of a report."""
    applies = {
        "correlation": len(analysis.weights) <= _MOST_CORRELATED_UNASKED,
        "trend": analysis.n_periods > 1,
        "profile": bool(analysis.spec.dimensions),
        **dict.fromkeys(OF_ROBUSTNESS, with_intervals),
        "groups": analysis.spec.group is not None and analysis.grouping.n_groups > 0,
        "dendrogram": analysis.spec.clusters is not None,
    }
    return [kind for kind in KINDS if applies.get(kind, True)]


def options_of(kind: str) -> list[str]:
    parameters = signature(_PAINTERS[one_of("kind", kind, KINDS)]).parameters
    own = [name for name, found in parameters.items() if found.kind is found.KEYWORD_ONLY]
    return [*_ROW_OPTIONS, *own] if "choice" in parameters else own


def paint(sheet: Sheet, analysis: Analysis, kind: str, options: Mapping[str, Any]) -> None:
    known, options, analysis = options_of(kind), dict(options), analysis.labelled
    if options.get("robustness") is not None:
        options["robustness"] = options["robustness"].labelled
    for option in options:
        if option not in known:
            hint = suggestion(option, known)
            raise DataError("figures.unknown_option", kind=kind, option=option, hint=hint)
    if "choice" in signature(_PAINTERS[kind]).parameters:
        options["choice"] = RowChoice(*(options.pop(name, None) for name in _ROW_OPTIONS))
    _PAINTERS[kind](sheet, analysis, **options)
    sheet.undrawn = complete_fonts(sheet.ax)
    sheet.place_legend()
