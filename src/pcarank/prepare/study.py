"""A table and options, made ready for a fit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.core.conventions import CONVENTIONS
from pcarank.core.fit import Design
from pcarank.core.moments import Moments
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut, Note
from pcarank.prepare.cells import naming_cells
from pcarank.prepare.directions import Directions
from pcarank.prepare.filling import Fill, by_count, interpolation, mean_fill, median_fill
from pcarank.prepare.numbering import Numbering, dimensions_of, directions_of
from pcarank.prepare.refusals import (
    check_gaps,
    check_orientation,
    check_size,
    checked_moments,
)
from pcarank.prepare.roles import Roles, assign_roles, require_numbers
from pcarank.prepare.rows import Rows
from pcarank.prepare.summary import Summariser, Summary
from pcarank.reading.table import Table
from pcarank.spec import Spec
from pcarank.support.arrays import Bools, Floats, Ints

_DOUBLE_ROUNDING, _SINGLE_ROUNDING = 1e-13, 2e-7


@dataclass(frozen=True)
class Study:
    table: Table
    spec: Spec
    roles: Roles
    rows: Rows
    directions: Directions
    fill: Fill | None
    summary: Summary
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
        roles, summary = self.roles, self.summary
        if may_gather or not self.table.remote:
            roles = replace(roles, time=self.rows.time)
        elif roles.period_candidates:
            roles = replace(roles, time=roles.period_candidates[0])
        notes = [*self.table.notes, *roles.notes(self.table)]
        valueless = summary.valueless
        if len(self.blank):
            valueless = np.setdiff1d(valueless, self.blank)
        if count := summary.n_incomplete + len(valueless):
            first = np.union1d(summary.first_incomplete, valueless)
            notes.append(
                LeftOut("notes.rows_skipped", count=count, rows=self.rows.listed(first, count))
            )
        if summary.filled.any():
            notes.append(
                Note(
                    "notes.gaps_filled",
                    count=int(summary.filled.sum()),
                    how=Text(f"common.fill_{self.spec.missing}"),
                    columns=by_count(self.design.names, summary.filled),
                )
            )
        return notes


def prepare(table: Table, spec: Spec) -> Study:
    check_orientation(table, spec)
    roles = assign_roles(table, spec)
    positions = _positions(roles)
    check_size(table, roles)
    require_numbers(table, positions)
    names = np.fromiter(table.names, object, len(table.names))[roles.indicators]
    numbering = Numbering(table, roles)
    directions = directions_of(spec, numbering, names)
    dimensions = dimensions_of(spec, numbering, names)
    rows = Rows(table, roles.id, roles.time, roles.period_candidates)
    with naming_cells(table, positions, roles.id):
        fill = _fill(table, spec, roles, rows)
        summarise = Summariser(
            directions, fill, roles.row_weights is not None, table.n_rows < len(names)
        )
        if summarise.is_factored:
            summary = summarise(table.numbers(positions), 0)
        else:
            summary = table.reduce(positions, summarise, Summary.merge)
    blank = rows.blank(summary.valueless)
    if not table.remote:
        rows.check(blank)
    check_gaps(table, spec, roles, rows, summary, names, blank)
    moments = checked_moments(summary, names)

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
    return Study(table, spec, roles, rows, directions, fill, summary, moments, design, blank)


def _positions(roles: Roles) -> Ints:
    if roles.row_weights is None:
        return roles.indicators
    return np.append(roles.indicators, roles.row_weights)


def _row_weights(table: Table, roles: Roles) -> Floats | None:
    if roles.row_weights is None:
        return None
    return table.numbers(np.array([roles.row_weights]))[:, 0]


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


def _rounding(table: Table, roles: Roles, directions: Directions, moments: Moments) -> Floats:
    size = np.abs(moments.mean)
    if len(directions.has_target):
        size[directions.has_target] += np.minimum(np.abs(directions.low), np.abs(directions.high))
    if not table.single_precision:
        return size * _DOUBLE_ROUNDING
    single = np.isin(roles.indicators, list(table.single_precision))
    return size * np.where(single, _SINGLE_ROUNDING, _DOUBLE_ROUNDING)
