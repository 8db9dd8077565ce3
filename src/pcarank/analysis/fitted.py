"""A study with its coefficients and scores, still as arrays."""

from functools import cached_property

import numpy as np

from pcarank.core.fit import Stage, Standardised, analyse, fit
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut, Note
from pcarank.model.parameters import Parameters
from pcarank.model.ranking import Scale, ranking_order
from pcarank.prepare.cells import naming_cells
from pcarank.prepare.projection import Projection
from pcarank.prepare.study import Study
from pcarank.support.arrays import Floats, Ints


class Fitted:
    def __init__(self, study: Study) -> None:
        self.study, design = study, study.design
        self.slope = study.steps.directions.slope(study.summary.max_distance)
        self.z = Standardised(study.moments, self.slope, design)
        if self.z.varying.sum() < 2:
            constant = list(design.names[~self.z.varying])
            raise DataError("errors.too_few_varying", count=self.z.varying.sum(), constant=constant)
        self.weighing, self.stages = fit(self.z, design)
        within, dimensions = self.weighing.within, design.dimensions
        if not self.weighing.coefficients.any():
            raise DataError("errors.no_varying_dimension")
        self.parameters = Parameters(
            names=tuple(design.names),
            directions=study.steps.directions,
            max_distance=study.summary.max_distance,
            means=self.z.mean,
            sds=self.z.sd,
            scaled=design.scaled,
            centred=self.z.centred,
            coefficients=self.weighing.coefficients,
            dimensions={}
            if dimensions is None or within is None
            else dict(zip(dimensions.names, within.T, strict=True)),
        )
        self.standardiser = self.parameters.standardiser(study.steps)
        self.tolerance = float(self.z.tie_tolerance(self.weighing.coefficients)[0])

    @cached_property
    def scores(self) -> Floats:
        """(1 + d, n): the score of each row, then its score in each dimension."""
        if self.study.table.remote:
            self.study.rows.check(self.study.blank)
        return self._projected(self.parameters.score_vectors())

    @cached_property
    def scale(self) -> Scale:
        study = self.study
        are_gathered = not study.table.remote or "scores" in vars(self)
        if not are_gathered and not isinstance(study.spec.grades, int):
            # The two anchors are all that is needed, so the scores stay on the cluster.
            scorer = Projection(self.standardiser, self.weighing.coefficients[:, None])
            blocks = study.table.map(study.roles.indicators, scorer.extremes)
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
        if design.dimensions is None:
            return self.stages[0]
        return analyse(z.scatter, z.varying, design.names, z.n_rows, design)

    def project(self, vectors: Floats) -> Floats:
        """n × k: Z times `vectors`."""
        both = self._projected(np.column_stack([self.weighing.coefficients, vectors]))
        self.check_unchanged(both[0])
        return both[1:].T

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
        return [note.after(self.study.spec.given) for note in notes]

    def _projected(self, vectors: Floats) -> Floats:
        study = self.study
        with naming_cells(study.table, study.roles.indicators, study.roles.id):
            return Projection(self.standardiser, vectors).of(study.table, study.roles.indicators)
