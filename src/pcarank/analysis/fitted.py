"""A study with its coefficients and scores, still as arrays."""

from functools import cached_property

import numpy as np

from pcarank.core.fit import Stage, Standardised, analyse, fit
from pcarank.core.tree import ROOT, NodeScore
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut, Note
from pcarank.model.parameters import Parameters
from pcarank.model.ranking import Scale, ranking_order
from pcarank.prepare.projection import Projection, pick_rows
from pcarank.prepare.study import Study
from pcarank.support.arrays import Floats, Ints


class Fitted:
    def __init__(self, study: Study) -> None:
        self.study, design = study, study.design
        self.slope = study.directions.slope(study.summary.max_distance)
        self.z = Standardised(study.moments, self.slope, design)
        if self.z.varying.sum() < 2:
            constant = list(design.names[~self.z.varying])
            raise DataError("errors.too_few_varying", count=self.z.varying.sum(), constant=constant)
        self.weighing, self.stages = fit(self.z, design)
        if not self.weighing.coefficients.any():
            raise DataError("errors.no_varying_dimension")
        nodes = self.weighing.nodes
        dimensions = [path[-1] for path, _ in design.tree.walk() if path]
        self.parameters = Parameters(
            names=tuple(design.names),
            directions=study.directions,
            max_distance=study.summary.max_distance,
            means=self.z.mean,
            sds=self.z.sd,
            scaled=design.scaled,
            centred=self.z.centred,
            coefficients=self.weighing.coefficients * self._per_z,
            dimensions={name: nodes[name].coefficients * self._per_z for name in dimensions},
            intercepts=np.array([self._constants(nodes[n]).sum() for n in (ROOT, *dimensions)]),
        )
        self.standardiser = self.parameters.standardiser(study.values.steps)
        self.tolerance = float(self.z.tie_tolerance(self.weighing.coefficients)[0])

    @cached_property
    def scores(self) -> Floats:
        """(1 + d, n): the score of each row, then its score in each dimension."""
        if self.study.table.remote:
            self.study.rows.check(self.study.blank)
        scores = self.parameters.projection(self.study.values.steps).of(self.study.values)
        if self.study.design.minmax is not None:
            # The worst and the best possible are 0 and 1, but for rounding.
            np.clip(scores, 0, 1, out=scores, where=np.abs(scores - 0.5) < 0.5 + self.tolerance)
        return scores

    @cached_property
    def scale(self) -> Scale:
        study = self.study
        are_gathered = not study.table.remote or "scores" in vars(self)
        if not are_gathered and not isinstance(study.spec.grades, int):
            # The two anchors are all that is needed, so the scores stay on the cluster.
            scorer = self.parameters.projection(study.values.steps)
            blocks = study.table.map(study.values.steps.columns.positions, scorer.extremes)
            ends = np.concatenate(list(blocks))
            return Scale.fitted(ends, None, self.tolerance, study.spec.grades)
        weights = study.dataset.row_weights() if isinstance(study.spec.grades, int) else None
        return Scale.fitted(self.scores[0], weights, self.tolerance, study.spec.grades)

    @cached_property
    def order_and_ranks(self) -> tuple[Ints, Ints]:
        return ranking_order(self.scores[0], self.study.rows, self.study.blank, self.tolerance)

    @cached_property
    def overall_stage(self) -> Stage:
        """The analysis of all indicators at once, which with dimensions only describes them."""
        design, z = self.study.design, self.z
        if not design.tree.dimensions:
            return self.stages[ROOT]
        return analyse(z.scatter, z.varying, design.names, z.n_rows, design)

    def project(self, vectors: Floats) -> Floats:
        """n × k: Z times `vectors`."""
        vectors = np.column_stack([self.parameters.coefficients, vectors])
        both = Projection(self.standardiser, vectors).of(self.study.values)
        self.check_unchanged(both[0] + self.parameters.intercepts[0])
        return both[1:].T

    def contributions(self, rows: Ints) -> Floats:
        """Rows × indicators, each row summing to its score."""
        parts = pick_rows(self.study.values, rows, self.standardiser)
        parts *= self.parameters.coefficients
        parts += self._constants(self.weighing.nodes[ROOT])
        self.check_unchanged(parts.sum(axis=1), rows)
        return parts

    def check_unchanged(self, scores: Floats, rows: Ints | slice = slice(None)) -> None:
        """A large array is not copied, so its owner may have changed it since the fit."""
        known = self.scores[0, rows]
        if not np.allclose(scores, known, rtol=1e-9, atol=1e6 * self.tolerance, equal_nan=True):
            raise DataError("errors.data_changed")

    def first_notes(self, may_gather: bool = False) -> list[Note]:
        """What is known without further work, which includes all that was left out."""
        notes = self.study.notes(may_gather)
        if not self.z.varying.all():
            constant = list(self.study.design.names[~self.z.varying])
            notes.append(LeftOut("notes.constant_columns", columns=constant))
        return [note.after(self.study.dataset.asked.given) for note in notes]

    @property
    def _per_z(self) -> Floats | float:
        """The rise in what a score sums, for each unit of z."""
        return 1 if self.study.design.minmax is None else self.z.z_sd

    def _constants(self, score: NodeScore) -> Floats:
        """What each indicator adds to a score where its z is 0."""
        if (minmax := self.study.design.minmax) is None:
            return score.offsets
        at_mean = (self.study.moments.mean - minmax.worst) * self.z.factor
        return score.coefficients * at_mean + score.offsets
