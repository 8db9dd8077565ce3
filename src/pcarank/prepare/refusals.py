"""Tables that cannot be fitted, refused with the cause and the remedies."""

import operator
from functools import partial

import numpy as np

from pcarank.core.moments import Moments
from pcarank.load import FIRST_COMPONENT, Dataset, Kind, Roles, Table
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.prepare.columns import Columns
from pcarank.prepare.directions import Directions
from pcarank.prepare.rows import Rows
from pcarank.prepare.steps import Steps, Values, missing_remedies
from pcarank.prepare.steps.filling import by_count
from pcarank.prepare.steps.logarithms import Logarithms
from pcarank.prepare.summary import Summary
from pcarank.spec import BLENDING_METHODS, Spec
from pcarank.spec.names import folded
from pcarank.support.arrays import Bools, Floats, Ints, Names
from pcarank.support.writing import label_text

LARGEST_MATRIX = 5000
"""The most indicators for which an m × m matrix is formed; a wider table needs as few rows."""
_SMALLEST_MEAN = 1e-140
_ROWS_WITH_EXAMPLES = 64
_NEARLY_ALL, _FEWEST_COMPLETE = 0.75, 10


def require_numbers(table: Table, roles: Roles) -> None:
    """Raise for the first column in use that holds anything but numbers and missing values."""
    weights = [] if roles.row_weights is None else [roles.row_weights]
    weights += roles.grade_weights
    positions = np.array([*roles.measured, *weights], np.intp) if weights else roles.measured
    kinds = table.kinds[positions]
    errors = {p: table.faults[p] for p in table.faults if p in positions}
    for position in positions[(kinds == Kind.TEXT) | (kinds == Kind.DATE)].tolist():
        first = table.labels(position, np.arange(min(table.n_rows, _ROWS_WITH_EXAMPLES)))
        name, values = table.names[position], list(first.dropna()[:3])
        errors[position] = DataError("errors.not_numeric", column=name, values=values)
    for position, error in errors.items():
        # Leaving out one column of several would only lead to the next one's error.
        columns = [table.names[p] for p in errors if p in roles.indicators]
        remedies = list(error.remedies)
        if position in roles.indicators and len(roles.indicators) - len(columns) >= 2:
            remedies.append(Remedy("remedies.exclude", {"exclude": columns}))
        raise DataError(error.message.key, *remedies, **error.message.params)


def check_options(spec: Spec) -> None:
    if spec.unscaled and spec.scaling == "minmax":
        raise DataError("steps.minmax_unscaled", Remedy("remedies.zscore", {"scaling": "zscore"}))
    if spec.unscaled and spec.correlation == "polychoric":
        raise DataError("categories.polychoric_unscaled")
    for name in (*spec.per, *spec.per.values(), *spec.transform):
        if folded(name) in map(folded, (*spec.categorical, *spec.ordinal)):
            raise DataError("categories.no_amount", column=name)


def checked_directed(dataset: Dataset, columns: Columns, directions: Directions) -> Bools:
    """Which indicators have a direction. A dummy has none unless it is given one."""
    directed: Bools = ~columns.is_dummy
    if dataset.roles.dummies:
        directed &= ~np.isin(dataset.roles.indicators, dataset.roles.dummies)
    directed[list(directions.given)] = True
    if not directed.all() and dataset.spec.method not in BLENDING_METHODS:
        composite = Remedy("remedies.method_composite", {"method": "composite"})
        raise DataError(
            "categories.method_needs_directions",
            FIRST_COMPONENT,
            composite,
            columns=list(dict.fromkeys(columns.sources[~directed])),
        )
    return directed


def check_size(table: Table, roles: Roles) -> None:
    m = len(roles.indicators)
    if table.n_rows < 3:
        raise DataError("errors.too_few_rows", count=table.n_rows)
    if m < 2:
        require_numbers(table, roles)
        others = [name for p, name in enumerate(table.names) if p not in roles.indicators]
        raise DataError("errors.too_few_indicators", count=m, others=others or Text("common.none"))
    if min(m, table.n_rows) > LARGEST_MATRIX:
        raise DataError("errors.too_large", rows=table.n_rows, columns=m, limit=LARGEST_MATRIX)


def check_targets(values: Values, directions: Directions) -> None:
    """A target that is far above every logarithm was meant in the column's own units."""
    for step in values.steps.each:
        if isinstance(step, Logarithms):
            for number, low in zip(directions.has_target.tolist(), directions.low, strict=True):
                kind, name = step.kinds[number], values.names[number]
                if kind != "none" and low > values.sample[:, number].max(initial=0):
                    remedy = Remedy("remedies.no_logarithm", {"transform": {name: "none"}})
                    raise DataError("steps.target_of_logarithm", remedy, column=name, target=low)


