"""Refitting on resampled rows, and ranking the original rows by each refit."""

import math
from typing import NamedTuple

import numpy as np

from pcarank.core.methods import to_weights
from pcarank.robustness.sample import Sample
from pcarank.robustness.tally import RankTally
from pcarank.support.arrays import Bools, Counts, Floats
from pcarank.support.parallel import in_order

_PICKED_CELLS = 250_000


class Draws(NamedTuple):
    ranks: RankTally
    weights: Floats
    """Indicators × draws."""
    lost_column: Bools
    lost_rank: Bools
    tied: Bools


def drawn_repeats(random: np.random.Generator, count: int, units: int) -> Counts:
    """How often each unit is drawn, in each of `count` resamples."""
    repeats = np.empty((count, units), dtype=np.uint8)
    step = max(1, _PICKED_CELLS // units)
    for start in range(0, count, step):
        some = repeats[start : start + step]
        picks = random.integers(units, size=some.shape) + units * np.arange(len(some))[:, None]
        some[:] = np.bincount(picks.ravel(), minlength=some.size).reshape(some.shape)
    return repeats


def stacks_of(draws: int, largest: int) -> list[range]:
    """Stacks of one size, and an even number of them, keep threads busy to the end."""
    stacks = math.ceil(draws / largest)
    step = math.ceil(draws / (stacks + stacks % 2 if stacks > 1 else 1))
    return [range(first, min(first + step, draws)) for first in range(0, draws, step)]


def bootstrap(sample: Sample, draws: int, seed: int) -> Draws:
    tally, deviations = RankTally(sample, draws), sample.resampler.deviations
    weights, flags = np.empty((len(sample.design.names), draws)), np.empty((3, draws), dtype=bool)

    def run(stack: range) -> Counts:
        random = np.random.default_rng([seed, stack.start])
        z, refits = sample.refit(drawn_repeats(random, len(stack), len(sample.units)))
        weights[:, stack] = to_weights(refits.coefficients).T
        lost_column = (sample.fitted.z.varying & ~z.varying).any(axis=1)
        flags[:, stack] = lost_column, refits.lost_rank, refits.tied
        effects = z.factor * refits.coefficients
        return tally.ranks(effects, deviations, z.tie_tolerance(refits.coefficients))

    for ranks in in_order(run, stacks_of(draws, sample.stack_size), "resampling"):
        tally.add(ranks)
    return Draws(tally, weights, *flags)
