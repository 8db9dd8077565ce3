"""From moments to coefficients, node by node."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pcarank.core.components import Components, Members
from pcarank.core.conventions import Convention
from pcarank.core.methods import METHODS, is_undetermined, to_weights
from pcarank.core.moments import Moments
from pcarank.core.polychoric import Discrete
from pcarank.core.retention import Rule, Spectrum
from pcarank.core.scatter import Scatter
from pcarank.core.tree import ROOT, MinMax, Node, NodeName, NodeScore
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.spec import BLENDING_METHODS
from pcarank.support.arrays import Bools, Floats, Names

_SAME_SCORE = 1e-12
LARGEST_ROTATION = 1_000_000_000
"""Indicators × components². Varimax takes a few minutes there."""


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
    sign_guide: Floats
    discrete: Discrete | None = None
    """The indicators that hold their levels' normal scores, which are z as they are."""
    rescales_dimensions: bool = True
    minmax: MinMax | None = None
    """Given if scores are sums of min-max values, not of z."""
    caps_count: bool = False
    """Whether a count above the rank is cut down to it, rather than refused."""
    refuses_ties: bool = True
    """Whether a result that tied eigenvalues leave open is refused, rather than settled somehow."""

    def components(self, spectrum: Spectrum, p: int, members: Members) -> Components:
        return Components(spectrum, p, members, self.convention, self.rotates)

    @property
    def rotates(self) -> bool:
        return self.rotation == "varimax" and self.method != "composite"

    def members(self, node: Node) -> Members:
        guide = np.append(self.sign_guide[node.columns], np.ones(len(node.dimensions)))
        return Members(node.child_names(self.names), guide)


class Standardised:
    """The scatter of z, for columns that first are multiplied by `slope` to set their direction.

    `factor` and `z_sd` are of the values that a score sums: z or, under min-max scaling, u, which
    rises by `per_z` with each unit of z. `observed` is `scatter` unless that is polychoric.
    """

    def __init__(self, moments: Moments, slope: Floats, design: Design) -> None:
        to_covariance = moments.covariance_factor(design.convention.ddof)
        sd = np.sqrt(np.maximum(moments.comoment.diagonal(), 0) * to_covariance)
        # Subtracting the squared shift leaves rounding of this size in a constant column.
        self.varying: Bools = sd > np.maximum(design.rounding, 1e-6 * np.abs(moments.shift))
        spread = sd * np.abs(slope) * self.varying
        self.sd: Floats = spread
        if design.discrete is not None:
            self.sd = np.where(design.discrete.mask & self.varying, 1, spread)
        divisor = np.where(self.varying & design.scaled, self.sd, 1.0)
        self.factor: Floats = slope * self.varying / divisor
        self.observed = self.scatter = moments.comoment.scaled(self.factor * np.sqrt(to_covariance))
        if moments.latent is not None:
            self.scatter = Scatter(moments.latent).scaled(np.sign(self.factor))
        self.per_z: Floats = np.ones(self.factor.shape)
        if design.minmax is not None:
            spans = np.where(self.varying, design.minmax.spans * np.abs(slope), 1)
            self.per_z = np.where(design.minmax.applies, divisor / spans, 1)
            self.factor = self.factor * self.per_z
        self.z_sd: Floats = spread / divisor * self.per_z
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
    kept_only_contrasts: bool = False
    """Whether the wanted components had no sign, so that more were kept."""


Solver = Callable[[NodeName, Scatter, Bools, Members], Floats]
"""Gives a node's coefficients from its name, scatter, varying children and all its children."""


def fit(
    z: Standardised, design: Design, known: Mapping[NodeName, Stage] | None = None
) -> tuple[Weighing, dict[NodeName, Stage]]:
    """The coefficients, and by node each stage that had two columns to analyse.

    Stages that are `known` from a fit by another method are not analysed again.
    """
    stages: dict[NodeName, Stage] = {}

    def solve(node: NodeName, scatter: Scatter, varying: Bools, members: Members) -> Floats:
        coefficients = varying.astype(np.float64)
        if coefficients.sum() > 1:
            stage = (known or {}).get(node) or analyse(scatter, varying, members, z.n_rows, design)
            stages[node] = stage
            if design.refuses_ties and is_undetermined(stage.components, design.method):
                raise DataError(
                    "errors.undetermined",
                    Remedy("remedies.determined", {"method": "abs", "rotation": "varimax"}),
                    method=design.method,
                )
            coefficients[varying] = METHODS[design.method](stage.components)
            if design.refuses_ties and not coefficients.any():
                directed = list(members.names[varying & (members.sign_guide != 0)])
                raise DataError("categories.unrelated_direction", columns=directed)
        return coefficients

    return weigh(z, design, solve), stages


