"""Sobol's indices of each choice, for the mean absolute shift from the study's ranks."""

import math
from typing import NamedTuple

import numpy as np

from pcarank.core.ranks import ranks_of
from pcarank.robustness.joint import JointDraws
from pcarank.support.arrays import Floats
from pcarank.support.parallel import in_order

STEADY = 0.03
"""The standard error at which no more pairs are drawn."""
_ROUND, _MOST_PAIRS, _FEWEST_PAIRS = 512, 2048, 128
_FEW_COMBINATIONS, _PAIRS_OF_FEW = 1000, 20_000
_MOST_WORK = 4e9
_MOST_RANKED = 2000
_SCORE_CELLS = 250_000


class Indices(NamedTuple):
    first_order: Floats
    total: Floats
    error: float
    """The largest standard error of any of them."""
    pairs: int
    impossible: int
    """Pairs that were left out, as the data do not allow one of their draws."""


def sobol_indices(outputs: Floats) -> Indices:
    """From pairs × (2 + choices) outputs: of draws A and B, and of A with each choice as in B.

    These are Jansen's estimators on Saltelli's design. With the variance from the same pairs, they
    are exact for a choice that decides nothing, and for one that decides all.
    """
    allowed = outputs[~np.isnan(outputs).any(axis=1)]
    a, b, mixed = allowed[:, :1], allowed[:, 1:2], allowed[:, 2:]
    variance, counts = (a - b) ** 2 / 2, (len(outputs), len(outputs) - len(allowed))
    if not variance.any():
        return Indices(np.zeros(mixed.shape[1]), np.zeros(mixed.shape[1]), 0.0, *counts)
    terms = np.array([variance - (b - mixed) ** 2 / 2, (a - mixed) ** 2 / 2]) / variance.mean()
    first, total = indices = terms.mean(axis=1)
    residuals = terms - indices[:, None, :] * variance / variance.mean()
    error = float(residuals.std(axis=1).max() / math.sqrt(len(allowed)))
    total = np.clip(total, 0, 1)
    return Indices(np.clip(first, 0, total), total, error, *counts)


def sensitivity(joint: JointDraws, seed: int) -> Indices:
    sample, k = joint.sample, len(joint.choices)
    # Of many rows, some at even steps of the ranking show the mean shift as well as all.
    ranked = slice(None, None, math.ceil(len(sample.rows) / _MOST_RANKED))
    periods = None if sample.periods is None else sample.periods[ranked]
    own = ranks_of(-sample.ranks[ranked].astype(np.float64), 0, periods)

    def outputs(pairs: range) -> Floats:
        picks = joint.pick(np.random.default_rng([seed, 2, pairs.start]), 2 * len(pairs))
        a, b = np.split(picks.numbers, 2)
        every = np.concatenate([a, b, *(np.where(mixed, b, a) for mixed in np.eye(k, dtype=bool))])
        distinct, places = np.unique(every, axis=0, return_inverse=True)
        shifts = np.full(len(distinct), np.nan)
        for first in range(0, len(distinct), 2 * sample.stack_size):
            stack = picks._replace(numbers=distinct[first : first + 2 * sample.stack_size])
            for of in joint.refit(stack):
                for some in np.array_split(
                    np.arange(len(of.draws)), len(of.draws) * len(own) // _SCORE_CELLS + 1
                ):
                    ranks = ranks_of(
                        of.effects[some] @ of.deviations[ranked].T, of.tolerances[some], periods
                    )
                    shifts[first + of.draws[some]] = np.abs(ranks - own).mean(axis=1)
        return shifts[places.ravel()].reshape(k + 2, -1).T

    if joint.is_discrete and math.prod(map(len, joint.choices.values())) <= _FEW_COMBINATIONS:
        # Each combination is refitted only once, so further pairs cost nothing.
        return sobol_indices(outputs(range(_PAIRS_OF_FEW)))
    most = int(np.clip(_MOST_WORK / (_work(joint) * (k + 2)), _FEWEST_PAIRS, _MOST_PAIRS))
    step = int(np.clip(2 * sample.stack_size // (k + 2), 4, _ROUND // 4))
    found: list[Floats] = []
    for start in range(0, most, _ROUND):
        end = min(start + _ROUND, most)
        found += in_order(
            outputs, [range(p, min(p + step, end)) for p in range(start, end, step)], "resampling"
        )
        if (indices := sobol_indices(np.concatenate(found))).error <= STEADY:
            break
    return indices


def _work(joint: JointDraws) -> float:
    """Of one refit, in about nanoseconds. It depends on the shape alone, so that seeds repeat."""
    sample = joint.sample
    n, m, discrete = len(sample.rows), len(sample.design.names), sample.design.discrete
    width = m if discrete is None else int(discrete.sizes.sum())
    stages = ((len(s.components.names), s.components.p) for s in sample.fitted.stages.values())
    rotating = sum(100 * size * p * p + size * min(n, size) ** 2 for size, p in stages)
    return n * width * min(n, width) / 50 + rotating + (0 if discrete is None else 400 * width**2)
