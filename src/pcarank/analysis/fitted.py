"""A study with its coefficients and scores, still as arrays."""

from functools import cached_property

import numpy as np

from pcarank.analysis.signs import require_directions
from pcarank.core.components import Members
from pcarank.core.fit import Stage, Standardised, analyse, fit
from pcarank.core.tree import ROOT, NodeScore
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut, Note
from pcarank.model.parameters import Parameters
from pcarank.model.ranking import Scale, ranking_order
from pcarank.prepare.cells import naming_cells, refuse_bad_weights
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
        require_directions(self.z, design)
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
            coefficients=self.weighing.coefficients * self.z.per_z,
            dimensions={name: nodes[name].coefficients * self.z.per_z for name in dimensions},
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
        study, spec = self.study, self.study.spec
        by_quantiles, weights = isinstance(spec.grades, int), None
        if study.table.remote and "scores" not in vars(self) and not by_quantiles:
            # The two anchors are all that is needed, so the scores stay on the cluster.
            scorer = self.parameters.projection(study.values.steps)
            blocks = study.table.map(study.values.steps.columns.positions, scorer.extremes)
            scores = np.concatenate(list(blocks))
        else:
            scores, weights = self.scores[0], self.grade_weights if by_quantiles else None
        return Scale.fitted(scores, weights, self.tolerance, spec.grades, spec.grade_labels)

    @cached_property
    def grade_weights(self) -> Floats | None:
        """0 for a row with no score."""
        table, roles = self.study.table, self.study.roles
        given = roles.grade_weights or [p for p in [roles.row_weights] if p is not None]
        if not given:
            return None
        scored, factors = ~np.isnan(self.scores[0]), table.numbers(np.array(given))
        for position, factor in zip(given, factors.T, strict=True):
            with naming_cells(table, [table.names[position]], roles.id):
                refuse_bad_weights(factor, scored, 0)
        weights: Floats = np.where(scored, factors.prod(axis=1), 0)
        if not weights.any():
            raise DataError("categories.no_grade_weight")
        return weights

    @cached_property
    def order_and_ranks(self) -> tuple[Ints, Ints]:
        return ranking_order(self.scores[0], self.study.rows, self.study.blank, self.tolerance)

    @cached_property
    def overall_stage(self) -> Stage:
        """The analysis of all indicators at once, which with dimensions only describes them."""
        design, z = self.study.design, self.z
        if not design.tree.dimensions:
            return self.stages[ROOT]
        return analyse(
            z.scatter, z.varying, Members(design.names, design.sign_guide), z.n_rows, design
        )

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

    def effects(self) -> Floats:
        """What the score gains as each value, or its distance from a target, rises by 1."""
        return self.z.factor * self.weighing.coefficients

    def _constants(self, score: NodeScore) -> Floats:
        """What each indicator adds to a score where its z is 0."""
        if (minmax := self.study.design.minmax) is None:
            return score.offsets
        at_mean = (self.study.moments.mean - minmax.worst) * self.z.factor
        return score.coefficients * at_mean + score.offsets
