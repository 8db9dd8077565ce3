"""From moments to coefficients: one fit that keeps its workings, or a stack of refits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pcarank.core.components import Components
from pcarank.core.conventions import Convention
from pcarank.core.methods import METHODS, is_undetermined
from pcarank.core.moments import Moments
from pcarank.core.retention import Rule, Spectrum
from pcarank.core.scatter import Scatter
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.support.arrays import Bools, Floats, Ints, Names

_SAME_SCORE = 1e-12


@dataclass(frozen=True)
class Dimensions:
    names: Names
    members: tuple[Ints, ...]
    weights: Floats | None


@dataclass(frozen=True)
class Design:
    """All that a fit needs besides the moments."""

    names: Names
    scaled: Bools
    intercept: Floats
    """What is added to a column, after its slope, to make larger mean better."""
    rounding: Floats
    """Per column, the sd up to which it counts as constant."""
    method: str
    rule: Rule
    rotation: str
    convention: Convention
    seed: int
    dimensions: Dimensions | None = None
    caps_count: bool = False
    """Whether a count above the rank is cut down to it, rather than refused."""
    refuses_ties: bool = True
    """Whether a result that tied eigenvalues leave open is refused, rather than settled by name."""

    def components(self, spectrum: Spectrum, p: int, names: Names) -> Components:
        rotate = self.rotation == "varimax" and self.method != "composite"
        return Components(spectrum, p, names, self.convention, rotate)


class Standardised:
    """The scatter of z, for columns that first are multiplied by `slope` to set their direction."""

    def __init__(self, moments: Moments, slope: Floats, design: Design) -> None:
        to_covariance = moments.covariance_factor(design.convention.ddof)
        sd = np.sqrt(np.maximum(moments.comoment.diagonal(), 0) * to_covariance)
        # Subtracting the squared shift leaves rounding of this size in a constant column.
        self.varying: Bools = sd > np.maximum(design.rounding, 1e-6 * np.abs(moments.shift))
        self.sd: Floats = sd * np.abs(slope) * self.varying
        divisor = np.where(self.varying & design.scaled, self.sd, 1.0)
        self.factor: Floats = slope * self.varying / divisor
        self.z_sd: Floats = self.sd / divisor
        self.scatter = moments.comoment.scaled(self.factor * np.sqrt(to_covariance))
        self.n_rows = int(moments.count.max())
        self.mean: Floats = moments.mean * slope + design.intercept
        self.centred: Bools = design.scaled | design.convention.centres_unscaled
        if not self.centred.all():
            uncentred = self.mean * (self.varying & ~self.centred)
            offset = uncentred * np.sqrt(to_covariance * moments.weight)
            self.scatter = replace(self.scatter, offset=offset)

    def tie_tolerance(self, coefficients: Floats) -> Floats:
        """(..., 1): scores this close are equal up to rounding."""
        size: Floats = np.vecdot(np.abs(coefficients), self.z_sd)[..., None]
        return _SAME_SCORE * size


class Weighing(NamedTuple):
    coefficients: Floats
    within: Floats | None = None
    """(..., m, d): the coefficients of each dimension's score."""
    across: Floats | None = None
    """(..., d): the coefficients of the standardised dimension scores."""


class Stage(NamedTuple):
    """One analysis of a fit: the only one, a dimension's, or the one across dimensions."""

    varying: Bools
    components: Components
    wanted: int


Solver = Callable[[int, Scatter, Bools, Names], Floats]
"""Gives the coefficients of a stage from its number, scatter, varying columns and their names."""


def fit(
    z: Standardised, design: Design, known: Mapping[int, Stage] | None = None
) -> tuple[Weighing, dict[int, Stage]]:
    """The coefficients, and by number each stage that had two columns to analyse.

    Stages that are `known` from a fit by another method are not analysed again.
    """
    stages: dict[int, Stage] = {}

    def solve(number: int, scatter: Scatter, varying: Bools, names: Names) -> Floats:
        coefficients = varying.astype(np.float64)
        if coefficients.sum() > 1:
            stage = (known or {}).get(number) or analyse(scatter, varying, names, z.n_rows, design)
            stages[number] = stage
            if design.refuses_ties and is_undetermined(stage.components, design.method):
                raise DataError(
                    "errors.undetermined",
                    Remedy("remedies.determined", {"method": "abs", "rotation": "varimax"}),
                    method=design.method,
                )
            coefficients[varying] = METHODS[design.method](stage.components)
        return coefficients

    return weigh(z, design, solve), stages


