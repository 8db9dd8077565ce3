"""Rows to z, and on to scores: the arithmetic that a fit and a saved model share."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pcarank.load import BlockTask
from pcarank.prepare.cells import refuse, refuse_infinite
from pcarank.prepare.directions import Directions
from pcarank.prepare.steps import Steps, Values
from pcarank.support.arrays import Floats, Ints

# Below this many sds of offset, centring the product rather than the rows loses under 1e-13.
_HARMLESS_OFFSET = 100


@dataclass(frozen=True)
class Standardiser:
    """z = (value − centre) × factor, where a column with a target gives its distance."""

    steps: Steps
    directions: Directions
    centre: Floats
    factor: Floats
    z_sd: Floats

    def directed(self, block: Floats, start: int) -> Floats:
        return self.directions.with_distances(self.steps(block, start))

    def __call__(self, block: Floats, start: int) -> Floats:
        """z, with a row that has any missing value left wholly empty."""
        z: Floats = (self.directed(block, start) - self.centre) * self.factor
        z[np.isnan(z).any(axis=1)] = np.nan
        return z


class Projection:
    """Gives (Z `vectors` + `intercepts`)ᵀ for a block, with NaN for a row with a missing value."""

    def __init__(
        self, standardiser: Standardiser, vectors: Floats, intercepts: Floats | float = 0
    ) -> None:
        self._standardiser = standardiser
        self._weights = np.ascontiguousarray(vectors.T * standardiser.factor)
        offsets = np.abs(self._weights) @ np.abs(standardiser.centre)
        self._centres_rows = bool(
            (offsets > _HARMLESS_OFFSET * standardiser.z_sd @ np.abs(vectors)).any()
        )
        of_centre = self._weights @ standardiser.centre * (not self._centres_rows)
        self._offset = (intercepts - of_centre)[:, None]
        # BLAS may skip a zero weight, and with it a missing value.
        self._unweighted = np.flatnonzero(self._weights[0] == 0)

    def __call__(self, block: Floats, start: int) -> Floats:
        values = self._standardiser.directed(block, start)
        with np.errstate(over="ignore", invalid="ignore"):
            rows = values - self._standardiser.centre if self._centres_rows else values
            scores = self._weights @ rows.T
            scores += self._offset
            if len(self._unweighted):
                scores[0] += (values[:, self._unweighted] * 0).sum(axis=1)
        unscored = ~np.isfinite(scores[0])
        if unscored.any():
            suspect = values[unscored]
            if np.isinf(suspect).any() or not np.isnan(suspect).any(axis=1).all():
                refuse_infinite(values, start)
                refuse(np.abs(values) > 1e140, values, start, "errors.infinite_cell")
            scores[:, unscored] = np.nan
        return scores

    def extremes(self, block: Floats, start: int) -> Floats:
        scores = self(block, start)[0]
        return np.array([np.fmin.reduce(scores), np.fmax.reduce(scores)])

    def of(self, values: Values) -> Floats:
        """(k, n) for a whole table."""
        table, positions = values.dataset.table, values.steps.columns.positions
        with values.naming_cells():
            return table.gather(positions, self, len(self._weights))


def pick_rows(values: Values, rows: Ints, task: BlockTask[Floats]) -> Floats:
    """Some rows × indicators of what `task` makes of the table's blocks."""
    places, picked, done = np.argsort(rows), np.empty((len(rows), len(values.names))), 0
    positions = values.steps.columns.positions
    for block in values.dataset.table.map(positions, partial(_pick, rows[places], task)):
        if block is not None:
            picked[places[done : done + len(block)]] = block
            done += len(block)
    return picked


def _pick(wanted: Ints, task: BlockTask[Floats], block: Floats, start: int) -> Floats | None:
    inside = wanted[slice(*np.searchsorted(wanted, [start, start + len(block)]))] - start
    return task(block, start)[inside] if len(inside) else None