def analyse(
    scatter: Scatter, varying: Bools, members: Members, n_rows: int, design: Design
) -> Stage:
    spectrum = Spectrum(scatter.where(varying), n_rows, design.seed)
    wanted = spectrum.wanted(design.rule)
    if isinstance(design.rule, int) and wanted > spectrum.rank and not design.caps_count:
        rank = int(spectrum.rank)
        remedy = Remedy("remedies.all_components", {"components": "all"}, count=rank)
        raise DataError("errors.too_many_components", remedy, asked=wanted, rank=rank)
    components = design.components(spectrum, int(spectrum.allowed(wanted)), members.where(varying))
    _check_rotation(components, design)
    if not needs_more(components, design):
        return Stage(varying, components, wanted)
    while needs_more(components, design):
        p = int(spectrum.allowed(components.p + 1))
        components = design.components(spectrum, p, members.where(varying))
    return Stage(varying, components, wanted, kept_only_contrasts=True)


def _check_rotation(components: Components, design: Design) -> None:
    """Rotation waits until it is needed, so this comes before it."""
    m, p = len(components.names), components.p
    if components.is_rotated and design.method != "equal" and m * p * p > LARGEST_ROTATION:
        fewer = min(int((LARGEST_ROTATION / 20 / m) ** 0.5), components.spectrum.kept("kaiser"))
        raise DataError(
            "errors.rotation_too_large",
            Remedy("remedies.fewer_components", {"components": fewer}, count=fewer),
            Remedy("remedies.no_rotation", {"rotation": "none"}),
            count=p,
            columns=m,
        )


def needs_more(components: Components, design: Design) -> Bools:
    """Whether the kept ones would add nothing to the score, as each only contrasts indicators."""
    more = np.asarray(components.p < components.spectrum.rank)
    if design.method in BLENDING_METHODS and design.convention.omits_unsigned:
        more &= components.sign_guide.all(axis=-1)
        return np.asarray(more & ~components.has_sign.any(axis=-1))
    return more & False


def weigh(z: Standardised, design: Design, solve: Solver) -> Weighing:
    """Solve each node from the leaves up, so that every score is linear in the indicators."""
    nodes: dict[NodeName, NodeScore] = {}

    def solved(node: Node, scatter: Scatter, varying: Bools) -> Floats:
        if node.weights is not None:
            local: Floats = node.weights * varying
        else:
            local = solve(node.name, scatter, varying, design.members(node))
        if node.weights is not None and not design.rescales_dimensions:
            return to_weights(local)
        return (
            local
            if design.minmax is None
            else np.where(design.minmax.applies, to_weights(local), local)
        )

    for _, node in reversed(list(design.tree.walk())):
        if node.dimensions:
            children = _children(z, design, node, [nodes[below.name] for below in node.dimensions])
            local = solved(node, children.correlation, children.varying)
            coefficients = (children.vectors @ (local * children.factor)[..., None])[..., 0]
            offsets = (children.offsets @ (local * children.factor)[..., None])[..., 0]
        else:
            scatter = z.scatter if node.name is ROOT else z.scatter.columns(node.columns)
            local = solved(node, scatter, z.varying[..., node.columns])
            coefficients, offsets = np.zeros((2, *z.varying.shape))
            coefficients[..., node.columns] = local
        nodes[node.name] = NodeScore(coefficients, offsets, local)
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
    of_z = vectors * z.per_z[..., None]
    between = Scatter(of_z.mT @ z.observed.times(of_z))
    sd = np.sqrt(np.maximum(between.diagonal(), 0))
    # Indicators that cancel exactly leave a dimension with no variance but rounding.
    varying = sd > 1e-6 * np.vecdot(np.abs(vectors.mT), z.z_sd[..., None, :])
    to_unit_variance = varying / np.where(varying, sd, 1)
    factor = varying.astype(np.float64)
    if design.rescales_dimensions:
        factor[..., own:] = to_unit_variance[..., own:]
    if design.rescales_dimensions and (minmax := design.minmax) is not None:
        lowest, highest = minmax.extremes(vectors * z.factor[..., None])
        spans = np.where(highest > lowest, highest - lowest, 1)
        factor = np.where(minmax.applies, varying / spans, factor)
        offsets = -np.abs(to_weights(vectors.mT)).mT * lowest[..., None, :]
    return _Children(vectors, offsets, factor, varying, between.scaled(to_unit_variance))