def analyse(scatter: Scatter, varying: Bools, names: Names, n_rows: int, design: Design) -> Stage:
    spectrum = Spectrum(scatter.where(varying), n_rows, design.seed)
    wanted = spectrum.wanted(design.rule)
    if isinstance(design.rule, int) and wanted > spectrum.rank and not design.caps_count:
        rank = int(spectrum.rank)
        remedy = Remedy("remedies.all_components", {"components": "all"}, count=rank)
        raise DataError("errors.too_many_components", remedy, asked=wanted, rank=rank)
    p = int(spectrum.allowed(wanted))
    return Stage(varying, design.components(spectrum, p, names[varying]), wanted)


class Refits(NamedTuple):
    coefficients: Floats
    lost_rank: Bools
    """Whether a stage's rank fell below its p, so that it kept fewer components."""
    tied: Bools
    """Whether tied eigenvalues widened a cut, or were settled by the indicators' names."""


def refit(z: Standardised, design: Design, counts: Sequence[int]) -> Refits:
    """The coefficients of a stack, where stage k keeps `counts[k]` components."""
    lost_rank, tied = np.zeros((2, len(z.varying)), dtype=bool)

    def solve(number: int, scatter: Scatter, varying: Bools, names: Names) -> Floats:
        coefficients = varying.astype(np.float64)
        for alike in _equal_rows(varying):
            mask = varying[alike[0]]
            if mask.sum() < 2:
                lost_rank[alike] |= mask.sum() < min(counts[number], len(mask))
                continue
            spectra = Spectrum(scatter.members(alike).where(mask), z.n_rows, design.seed)
            kept = spectra.allowed(counts[number])
            lost_rank[alike] |= kept < counts[number]
            for p in np.unique(kept).tolist():
                same = np.flatnonzero(kept == p)
                components = design.components(spectra.members(same), p, names[mask])
                tied[alike[same]] |= is_undetermined(components, design.method) | (
                    p > counts[number]
                )
                coefficients[np.ix_(alike[same], mask)] = METHODS[design.method](components)
        return coefficients

    return Refits(weigh(z, design, solve).coefficients, lost_rank, tied)


def weigh(z: Standardised, design: Design, solve: Solver) -> Weighing:
    """Solve the one stage, or each dimension and then their standardised scores."""
    dimensions = design.dimensions
    if dimensions is None:
        return Weighing(solve(0, z.scatter, z.varying, design.names))
    within = np.zeros((*z.varying.shape, len(dimensions.names)))
    for number, members in enumerate(dimensions.members):
        within[..., members, number] = solve(
            number, z.scatter.columns(members), z.varying[..., members], design.names[members]
        )
    between = Scatter(within.mT @ z.scatter.times(within))
    sd = np.sqrt(np.maximum(between.diagonal(), 0))
    # Indicators that cancel exactly leave a dimension with no variance but rounding.
    varying = sd > 1e-6 * np.vecdot(np.abs(within.mT), z.z_sd[..., None, :])
    factor = varying / np.where(varying, sd, 1)
    if dimensions.weights is None:
        across = solve(len(dimensions.names), between.scaled(factor), varying, dimensions.names)
    else:
        across = dimensions.weights * varying
    return Weighing((within @ (across * factor)[..., None])[..., 0], within, across)


def _equal_rows(masks: Bools) -> list[Ints]:
    if (masks == masks[0]).all():
        return [np.arange(len(masks))]
    kinds = np.unique(masks, axis=0, return_inverse=True)[1].ravel()
    return [np.flatnonzero(kinds == kind) for kind in range(kinds.max() + 1)]
