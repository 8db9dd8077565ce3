"""Rows of totals, averages and groups, which would otherwise head the ranking."""

import operator
from typing import NamedTuple

import numpy as np

from pcarank.infer.aggregates import geography, sums
from pcarank.infer.aggregates.evidence import Evidence, measured_columns
from pcarank.infer.aggregates.names import Names
from pcarank.infer.aggregates.verdicts import Verdicts
from pcarank.infer.roles import Roles
from pcarank.infer.sample import Sample
from pcarank.support.arrays import Floats, Ints
from pcarank.table.table import Table

_SEARCHED_COLUMNS = 3
_MOST_UNEVEN_ROWS = 200_000
_MOST_UNITS = 20_000
_MOST_CELLS_JUDGED, _FEWEST_COLUMNS_JUDGED = 4_000_000, 6


class Aggregates(NamedTuple):
    """The reason for each row, by its number."""

    left_out: dict[int, str]
    doubtful: dict[int, str]


@np.errstate(all="ignore")
def find_aggregates(sample: Sample, roles: Roles) -> Aggregates:
    """A large table is judged whole only where its ends, or its largest rows, give cause."""
    table, measured = sample.table, measured_columns(sample, roles)
    if table.n_rows < 2 or not len(measured):
        return Aggregates({}, {})
    if not sample.is_whole:
        sample = _with_largest_rows(sample, measured)
    evidence = Evidence(sample, roles)
    verdicts = Verdicts(evidence)
    whole_sum = None
    if not sample.is_whole:
        found = evidence.rows[list(verdicts.left_out)]
        shares = _largest_shares(sample, measured, found)
        if np.sum(shares > 0.499) >= 2:
            whole_sum = _sum_of_the_others(sample, measured, found)
        # Such rows may be the sums of runs that are longer than the sample.
        is_uneven = whole_sum is None and np.sum(shares > 0.2) >= max(2, len(measured) / 3)
        if (is_uneven and table.n_rows <= _MOST_UNEVEN_ROWS) or _gives_cause(
            table, roles, evidence, verdicts
        ):
            verdicts = Verdicts(evidence := Evidence(_whole(sample, roles, measured), roles))
    left_out, doubtful = (
        {int(evidence.rows[place]): reason for place, reason in found.items()}
        for found in (verdicts.left_out, verdicts.doubtful)
    )
    if whole_sum is not None:
        left_out[whole_sum] = "totals"
        doubtful.pop(whole_sum, None)
    return Aggregates(left_out, doubtful)


def _whole(sample: Sample, roles: Roles, measured: Ints) -> Sample:
    """Every row, in as many columns as memory allows."""
    table = sample.table
    count = max(_MOST_CELLS_JUDGED // table.n_rows, _FEWEST_COLUMNS_JUDGED)
    columns = np.union1d(measured[:count], np.intersect1d(sample.numeric, roles.label_columns))
    return Sample(table, np.arange(table.n_rows), columns.astype(np.intp))


def _largest_shares(sample: Sample, measured: Ints, left_out: Ints) -> Floats:
    """How much of each column's sum in the sample its largest value makes up."""
    numbers = np.abs(sample.numbers[:, sample.slots(measured)])
    numbers[np.searchsorted(sample.rows, left_out)] = 0
    numbers[numbers != numbers] = 0
    shares: Floats = numbers.max(axis=0) / numbers.sum(axis=0)
    return shares


def _with_largest_rows(sample: Sample, measured: Ints) -> Sample:
    """A sum in the middle of a table has the largest values."""
    positive = measured[sample.extremes[0][sample.slots(measured)] >= 0][:_SEARCHED_COLUMNS]
    if not len(positive):
        return sample
    largest, rows = sample.table.reduce(positive, _largest, _larger)
    rows = rows[largest > 2 * sample.extremes[1][sample.slots(positive)]].astype(np.intp)
    return Sample(sample.table, np.union1d(sample.rows, rows)) if len(rows) else sample


def _gives_cause(table: Table, roles: Roles, evidence: Evidence, verdicts: Verdicts) -> bool:
    """Whether the sample holds more than a few rows at the ends, with labels found only there."""
    if verdicts.is_of_countries or verdicts.doubtful:
        return True
    # Sorted by unit, a long panel shows few of its units at its ends.
    seen = (
        len(evidence.names[roles.id].labels) if roles.id in evidence.names else len(evidence.rows)
    )
    if 2 * seen <= len(evidence.rows) and seen * table.n_rows <= _MOST_UNITS * len(evidence.rows):
        names = Names(table.distinct_labels(roles.id))
        if (
            geography.may_hold_groups(names)
            or names.summary_words()
            or names.may_hold("rows.nations")
        ):
            return True
    if not (rows := np.sort(evidence.rows[list(verdicts.left_out)])).size:
        return False
    if np.any((rows >= 2 * len(rows)) & (rows < table.n_rows - 2 * len(rows))):
        return True
    labels = table.labels(roles.id, rows).dropna()
    return bool(np.count_nonzero(table.labels(roles.id).isin(labels)) > len(labels))


def _sum_of_the_others(sample: Sample, measured: Ints, left_out: Ints) -> int | None:
    table, kept = sample.table, ~np.isin(sample.rows, left_out)
    numbers = sample.numbers[:, sample.slots(measured)][kept]
    totals = table.reduce(measured, _sums, operator.add)
    totals -= _sums(table.take(measured, np.sort(left_out)), 0)
    row = sums.sum_of_the_others(numbers, totals[0], totals[1].astype(np.intp))
    return None if row is None else int(sample.rows[kept][row])


def _sums(block: Floats, start: int) -> Floats:
    """With the number of values that are not 0."""
    with np.errstate(all="ignore"):
        return np.array([np.nansum(block, axis=0), np.count_nonzero(np.nan_to_num(block), axis=0)])


def _largest(block: Floats, start: int) -> Floats:
    """Each column's largest value, and its first row."""
    largest = np.fmax.reduce(block, initial=-np.inf)
    return np.array([largest, start + (block == largest).argmax(axis=0)])


def _larger(first: Floats, second: Floats) -> Floats:
    return np.where(second[0] > first[0], second, first)
