"""The ranks that other reasonable weighting methods give."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from pcarank.core.fit import Standardised, fit
from pcarank.core.methods import COMPARED_METHODS, to_weights
from pcarank.core.ranks import ranks_of
from pcarank.core.refit import refit
from pcarank.core.tree import NodeName
from pcarank.messages.errors import DataError
from pcarank.robustness.sample import Sample, fixed
from pcarank.spec import BLENDING_METHODS
from pcarank.support.arrays import Floats, Ints


def alternative_ranks(sample: Sample) -> dict[str, Ints]:
    """By method. One that these data leave undetermined or impossible is left out."""
    ranks, z = {}, sample.fitted.z
    # The rotating methods share the stages that analyse indicators alone.
    lowest = {node.name for _, node in sample.design.tree.walk() if not node.dimensions}
    stages = sample.fitted.stages
    shared = (
        {} if sample.design.method == "composite" else {n: stages[n] for n in lowest & {*stages}}
    )
    for method in methods_for(sample):
        design = replace(sample.design, method=method)
        with suppress(DataError):
            weighing = fit(z, design, None if method == "composite" else shared)[0]
            ranks[method] = sample.ranks_by(z, weighing.coefficients)
    for change in possible_offsets(sample) if sample.design.method != "equal" else ():
        counts = {node: max(1, p + change) for node, p in sample.counts.items()}
        ranks[f"p{change:+}"] = _with_counts(sample, counts)
    if not sample.fitted.study.design.sign_guide.all():
        return ranks
    if "equal" not in ranks:
        spreads = np.where(z.varying & ~sample.design.scaled, z.z_sd, 1)
        ranks["equal"] = sample.ranks_by(z, to_weights(z.varying / spreads))
    entropy_scores = sample.resampler.deviations @ _entropy_effects(sample)
    ranks["entropy"] = ranks_of(entropy_scores, 1e-12, sample.periods)
    return ranks


def possible_offsets(sample: Sample) -> list[int]:
    """Of one component fewer and one more, those that some stage allows."""
    kept = [stage.components for stage in sample.fitted.stages.values()]
    return [by for by in (-1, 1) if any(of.spectrum.allowed(of.p + by) != of.p for of in kept)]


def methods_for(sample: Sample) -> list[str]:
    """The compared ones that suit the indicators, and the study's own."""
    are_directed = sample.fitted.study.design.sign_guide.all()
    suiting = [method for method in COMPARED_METHODS if are_directed or method in BLENDING_METHODS]
    return list(dict.fromkeys([*suiting, sample.design.method]))


def spearman(first: Ints, second: Ints, periods: Ints | None) -> float:
    """Of two sets of ranks, with ties at their mean rank; in a panel, pooled within periods."""
    groups = np.zeros(len(first), dtype=np.intp) if periods is None else periods
    sizes = np.bincount(groups)
    before = (np.cumsum(sizes) - sizes)[groups]

    def centred(ranks: Ints) -> Floats:
        tied = np.bincount(before + ranks)[before + ranks]
        return np.asarray(ranks + (tied - 1) / 2 - (sizes[groups] + 1) / 2)

    a, b = centred(first), centred(second)
    size = np.sqrt((a @ a) * (b @ b))
    return float(a @ b / size) if size else float(np.array_equal(first, second))


def _with_counts(sample: Sample, counts: dict[NodeName, int]) -> Ints:
    design = sample.design
    if (minmax := design.minmax) is not None:
        of_one = minmax._replace(extremes=lambda vectors: minmax.extremes(vectors[0])[:, None])
        design = replace(design, minmax=of_one)
    z = Standardised(sample.fitted.study.moments.as_stack(), sample.fitted.slope, design)
    ranks: Ints = sample.ranks_by(z, refit(z, design, fixed(counts)).coefficients)[0]
    return ranks


def _entropy_effects(sample: Sample) -> Floats:
    """The entropy method: min-max scale each indicator, and weigh it by 1 − its entropy.

    The result multiplies the rows' own values, so it includes direction and range.
    """
    deviations, fitted = sample.resampler.deviations, sample.fitted
    weights = np.ones(len(deviations)) if sample.weights is None else sample.weights
    counted = np.flatnonzero(weights > 0)
    shares = weights[counted] / weights.sum()
    divergences, ranges = np.zeros(len(fitted.slope)), np.ones(len(fitted.slope))
    for j in np.flatnonzero(fitted.z.varying):
        values = deviations[counted, j] * fitted.slope[j]
        values -= values.min()
        ranges[j] = values.max()
        # 1 − entropy is in proportion to the mean of r ln r, with r = value / mean value.
        ratios = values / (shares @ values)
        divergences[j] = shares @ (ratios * np.log(np.where(ratios > 0, ratios, 1)))
    return to_weights(divergences) * fitted.slope / ranges
