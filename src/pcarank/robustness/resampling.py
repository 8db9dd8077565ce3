"""The prepared values of a sample's rows, and their moments in any resample."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np

from pcarank.core.moments import Moments, resampled_moments
from pcarank.core.polychoric import latent_correlation
from pcarank.prepare.projection import pick_rows
from pcarank.prepare.study import Study
from pcarank.support.arrays import Bools, Counts, Floats, Ints

_BLOCK_ROWS = 4096
_BLOCK_CELLS = 400_000
_EXTREME_UNITS = 40
"""A resample holds none of so many units once in 10¹⁷ draws."""


class Rows(NamedTuple):
    numbers: Ints
    """In the table."""
    weights: Floats | None
    unit_of: Ints
    """-1 for a row that is never drawn."""
    n_units: int


class Resampler:
    """`repeats` are (stack, units): how often each resample holds each unit."""

    def __init__(self, study: Study, rows: Rows) -> None:
        self.study, self._rows = study, rows
        values = pick_rows(study.values, rows.numbers, self._directed)
        self.origin: Floats = np.median(values[:: max(1, len(values) // 1000)], axis=0)
        self._expanded: tuple[Floats, Floats] | None = None
        if (discrete := study.design.discrete) is not None:
            expanded = discrete.expanded(values)
            self._expanded = expanded - expanded.mean(axis=0), expanded.mean(axis=0)
        values -= self.origin
        self.deviations = values

    def moments(self, repeats: Counts) -> Moments:
        with_zero = np.pad(repeats, ((0, 0), (0, 1)))
        found = self._moments(self.deviations, self.origin, with_zero)
        if self._expanded is None or (discrete := self.study.design.discrete) is None:
            return found
        latent = latent_correlation(self._moments(*self._expanded, with_zero), discrete)
        return replace(found, latent=latent.correlation)

    def slope(self, repeats: Counts) -> Floats:
        """A refit's largest distances matter only where no sd divides them out again."""
        directions = self.study.directions
        if self.study.design.scaled[directions.has_target].all():
            return directions.slope(self.study.summary.max_distance)
        return directions.slope(self.extremes(repeats)[1][:, directions.has_target])

    def extremes(self, repeats: Counts) -> Floats:
        """(2, stack, m): each indicator's lowest and highest value among the drawn rows."""
        ends = []
        for units, values in self._extreme_units:
            first = (repeats[:, units] > 0).argmax(axis=1)
            ends.append(np.take_along_axis(values, first, axis=0))
        return np.array(ends) + self.origin

    def score_extremes(self, repeats: Counts, vectors: Floats) -> Floats:
        """(2, stack, k): of the drawn rows' deviations times (stack, m, k) vectors."""
        is_drawn: Bools = np.pad(repeats > 0, ((0, 0), (0, 1)))
        lowest, highest = np.full((2, *vectors.mT.shape[:-1]), [[[np.inf]], [[-np.inf]]])
        flat = vectors.mT.reshape(-1, vectors.shape[-2])
        for rows in self._blocks(max(64, _BLOCK_CELLS // len(flat))):
            scores = (flat @ self.deviations[rows].T).reshape(*lowest.shape, -1)
            away = np.where(is_drawn[:, None, self._rows.unit_of[rows]], 0, np.inf)
            np.minimum(lowest, (scores + away).min(axis=-1), out=lowest)
            np.maximum(highest, (scores - away).max(axis=-1), out=highest)
        return np.array([lowest, highest])

    def _directed(self, block: Floats, start: int) -> Floats:
        return self.study.directions.with_distances(self.study.values.steps(block, start))

    def _moments(self, values: Floats, origin: Floats, with_zero: Counts) -> Moments:
        is_factored, (_, weights, unit_of, _) = self.study.moments.comoment.is_factored, self._rows

        def of(rows: slice) -> Moments:
            own = None if weights is None else weights[rows]
            repeats = with_zero[:, unit_of[rows]]
            return resampled_moments(values[rows], origin, repeats, own, is_factored)

        return reduce(
            Moments.merge, map(of, self._blocks(len(values) if is_factored else _BLOCK_ROWS))
        )

    def _blocks(self, step: int) -> Iterator[slice]:
        return (slice(start, start + step) for start in range(0, len(self.deviations), step))

    @cached_property
    def _extreme_units(self) -> list[tuple[Ints, Floats]]:
        """For the low end and the high: (k, m) units from the most extreme, and their values."""
        unit_of, count = self._rows.unit_of, self._rows.n_units

        def of_column(sign: int, column: Floats) -> tuple[Ints, Floats]:
            by_unit = np.full(count + 1, np.inf)
            np.minimum.at(by_unit, unit_of, sign * column)
            kept = min(count, _EXTREME_UNITS)
            units = np.argpartition(by_unit[:-1], kept - 1)[:kept]
            units = units[np.argsort(by_unit[units])]
            return units, sign * by_unit[units]

        ends = (
            zip(*map(partial(of_column, sign), self.deviations.T), strict=True) for sign in (1, -1)
        )
        return [(np.array(units).T, np.array(values).T) for units, values in ends]
