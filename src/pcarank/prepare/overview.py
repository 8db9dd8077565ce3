"""Each column's role and missing values, for a user to look over before any fit."""

import operator

import numpy as np
import pandas as pd

from pcarank.load import Dataset, Kind
from pcarank.support.arrays import Floats, Ints

_EXAMPLES = 3


def overview(dataset: Dataset) -> pd.DataFrame:
    """By column: its `role`, its missing values as `gaps`, and a few `examples` of its values.

    A role is id, time, row_weights or indicator, or a reason for leaving the column out.
    """
    table, roles, time = dataset.table, dataset.roles, dataset.time
    role = np.full(len(table.columns), "indicator", dtype=object)
    role[list(roles.unused)] = list(roles.unused.values())
    for name, position in (("id", roles.id), ("time", time), ("row_weights", roles.row_weights)):
        if position is not None:
            role[position] = name
    missing, examples = np.zeros(len(role), dtype=np.intp), np.full(len(role), "", dtype=object)
    numeric, first = np.flatnonzero(table.kinds == Kind.NUMBER), min(table.n_rows, _EXAMPLES)
    if len(numeric) and table.n_rows:
        missing[numeric] = table.reduce(numeric, _count_missing, operator.add)
        examples[numeric] = [
            ", ".join(f"{value:.10g}" for value in column if value == value)
            for column in table.head(numeric, first).T
        ]
    for position in np.flatnonzero(table.kinds != Kind.NUMBER).tolist():
        labels = table.labels(position)
        missing[position] = np.count_nonzero(labels.isna())
        examples[position] = ", ".join(labels[:first].dropna().astype(str))
    columns = {"role": role, "gaps": missing, "examples": examples}
    return pd.DataFrame(columns, table.columns.rename("column"))


def _count_missing(block: Floats, start: int) -> Ints:
    return np.asarray(np.isnan(block).sum(axis=0))
