"""Dummies taken together, as the one column of the data that they stand for."""

from typing import Any, TypeVar

import pandas as pd

from pcarank.analysis.tables import Analysis
from pcarank.support.writing import name_index

Table = TypeVar("Table", pd.DataFrame, "pd.Series[Any]")


def once_per_column(analysis: Analysis, table: Table) -> Table:
    """Of a table by indicator, the row of each column's first dummy, under the column's label."""
    sources = analysis.sources.loc[table.index]
    is_first = ~sources["column"].duplicated().to_numpy()
    return table.loc[is_first].set_axis(
        name_index(sources["label"][is_first].tolist(), "indicator")
    )


def summed_per_column(analysis: Analysis, values: Table) -> Table:
    if not analysis.spec.categorical:
        return values
    numbers = analysis.sources.loc[values.index, "column"].factorize()[0]
    return once_per_column(analysis, values.groupby(numbers).transform("sum"))
