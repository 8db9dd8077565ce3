"""From moments to coefficients: one fit that keeps its workings, or a stack of refits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pcarank.core.components import Components
from pcarank.core.conventions import Convention
from pcarank.core.methods import METHODS, is_undetermined, to_weights
from pcarank.core.moments import Moments
from pcarank.core.retention import Rule, Spectrum
from pcarank.core.scatter import Scatter
from pcarank.core.tree import ROOT, MinMax, Node, NodeName, NodeScore
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.support.arrays import Bools, Floats, Ints, Names

_SAME_SCORE = 1e-12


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
    tree: Node
    rescales_dimensions: bool = True
    minmax: MinMax | None = None
    """Given if scores are sums of min-max values, not of z."""
    caps_count: bool = False
    """Whether a count above the rank is cut down to it, rather than refused."""
    refuses_ties: bool = True
    """Whether a result that tied eigenvalues leave open is refused, rather than settled by name."""

    def components(self, spectrum: Spectrum, p: int, names: Names) -> Components:
        rotate = self.rotation == "varimax" and self.method != "composite"
        return Components(spectrum, p, names, self.convention, rotate)


class Standardised:
    """The scatter of z, for columns that first are multiplied by `slope` to set their direction.

    `factor` and `z_sd` are of the values that a score sums: z or, under min-max scaling, u.
    """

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
        if design.minmax is not None:
            spans = design.minmax.best - design.minmax.worst
            self.factor = self.varying / np.where(spans != 0, spans, 1)
            self.z_sd = sd * np.abs(self.factor)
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
    nodes: Mapping[NodeName, NodeScore]

    @property
    def coefficients(self) -> Floats:
        return self.nodes[ROOT].coefficients


class Stage(NamedTuple):
    """The analysis of one node's children."""

    varying: Bools
    components: Components
    wanted: int


Solver = Callable[[NodeName, Scatter, Bools, Names], Floats]
"""Gives a node's coefficients from its name, scatter, varying children and their names."""


def fit(
    z: Standardised, design: Design, known: Mapping[NodeName, Stage] | None = None
) -> tuple[Weighing, dict[NodeName, Stage]]:
    """The coefficients, and by node each stage that had two columns to analyse.

    Stages that are `known` from a fit by another method are not analysed again.
    """
    stages: dict[NodeName, Stage] = {}

    def solve(node: NodeName, scatter: Scatter, varying: Bools, names: Names) -> Floats:
        coefficients = varying.astype(np.float64)
        if coefficients.sum() > 1:
            stage = (known or {}).get(node) or analyse(scatter, varying, names, z.n_rows, design)
            stages[node] = stage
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


def refit(z: Standardised, design: Design, counts: Mapping[NodeName, int]) -> Refits:
    """The coefficients of a stack, where each node keeps its count of components."""
    lost_rank, tied = np.zeros((2, len(z.varying)), dtype=bool)

    def solve(node: NodeName, scatter: Scatter, varying: Bools, names: Names) -> Floats:
        coefficients = varying.astype(np.float64)
        for alike in _equal_rows(varying):
            mask = varying[alike[0]]
            if mask.sum() < 2:
                lost_rank[alike] |= mask.sum() < min(counts[node], len(mask))
                continue
            spectra = Spectrum(scatter.members(alike).where(mask), z.n_rows, design.seed)
            kept = spectra.allowed(counts[node])
            lost_rank[alike] |= kept < counts[node]
            for p in np.unique(kept).tolist():
                same = np.flatnonzero(kept == p)
                components = design.components(spectra.members(same), p, names[mask])
                tied[alike[same]] |= is_undetermined(components, design.method) | (p > counts[node])
                coefficients[np.ix_(alike[same], mask)] = METHODS[design.method](components)
        return coefficients

    return Refits(weigh(z, design, solve).coefficients, lost_rank, tied)


def weigh(z: Standardised, design: Design, solve: Solver) -> Weighing:
    """Solve each node from the leaves up, so that every score is linear in the indicators."""
    nodes: dict[NodeName, NodeScore] = {}

    def solved(node: Node, scatter: Scatter, varying: Bools) -> Floats:
        if node.weights is not None:
            given: Floats = node.weights * varying
            return given if design.minmax is None else to_weights(given)
        local = solve(node.name, scatter, varying, node.child_names(design.names))
        return local if design.minmax is None else to_weights(local)

    def score(node: Node) -> NodeScore:
        if node.dimensions:
            children = _children(z, design, node, [score(below) for below in node.dimensions])
            local = solved(node, children.correlation, children.varying)
            coefficients = (children.vectors @ (local * children.factor)[..., None])[..., 0]
            offsets = (children.offsets @ (local * children.factor)[..., None])[..., 0]
        else:
            scatter = z.scatter if node.name is ROOT else z.scatter.columns(node.columns)
            local = solved(node, scatter, z.varying[..., node.columns])
            coefficients, offsets = np.zeros((2, *z.varying.shape))
            coefficients[..., node.columns] = local
        nodes[node.name] = NodeScore(coefficients, offsets, local)
        return nodes[node.name]

    score(design.tree)
    return Weighing(nodes)


class _Children(NamedTuple):
    """The k children of a node. Each enters its score as (Σ vector × value + Σ offset) × factor."""

    vectors: Floats
    offsets: Floats
    """Both (..., m, k)."""
    factor: Floats
    varying: Bools
    correlation: Scatter


def _children(z: Standardised, design: Design, node: Node, below: list[NodeScore]) -> _Children:
    own = len(node.columns)
    vectors, offsets = np.zeros((2, *z.varying.shape, own + len(below)))
    vectors[..., node.columns, np.arange(own)] = z.varying[..., node.columns]
    for place, child in enumerate(below, own):
        vectors[..., place], offsets[..., place] = child.coefficients, child.offsets
    of_z = vectors if design.minmax is None else vectors * z.z_sd[..., None]
    between = Scatter(of_z.mT @ z.scatter.times(of_z))
    sd = np.sqrt(np.maximum(between.diagonal(), 0))
    # Indicators that cancel exactly leave a dimension with no variance but rounding.
    varying = sd > 1e-6 * np.vecdot(np.abs(vectors.mT), z.z_sd[..., None, :])
    to_unit_variance = varying / np.where(varying, sd, 1)
    factor = varying.astype(np.float64)
    if design.rescales_dimensions and design.minmax is None:
        factor[..., own:] = to_unit_variance[..., own:]
    elif design.rescales_dimensions and design.minmax is not None:
        lowest, highest = design.minmax.extremes(vectors * z.factor[..., None])
        factor /= np.where(varying, highest - lowest, 1)
        offsets = -np.abs(to_weights(vectors.mT)).mT * lowest[..., None, :]
    return _Children(vectors, offsets, factor, varying, between.scaled(to_unit_variance))


def _equal_rows(masks: Bools) -> list[Ints]:
    if (masks == masks[0]).all():
        return [np.arange(len(masks))]
    kinds = np.unique(masks, axis=0, return_inverse=True)[1].ravel()
    return [np.flatnonzero(kinds == kind) for kind in range(kinds.max() + 1)]
