"""An opened table with its meaning: which rows and values count, and the role of each column."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcarank.formats.variables import Variable
from pcarank.infer.decimals import doubt_about_points
from pcarank.infer.groups import chinese_regions, groups_in
from pcarank.infer.matrices import is_correlation_matrix
from pcarank.infer.orientation import infer_orientation
from pcarank.infer.panel import Panel, panel_decisions, recognise_panel
from pcarank.infer.roles import (
    Roles,
    about_scales,
    assign_roles,
    with_dummies,
    without_earlier_scores,
)
from pcarank.infer.sample import Sample
from pcarank.load.codes import choose_codes
from pcarank.load.opened import Opened, Origin
from pcarank.load.rows import about_rows, choose_rows
from pcarank.messages import Text
from pcarank.messages.errors import DataError, ask, error_source
from pcarank.messages.notes import Note
from pcarank.spec import CN_REGIONS, Column, ReadOptions, Spec
from pcarank.spec.decisions import Decisions, joined_values
from pcarank.spec.names import ColumnFinder, folded
from pcarank.support.arrays import Floats, Ints
from pcarank.table.edited import EditedTable
from pcarank.table.table import Table
from pcarank.table.whole import to_frame

_NOTHING_REMEMBERED = ReadOptions()


@dataclass(frozen=True)
class Dataset:
    table: Table
    origin: Origin
    spec: Spec
    """With all that its indicator sheet says."""
    asked: Spec
    roles: Roles
    of_reading: Decisions
    """All that was decided but the columns' roles."""
    variables: Mapping[Any, Variable]
    missing_codes: Mapping[int, Sequence[float]]
    open_readings: tuple[DataError, ...]
    """Questions about rows and values, for which `table` has the likelier reading."""
    refusal: DataError | None = None
    """Why it is no use to rank the table as it stands, though it can be read."""
    dropped: Mapping[int, Text] = field(default_factory=dict)
    """Why each row of the opened table that is not in `table` was left out."""

    @property
    def time(self) -> int | None:
        """The given period column, or one that tells repeated labels apart."""
        return self.roles.time if self.roles.time is not None else self._panel[0]

    @property
    def panel(self) -> Panel | None:
        return self._panel[1]

    @property
    def questions(self) -> list[DataError]:
        """All that the table leaves open, where a guess might rank it wrongly."""
        if self.refusal is not None:
            return [self.refusal]
        return [
            *self.open_readings,
            *self._about_periods(),
            *self.roles.questions(self.table, self.spec),
            *(about_scales(self.roles, Sample.of(self.table)) if not self.spec.dimensions else ()),
        ]

    def ask(self) -> None:
        ask(self.questions)

    def decisions(self, may_gather: bool = True) -> Decisions:
        """On a cluster, only gathered labels show a panel."""
        table, roles = self.table, self.roles
        if table.remote and not may_gather:
            time = next(iter(roles.period_candidates), roles.time)
            return (*self.of_reading, *roles.decisions(table, self.spec, time))
        of_panel = panel_decisions(self.panel, self.spec) if self.panel else ()
        return (*self.of_reading, *roles.decisions(table, self.spec, self.time), *of_panel)

    @cached_property
    def groups(self) -> "tuple[Ints, pd.Index[Any]] | None":
        """Each row's number among the groups, or -1, and their names."""
        if self.spec.group == CN_REGIONS:
            return chinese_regions(self.table, self.roles)
        return None if self.roles.group is None else groups_in(self.table, self.roles.group)

    @property
    def with_default_direction(self) -> list[Column]:
        """The indicators that are benefits by default: all but categories and dummies."""
        categorical = ColumnFinder(self.table.names).find_all(self.spec.categorical, "categorical")
        others = {*categorical, *self.roles.dummies}
        return [self.table.names[p] for p in self.roles.indicators.tolist() if p not in others]

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that no output may replace."""
        sheet = self.spec.indicators
        return (*self.origin.paths, *(() if sheet is None else sheet.paths))

    def row_weights(self) -> Floats | None:
        position = self.roles.row_weights
        return None if position is None else self.table.numbers(np.array([position]))[:, 0]

    def replaced(self, **fields: Any) -> "Dataset":
        """For changes that leave the rows as they are, so that the panel is not found anew."""
        other = copy(self)
        vars(other).update(fields)
        return other

    def rescaled(self, factors: Mapping[int, float]) -> "Dataset":
        return replace(self, table=EditedTable(self.table, factors=factors)) if factors else self

    def to_frame(self) -> pd.DataFrame:
        ask(self.open_readings)
        filled = joined_values(self.of_reading, "filled_labels")
        labelled = [position for position, name in enumerate(self.table.names) if name in filled]
        return to_frame(self.table, self.origin.name is None, labelled)

    @cached_property
    def _panel(self) -> tuple[int, Panel] | tuple[None, None]:
        return recognise_panel(self.table, self.roles)

    def _about_periods(self) -> list[DataError]:
        periods = (self.roles.time, *self.roles.period_candidates)
        if self.table.remote and not any(position in self.table.faults for position in periods):
            return []
        kept = set(map(folded, self.spec.reading.keep_rows))
        odd = [p for p in (self.panel.odd_periods() if self.panel else ()) if folded(p) not in kept]
        return [about_rows("questions.odd_period", odd, [*odd])] if odd else []


def interpret(opened: Opened, spec: Spec, remembered: ReadOptions = _NOTHING_REMEMBERED) -> Dataset:
    """`remembered` has the rows and codes of a fit, for where this table has them too."""
    table, variables, may_infer = opened.table, opened.variables, opened.origin.format != "array"
    asked = spec
    of_sheet: Decisions = ()
    with error_source(opened.origin.name):
        is_settled = any(decision.subject == "transpose" for decision in opened.decisions)
        orientation, refusal = (
            [] if is_settled else [infer_orientation(table, spec)],
            opened.refusal,
        )
        if orientation and isinstance(doubt := orientation[0].reason, Note):
            refusal = DataError(doubt.key, *doubt.remedies, **doubt.params)
            # The options may name indicators that are not columns yet.
            spec, may_infer = Spec(), False
        if (sheet := spec.indicators) is not None:
            spec, of_sheet = sheet.applied(spec, table.names), sheet.decisions
        sample = Sample.of(table)
        roles = assign_roles(sample, spec, opened.levels, variables, may_infer)
        if refusal is None and is_correlation_matrix(sample):
            refusal, may_infer = DataError("questions.correlation_matrix"), False
        rows = choose_rows(sample, roles, spec.reading, remembered, may_infer)
        if len(rows.dropped):
            sample = Sample(table := EditedTable(table, rows.dropped))
            roles = assign_roles(sample, spec, opened.levels, variables, may_infer)
        codes = choose_codes(sample, roles, variables, spec.reading, remembered, may_infer)
        if codes.codes:
            sample = Sample(table := EditedTable(table, missing_codes=codes.codes))
        roles = with_dummies(roles, sample, spec)
        if may_infer:
            roles = without_earlier_scores(roles, sample, spec)
        names = (table.names[position] for position in roles.indicators.tolist() if variables)
        if labels := {
            n: variables[n].label for n in names if n in variables and variables[n].label
        }:
            given = set(map(folded, spec.labels))
            spec = replace(
                spec,
                labels={n: of for n, of in labels.items() if folded(n) not in given}
                | dict(spec.labels),
            )
    decisions = (*opened.decisions, *orientation, *rows.decisions, *codes.decisions, *of_sheet)
    questions = (*doubt_about_points(sample, opened.decisions), *rows.questions, *codes.questions)
    return Dataset(
        table,
        opened.origin,
        spec,
        asked,
        roles,
        decisions,
        variables,
        codes.codes,
        questions,
        refusal,
        rows.reasons,
    )