def filling_remedies(dataset: Dataset) -> list[Remedy]:
    """The ways of filling missing values that are left to try."""
    if dataset.spec.missing in ("mean", "median"):
        return []
    if dataset.table.remote:
        return missing_remedies("mean")
    can_interpolate = dataset.spec.missing == "skip" and dataset.panel is not None
    return missing_remedies(*["interpolate"] * can_interpolate, "mean", "median")


def check_missing_values(values: Values, rows: Rows, summary: Summary, blank: Ints) -> None:
    dataset, columns = values.dataset, values.steps.columns
    names, missing = columns.sources[columns.is_first], summary.missing[columns.is_first]
    is_strict = dataset.spec.missing == "error"
    if is_strict and (summary.n_incomplete or len(summary.valueless) > len(blank)):
        first = np.union1d(summary.first_incomplete, np.setdiff1d(summary.valueless, blank))[0]
        raise rows.missing_value_error(int(first))
    with_values = dataset.table.n_rows - len(summary.valueless)
    if 2 * summary.n_incomplete <= with_values:
        return
    # Rows that lack nearly everything are no reason to fill, or to give up an indicator.
    are_sparse = missing.sum() > _NEARLY_ALL * len(names) * summary.n_incomplete
    is_enough = with_values - summary.n_incomplete >= _FEWEST_COMPLETE
    if (
        are_sparse
        and is_enough
        and not dataset.roles.period_candidates
        and dataset.roles.time is None
    ):
        return
    # The rows that lack any of the other columns number at most those columns' missing values.
    order = np.argsort(-missing, kind="stable")
    enough = np.cumsum(missing[order][::-1])[::-1] <= with_values / 2
    worst = names[order[: int(enough.argmax()) if enough.any() else len(names)]]
    remedies = filling_remedies(dataset)
    if len(names) - len(worst) >= 2:
        others = np.flatnonzero(columns.is_first)[order[len(worst) :]]
        left = values.reduce(partial(_count_complete, others), operator.add)
        exclude = {"exclude": list(worst)}
        remedies.insert(
            0, Remedy("remedies.exclude_incomplete", exclude, count=len(worst), left=left)
        )
    remedies[:0] = _complete_periods(values)
    raise DataError(
        "errors.too_many_missing",
        *remedies,
        complete=with_values - summary.n_incomplete,
        total=with_values,
        columns=by_count(names, missing),
    )


def _complete_periods(values: Values) -> list[Remedy]:
    """To keep the periods that are complete or, failing that, mostly so."""
    dataset = values.dataset
    if dataset.table.remote or (panel := dataset.panel) is None:
        return []
    is_complete = dataset.table.gather(values.positions, partial(_is_complete, values.steps), 1)[0]
    complete, rows = (np.bincount(panel.period_of + 1, of)[1:] for of in (is_complete, None))
    for kind, kept in (("complete", complete == rows), ("mostly_complete", 2 * complete > rows)):
        if complete[kept].sum() >= 3:
            periods = [
                p if isinstance(p, int) else label_text(p) for p in panel.periods[kept].tolist()
            ]
            where = {"where": {panel.periods.name: periods}}
            return [
                Remedy(
                    f"remedies.{kind}_periods",
                    where,
                    count=len(periods),
                    left=int(complete[kept].sum()),
                )
            ]
    return []


def _is_complete(steps: Steps, block: Floats, start: int) -> Floats:
    return np.asarray(~np.isnan(steps(block, start)).any(axis=1), float)[None]


def _count_complete(columns: Ints, values: Floats, weights: Floats | None, start: int) -> int:
    return int((~np.isnan(values[:, columns]).any(axis=1)).sum())


def checked_moments(dataset: Dataset, summary: Summary, names: Names) -> Moments:
    moments = summary.moments
    count = int(moments.count[0]) if moments else 0
    if moments is None or count < 3:
        remedies = filling_remedies(dataset) if count + summary.n_incomplete >= 3 else []
        raise DataError("errors.too_few_rows", *remedies, count=count)
    if isinstance(grades := dataset.spec.grades, int) and grades > count:
        raise DataError("categories.too_many_grades", grades=grades, rows=count)
    with np.errstate(over="ignore"):
        size = np.abs(moments.mean) + np.sqrt(np.abs(moments.comoment.diagonal()))
    unusable = ~(size < 1 / _SMALLEST_MEAN) | ((size > 0) & (size < _SMALLEST_MEAN))
    if unusable.any():
        raise DataError("errors.extreme_values", columns=list(names[unusable]))
    return moments
