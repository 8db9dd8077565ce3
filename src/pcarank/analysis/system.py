"""Questions about a study's indicator system that both figures and reports ask."""

from typing import Any

import pandas as pd

from pcarank.analysis.tables import Analysis


def dimensions_at(analysis: Analysis, level: int) -> pd.DataFrame:
    return analysis.hierarchy[analysis.hierarchy["level"] == level]


def is_directed(analysis: Analysis, among: "pd.Index[Any] | None" = None) -> bool:
    """Whether any indicator's values were turned, so that they read unlike the data's."""
    directions = analysis.indicators["direction"]
    return (
        not (directions if among is None else directions.loc[among]).isin(["benefit", "none"]).all()
    )
