"""Rows to z, and on to scores: the arithmetic that a fit and a saved model share."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pcarank.load import BlockTask, Table
from pcarank.prepare.cells import refuse, refuse_infinite
from pcarank.prepare.steps import Steps
from pcarank.support.arrays import Floats, Ints

# Below this many sds of offset, centring the product rather than the rows loses under 1e-13.
_HARMLESS_OFFSET = 100


@dataclass(frozen=True)
class Standardiser:
    """z = (value − centre) × factor, where a column with a target gives its distance."""

    steps: Steps
    centre: Floats
    factor: Floats
    z_sd: Floats

    def __call__(self, block: Floats, start: int) -> Floats:
        """z, with a row that has any missing value left wholly empty."""
        z: Floats = (self.steps(block, start) - self.centre) * self.factor
        z[np.isnan(z).any(axis=1)] = np.nan
        return z


class Projection:
    """Gives (Z times m × k `vectors`)ᵀ for a block, with NaN for a row that has a missing value."""

    def __init__(self, standardiser: Standardiser, vectors: Floats) -> None:
        self._standardiser = standardiser
        self._weights = np.ascontiguousarray(vectors.T * standardiser.factor)
        offsets = np.abs(self._weights) @ np.abs(standardiser.centre)
        self._centres_rows = bool(
            (offsets > _HARMLESS_OFFSET * standardiser.z_sd @ np.abs(vectors)).any()
        )
        self._offset = (self._weights @ standardiser.centre)[:, None]
        # BLAS may skip a zero weight, and with it a missing value.
        self._unweighted = np.flatnonzero(self._weights[0] == 0)

    def __call__(self, block: Floats, start: int) -> Floats:
        values = self._standardiser.steps(block, start)
        with np.errstate(over="ignore", invalid="ignore"):
            if self._centres_rows:
                scores = self._weights @ (values - self._standardiser.centre).T
            else:
                scores = self._weights @ values.T
                scores -= self._offset
            if len(self._unweighted):
                scores[0] += (values[:, self._unweighted] * 0).sum(axis=1)
        unscored = ~np.isfinite(scores[0])
        if unscored.any():
            suspect = values[unscored]
            if np.isinf(suspect).any() or not np.isnan(suspect).any(axis=1).all():
                refuse_infinite(block, start)
                refuse(np.abs(block) > 1e140, block, start, "errors.infinite_cell")
            scores[:, unscored] = np.nan
        return scores

    def extremes(self, block: Floats, start: int) -> Floats:
        scores = self(block, start)[0]
        return np.array([np.fmin.reduce(scores), np.fmax.reduce(scores)])

    def of(self, table: Table, positions: Ints) -> Floats:
        """(k, n) for a whole table."""
        return table.gather(positions, self, len(self._weights))


def pick_rows(
    table: Table, positions: Ints, rows: Ints, task: BlockTask[Floats] | None = None
) -> Floats:
    """Some rows of the columns at `positions`, or of what `task` makes of them."""
    places, picked, done = np.argsort(rows), np.empty((len(rows), len(positions))), 0
    for block in table.map(positions, partial(_pick, rows[places], task)):
        picked[places[done : done + len(block)]] = block
        done += len(block)
    return picked


def _pick(wanted: Ints, task: BlockTask[Floats] | None, block: Floats, start: int) -> Floats:
    inside = wanted[slice(*np.searchsorted(wanted, [start, start + len(block)]))] - start
    return (task(block, start) if task is not None and len(inside) else block)[inside]
