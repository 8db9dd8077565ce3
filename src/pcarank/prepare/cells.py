"""Cells that no fit can use, found in a block and reported where the user sees them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np

from pcarank.load import Table
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.spec import Column
from pcarank.support.arrays import Bools, Floats


class BadCell(Exception):
    """Raised inside a block, perhaps on another machine, with: key, row, column, value."""

    def error(self, names: Sequence[Column], place_of: Callable[[int], Text]) -> DataError:
        key, row, column, value = self.args
        remedies = _remedies(key, names[column], value)
        return DataError(key, *remedies, place=place_of(row), column=names[column], value=value)


def refuse(bad: Bools, block: Floats, start: int, key: str, first_column: int = 0) -> None:
    if bad.any():
        row, column = np.argwhere(bad)[0].tolist()
        raise BadCell(key, start + row, first_column + column, float(block[row, column]))


def refuse_infinite(block: Floats, start: int) -> None:
    refuse(np.isinf(block), block, start, "errors.infinite_cell")


def refuse_bad_weights(weights: Floats, counted: Bools, start: int) -> None:
    """Row weights, the last column, are finite and not negative in every `counted` row."""
    weights, counted = weights[:, None], counted[:, None]
    refuse(np.isnan(weights) & counted, weights, start, "errors.weight_missing", -1)
    refuse((weights < 0) | np.isinf(weights), weights, start, "errors.weight_negative", -1)


@contextmanager
def naming_cells(table: Table, names: Sequence[Column], id_column: int | None) -> Iterator[None]:
    """Turn a `BadCell` from blocks of the columns with these names into a `DataError`."""
    try:
        yield
    except BadCell as bad:
        raise bad.error(names, partial(describe_row, table, id_column)) from None


def _remedies(key: str, column: Column, value: float) -> list[Remedy]:
    if key == "steps.zero_denominator":
        return [Remedy("remedies.zero_is_missing", {"missing_codes": {column: [0]}})]
    if key == "steps.outside_log" and value == 0:
        return [Remedy("remedies.log1p", {"transform": {column: "log1p"}})]
    return []


def describe_row(table: Table, id_column: int | None, row: int) -> Text:
    if id_column is None:
        return table.locate(row)
    label = table.labels(id_column, np.array([row]))[0]
    return Text("common.labelled_row", place=table.locate(row), label=label)
