"""The one pass over the rows that a fit needs: moments, largest distances, and what is missing."""

from dataclasses import dataclass

import numpy as np

from pcarank.core.moments import Moments, moments_of
from pcarank.messages import LISTED_AT_MOST
from pcarank.prepare.cells import refuse_bad_weights, refuse_infinite
from pcarank.prepare.steps import Steps
from pcarank.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Summary:
    """What some rows hold. Its size does not grow with them, but for rows with no value at all."""

    moments: Moments | None
    """Of the complete rows that have weight, with distances in the columns that have a target."""
    max_distance: Floats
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
            self.missing + other.missing,
            self.filled + other.filled,
            self.n_incomplete + other.n_incomplete,
            np.concatenate([self.first_incomplete, other.first_incomplete])[:LISTED_AT_MOST],
            np.concatenate([self.valueless, other.valueless]),
        )


@dataclass(frozen=True)
class Summariser:
    """Summarises a block of indicators, followed if `weighted` by a column of row weights."""

    steps: Steps
    weighted: bool
    is_factored: bool = False

    def __call__(self, block: Floats, start: int) -> Summary:
        m = len(self.steps.directions.signs)
        raw, weights = block[:, :m], block[:, m].copy() if self.weighted else None
        values = self.steps.filled(raw, start)
        none = np.zeros(m, dtype=np.intp)
        filled = none if values is raw else (np.isnan(raw) & ~np.isnan(values)).sum(axis=0)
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
                refuse_bad_weights(weights, usable, start, m)
                usable = weights > 0
            usable[suspect[incomplete]] = False
            partial = suspect[incomplete & ~empty]
            kept = np.flatnonzero(usable)
            return Summary(
                *self._summarise(_rows(values, kept), None if weights is None else weights[kept]),
                missing[~empty].sum(axis=0),
                filled,
                len(partial),
                start + partial[:LISTED_AT_MOST],
                start + suspect[empty],
            )

    def _summarise(self, rows: Floats, weights: Floats | None) -> tuple[Moments | None, Floats]:
        rows = self.steps.directions.with_distances(rows)
        max_distance = rows[:, self.steps.directions.has_target].max(axis=0, initial=0)
        return moments_of(rows, weights, self.is_factored) if len(rows) else None, max_distance


def _rows(values: Floats, kept: Ints) -> Floats:
    """Some rows, taken along the way that the block lies in memory."""
    if values.strides[0] < values.strides[1]:
        return values.T.take(kept, axis=1).T
    return values.take(kept, axis=0)
