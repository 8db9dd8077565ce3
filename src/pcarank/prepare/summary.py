"""The one pass over the rows that a fit needs: moments, largest distances, and what is missing."""

from dataclasses import dataclass

import numpy as np

from pcarank.core.moments import Moments, moments_of
from pcarank.messages import LISTED_AT_MOST
from pcarank.prepare.cells import refuse_bad_weights, refuse_infinite
from pcarank.prepare.directions import Directions
from pcarank.prepare.steps import Steps, Values
from pcarank.prepare.steps.base import extremes_of, kept_rows, widest
from pcarank.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Summary:
    """What some rows hold. Its size does not grow with them, but for rows with no value at all."""

    moments: Moments | None
    """Of the complete rows that have weight, with distances in the columns that have a target."""
    max_distance: Floats
    extremes: Floats
    """(2, m): their lowest and highest values. Unless asked for, it has no column."""
    missing: Ints
    """Per column, the missing values that remain in rows that have any value."""
    filled: Ints
    n_incomplete: int
    first_incomplete: Ints
    valueless: Ints

    def merge(self, other: "Summary") -> "Summary":
        moments = self.moments or other.moments
        if self.moments and other.moments:
            with np.errstate(over="ignore", invalid="ignore"):
                moments = self.moments.merge(other.moments)
        return Summary(
            moments,
            np.maximum(self.max_distance, other.max_distance),
            widest(self.extremes, other.extremes),
            self.missing + other.missing,
            self.filled + other.filled,
            self.n_incomplete + other.n_incomplete,
            np.concatenate([self.first_incomplete, other.first_incomplete])[:LISTED_AT_MOST],
            np.concatenate([self.valueless, other.valueless]),
        )


@dataclass(frozen=True)
class Summariser:
    """Summarises a block of the columns that `steps` read and then, if `weighted`, row weights."""

    steps: Steps
    directions: Directions
    weighted: bool
    is_factored: bool = False
    with_extremes: bool = False

    def of(self, values: Values) -> Summary:
        table = values.dataset.table
        with values.naming_cells():
            if self.is_factored:
                return self(table.numbers(values.positions), 0)
            return table.reduce(values.positions, self, Summary.merge)

    def __call__(self, block: Floats, start: int) -> Summary:
        values, filled = self.steps.with_counts(block, start)
        m, weights = len(filled), block[:, -1].copy() if self.weighted else None
        none = np.zeros(m, dtype=np.intp)
        with np.errstate(over="ignore", invalid="ignore"):
            # Most blocks are clean, and a sum finds out for the price of bringing them into cache.
            clean = np.isfinite(values @ np.ones(m))
            usable = clean if weights is None else clean & (weights > 0) & (weights < np.inf)
            if usable.all():
                return Summary(
                    *self._summarise(values, weights), none, filled, 0, none[:0], none[:0]
                )
            suspect = np.flatnonzero(~clean)
            if np.isinf(values[suspect]).any():
                refuse_infinite(values, start)
            missing = np.isnan(values[suspect])
            empty, incomplete = missing.all(axis=1), missing.any(axis=1)
            usable = np.ones(len(block), dtype=bool)
            if weights is not None:
                usable[suspect[empty]] = False
                refuse_bad_weights(weights, usable, start)
                usable = weights > 0
            usable[suspect[incomplete]] = False
            partial = suspect[incomplete & ~empty]
            return Summary(
                *self._summarise(
                    kept_rows(values, usable), None if weights is None else weights[usable]
                ),
                missing[~empty].sum(axis=0),
                filled,
                len(partial),
                start + partial[:LISTED_AT_MOST],
                start + suspect[empty],
            )

    def _summarise(
        self, rows: Floats, weights: Floats | None
    ) -> tuple[Moments | None, Floats, Floats]:
        rows = self.directions.with_distances(rows)
        return (
            moments_of(rows, weights, self.is_factored) if len(rows) else None,
            rows[:, self.directions.has_target].max(axis=0, initial=0),
            extremes_of(rows) if self.with_extremes else np.empty((2, 0)),
        )
