"""A dataset, made ready for a fit."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from pcarank.core.conventions import CONVENTIONS
from pcarank.core.fit import Design
from pcarank.core.moments import Moments
from pcarank.core.polychoric import Latent
from pcarank.core.tree import MinMax
from pcarank.load import Dataset, Roles, Table, encode
from pcarank.messages import Text
from pcarank.messages.notes import LeftOut, Note
from pcarank.prepare.columns import Columns
from pcarank.prepare.directions import Directions
from pcarank.prepare.latent import discrete_of, latent_of
from pcarank.prepare.numbering import Numbering, directions_of, tree_of
from pcarank.prepare.refusals import (
    check_missing_values,
    check_options,
    check_size,
    check_targets,
    checked_directed,
    checked_moments,
    filling_remedies,
    require_numbers,
)
from pcarank.prepare.rows import Rows
from pcarank.prepare.steps import Values, fit_steps
from pcarank.prepare.steps.base import extremes_of, widest
from pcarank.prepare.steps.filling import by_count
from pcarank.prepare.summary import Summariser, Summary
from pcarank.spec import Spec
from pcarank.spec.decisions import notes_of
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.support.writing import name_index

_DOUBLE_ROUNDING, _SINGLE_ROUNDING = 1e-13, 2e-7


@dataclass(frozen=True)
class Study:
    dataset: Dataset
    """As it was read; that of `values` has its categories encoded."""
    rows: Rows
    values: Values
    directions: Directions
    summary: Summary
    moments: Moments
    design: Design
    blank: Ints
    """Rows with neither label nor value, which appear in no result."""
    latent: Latent | None
    of_encoding: tuple[Note, ...]

    @cached_property
    def prepared(self) -> Values:
        """The values before any scaling."""
        steps = self.values.steps
        kept = tuple(step for step in steps.each if not step.is_scaling)
        return (
            self.values
            if len(kept) == len(steps.each)
            else Values(self.values.dataset, replace(steps, each=kept))
        )

    @property
    def table(self) -> Table:
        return self.values.dataset.table

    @property
    def spec(self) -> Spec:
        return self.values.dataset.spec

    @property
    def roles(self) -> Roles:
        return self.values.dataset.roles

    @cached_property
    def names(self) -> "pd.Index[Any]":
        return name_index(self.values.names.tolist(), "indicator")

    def notes(self, may_gather: bool) -> list[Note]:
        """What was decided, left out or filled in."""
        summary, notes = self.summary, notes_of(self.dataset.decisions(may_gather))
        valueless, columns = summary.valueless, self.values.steps.columns
        notes += self.of_encoding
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
                    count=int(summary.filled[columns.is_first].sum()),
                    how=Text(f"common.fill_{self.spec.missing.replace('-', '_')}"),
                    columns=by_count(columns.sources, summary.filled * columns.is_first),
                )
            )
        return notes


def prepare(source: Dataset) -> Study:
    source.ask()
    check_options(source.spec)
    dataset, levels, of_encoding = encode(source)
    table, spec, roles = dataset.table, dataset.spec, dataset.roles
    check_size(table, roles)
    require_numbers(table, roles)
    columns = Columns.of(dataset, levels)
    names, numbering = columns.names, Numbering(table, columns)
    directions, tree = directions_of(dataset, columns), tree_of(spec, numbering, names)
    directed = checked_directed(dataset, columns, directions)
    values, is_minmax = fit_steps(dataset, columns), spec.scaling == "minmax"
    is_weighted, is_wide = roles.row_weights is not None, table.n_rows < len(names)
    summary = Summariser(values.steps, directions, is_weighted, is_wide, is_minmax).of(values)
    rows = Rows(dataset)
    blank = rows.blank(summary.valueless)
    if not table.remote:
        rows.check(blank)
    check_missing_values(values, rows, summary, blank)
    moments = checked_moments(dataset, summary, names)

    check_targets(values, directions)
    discrete, latent = discrete_of(values), None
    if discrete is not None:
        latent = latent_of(values, directions, discrete)
        moments = replace(moments, latent=latent.correlation)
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
        tree=tree,
        sign_guide=directed.astype(np.float64),
        discrete=discrete,
        rescales_dimensions=spec.rescale_dimensions,
        minmax=_minmax(values, directions, summary) if is_minmax else None,
        caps_count=bool(tree.dimensions),
    )
    return Study(
        source, rows, values, directions, summary, moments, design, blank, latent, of_encoding
    )


def _minmax(values: Values, directions: Directions, summary: Summary) -> MinMax:
    lowest, highest = summary.extremes
    worst, spans = np.where(directions.signs > 0, lowest, highest), highest - lowest
    return MinMax(worst, spans, partial(_score_extremes, values, directions, worst))


def _score_extremes(
    values: Values, directions: Directions, worst: Floats, vectors: Floats
) -> Floats:
    return values.reduce_fitted(partial(_extremes_in_block, directions, worst, vectors), widest)


def _extremes_in_block(
    directions: Directions, worst: Floats, vectors: Floats, values: Floats, *_: object
) -> Floats:
    return extremes_of((directions.with_distances(values) - worst) @ vectors)


def _rounding(table: Table, roles: Roles, directions: Directions, moments: Moments) -> Floats:
    size = np.abs(moments.mean)
    if len(directions.has_target):
        size[directions.has_target] += np.minimum(np.abs(directions.low), np.abs(directions.high))
    is_single = table.tally.is_single[roles.indicators]
    return size * np.where(is_single, _SINGLE_ROUNDING, _DOUBLE_ROUNDING)
