"""What the labels of an SPSS or Stata variable's values say about it."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from pcarank.formats.variables import Variable
from pcarank.infer.words import as_words, pattern
from pcarank.messages import Text
from pcarank.spec.decisions import Decision
from pcarank.support.arrays import Floats

_LONGEST_SCALE = 11
"""Labelled codes with more values than a scale from 0 to 10 has are names."""


def labelled_names(frame: pd.DataFrame, variables: Mapping[str, Variable]) -> list[Decision]:
    """The columns whose codes stand for names, such as of provinces."""
    names = [
        name
        for name, variable in variables.items()
        if variable.value_labels and _are_names(frame[name], variable)
    ]
    return [Decision("labelled_columns", names, Text("reasons.labelled_names"))] if names else []


def codes_of_no_answer(variable: Variable) -> list[float]:
    """Those labelled "don't know", "refused" and the like."""
    return [
        code
        for code, label in variable.value_labels.items()
        if not isinstance(code, str)
        and pattern("answers.no_answer").fullmatch(as_words(str(label)).lstrip("0123456789 "))
    ]


def are_categories(values: Floats, variable: Variable) -> bool:
    """Whether labelled codes are spaced as no scale is, as 11, 12, 21 and 34 are."""
    labelled = np.setdiff1d(
        [c for c in variable.value_labels if not isinstance(c, str)], codes_of_no_answer(variable)
    )
    used = np.setdiff1d(values, codes_of_no_answer(variable))
    is_labelled = len(used) > 2 and np.isin(used, labelled).all() and not _are_amounts(variable)
    return bool(is_labelled and len(np.unique(np.diff(labelled))) > 1)


def _are_names(codes: "pd.Series[float]", variable: Variable) -> bool:
    used = set(codes.dropna().unique())
    if not used <= set(variable.value_labels) or _are_amounts(variable):
        return False
    return len(used.difference(codes_of_no_answer(variable))) > _LONGEST_SCALE or len(used) == len(
        codes
    )


def _are_amounts(variable: Variable) -> bool:
    """Whether the labels give rising amounts, as years of schooling and income bands do."""
    labels = [str(label) for label in variable.value_labels.values()]
    found = [re.search(r"\d+(?:[,. ]\d{3})*", label) for label in labels]
    amounts = np.array([float(re.sub(r"\D", "", number[0])) for number in found if number])
    # "Province 1" and "Province 2" are names all the same.
    is_numbered = all(re.fullmatch(r"\D{4,} ?\d+", label) for label in labels)
    return bool(
        2 * len(amounts) > len(labels)
        and np.mean(np.diff(amounts, prepend=0) >= 0) > 0.8
        and not is_numbered
    )
