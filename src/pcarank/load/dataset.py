"""An opened table with its meaning: which rows count, and the role of each column."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pcarank.infer.orientation import infer_orientation
from pcarank.infer.panel import Panel, panel_decisions, recognise_panel
from pcarank.infer.roles import Roles, assign_roles
from pcarank.infer.row_labels import RowFinder
from pcarank.infer.totals import find_totals
from pcarank.load.opened import Opened, Origin
from pcarank.messages.errors import DataError, ask, error_source
from pcarank.messages.notes import LeftOut, Note
from pcarank.messages.remedies import Remedy
from pcarank.spec import ReadOptions, Spec
from pcarank.spec.decisions import Decision, Decisions, joined_values
from pcarank.spec.names import ColumnFinder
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
    roles: Roles
    of_reading: Decisions
    """All that was decided but the columns' roles."""
    questions: tuple[DataError, ...]
    """Until these are answered, `table` and `roles` hold the likelier readings."""

    @property
    def time(self) -> int | None:
        """The given period column, or one that tells repeated labels apart."""
        return self.roles.time if self.roles.time is not None else self._panel[0]

    @property
    def panel(self) -> Panel | None:
        return self._panel[1]

    def decisions(self, may_gather: bool = True) -> Decisions:
        """On a cluster, only gathered labels show a panel."""
        table, roles = self.table, self.roles
        if table.remote and not may_gather:
            time = next(iter(roles.period_candidates), roles.time)
            return (*self.of_reading, *roles.decisions(table, self.spec, time))
        of_panel = panel_decisions(self.panel, self.spec) if self.panel else ()
        return (*self.of_reading, *roles.decisions(table, self.spec, self.time), *of_panel)

    def row_weights(self) -> Floats | None:
        position = self.roles.row_weights
        return None if position is None else self.table.numbers(np.array([position]))[:, 0]

    def rescaled(self, factors: Mapping[int, float]) -> "Dataset":
        return replace(self, table=EditedTable(self.table, factors=factors)) if factors else self

    def ask(self) -> None:
        """Raise for all that the table leaves open, since a guess might rank it wrongly."""
        ask(self.questions)

    def to_frame(self) -> pd.DataFrame:
        labelled = [
            self.table.names.index(n)
            for n in joined_values(self.of_reading, "filled_labels")
            if n in self.table.names
        ]
        return to_frame(self.table, self.origin.name is None, labelled)

    @cached_property
    def _panel(self) -> tuple[int, Panel] | tuple[None, None]:
        return recognise_panel(self.table, self.roles)


def interpret(opened: Opened, spec: Spec, remembered: ReadOptions = _NOTHING_REMEMBERED) -> Dataset:
    """The rows named in `remembered` are dropped or kept too, where the table has them."""
    table, decisions = opened.table, [*opened.decisions, _orientation(opened, spec)]
    questions: list[DataError] = []
    is_array = opened.origin.format == "array"
    with error_source(opened.origin.name):
        if isinstance(doubt := decisions[-1].reason, Note):
            questions.append(DataError(doubt.key, *doubt.remedies, **doubt.params))
            # The options may name indicators that are not columns yet.
            spec = Spec(reading=spec.reading)
        roles = assign_roles(table, spec, opened.levels, is_array)
        dropped, of_rows = _rows_left_out(table, roles, spec.reading, remembered, is_array)
        if len(dropped):
            table = EditedTable(table, dropped)
            roles = assign_roles(table, spec, opened.levels, is_array)
    return Dataset(table, opened.origin, spec, roles, (*decisions, *of_rows), tuple(questions))


def _orientation(opened: Opened, spec: Spec) -> Decision:
    """An option that names a column settles the matter, as `transpose` does."""
    if spec.reading.transpose is not None:
        return Decision("transpose", spec.reading.transpose)
    finder = ColumnFinder(opened.table.names)
    members = (name for names in spec.dimensions.values() for name in names)
    named = (spec.id, *(spec.columns or ()), *spec.directions, *members)
    return infer_orientation(
        opened.table, any(n is not None and finder.get(n) is not None for n in named)
    )


def _rows_left_out(
    table: Table, roles: Roles, options: ReadOptions, remembered: ReadOptions, is_array: bool
) -> tuple[Ints, list[Decision]]:
    finder = RowFinder(table, roles)
    given = {key: getattr(options, key) for key in ("drop_rows", "keep_rows", "keep_totals")}
    decisions = [Decision(key, value) for key, value in given.items() if value]
    dropped, kept = (finder.find_all(given[key], key) for key in ("drop_rows", "keep_rows"))
    if len(both := np.intersect1d(dropped, kept)):
        raise DataError("errors.dropped_and_kept", labels=finder.labels_of(both))
    dropped = np.union1d(dropped, np.setdiff1d(finder.find_all(remembered.drop_rows, None), kept))
    kept = np.union1d(kept, finder.find_all(remembered.keep_rows, None))
    if not (options.keep_totals or remembered.keep_totals or is_array):
        totals = np.setdiff1d(find_totals(table, roles), np.union1d(dropped, kept))
        if 0 < len(totals) < table.n_rows:
            labels = finder.labels_of(totals)
            remedy = Remedy("remedies.keep_rows", {"keep_rows": labels})
            note = LeftOut("reading.totals", remedy, count=len(totals), labels=labels)
            decisions.append(Decision("drop_rows", labels, note))
            dropped = np.union1d(dropped, totals)
    return dropped, decisions
