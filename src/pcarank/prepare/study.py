"""A table and options, made ready for a fit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.arrays import Bools, Floats, Ints, Names
from pcarank.core.conventions import CONVENTIONS
from pcarank.core.fit import Design, Dimensions
from pcarank.core.moments import Moments
from pcarank.errors import DataError
from pcarank.locale import Text
from pcarank.notes import LeftOut, Note
from pcarank.prepare.cells import naming_cells
from pcarank.prepare.directions import Directions
from pcarank.prepare.gaps import Fill, interpolation, mean_fill, median_fill
from pcarank.prepare.names import ColumnFinder
from pcarank.prepare.roles import Roles, assign_roles, require_numbers
from pcarank.prepare.rows import Rows
from pcarank.prepare.survey import Survey, Surveyor
from pcarank.reading.table import Table
from pcarank.spec import Direction, Spec

LARGEST_MATRIX = 5000
"""The most indicators for which an m × m matrix is formed; a wider table needs as few rows."""
_DOUBLE_ROUNDING, _SINGLE_ROUNDING = 1e-13, 2e-7
_SMALLEST_MEAN = 1e-140


@dataclass(frozen=True)
class Study:
    table: Table
    spec: Spec
    roles: Roles
    rows: Rows
    directions: Directions
    fill: Fill | None
    survey: Survey
    moments: Moments
    design: Design
    blank: Ints
    """Rows with neither label nor value, which appear in no result."""

    @property
    def positions(self) -> Ints:
        """The indicators, then the row weights if any."""
        return _positions(self.roles)

    @cached_property
    def names(self) -> "pd.Index[Any]":
        return self.table.columns[self.roles.indicators].set_names("indicator")

    def row_weights(self) -> Floats | None:
        return _row_weights(self.table, self.roles)

    def notes(self, may_gather: bool) -> list[Note]:
        """What was left out or filled in. On a cluster, only gathered labels show a panel."""
        roles, survey = self.roles, self.survey
        if may_gather or not self.table.remote:
            roles = replace(roles, time=self.rows.time)
        elif roles.period_candidates:
            roles = replace(roles, time=roles.period_candidates[0])
        notes = [*self.table.notes, *roles.notes(self.table)]
        valueless = survey.valueless
        if len(self.blank):
            valueless = np.setdiff1d(valueless, self.blank)
        if count := survey.n_incomplete + len(valueless):
            first = np.union1d(survey.first_incomplete, valueless)
            notes.append(
                LeftOut("notes.rows_skipped", count=count, rows=self.rows.listed(first, count))
            )
        if survey.filled.any():
            notes.append(
                Note(
                    "notes.gaps_filled",
                    count=int(survey.filled.sum()),
                    how=Text(f"common.fill_{self.spec.missing}"),
                    columns=_by_count(self.design.names, survey.filled),
                )
            )
        return notes


def prepare(table: Table, spec: Spec) -> Study:
    _check_orientation(table, spec)
    roles = assign_roles(table, spec)
    positions = _positions(roles)
    _check_size(table, roles)
    require_numbers(table, positions)
    names = np.fromiter(table.names, object, len(table.names))[roles.indicators]
    numbering = _Numbering(table, roles)
    directions = _directions(spec, numbering, names)
    dimensions = _dimensions(spec, numbering, names)
    rows = Rows(table, roles.id, roles.time, roles.period_candidates)
    with naming_cells(table, positions, roles.id):
        fill = _fill(table, spec, roles, rows)
        surveyor = Surveyor(
            directions, fill, roles.row_weights is not None, table.n_rows < len(names)
        )
        if surveyor.rooted:
            survey = surveyor(table.numbers(positions), 0)
        else:
            survey = table.reduce(positions, surveyor, Survey.merge)
    blank = rows.blank(survey.valueless)
    if not table.remote:
        rows.check(blank)
    _check_gaps(table, spec, roles, rows, survey, names, blank)
    moments = _checked_moments(survey, names)

    scaled: Bools = np.full(len(names), spec.unscaled is not True)
    if not isinstance(spec.unscaled, bool):
        scaled[numbering.of(spec.unscaled, "unscaled")] = False
    design = Design(
        names=names,
        scaled=scaled,
        intercept=directions.intercept(),
        rounding=_rounding(table, roles, directions, moments),
        method=spec.method,
        rule=spec.components,
        rotation=spec.rotation,
        convention=CONVENTIONS[spec.convention],
        seed=spec.seed,
        dimensions=dimensions,
        caps_count=dimensions is not None,
    )
    return Study(table, spec, roles, rows, directions, fill, survey, moments, design, blank)


class _Numbering:
    """From names in the options to the numbers of indicators; excluded or empty ones drop out."""

    def __init__(self, table: Table, roles: Roles) -> None:
        self._finder = ColumnFinder(table.columns)
        self._number_at = np.full(len(table.columns), -1)
        self._number_at[roles.indicators] = np.arange(len(roles.indicators))

    def of(self, names: "list[object] | tuple[object, ...]", option: str) -> list[int]:
        numbers = self._number_at[self._finder.find_all(names, option)].tolist()
        return [number for number in numbers if number >= 0]


def _positions(roles: Roles) -> Ints:
    if roles.row_weights is None:
        return roles.indicators
    return np.append(roles.indicators, roles.row_weights)


def _row_weights(table: Table, roles: Roles) -> Floats | None:
    if roles.row_weights is None:
        return None
    return table.numbers(np.array([roles.row_weights]))[:, 0]


def _check_orientation(table: Table, spec: Spec) -> None:
    """Ranking a file's indicators by its regions would look like a result."""
    if not (spec.columns or spec.directions or spec.dimensions):
        for note in table.notes:
            if note.code == "looks_transposed":
                raise DataError(note.key, **note.params)


