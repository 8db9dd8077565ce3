"""Which column names the rows, which gives the period or weights, and which are indicators."""

from dataclasses import dataclass

import numpy as np

from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut, Note
from pcarank.prepare.labels import SAMPLE_ROWS, LabelColumns
from pcarank.prepare.names import ColumnFinder
from pcarank.reading.table import Kind, Table
from pcarank.spec import Column, Spec
from pcarank.support.arrays import Ints


@dataclass(frozen=True)
class Roles:
    """Positions of columns in a table."""

    id: int | None
    time: int | None
    row_weights: int | None
    indicators: Ints
    unused: dict[int, str]
    """Why a column is left out: text, date, empty, identifier, period, rank or excluded."""
    period_candidates: tuple[int, ...]
    """Columns that would make the table a panel, if they tell repeated labels apart."""

    def notes(self, table: Table) -> list[Note]:
        by_reason: dict[str, list[Column]] = {}
        for position, reason in sorted(self.unused.items()):
            if reason != "excluded" and position != self.time:
                by_reason.setdefault(reason, []).append(table.columns[position])
        return [LeftOut(f"notes.{why}_columns", columns=names) for why, names in by_reason.items()]


def assign_roles(table: Table, spec: Spec) -> Roles:
    finder = ColumnFinder(table.columns)
    given = {
        option: finder.find(name, option)
        for option in ("id", "time", "row_weights")
        if (name := getattr(spec, option)) is not None
    }
    excluded = finder.find_all(spec.exclude, "exclude")
    listed = _listed_indicators(finder, spec)
    described = finder.find_all(spec.directions, "directions")
    if not isinstance(spec.unscaled, bool):
        described += finder.find_all(spec.unscaled, "unscaled")
    claimed = {*(listed or ()), *described} - set(excluded)
    _check_one_role_each(table, given, claimed)

    columns = LabelColumns(table, {*given.values(), *claimed}, given.get("time"))
    unused = dict(columns.reasons)
    free = table.kinds == Kind.NUMBER
    free[[*given.values(), *unused, *excluded]] = False
    if spec.columns is None:
        serials = columns.serial_numbers(np.flatnonzero(free))
        unused |= dict.fromkeys(serials, "identifier")
        free[serials] = False
    unused |= dict.fromkeys(excluded, "excluded")
    id_column = given["id"] if "id" in given else columns.best_id(unused)
    periods = tuple(p for p in columns.periods if p != id_column and p not in excluded)

    if listed is None:
        free[list(claimed)] = True
        indicators = np.flatnonzero(free)
    else:
        indicators = np.array([p for p in listed if p in claimed], dtype=np.intp)
        _check_all_listed(table, spec, np.flatnonzero(free).tolist(), listed, claimed)
        if spec.columns is not None:
            unused = dict.fromkeys([*unused, *np.flatnonzero(free).tolist()], "excluded")
            unused = {p: why for p, why in unused.items() if p not in claimed}
        else:
            indicators.sort()
    empty = [p for p in claimed if table.kinds[p] == Kind.EMPTY]
    if empty:
        unused |= dict.fromkeys(empty, "empty")
        indicators = indicators[~np.isin(indicators, empty)]
    unused = {p: why for p, why in unused.items() if p != id_column}
    return Roles(
        id_column, given.get("time"), given.get("row_weights"), indicators, unused, periods
    )


def choose_id(table: Table, taken: set[int]) -> int | None:
    """The column that names the rows, given the positions that have another role."""
    columns = LabelColumns(table, taken)
    return columns.best_id(columns.reasons)


def require_numbers(table: Table, positions: Ints) -> None:
    """Raise for the first of these columns that holds anything but numbers and gaps."""
    kinds = table.kinds[positions]
    for position in positions[(kinds == Kind.TEXT) | (kinds == Kind.DATE)][:1].tolist():
        example = table.labels(position, np.arange(min(table.n_rows, SAMPLE_ROWS))).dropna()[:3]
        raise DataError("errors.not_numeric", column=table.columns[position], values=list(example))
    for position, fault in table.faults.items():
        if position in positions:
            raise fault


def _listed_indicators(finder: ColumnFinder, spec: Spec) -> list[int] | None:
    if spec.columns is not None:
        return list(dict.fromkeys(finder.find_all(spec.columns, "columns")))
    if spec.dimensions:
        members = (name for names in spec.dimensions.values() for name in names)
        return list(dict.fromkeys(finder.find_all(members, "dimensions")))
    return None


def _check_one_role_each(table: Table, given: dict[str, int], claimed: set[int]) -> None:
    seen = dict.fromkeys(claimed.intersection(given.values()), "columns")
    for option, position in given.items():
        if position in seen:
            column = table.columns[position]
            raise DataError("errors.two_roles", column=column, first=seen[position], second=option)
        seen[position] = option


def _check_all_listed(
    table: Table, spec: Spec, numeric: list[int], listed: list[int], claimed: set[int]
) -> None:
    """No direction may go unused, and no numeric column may miss the dimensions unnoticed."""
    unlisted = {p for p in claimed.difference(listed) if table.kinds[p] != Kind.EMPTY}
    if spec.columns is None and (strays := sorted({*numeric, *unlisted}.difference(listed))):
        raise DataError("errors.in_no_dimension", columns=list(table.columns[strays]))
    if unlisted:
        raise DataError("errors.not_an_indicator", columns=list(table.columns[sorted(unlisted)]))
