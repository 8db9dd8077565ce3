"""What the labels of an SPSS or Stata variable's values say about it."""

from collections.abc import Mapping

import pandas as pd

from pcarank.formats.variables import Variable
from pcarank.messages import Text
from pcarank.spec.decisions import Decision

_LONGEST_SCALE = 11
"""Labelled codes with more values than a scale from 0 to 10 has are names."""


def labelled_names(frame: pd.DataFrame, variables: Mapping[str, Variable]) -> list[Decision]:
    """The columns whose codes stand for names, such as of provinces."""
    names = [
        name
        for name, variable in variables.items()
        if variable.value_labels and _are_names(frame[name], variable.value_labels)
    ]
    return [Decision("labelled_columns", names, Text("reasons.labelled_names"))] if names else []


def _are_names(codes: "pd.Series[float]", labels: Mapping[float, str]) -> bool:
    used = set(codes.dropna().unique())
    return used <= set(labels) and (len(used) > _LONGEST_SCALE or len(used) == len(codes))