def _check_size(table: Table, roles: Roles) -> None:
    m = len(roles.indicators)
    if table.n_rows < 3:
        raise DataError("errors.too_few_rows", count=table.n_rows)
    if m < 2:
        require_numbers(table, roles.indicators)
        others = [table.columns[p] for p in range(len(table.columns)) if p not in roles.indicators]
        raise DataError("errors.too_few_indicators", count=m, others=others or Text("common.none"))
    if min(m, table.n_rows) > LARGEST_MATRIX:
        raise DataError("errors.too_large", rows=table.n_rows, columns=m, limit=LARGEST_MATRIX)


def _directions(spec: Spec, numbering: _Numbering, names: Names) -> Directions:
    given: dict[int, Direction] = {}
    for name, direction in spec.directions.items():
        for number in numbering.of([name], "directions"):
            if given.setdefault(number, direction) != direction:
                raise DataError("errors.two_directions", column=names[number])
    return Directions.of(given, len(names))


def _dimensions(spec: Spec, numbering: _Numbering, names: Names) -> Dimensions | None:
    if not spec.dimensions:
        return None
    home: dict[int, str] = {}
    members = []
    for dimension, columns in spec.dimensions.items():
        numbers = list(dict.fromkeys(numbering.of(columns, "dimensions")))
        if not numbers:
            raise DataError("errors.empty_dimension", name=dimension)
        for number in numbers:
            if (first := home.setdefault(number, dimension)) != dimension:
                column = names[number]
                raise DataError(
                    "errors.in_two_dimensions", column=column, first=first, second=dimension
                )
        members.append(np.array(sorted(numbers), dtype=np.intp))
    if strays := [name for number, name in enumerate(names) if number not in home]:
        raise DataError("errors.in_no_dimension", columns=strays)
    weights = None
    if spec.dimension_weights:
        weights = np.array([spec.dimension_weights[name] for name in spec.dimensions])
        weights /= weights.sum()
    return Dimensions(np.array(list(spec.dimensions), dtype=object), tuple(members), weights)


def _fill(table: Table, spec: Spec, roles: Roles, rows: Rows) -> Fill | None:
    if spec.missing == "mean":
        return mean_fill(table, _positions(roles), roles.row_weights is not None)
    if spec.missing not in ("median", "interpolate"):
        return None
    if table.remote:
        raise DataError("errors.not_on_a_cluster", option=f"missing={spec.missing}")
    if spec.missing == "median":
        return median_fill(table, roles.indicators, _row_weights(table, roles))
    if rows.panel is None:
        raise DataError("errors.interpolate_without_time")
    return interpolation(table, roles.indicators, rows.panel)


def _check_gaps(
    table: Table, spec: Spec, roles: Roles, rows: Rows, survey: Survey, names: Names, blank: Ints
) -> None:
    if spec.missing == "error" and (survey.n_incomplete or len(survey.valueless) > len(blank)):
        row = int(np.union1d(survey.first_incomplete, np.setdiff1d(survey.valueless, blank))[0])
        raise rows.gap_error(roles.indicators, row)
    with_values = table.n_rows - len(survey.valueless)
    if 2 * survey.n_incomplete <= with_values:
        return
    # Rows with a gap in the other columns number at most the sum of those columns' gaps.
    order = np.argsort(-survey.gaps, kind="stable")
    enough = np.cumsum(survey.gaps[order][::-1])[::-1] <= with_values / 2
    worst = names[order[: int(enough.argmax()) if enough.any() else len(names)]]
    flags = ["--missing mean", "--missing median"] if spec.missing not in ("mean", "median") else []
    if spec.missing == "skip" and not table.remote and rows.panel is not None:
        flags.append("--missing interpolate")
    if len(names) - len(worst) >= 2:
        flags.append(_exclude_flags(worst))
    raise DataError(
        "errors.too_many_gaps",
        complete=with_values - survey.n_incomplete,
        total=with_values,
        columns=_by_count(names, survey.gaps),
        flags="".join(f"\n  {flag}" for flag in flags),
    )


def _exclude_flags(names: Names) -> str:
    if any(mark in str(name) for name in names for mark in ",，"):
        return " ".join(f'--exclude "{name}"' for name in names)
    return f'--exclude "{",".join(map(str, names))}"'


def _checked_moments(survey: Survey, names: Names) -> Moments:
    moments = survey.moments
    if moments is None or moments.count[0] < 3:
        raise DataError("errors.too_few_rows", count=int(moments.count[0]) if moments else 0)
    with np.errstate(over="ignore"):
        size = np.abs(moments.mean) + np.sqrt(np.abs(moments.comoment.diagonal()))
    unusable = ~(size < 1 / _SMALLEST_MEAN) | ((size > 0) & (size < _SMALLEST_MEAN))
    if unusable.any():
        raise DataError("errors.extreme_values", columns=list(names[unusable]))
    return moments


def _rounding(table: Table, roles: Roles, directions: Directions, moments: Moments) -> Floats:
    size = np.abs(moments.mean)
    if len(directions.banded):
        size[directions.banded] += np.minimum(np.abs(directions.low), np.abs(directions.high))
    if not table.single_precision:
        return size * _DOUBLE_ROUNDING
    single = np.isin(roles.indicators, list(table.single_precision))
    return size * np.where(single, _SINGLE_ROUNDING, _DOUBLE_ROUNDING)


def _by_count(names: Names, counts: Ints) -> list[str]:
    order = np.argsort(-counts, kind="stable")
    return [f"{names[j]} ({counts[j]:,})" for j in order if counts[j]]
