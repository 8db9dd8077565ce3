"""Refitting on resampled rows, and ranking the original rows by each refit."""

import math
from typing import NamedTuple

import numpy as np

from pcarank.core.methods import to_weights
from pcarank.core.ranks import ranks_of
from pcarank.robustness.sample import Sample
from pcarank.support.arrays import Bools, Counts, Floats, Ints
from pcarank.support.parallel import in_order

ALL_ROWS_UP_TO = 10_000
LEADING_ROWS = 1000
MOST_KEPT_VALUES = 40_000_000
_SCORE_CELLS = 250_000


class Draws(NamedTuple):
    tracked: Ints
    """The sample's rows whose ranks were kept."""
    ranks: Counts
    """Tracked rows × draws."""
    weights: Floats
    """Indicators × draws."""
    lost_column: Bools
    lost_rank: Bools
    tied: Bools


def drawn_repeats(seed: int, first: int, count: int, units: int) -> Counts:
    """How often each unit is drawn, for `count` draws from number `first` on."""
    random = np.random.default_rng([seed, first])
    repeats = np.empty((count, units), dtype=np.uint8)
    step = max(1, _SCORE_CELLS // units)
    for start in range(0, count, step):
        some = repeats[start : start + step]
        picks = random.integers(units, size=some.shape) + units * np.arange(len(some))[:, None]
        some[:] = np.bincount(picks.ravel(), minlength=some.size).reshape(some.shape)
    return repeats


def bootstrap(sample: Sample, draws: int, seed: int) -> Draws:
    n, m = len(sample.rows), len(sample.design.names)
    # Stacks of one size, and an even number of them, keep threads busy to the end.
    stacks = math.ceil(draws / sample.stack_size)
    step = math.ceil(draws / (stacks + stacks % 2 if stacks > 1 else 1))
    most_rows = MOST_KEPT_VALUES // draws
    tracked = np.arange(n)
    if n > min(ALL_ROWS_UP_TO, most_rows):
        tracked = np.sort(np.argsort(sample.ranks, kind="stable")[: min(LEADING_ROWS, most_rows)])
    ranks = np.empty((len(tracked), draws), dtype=np.int32)
    weights, flags = np.empty((m, draws)), np.empty((3, draws), dtype=bool)
    deviations = sample.centred[0]

    def run(first: int) -> None:
        stack = slice(first, min(first + step, draws))
        z, refits = sample.refit(drawn_repeats(seed, first, stack.stop - first, len(sample.units)))
        weights[:, stack] = to_weights(refits.coefficients).T
        lost_column = (sample.fitted.z.varying & ~z.varying).any(axis=1)
        flags[:, stack] = lost_column, refits.lost_rank, refits.tied
        effects, tolerances = z.factor * refits.coefficients, z.tie_tolerance(refits.coefficients)
        batch = max(1, _SCORE_CELLS // n, 4 * (len(tracked) < n))
        for start in range(0, len(effects), batch):
            some = slice(start, start + batch)
            found = _tracked_ranks(effects[some] @ deviations.T, tolerances[some], sample, tracked)
            ranks[:, stack][:, some] = found.T

    for _ in in_order(run, range(0, draws, step), "resampling"):
        pass
    return Draws(tracked, ranks, weights, *flags)


def _tracked_ranks(scores: Floats, tolerances: Floats, sample: Sample, tracked: Ints) -> Ints:
    if len(tracked) == scores.shape[1]:
        return ranks_of(scores, tolerances, sample.periods)
    # Rows that never reach the lowest tracked score cannot change a tracked rank.
    rivals = np.flatnonzero((scores >= scores[:, tracked].min(axis=1, keepdims=True)).any(axis=0))
    periods = None if sample.periods is None else sample.periods[rivals]
    return ranks_of(scores[:, rivals], tolerances, periods)[:, np.searchsorted(rivals, tracked)]
