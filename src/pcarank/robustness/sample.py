"""The scored rows of a fit, held in memory, to be refitted and scored again."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from pcarank.analysis.fitted import Fitted
from pcarank.core.fit import Standardised
from pcarank.core.ranks import ranks_of
from pcarank.core.refit import Refits, Wanted, refit
from pcarank.core.tree import MinMax, NodeName
from pcarank.messages.errors import DataError
from pcarank.robustness.resampling import Resampler, Rows
from pcarank.support.arrays import Counts, Floats, Ints

MOST_CELLS = 40_000_000
_STACK_CELLS = 400_000
_REPEAT_CELLS = 24_000_000
_LARGEST_STACK = 500
_FALLBACK = 1e-5


class Sample:
    """Rows are in the ranking's order. A unit is what is drawn: a row, or a panel's unit."""

    def __init__(self, fitted: Fitted) -> None:
        self.fitted, study = fitted, fitted.study
        self.design = replace(study.design, caps_count=True, sign_guide=_sign_guide(fitted))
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

    @property
    def drawn_rows(self) -> Rows:
        return Rows(self.rows, self.weights, self.unit_of, len(self.units))

    @cached_property
    def resampler(self) -> Resampler:
        fitted = self.fitted
        found, standardiser = Resampler(fitted.study, self.drawn_rows), fitted.standardiser
        effect = standardiser.factor * fitted.parameters.coefficients
        at_origin = (found.origin - standardiser.centre) @ effect + fitted.parameters.intercepts[0]
        fitted.check_unchanged(found.deviations @ effect + at_origin, self.rows)
        return found

    @property
    def stack_size(self) -> int:
        """How many refits go in one stack. It depends on the shape alone, not on the threads."""
        n, m = len(self.rows), len(self.design.names)
        # Varimax works on several p × m arrays at once, which should stay in cache too.
        widest = max(len(node.columns) for _, node in self.design.tree.walk())
        largest = max(m * min(n, m) * widest // m, 3 * widest * max(self.counts.values()))
        if self.design.discrete is not None:
            largest = max(largest, int(self.design.discrete.sizes.sum()) ** 2)
        # Over many rows, a stack shares the cost of their products, which outweighs all else.
        is_factored = self.fitted.study.moments.comoment.is_factored
        fitting = max(_STACK_CELLS, 10 * n * (not is_factored)) // largest
        return max(1, min(_LARGEST_STACK, fitting, _REPEAT_CELLS // max(n, 8 * m * min(n, m))))

    def refit(self, repeats: Counts) -> tuple[Standardised, Refits]:
        """A refit for each row of (stack, units) repeats, with the numbers of components fixed."""
        resampler, design = self.resampler, self.design
        if design.minmax is not None:
            spans = np.ptp(resampler.extremes(repeats), axis=0)
            extremes = partial(resampler.score_extremes, repeats)
            design = replace(design, minmax=MinMax(resampler.origin, spans, extremes))
        z = Standardised(resampler.moments(repeats), resampler.slope(repeats), design)
        return z, refit(z, design, fixed(self.counts))

    def ranks_by(self, z: Standardised, coefficients: Floats) -> Ints:
        scores = (z.factor * coefficients) @ self.resampler.deviations.T
        return ranks_of(scores, z.tie_tolerance(coefficients), self.periods)


def fixed(counts: Mapping[NodeName, int]) -> Wanted:
    return lambda node, spectra, members: counts[node]


def _sign_guide(fitted: Fitted) -> Floats:
    """Where a draw lacks all the directed levels, components are oriented as in the fit."""
    guide = fitted.study.design.sign_guide.copy()
    for _, node in fitted.study.design.tree.walk() if not guide.all() else ():
        own = fitted.weighing.nodes[node.name].local[: len(node.columns)]
        guide[node.columns] += _FALLBACK * own / np.abs(own).max(initial=_FALLBACK)
    return guide
