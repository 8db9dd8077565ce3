"""Descriptive statistics of the indicators in their own units, and the cells that were filled."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pcarank.prepare.directions import Directions
from pcarank.prepare.filling import Fill
from pcarank.prepare.steps import Steps
from pcarank.prepare.study import Study
from pcarank.prepare.summary import Summariser, Summary
from pcarank.support.arrays import Floats, Ints


@dataclass(frozen=True)
class _Description:
    summary: Summary
    lowest: Floats
    highest: Floats

    def merge(self, other: "_Description") -> "_Description":
        lowest, highest = (
            np.minimum(self.lowest, other.lowest),
            np.maximum(self.highest, other.highest),
        )
        return _Description(self.summary.merge(other.summary), lowest, highest)


def descriptives(study: Study, names: "pd.Index[Any]") -> pd.DataFrame:
    """Over the rows of the fit, with their weights."""
    table, weighted = study.table, study.roles.row_weights is not None
    is_factored = study.moments.comoment.is_factored
    undirected = Steps(study.steps.fill, Directions.of({}, len(names)))
    task = partial(_describe, Summariser(undirected, weighted, is_factored))
    if is_factored:
        found = task(table.numbers(study.roles.positions), 0)
    else:
        found = table.reduce(study.roles.positions, task, _Description.merge)
    moments = found.summary.moments or study.moments
    to_variance = moments.covariance_factor(study.design.convention.ddof)
    sd = np.sqrt(np.maximum(moments.comoment.diagonal(), 0) * to_variance)
    columns = {
        "n": int(moments.count[0]),
        "mean": moments.mean,
        "sd": sd * (found.highest > found.lowest),
        "min": found.lowest,
        "max": found.highest,
        "gaps": study.summary.missing + study.summary.filled,
    }
    return pd.DataFrame(columns, names)


def filled_cells(study: Study, names: "pd.Index[Any]") -> pd.DataFrame:
    """A row per filled cell: the row's label, the indicator and the value put in."""
    rows: Ints = np.empty(0, dtype=np.intp)
    columns, values = rows, np.empty(0)
    if study.steps.fill is not None and study.summary.filled.any():
        found = study.table.map(study.roles.indicators, partial(_filled, study.steps.fill))
        rows, columns, values = map(np.concatenate, zip(*found, strict=True))
    return pd.DataFrame({"indicator": names[columns], "value": values}, study.rows.index(rows))


def _describe(summarise: Summariser, block: Floats, start: int) -> _Description:
    values = summarise.steps.filled(block[:, : len(summarise.steps.directions.signs)], start)
    fitted = ~np.isnan(values).any(axis=1)
    if summarise.weighted:
        fitted &= block[:, -1] > 0
    values = values if fitted.all() else values[fitted]
    lowest, highest = values.min(axis=0, initial=np.inf), values.max(axis=0, initial=-np.inf)
    return _Description(summarise(block, start), lowest, highest)


def _filled(fill: Fill, block: Floats, start: int) -> tuple[Ints, Ints, Floats]:
    values = fill(block, start)
    rows, columns = np.nonzero(np.isnan(block) & ~np.isnan(values))
    return rows + start, columns, values[rows, columns]
