"""Reading new rows as the rows of a fit were read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pcarank.infer.row_labels import is_row_number
from pcarank.load.opened import Opened
from pcarank.load.opening import open_data
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.spec import Column, ReadOptions, Spec
from pcarank.spec.decisions import Decision, Decisions, joined_values, merged_values, value_of
from pcarank.spec.names import ColumnFinder, folded

_SHAPING = ("sheet", "header_row", "transpose", "delimiter", "decimal", "shape", "series", "values")
_RECORDED = (*_SHAPING, "encoding", "keep_totals", "missing_codes", "percents")


def worth_recording(decisions: Decisions) -> Decisions:
    """What bears on other files. Of rows, that is only the labels that the user gave."""
    of_rows = [
        replace(decision, value=[label for label in decision.value if not is_row_number(label)])
        for decision in decisions
        if decision.subject in ("drop_rows", "keep_rows") and decision.source == "given"
    ]
    kept = (decision for decision in decisions if decision.subject in _RECORDED)
    where = (d for d in decisions if d.subject == "where" and d.source == "given")
    return (*kept, *of_rows, *where)


def expectations(recorded: Decisions) -> ReadOptions:
    single = {
        key: value_of(recorded, key) for key in ("sheet", "encoding", "decimal", "keep_totals")
    }
    lists = {key: joined_values(recorded, key) for key in ("drop_rows", "keep_rows")}
    return Spec.of(
        **single, **lists, missing_codes=merged_values(recorded, "missing_codes")
    ).reading


def open_as_recorded(
    data: object, spec: Spec, recorded: Decisions, expected: ReadOptions, client: Any
) -> Opened:
    """With the options that the fit was given, unless those do not yield `spec.columns`."""

    def opened_with(options: ReadOptions) -> Opened:
        return _with_fitted_levels(data, replace(spec, reading=options), recorded, expected, client)

    carried = {
        decision.subject: decision.value
        for decision in recorded
        if decision.subject in _SHAPING
        and decision.source == "given"
        and getattr(spec.reading, decision.subject) is None
    }
    if not carried:
        return opened_with(spec.reading)
    failure: DataError | None = None
    try:
        as_fitted = opened_with(replace(spec.reading, **carried))
        if _has_columns(as_fitted, spec.columns or ()):
            return as_fitted
    except DataError as error:
        failure = error
    opened = opened_with(spec.reading)
    is_another_sheet = "sheet" in carried and opened.origin.sheets[1:] and failure is not None
    if failure is not None and (is_another_sheet or not _has_columns(opened, spec.columns or ())):
        raise failure
    note = Note("reading.read_otherwise")
    return replace(opened, decisions=(*opened.decisions, Decision("as_fitted", False, note)))


def _with_fitted_levels(
    data: object, spec: Spec, recorded: Decisions, expected: ReadOptions, client: Any
) -> Opened:
    """The fit's `where` holds for a column such as sex that splits each value, and for no other."""
    outcome: Opened | DataError
    try:
        outcome = open_data(data, spec, client, expected)
        splits, asked = [*merged_values(outcome.decisions, "where")], outcome.refusal
    except DataError as error:
        outcome, splits, asked = error, [], error
    if asked is not None and asked.code == "which_level":
        splits.append(asked.message.params["column"])
    fitted = {folded(column): of for column, of in merged_values(recorded, "where").items()}
    unsettled = fitted.keys() - set(map(folded, spec.reading.where))
    if where := {
        column: fitted[folded(column)] for column in splits if folded(column) in unsettled
    }:
        reading = replace(spec.reading, where={**spec.reading.where, **where})
        return _with_fitted_levels(data, replace(spec, reading=reading), recorded, expected, client)
    if isinstance(outcome, DataError):
        raise outcome
    return outcome


def _has_columns(opened: Opened, names: Sequence[Column]) -> bool:
    finder = ColumnFinder(opened.table.names)
    return all(finder.get(name) is not None for name in names)
