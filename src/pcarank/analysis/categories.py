"""Tables of the levels of categories, and of the indicators by grade."""

import operator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.fitted import Fitted
from pcarank.analysis.naming import source_labels
from pcarank.messages.errors import DataError
from pcarank.prepare.study import Study
from pcarank.support.arrays import Counts, Floats, Ints
from pcarank.support.writing import name_index


def levels_table(fitted: Fitted, is_labelled: bool) -> pd.DataFrame:
    study, columns = fitted.study, fitted.study.values.steps.columns
    numbers = {name: number for number, name in enumerate(columns.names)}
    labels, slopes = source_labels(study, is_labelled), fitted.effects()
    cells = [
        (numbers[of.column], place + 1) if of.is_ordinal else (numbers[of.indicators[place]], 1)
        for of in columns.levels
        for place in range(len(of.levels))
    ]
    indicators, values = np.array(cells, np.intp).reshape(-1, 2).T
    totals = study.prepared.reduce_fitted(partial(_totals, indicators, values), operator.add)
    owners = [labels[of.column] for of in columns.levels for _ in of.levels]
    names = [level.name for of in columns.levels for level in of.levels]
    index = pd.MultiIndex.from_arrays([owners, names], names=["column", "level"])
    frame = pd.DataFrame(
        {"share": totals, "effect": _scored(study, indicators, values) * slopes[indicators]}, index
    )
    by_column = partial(pd.Series.groupby, level="column", sort=False)
    frame["share"] /= by_column(frame["share"]).transform("sum")
    frame["effect"] -= by_column(frame["effect"] * frame["share"]).transform("sum")
    return frame


def grade_shares(fitted: Fitted) -> "pd.Series[float]":
    totals = np.bincount(_grades(fitted), fitted.grade_weights, len(fitted.scale.grade_cuts) + 2)[
        1:
    ]
    return pd.Series(totals / totals.sum(), _grade_index(fitted), name="share")


def profile_by_grade(fitted: Fitted, names: "pd.Index[Any]") -> pd.DataFrame:
    grades, count, weights = _grades(fitted), len(_grade_index(fitted)), fitted.grade_weights
    task = partial(_sums_by_grade, grades, count, weights)
    sums = fitted.study.prepared.reduce(task, operator.add)
    means = sums[:, :-1] / np.where(sums[:, -1:] > 0, sums[:, -1:], np.nan)
    return pd.DataFrame(means.T, names, _grade_index(fitted))


def _grades(fitted: Fitted) -> Counts:
    """In the table's order, and 0 for a row with no score."""
    scale, scores = fitted.scale, fitted.scores[0]
    if not scale.grade_cuts:
        raise DataError("categories.no_grades")
    return np.where(np.isnan(scores), 0, scale.grades(scale.to_100(scores))).astype(np.int8)


def _grade_index(fitted: Fitted) -> "pd.Index[Any]":
    numbers = range(1, len(fitted.scale.grade_cuts) + 2)
    return name_index(list(fitted.scale.grade_labels or numbers), "grade")


def _scored(study: Study, indicators: Ints, values: Ints) -> Floats:
    """What the score is linear in, for these values of these indicators, less that for 0."""
    places = np.arange(len(values))
    rows = np.zeros((len(values) + 1, len(study.names)))
    rows[places, indicators] = values
    for step in study.values.steps.each:
        if step.is_scaling:
            step.apply(rows, 0)
    rows = study.directions.with_distances(rows)
    return np.asarray(rows[places, indicators] - rows[-1, indicators])


def _totals(
    indicators: Ints, levels: Ints, values: Floats, weights: Floats | None, start: int
) -> Floats:
    weights = np.ones(len(values)) if weights is None else weights
    return np.asarray(weights @ (values[:, indicators] == levels))


def _sums_by_grade(
    grades: Counts, count: int, weights: Floats | None, values: Floats, _: object, start: int
) -> Floats:
    rows = slice(start, start + len(values))
    shares = (grades[rows] == np.arange(1, count + 1)[:, None]).astype(np.float64)
    if weights is not None:
        shares *= weights[rows]
    return np.column_stack([shares @ np.nan_to_num(values), shares.sum(axis=1)])
