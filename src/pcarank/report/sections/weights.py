"""The weights, and the score written out with them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcarank.analysis import Analysis
from pcarank.analysis.system import dimensions_at
from pcarank.export.tables import Column, Style
from pcarank.messages import Text
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.hierarchy import depth_of, level_heading, system_order
from pcarank.report.sections.indicators import indicator_column
from pcarank.report.sections.preparation import summed_value
from pcarank.report.sections.readings import heaviest_and_lightest, says
from pcarank.report.sections.symbols import MOST_TERMS, score_symbol, written_sum
from pcarank.report.wording import names, valued
from pcarank.spec import BLENDING_METHODS


def add_weights(draft: Draft) -> None:
    analysis = draft.analysis
    draft.heading("weights")
    weights, coefficients = analysis.weights, analysis.coefficients
    sentences = list(weight_readings(analysis))
    columns, notes, depth = [], [], depth_of(analysis)
    if depth:
        tree = analysis.weights_by_dimension
        weights = tree["weight"].set_axis(tree.index.get_level_values(-1))
        for level in range(depth):
            heading, members = level_heading(draft, level + 1), tree.index.get_level_values(level)
            key = "dimension_weight" if depth == 1 else "share_of_parent" if level else "weight"
            columns += [
                named_column(heading, members.fillna(""), Style.TEXT),
                draft.column(key, tree.iloc[:, level], Style.PRECISE),
            ]
        columns += [
            named_column(level_heading(draft, depth + 1), weights.index, Style.TEXT),
            draft.column(
                "within" if depth == 1 else "share_of_parent", tree["within"], Style.PRECISE
            ),
        ]
        sentences[:0] = heaviest_and_lightest(dimensions_at(analysis, 1)["weight"], "dimensions")
        notes.append(says("a_product"))
        top = dimensions_at(analysis, 1)
        if not np.allclose(top["weight"], top["stage_weight"], atol=5e-5):
            notes.append(
                says("not_stage_weights", names=valued(top["stage_weight"], Style.PRECISE))
            )
    else:
        columns.append(indicator_column(draft, weights))
    has_room = depth < 2 or draft.limits.is_workbook
    if has_room and not np.allclose(analysis.weights, coefficients):
        columns.append(draft.column("coefficient", coefficients[weights.index], Style.PRECISE))
        notes.append(says("scaled_coefficients"))
    columns += [
        draft.column("combined_weight" if depth else "weight", weights, Style.PRECISE),
        _order(draft, weights),
    ]
    spanned = 2 * depth
    table = draft.table(
        "weights", columns, *notes, weights=weights, sortable=not spanned, spanned=spanned
    )
    draft.paragraph(
        says("weights", table=table),
        *sentences,
        *[says("not_importance")] * (analysis.method != "equal"),
    )
    draft.figure("weights")
    _formulas(draft)


def weight_readings(analysis: Analysis) -> Iterator[Text]:
    indicators = analysis.indicators
    weights = analysis.weights[~indicators["constant"]]
    undirected = indicators.index[indicators["direction"] == "none"]
    yield from heaviest_and_lightest(weights, "indicators", undirected)
    if len(constant := indicators.index[indicators["constant"]]):
        yield says("constants_aside", names=names(constant))
    if not indicators["scaled"].all():
        yield says("weights_in_units")


def _order(draft: Draft, weights: "pd.Series[float]") -> Column:
    return draft.column("order", weights.round(10).rank(method="min", ascending=False), Style.COUNT)


def _formulas(draft: Draft) -> None:
    analysis = draft.analysis
    if is_sole_component(analysis):
        draft.paragraph(says("score_is_component"))
        draft.equation(f"S = {score_symbol(analysis).format(1)}")
    elif is_blend(analysis) and analysis.n_components <= MOST_TERMS:
        draft.paragraph(says("score_from_components"))
        draft.equation(
            *written_sum("S", analysis.component_weights.tolist(), score_symbol(analysis))
        )
    if len(analysis.coefficients) <= MOST_TERMS:
        coefficients = analysis.coefficients.iloc[system_order(analysis)].tolist()
        draft.paragraph(says("score_from_indicators"))
        symbol = summed_value(analysis, "{}")
        draft.equation(*written_sum("S", coefficients, symbol, analysis.intercept))


def is_sole_component(analysis: Analysis) -> bool:
    """Whether the score is that of the one kept component."""
    return is_blend(analysis) and analysis.component_weights.tolist() == [1]


def is_blend(analysis: Analysis) -> bool:
    """Whether the score is a weighted sum of the components' scores."""
    spec = analysis.spec
    return spec.method in BLENDING_METHODS and spec.scaling == "zscore" and not spec.dimensions
