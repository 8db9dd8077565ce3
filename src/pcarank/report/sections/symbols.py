"""One symbol for each component, in tables, sentences and formulas; and sums written out."""

import math
from collections.abc import Sequence

import pandas as pd

from pcarank.analysis import Analysis
from pcarank.export.cells import label
from pcarank.report.draft import Draft
from pcarank.report.wording import term

MOST_TERMS = 30
_TERMS_IN_LINE, _LEADING_TERMS, _LONGEST_NAME = 6, 3, 40


def factor_symbol(is_rotated: bool) -> str:
    """Of a score of unit variance, with a place for its subscript."""
    return r"\RC_{}" if is_rotated else r"\PC_{}^*"


def score_symbol(analysis: Analysis) -> str:
    """Of the scores that stand for the kept components."""
    return r"\PC_{}" if analysis.method == "composite" else factor_symbol(analysis.is_rotated)


def titles(draft: Draft, rotated: bool = True, unit_variance: bool = False) -> list[str]:
    """The kept components' symbols as text, each after the user's name for it."""
    analysis = draft.analysis
    star = "*" * (unit_variance and not analysis.is_rotated)
    symbols = [symbol + star for symbol in analysis.component_symbols(rotated)]
    if not analysis.component_names or (analysis.is_rotated and not rotated):
        return symbols
    return [
        draft.words(term("valued", name=label(name, _LONGEST_NAME), value=symbol))
        for name, symbol in zip(analysis.component_names, symbols, strict=True)
    ]


def score_titles(draft: Draft) -> list[str]:
    return titles(draft, unit_variance=draft.analysis.method != "composite")


def titled(frame: pd.DataFrame, headings: Sequence[str]) -> pd.DataFrame:
    return frame.set_axis(list(headings), axis=1)


def written_sum(
    left: str, coefficients: Sequence[float], symbol: str, intercept: float = 0
) -> list[str]:
    """The lines of an equation. Of too many terms, the first few and the last."""
    # Unscaled indicators can make every coefficient tiny.
    decimals = max(4, 2 - math.floor(math.log10(max(map(abs, coefficients)))))

    def signed(value: float) -> str:
        return f"{'−' if round(value, decimals) < 0 else '+'} {abs(value):.{decimals}f}"

    terms = [f"{signed(c)} {symbol.format(place)}" for place, c in enumerate(coefficients, 1) if c]
    if len(terms) > MOST_TERMS:
        terms[_LEADING_TERMS:-1] = ["+ ⋯"]
    if intercept:
        terms.append(signed(intercept))
    terms[0] = f"{left} = " + terms[0].removeprefix("+ ").replace("− ", "−")
    length = math.ceil(len(terms) / math.ceil(len(terms) / _TERMS_IN_LINE))
    return [" ".join(terms[k : k + length]) for k in range(0, len(terms), length)]
