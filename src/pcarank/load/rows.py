"""Which rows are left out: those that the options name, and those that sum up others."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from pcarank.infer.aggregates import find_aggregates
from pcarank.infer.roles import Roles
from pcarank.infer.row_labels import RowFinder, is_row_number
from pcarank.infer.sample import Sample
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut
from pcarank.messages.remedies import Remedy
from pcarank.spec import ReadOptions
from pcarank.spec.decisions import Decision
from pcarank.support.arrays import Ints
from pcarank.table.table import Table


class RowChoice(NamedTuple):
    dropped: Ints
    """With the rows that are asked about, since those are likelier no units."""
    decisions: list[Decision]
    questions: list[DataError]
    reasons: dict[int, Text]
    """For each dropped row."""


def choose_rows(
    sample: Sample, roles: Roles, options: ReadOptions, remembered: ReadOptions, may_infer: bool
) -> RowChoice:
    """The rows named in `remembered` are dropped or kept too, where the table has them."""
    finder = RowFinder(sample.table, roles)
    given = {key: getattr(options, key) for key in ("drop_rows", "keep_rows", "keep_totals")}
    decisions = [Decision(key, value) for key, value in given.items() if value]
    dropped, kept = (finder.find_all(given[key], key) for key in ("drop_rows", "keep_rows"))
    if both := dropped & kept:
        raise DataError("errors.dropped_and_kept", labels=finder.labels_of(both))
    if again := finder.find_all(remembered.drop_rows, None) - kept - dropped:
        labels = finder.labels_of(again)
        remedy = Remedy("remedies.keep_rows", {"keep_rows": labels})
        decisions.append(
            Decision(
                "drop_rows", labels, LeftOut("reading.dropped_as_fitted", remedy, labels=labels)
            )
        )
    dropped |= again
    kept |= finder.find_all(remembered.keep_rows, None) - dropped
    # What `where` names is wanted.
    kept |= finder.find_in_id([level for levels in options.where.values() for level in levels])
    questions, reasons = [], dict.fromkeys(dropped, Text("reasons.given"))
    if may_infer and not (options.keep_totals or remembered.keep_totals):
        left_out, doubtful = (
            _by_reason(found, dropped | kept) for found in find_aggregates(sample, roles)
        )
        if (
            sum(map(len, (*left_out.values(), *doubtful.values()))) + len(dropped)
            >= sample.table.n_rows
        ):
            left_out = doubtful = {}
        for reason, rows in left_out.items():
            labels = finder.labels_of(rows)
            remedy = Remedy("remedies.keep_rows", {"keep_rows": labels})
            shown = _shown(labels)
            note = LeftOut(f"reading.{reason}", remedy, count=len(rows), labels=shown)
            decisions.append(Decision("drop_rows", labels, note))
            reasons |= dict.fromkeys(rows, note)
        for reason, rows in doubtful.items():
            labels = finder.labels_of(rows)
            questions.append(about_rows(f"questions.{reason}_rows", labels, _shown(labels)))
            reasons |= dict.fromkeys(rows, questions[-1].message)
        dropped = dropped.union(*left_out.values(), *doubtful.values())
    return RowChoice(np.array(sorted(dropped), np.intp), decisions, questions, reasons)


def label_of_row(table: Table, roles: Roles, row: int) -> Hashable:
    """What `drop_rows` and `keep_rows` take for this row alone."""
    return RowFinder(table, roles).labels_of({row})[0]


def rows_of_label(table: Table, roles: Roles, label: Hashable) -> set[int]:
    return RowFinder(table, roles).find_all([label], None)


def about_rows(key: str, labels: list[Hashable], shown: list[object]) -> DataError:
    drop = Remedy("remedies.drop_rows", {"drop_rows": labels})
    return DataError(key, drop, Remedy("remedies.rank_rows", {"keep_rows": labels}), labels=shown)


def _by_reason(found: dict[int, str], settled: set[int]) -> dict[str, set[int]]:
    rows: dict[str, set[int]] = {}
    for row, reason in sorted(found.items()):
        if row not in settled:
            rows.setdefault(reason, set()).add(row)
    return rows


def _shown(labels: list[Hashable]) -> list[object]:
    return [
        Text("common.data_row", row=str(label)[1:]) if is_row_number(label) else label
        for label in labels
    ]
