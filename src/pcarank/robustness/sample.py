"""The scored rows of a fit, held in memory, to be refitted and scored again."""

from dataclasses import replace
from functools import cached_property, partial, reduce

import numpy as np

from pcarank.analysis.fitted import Fitted
from pcarank.core.fit import Refits, Standardised, refit
from pcarank.core.moments import Moments, resampled_moments
from pcarank.core.polychoric import latent_correlation
from pcarank.core.ranks import ranks_of
from pcarank.messages.errors import DataError
from pcarank.prepare.projection import pick_rows
from pcarank.prepare.steps.base import extremes_of, widest
from pcarank.support.arrays import Counts, Floats, Ints

MOST_CELLS = 40_000_000
_STACK_CELLS = 400_000
_REPEAT_CELLS = 24_000_000
_LARGEST_STACK = 500
_BLOCK_ROWS = 4096


class Sample:
    """Rows are in the ranking's order. A unit is what is drawn: a row, or a panel's unit."""

    def __init__(self, fitted: Fitted) -> None:
        self.fitted, study = fitted, fitted.study
        minmax = study.design.minmax and study.design.minmax._replace(extremes=self._extremes)
        self.design = replace(study.design, caps_count=True, minmax=minmax)
        if not self.design.sign_guide.all():
            self.design = replace(self.design, sign_guide=_as_fitted(fitted))
        order, self.ranks = fitted.order_and_ranks
        self.rows = order[: len(self.ranks)]
        weights, panel = study.dataset.row_weights(), study.rows.panel
        self.weights = None if weights is None else weights[self.rows]
        self.periods = None if panel is None else panel.period_of[self.rows]
        # Units are numbered by first appearance in the input, whatever the method ranks first.
        owners = self.rows if panel is None else panel.unit_of[self.rows]
        has_weight = np.ones(len(owners), bool) if self.weights is None else self.weights > 0
        self.units: Ints = np.unique(owners[has_weight])
        self.unit_of: Ints = np.where(has_weight, np.searchsorted(self.units, owners), -1)
        self.counts = dict.fromkeys(fitted.weighing.nodes, 1)
        self.counts |= {node: stage.components.p for node, stage in fitted.stages.items()}

    @staticmethod
    def check_size(fitted: Fitted) -> None:
        table, discrete = fitted.study.table, fitted.study.design.discrete
        m = len(fitted.parameters.names) if discrete is None else int(discrete.sizes.sum())
        if table.remote:
            raise DataError("errors.not_on_a_cluster", option="robustness")
        if table.n_rows * m > MOST_CELLS:
            raise DataError("errors.robustness_too_large", cells=table.n_rows * m, limit=MOST_CELLS)

    @cached_property
    def centred(self) -> tuple[Floats, Floats]:
        """The rows' values less a typical row, and that row."""
        fitted, study = self.fitted, self.fitted.study
        values = pick_rows(study.values, self.rows, fitted.standardiser.directed)
        origin = np.median(values[:: max(1, len(values) // 1000)], axis=0)
        values -= origin
        standardiser = fitted.standardiser
        effect = standardiser.factor * fitted.parameters.coefficients
        at_origin = (origin - standardiser.centre) @ effect + fitted.parameters.intercepts[0]
        fitted.check_unchanged(values @ effect + at_origin, self.rows)
        return values, origin

    @property
    def stack_size(self) -> int:
        """How many refits go in one stack. It depends on the shape alone, not on the threads."""
        n, m = len(self.rows), len(self.design.names)
        # Varimax works on several p × m arrays at once, which should stay in cache too.
        largest = m * max(min(n, m), 3 * max(self.counts.values()))
        if self.design.discrete is not None:
            largest = max(largest, int(self.design.discrete.sizes.sum()) ** 2)
        # Over many rows, a stack shares the cost of their products, which outweighs all else.
        fitting = max(_STACK_CELLS, 10 * n * (not self._is_factored)) // largest
        return max(1, min(_LARGEST_STACK, fitting, _REPEAT_CELLS // n))

    def refit(self, unit_repeats: Counts) -> tuple[Standardised, Refits]:
        """A refit for each row of (stack, units) repeats, with the numbers of components fixed."""
        deviations, origin = self.centred
        with_zero = np.pad(unit_repeats, ((0, 0), (0, 1)))
        step = len(deviations) if self._is_factored else _BLOCK_ROWS

        def moments(values: Floats, centre: Floats, rows: slice) -> Moments:
            weights = None if self.weights is None else self.weights[rows]
            repeats = with_zero[:, self.unit_of[rows]]
            return resampled_moments(values[rows], centre, repeats, weights, self._is_factored)

        blocks = [slice(start, start + step) for start in range(0, len(deviations), step)]
        found = reduce(Moments.merge, map(partial(moments, deviations, origin), blocks))
        if (discrete := self.design.discrete) is not None:
            of_levels = reduce(Moments.merge, map(partial(moments, *self._expanded), blocks))
            found = replace(found, latent=latent_correlation(of_levels, discrete).correlation)
        z = Standardised(found, self._slope(with_zero), self.design)
        return z, refit(z, self.design, self.counts)

    def ranks_by(self, z: Standardised, coefficients: Floats) -> Ints:
        scores = (z.factor * coefficients) @ self.centred[0].T
        return ranks_of(scores, z.tie_tolerance(coefficients), self.periods)

    @cached_property
    def _expanded(self) -> tuple[Floats, Floats]:
        """As `centred`, with a dummy for each level."""
        assert self.design.discrete is not None
        rows = pick_rows(self.fitted.study.values, self.rows, self.fitted.standardiser.directed)
        values = self.design.discrete.expanded(rows)
        return values - (origin := values.mean(axis=0)), origin

    def _extremes(self, vectors: Floats) -> Floats:
        """Over the rows of the fit, whichever of them a draw holds."""
        assert self.design.minmax is not None
        deviations, origin = self.centred
        rows = deviations if self.weights is None else deviations[self.weights > 0]
        flat = vectors.mT.reshape(-1, vectors.shape[-2])
        step = max(1, _STACK_CELLS // len(flat))
        blocks = (rows[start : start + step] @ flat.T for start in range(0, len(rows), step))
        ends = reduce(widest, map(extremes_of, blocks)) + flat @ (origin - self.design.minmax.worst)
        return np.reshape(ends, (2, *vectors.mT.shape[:-1]))

    @property
    def _is_factored(self) -> bool:
        return self.fitted.study.moments.comoment.is_factored

    def _slope(self, repeats: Counts) -> Floats:
        """A refit's largest distances matter only where no sd divides them out again."""
        directions = self.fitted.study.directions
        if self.design.scaled[directions.has_target].all():
            return self.fitted.slope
        deviations, origin = self.centred
        distances = deviations[:, directions.has_target] + origin[directions.has_target]
        max_distance = [distances[drawn[self.unit_of] > 0].max(axis=0) for drawn in repeats]
        return directions.slope(np.array(max_distance))


def _as_fitted(fitted: Fitted) -> Floats:
    """A guide that orients components as in the fit, even if a draw lacks a directed level."""
    guide = np.zeros(len(fitted.study.names))
    for _, node in fitted.study.design.tree.walk():
        guide[node.columns] = fitted.weighing.nodes[node.name].local[: len(node.columns)]
    return guide
