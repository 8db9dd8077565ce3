"""A dataset, made ready for a fit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.core.conventions import CONVENTIONS
from pcarank.core.fit import Design
from pcarank.core.moments import Moments
from pcarank.load import Dataset, Roles, Table
from pcarank.messages import Text
from pcarank.messages.notes import LeftOut, Note
from pcarank.prepare.cells import naming_cells
from pcarank.prepare.directions import Directions
from pcarank.prepare.filling import by_count
from pcarank.prepare.numbering import Numbering, dimensions_of, directions_of
from pcarank.prepare.refusals import (
    check_missing_values,
    check_size,
    checked_moments,
    filling_remedies,
    require_numbers,
)
from pcarank.prepare.rows import Rows
from pcarank.prepare.steps import Steps
from pcarank.prepare.summary import Summariser, Summary
from pcarank.spec import Spec
from pcarank.spec.decisions import notes_of
from pcarank.support.arrays import Bools, Floats, Ints

_DOUBLE_ROUNDING, _SINGLE_ROUNDING = 1e-13, 2e-7


@dataclass(frozen=True)
class Study:
    dataset: Dataset
    rows: Rows
    steps: Steps
    summary: Summary
    moments: Moments
    design: Design
    blank: Ints
    """Rows with neither label nor value, which appear in no result."""

    @property
    def table(self) -> Table:
        return self.dataset.table

    @property
    def spec(self) -> Spec:
        return self.dataset.spec

    @property
    def roles(self) -> Roles:
        return self.dataset.roles

    @cached_property
    def names(self) -> "pd.Index[Any]":
        return self.table.columns[self.roles.indicators].set_names("indicator")

    def notes(self, may_gather: bool) -> list[Note]:
        """What was decided, left out or filled in."""
        summary, notes = self.summary, notes_of(self.dataset.decisions(may_gather))
        valueless = summary.valueless
        if len(self.blank):
            valueless = np.setdiff1d(valueless, self.blank)
        if count := summary.n_incomplete + len(valueless):
            rows = self.rows.listed(np.union1d(summary.first_incomplete, valueless), count)
            remedies = filling_remedies(self.dataset) if summary.n_incomplete else []
            notes.append(LeftOut("notes.rows_skipped", *remedies, count=count, rows=rows))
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


def prepare(dataset: Dataset) -> Study:
    table, spec, roles = dataset.table, dataset.spec, dataset.roles
    dataset.ask()
    check_size(table, roles)
    require_numbers(table, roles)
    names = np.fromiter(table.names, object, len(table.names))[roles.indicators]
    numbering = Numbering(table, roles)
    directions = directions_of(spec, numbering, names)
    dimensions = dimensions_of(spec, numbering, names)
    with naming_cells(table, roles.positions, roles.id):
        steps = Steps.fitted(dataset, directions)
        summarise = Summariser(steps, roles.row_weights is not None, table.n_rows < len(names))
        if summarise.is_factored:
            summary = summarise(table.numbers(roles.positions), 0)
        else:
            summary = table.reduce(roles.positions, summarise, Summary.merge)
    rows = Rows(dataset)
    blank = rows.blank(summary.valueless)
    if not table.remote:
        rows.check(blank)
    check_missing_values(dataset, rows, summary, names, blank)
    moments = checked_moments(dataset, summary, names)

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
    return Study(dataset, rows, steps, summary, moments, design, blank)


def _rounding(table: Table, roles: Roles, directions: Directions, moments: Moments) -> Floats:
    size = np.abs(moments.mean)
    if len(directions.has_target):
        size[directions.has_target] += np.minimum(np.abs(directions.low), np.abs(directions.high))
    is_single = table.tally.is_single[roles.indicators]
    return size * np.where(is_single, _SINGLE_ROUNDING, _DOUBLE_ROUNDING)
