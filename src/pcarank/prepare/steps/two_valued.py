"""Finding the indicators that have at most two values."""

from functools import partial

import numpy as np

from pcarank.prepare.steps.base import Values
from pcarank.support.arrays import Bools, Floats, Ints


def two_valued(values: Values) -> Bools:
    """Judged before filling, which may add a third value."""
    fills = [step for step in values.steps.each if step.option == "missing"]
    observed = Values(values.dataset, values.steps.before(fills[0])) if fills else values
    found: Bools = ~np.isfinite(_ends(observed.sample)[2])
    if len(suspects := np.flatnonzero(found & ~values.steps.columns.is_dummy)):
        found[suspects] = ~np.isfinite(observed.reduce(partial(_ends_of, suspects), _merged)[2])
    return found


def has_levels(values: Values) -> Bools:
    """Two-valued or ordinal."""
    found = two_valued(values)
    found[list(values.steps.columns.ordinal_sizes)] = True
    return found


def _ends(values: Floats) -> Floats:
    """(3, columns): the lowest, the highest, and a value between them or else NaN."""
    low, high = (of.reduce(values, initial=np.nan) for of in (np.fmin, np.fmax))
    between = np.where((values > low) & (values < high), values, np.nan)
    return np.stack([low, high, np.fmax.reduce(between, initial=np.nan)])


def _ends_of(columns: Ints, values: Floats, weights: Floats | None, start: int) -> Floats:
    return _ends(values[:, columns])


def _merged(first: Floats, second: Floats) -> Floats:
    return _ends(np.concatenate([first, second]))
