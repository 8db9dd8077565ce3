"""A dataset whose categorical and ordinal columns have become numbers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pcarank.formats.variables import Variable
from pcarank.infer.categories import Categories
from pcarank.load.dataset import Dataset
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut, Note
from pcarank.spec import Column
from pcarank.spec.levels import Levels
from pcarank.spec.names import ColumnFinder, folded
from pcarank.support.parallel import in_order
from pcarank.table.encoded import EncodedTable

_ROWS_WORTH_THREADS = 50_000


class Encoded(NamedTuple):
    dataset: Dataset
    levels: tuple[Levels, ...]
    notes: tuple[Note, ...]


def encode(dataset: Dataset, known: Sequence[Levels] | None = None) -> Encoded:
    """By the levels that the columns have, or by those that a model has `known`."""
    table, spec, roles = dataset.table, dataset.spec, dataset.roles
    if not (known or spec.categorical or spec.ordinal):
        return Encoded(dataset, (), ())
    finder, indicators = ColumnFinder(table.names), roles.indicators.tolist()
    given = {finder.find(levels.column, "columns"): levels for levels in known or ()}
    orders = {finder.find(name, "ordinal"): order for name, order in spec.ordinal.items()}
    asked = {*finder.find_all(spec.categorical, "categorical"), *orders, *given}
    found, codes = {}, {}
    remarks: dict[str, list[Text]] = {"unanswered": [], "unseen": []}
    positions = list(filter(asked.__contains__, indicators))

    def read(position: int) -> Categories:
        variable = dataset.variables.get(table.names[position], Variable())
        return Categories(table, position, variable, dataset.missing_codes.get(position, ()))

    each = in_order if table.n_rows >= _ROWS_WORTH_THREADS and not table.remote else map
    for position, column in zip(positions, each(read, positions), strict=True):
        name = table.names[position]
        levels = given.get(position) or column.levels(position in orders, orders.get(position, ()))
        found[position], (codes[position], unseen) = levels, column.codes(levels.levels)
        listed = {level.name for level in levels.levels}
        unanswered = [label for label in column.unanswered if label not in listed]
        for key, labels in (("unanswered", unanswered), ("unseen", unseen)):
            if labels:
                remarks[key].append(Text("common.codes", column=name, codes=labels))
    dummies = {p: list(map(str, of.indicators)) for p, of in found.items() if not of.is_ordinal}
    encoded = EncodedTable(table, codes, dummies)
    if len(set(encoded.names)) < len(encoded.names):
        clash = next(name for name in encoded.names if encoded.names.count(name) > 1)
        raise DataError("categories.name_taken", name=clash)
    place = {name: position for position, name in enumerate(encoded.names)}
    expanded = [place[n] for p in indicators for n in dummies.get(p, [table.names[p]])]
    notes = tuple(
        LeftOut(f"categories.{key}_levels", levels=of) for key, of in remarks.items() if of
    )
    levels_found = tuple(found.values())
    changed = dataset.replaced(
        table=encoded,
        roles=replace(roles, indicators=np.array(expanded, np.intp)),
        spec=replace(spec, labels=_dummy_labels(dataset, levels_found) | dict(spec.labels)),
    )
    return Encoded(changed, levels_found, notes)


def _dummy_labels(dataset: Dataset, found: Sequence[Levels]) -> dict[Column, str]:
    labels = {folded(name): label for name, label in dataset.spec.labels.items()}
    return {
        name: f"{label}={level.name}"
        for levels in found
        if not levels.is_ordinal and (label := labels.get(folded(levels.column)))
        for name, level in zip(levels.indicators, levels.levels, strict=True)
    }
