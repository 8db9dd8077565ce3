"""Cells that no fit can use, found in a block and reported where the user sees them."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from pcarank.load import Table
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.support.arrays import Bools, Floats, Ints


class BadCell(Exception):
    """Raised inside a block, perhaps on another machine, with: key, row, column, value."""


def refuse(bad: Bools, block: Floats, start: int, key: str, first_column: int = 0) -> None:
    if bad.any():
        row, column = np.argwhere(bad)[0].tolist()
        raise BadCell(key, start + row, first_column + column, float(block[row, column]))


def refuse_infinite(block: Floats, start: int) -> None:
    refuse(np.isinf(block), block, start, "errors.infinite_cell")


def refuse_bad_weights(weights: Floats, counted: Bools, start: int, column: int) -> None:
    """Row weights are finite and not negative, in every row that is `counted`."""
    weights, counted = weights[:, None], counted[:, None]
    refuse(np.isnan(weights) & counted, weights, start, "errors.weight_missing", column)
    refuse((weights < 0) | np.isinf(weights), weights, start, "errors.weight_negative", column)


@contextmanager
def naming_cells(table: Table, positions: Ints, id_column: int | None) -> Iterator[None]:
    """Turn a `BadCell` from blocks of the columns at `positions` into a `DataError`."""
    try:
        yield
    except BadCell as bad:
        key, row, column, value = bad.args
        place, name = describe_row(table, id_column, row), table.columns[positions[column]]
        raise DataError(key, place=place, column=name, value=value) from None


def describe_row(table: Table, id_column: int | None, row: int) -> Text:
    if id_column is None:
        return table.locate(row)
    label = table.labels(id_column, np.array([row]))[0]
    return Text("common.labelled_row", place=table.locate(row), label=label)
