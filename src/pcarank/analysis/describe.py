"""The prepared indicators: their descriptive statistics, and what each step did to them."""

import itertools
import operator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pcarank.prepare.directions import Directions
from pcarank.prepare.steps import Step, Steps
from pcarank.prepare.study import Study
from pcarank.prepare.summary import Summariser
from pcarank.support.arrays import Floats, Ints

_SAMPLED_ROWS = 5000


def descriptives(study: Study, names: "pd.Index[Any]") -> pd.DataFrame:
    """Over the rows of the fit, with their weights."""
    undirected, is_weighted = Directions.of({}, len(names)), study.roles.row_weights is not None
    is_factored = study.moments.comoment.is_factored
    summarise = Summariser(study.prepared.steps, undirected, is_weighted, is_factored, True)
    found = summarise.of(study.prepared)
    moments, (lowest, highest) = found.moments or study.moments, found.extremes
    to_variance = moments.covariance_factor(study.design.convention.ddof)
    sd = np.sqrt(np.maximum(moments.comoment.diagonal(), 0) * to_variance)
    columns = {
        "n": int(moments.count[0]),
        "mean": moments.mean,
        "sd": sd * (highest > lowest),
        "min": lowest,
        "max": highest,
        "gaps": study.summary.missing + study.summary.filled,
    }
    return pd.DataFrame(columns, names)


def prepared_values(study: Study) -> Floats:
    steps = study.prepared.steps
    task = partial(_transposed, steps)
    return study.table.gather(steps.columns.positions, task, len(study.names)).T


def changed_counts(study: Study, names: "pd.Index[Any]") -> pd.DataFrame:
    """Indicators × steps: how many values each step changed."""
    steps = study.prepared.steps
    counts = np.empty((0, len(names)), np.intp)
    if steps.each:
        counts = study.table.reduce(steps.columns.positions, partial(_changed, steps), operator.add)
    return pd.DataFrame(counts.T, names, [step.option for step in steps.each])


def filled_cells(study: Study, names: "pd.Index[Any]") -> pd.DataFrame:
    """A row per filled cell: the row's label, the indicator and the value put in."""
    rows: Ints = np.empty(0, dtype=np.intp)
    columns, values, steps = rows, np.empty(0), study.prepared.steps
    if study.summary.filled.any():
        fill = next(step for step in steps.each if step.option == "missing")
        found = study.table.map(steps.columns.positions, partial(_filled, steps.before(fill), fill))
        rows, columns, values = map(np.concatenate, zip(*found, strict=True))
    return pd.DataFrame({"indicator": names[columns], "value": values}, study.rows.index(rows))


def column_sizes(study: Study) -> list[float]:
    """About how large the values of each measured column are; 0 for one of categories."""
    table, positions = study.dataset.table, study.dataset.roles.measured
    leveled = {levels.column for levels in study.values.steps.columns.levels}
    is_amount = np.array([table.names[position] not in leveled for position in positions])
    sizes = np.zeros(len(positions))
    sizes[is_amount] = np.fmax.reduce(
        np.abs(table.head(positions[is_amount], _SAMPLED_ROWS)), initial=0
    )
    return [*map(float, sizes)]


def _transposed(steps: Steps, block: Floats, start: int) -> Floats:
    return steps(block, start).T


def _changed(steps: Steps, block: Floats, start: int) -> Ints:
    stages = [*(steps.before(step)(block, start) for step in steps.each), steps(block, start)]
    pairs = itertools.pairwise(stages)
    return np.array([((new != old) & (new == new)).sum(axis=0) for old, new in pairs])


def _filled(before: Steps, fill: Step, block: Floats, start: int) -> tuple[Ints, Ints, Floats]:
    values = before(block, start).copy()
    missing = np.isnan(values)
    fill.apply(values, start)
    rows, columns = np.nonzero(missing & ~np.isnan(values))
    return rows + start, columns, values[rows, columns]
