"""Parts with the same columns: the rows of one table, its periods, or different indicators."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from pcarank.infer.joined_keys import separated_keys
from pcarank.infer.sample import Sample
from pcarank.infer.shapes.columns import Columns
from pcarank.infer.unit_names import Listed, match_units
from pcarank.load.assembly import named_periods, period_header, same_units
from pcarank.load.opened import Opened
from pcarank.spec import Spec
from pcarank.support.arrays import Ints
from pcarank.table.partitioned import PartitionedTable
from pcarank.table.relabelled import Labels, RelabelledTable
from pcarank.table.reshaping import labelled

_ROWS_COMPARED = 50_000


def as_one_table(
    whole: Opened, named: Sequence[Hashable], part: Callable[[int], Opened], spec: Spec
) -> Opened | None:
    """`whole` has the parts one below another, and `named` the period that each is named after.

    `None` if they must be joined instead.
    """
    assert isinstance(whole.table, PartitionedTable)
    sizes = whole.table.part_sizes()
    filled = np.flatnonzero(sizes).tolist()
    if len(filled) < 2:
        return whole
    columns = Columns(Sample.of(first := part(filled[0]).table), spec, {})
    # Each of Eurostat's files is another data set, whose keys are not yet apart.
    if separated_keys(first):
        return None
    if not (keys := columns.row_keys()):
        return whole
    unit, period = keys[0], columns.period
    names = [first.names[position] for position in keys]
    rows = [_labels(part(number), names) for number in filled[:2]]
    repeats = len(set(rows[0])) == len(rows[0]) and _shared(rows) * 2 >= min(map(len, rows))
    if not repeats and period in (None, unit):
        return whole
    periods = [named[number] for number in filled]
    if repeats and (
        period is not None
        or columns.has_periods_across
        or None in periods
        or len(set(periods)) < len(periods)
    ):
        return None
    whole = _with_one_name_each(whole, whole.table.names.index(first.names[unit]), sizes)
    if not repeats:
        return whole
    column = Labels(
        period_header(spec, first.names[unit], periods),
        labelled(np.repeat(np.arange(len(filled)), sizes[filled]), periods),
    )
    order: list[int | Labels] = [*range(len(whole.table.names))]
    order.insert(unit + 1, column)
    decision = named_periods(
        {whole.origin.parts[number]: of for number, of in zip(filled, periods, strict=True)}
    )
    return replace(
        whole, table=RelabelledTable(whole.table, order), decisions=(*whole.decisions, decision)
    )


def _labels(part: Opened, names: Sequence[object]) -> list[tuple[object, ...]]:
    table = part.table
    rows = np.arange(min(table.n_rows, _ROWS_COMPARED))
    return list(
        zip(*(table.labels(table.names.index(name), rows).tolist() for name in names), strict=True)
    )


def _shared(parts: Sequence[Sequence[tuple[object, ...]]]) -> int:
    """How many rows of the first part the second has too, however it writes their units."""
    names = [list(dict.fromkeys(row[0] for row in rows)) for rows in parts]
    numbers = match_units([Listed(own) for own in names]).numbers
    keyed = []
    for rows, own, units in zip(parts, names, numbers, strict=True):
        number_of = dict(zip(own, units.tolist(), strict=True))
        keyed.append({(number_of[row[0]], *row[1:]) for row in rows})
    return len(keyed[0] & keyed[1])


def _with_one_name_each(whole: Opened, unit: int, sizes: Ints) -> Opened:
    table = whole.table
    if table.n_rows > 20 * _ROWS_COMPARED:
        return whole
    codes, names = table.factorize(unit)
    runs = np.split(codes, np.cumsum(sizes)[:-1])
    present = [np.setdiff1d(run, [-1]) for run in runs]
    matched = match_units([Listed(names[own].tolist()) for own in present])
    if not matched.variants:
        return whole
    for run, own, numbers in zip(runs, present, matched.numbers, strict=True):
        run[run >= 0] = numbers[np.searchsorted(own, run[run >= 0])]
    table = RelabelledTable.replacing(table, {unit: labelled(np.concatenate(runs), matched.names)})
    return replace(whole, table=table, decisions=(*whole.decisions, same_units(matched.variants)))
