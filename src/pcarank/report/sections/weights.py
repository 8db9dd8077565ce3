"""The weights, and the score written out with them."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from pcarank.analysis import Analysis
from pcarank.export.tables import Column, Style
from pcarank.messages import Text
from pcarank.report.draft import Draft
from pcarank.report.sections.indicators import indicator_column
from pcarank.report.sections.readings import heaviest_and_lightest, says

_MOST_TERMS, _TERMS_IN_LINE = 30, 6


def add_weights(draft: Draft) -> None:
    analysis = draft.analysis
    draft.heading("weights")
    weights, coefficients = analysis.weights, analysis.coefficients
    sentences = list(weight_readings(analysis))
    if analysis.spec.dimensions:
        tree = analysis.weights_by_dimension
        weights = tree["weight"].droplevel(0)
        columns = [
            draft.column("dimension", tree.index.get_level_values(0), Style.TEXT),
            draft.column("dimension_weight", tree["dimension_weight"], Style.PRECISE),
            indicator_column(draft, weights),
            draft.column("within", tree["within"], Style.PRECISE),
        ]
        sentences[:0] = heaviest_and_lightest(analysis.dimension_weights, "dimensions")
    else:
        columns = [indicator_column(draft, weights)]
    notes = [says("not_a_product")] if analysis.spec.dimensions else []
    if not np.allclose(analysis.weights, coefficients):
        columns.append(draft.column("coefficient", coefficients[weights.index], Style.PRECISE))
        notes.append(says("scaled_coefficients"))
    columns += [
        draft.column("weight", weights, Style.PRECISE),
        _order(draft, weights),
    ]
    spanned = 2 if analysis.spec.dimensions else 0
    table = draft.table(
        "weights", columns, *notes, weights=weights, sortable=not spanned, spanned=spanned
    )
    draft.paragraph(says("weights", table=table), *sentences, says("not_importance"))
    draft.figure("weights")
    _formulas(draft)


def weight_readings(analysis: Analysis) -> Iterator[Text]:
    indicators = analysis.indicators
    yield from heaviest_and_lightest(analysis.weights[~indicators["constant"]], "indicators")
    if not indicators["scaled"].all():
        yield says("weights_in_units")


def _order(draft: Draft, weights: "pd.Series[float]") -> Column:
    return draft.column("order", weights.round(10).rank(method="min", ascending=False), Style.COUNT)


def _formulas(draft: Draft) -> None:
    analysis = draft.analysis
    letter = {"composite": "F", "factor": "f"}.get(analysis.method)
    if letter and not analysis.spec.dimensions and analysis.n_components <= _MOST_TERMS:
        draft.paragraph(says("score_from_components"))
        draft.equation(*_sum(analysis.component_weights.tolist(), letter))
    if len(analysis.coefficients) <= _MOST_TERMS:
        draft.paragraph(says("score_from_indicators"))
        draft.equation(*_sum(analysis.coefficients.tolist(), "z"))


def _sum(coefficients: Sequence[float], letter: str) -> list[str]:
    # Unscaled indicators can make every coefficient tiny.
    decimals = max(4, 2 - math.floor(math.log10(max(map(abs, coefficients)))))
    terms = [
        f"{'−' if value < 0 else '+'} {abs(value):.{decimals}f} {letter}_{place}"
        for place, value in enumerate(coefficients, 1)
        if value
    ]
    terms[0] = f"S = {terms[0].removeprefix('+')}"
    return [" ".join(terms[k : k + _TERMS_IN_LINE]) for k in range(0, len(terms), _TERMS_IN_LINE)]
