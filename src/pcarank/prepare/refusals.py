"""Tables that cannot be fitted, refused with the cause and the fix."""

import numpy as np

from pcarank.core.moments import Moments
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.prepare.filling import by_count
from pcarank.prepare.names import ColumnFinder
from pcarank.prepare.roles import Roles, require_numbers
from pcarank.prepare.rows import Rows
from pcarank.prepare.summary import Summary
from pcarank.reading.table import Table
from pcarank.spec import Spec
from pcarank.support.arrays import Ints, Names

LARGEST_MATRIX = 5000
"""The most indicators for which an m × m matrix is formed; a wider table needs as few rows."""
_SMALLEST_MEAN = 1e-140


def check_orientation(table: Table, spec: Spec) -> None:
    """Ranking a file's indicators by its regions would look like a result."""
    members = (name for names in spec.dimensions.values() for name in names)
    named = (spec.id, *(spec.columns or ()), *spec.directions, *members)
    for note in table.notes:
        if note.code == "looks_transposed":
            finder = ColumnFinder(table.columns)
            if all(name is None or finder.get(name) is None for name in named):
                raise DataError(note.key, **note.params)


def check_size(table: Table, roles: Roles) -> None:
    m = len(roles.indicators)
    if table.n_rows < 3:
        raise DataError("errors.too_few_rows", count=table.n_rows)
    if m < 2:
        require_numbers(table, roles.indicators)
        others = [table.columns[p] for p in range(len(table.columns)) if p not in roles.indicators]
        raise DataError("errors.too_few_indicators", count=m, others=others or Text("common.none"))
    if min(m, table.n_rows) > LARGEST_MATRIX:
        raise DataError("errors.too_large", rows=table.n_rows, columns=m, limit=LARGEST_MATRIX)


def check_gaps(
    table: Table, spec: Spec, roles: Roles, rows: Rows, summary: Summary, names: Names, blank: Ints
) -> None:
    if spec.missing == "error" and (summary.n_incomplete or len(summary.valueless) > len(blank)):
        row = int(np.union1d(summary.first_incomplete, np.setdiff1d(summary.valueless, blank))[0])
        raise rows.gap_error(roles.indicators, row)
    with_values = table.n_rows - len(summary.valueless)
    if 2 * summary.n_incomplete <= with_values:
        return
    # Rows with a gap in the other columns number at most the sum of those columns' gaps.
    order = np.argsort(-summary.gaps, kind="stable")
    enough = np.cumsum(summary.gaps[order][::-1])[::-1] <= with_values / 2
    worst = names[order[: int(enough.argmax()) if enough.any() else len(names)]]
    flags = ["--missing mean", "--missing median"] if spec.missing not in ("mean", "median") else []
    if spec.missing == "skip" and not table.remote and rows.panel is not None:
        flags.append("--missing interpolate")
    if len(names) - len(worst) >= 2:
        flags.append(_exclude_flags(worst))
    raise DataError(
        "errors.too_many_gaps",
        complete=with_values - summary.n_incomplete,
        total=with_values,
        columns=by_count(names, summary.gaps),
        flags="".join(f"\n  {flag}" for flag in flags),
    )


def _exclude_flags(names: Names) -> str:
    if any(mark in str(name) for name in names for mark in ",，"):
        return " ".join(f'--exclude "{name}"' for name in names)
    return f'--exclude "{",".join(map(str, names))}"'


def checked_moments(summary: Summary, names: Names) -> Moments:
    moments = summary.moments
    if moments is None or moments.count[0] < 3:
        raise DataError("errors.too_few_rows", count=int(moments.count[0]) if moments else 0)
    with np.errstate(over="ignore"):
        size = np.abs(moments.mean) + np.sqrt(np.abs(moments.comoment.diagonal()))
    unusable = ~(size < 1 / _SMALLEST_MEAN) | ((size > 0) & (size < _SMALLEST_MEAN))
    if unusable.any():
        raise DataError("errors.extreme_values", columns=list(names[unusable]))
    return moments
