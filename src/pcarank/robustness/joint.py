"""Refits that each make all of the analyst's choices at once."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pcarank.core.fit import Design, Standardised
from pcarank.core.moments import Moments, stacked
from pcarank.core.refit import refit
from pcarank.core.retention import Spectrum
from pcarank.core.tree import MinMax, Node, NodeName
from pcarank.messages.errors import DataError
from pcarank.prepare.study import prepare
from pcarank.robustness.bootstrap import drawn_repeats, stacks_of
from pcarank.robustness.resampling import Resampler
from pcarank.robustness.sample import Sample
from pcarank.robustness.tally import RankTally
from pcarank.spec.robustness import OFFSETS
from pcarank.support.arrays import Bools, Counts, Floats, Ints
from pcarank.support.parallel import in_order

_CONTINUOUS = ("sample", "dimension_weights")


class Picks(NamedTuple):
    """What some draws chose."""

    numbers: Ints
    """Draws × choices: the number of a value, or for a continuous choice a row of the two below."""
    repeats: Counts
    multipliers: Floats


class Outcome(NamedTuple):
    """Of the draws that prepare the data in one way."""

    draws: Ints
    deviations: Floats
    effects: Floats
    tolerances: Floats
    irregular: Bools


class Overall(NamedTuple):
    ranks: RankTally
    irregular: int
    """Draws that were kept, though an indicator was constant or eigenvalues tied."""
    impossible: int


class JointDraws:
    def __init__(self, sample: Sample, choices: Mapping[str, Any]) -> None:
        self.sample, self.choices, spec = sample, choices, sample.fitted.study.spec
        own = {"winsorize": spec.winsorize or "none", "missing": spec.missing}
        own |= {"method": spec.method, "scaling": spec.scaling}
        own["components"] = "p" if spec.components == "parallel" else spec.components
        self._values = {key: choices.get(key, (value,)) for key, value in own.items()}
        self.refusals: list[DataError] = []
        ways = itertools.product(self._values["winsorize"], self._values["missing"])
        self._resamplers = [self._resampler(*way) for way in ways]
        sources = sample.fitted.study.values.steps.columns.sources
        omitted = [
            [source == column for source in sources] for column in choices.get("indicators", ())
        ]
        self._omitted = np.array([[False] * len(sources), *omitted])
        self._n_weights = len(spec.dimension_weights)

    @property
    def is_discrete(self) -> bool:
        return not self.choices.keys() & _CONTINUOUS

    def pick(self, random: np.random.Generator, count: int) -> Picks:
        columns = []
        for choice, values in self.choices.items():
            if choice in _CONTINUOUS:
                columns.append(np.arange(count))
                continue
            # Each value comes equally often, in an order of the choice's own.
            shares = (random.permutation(count) + random.random(count)) / count
            if choice == "indicators":
                columns.append(np.maximum((shares * 2 - 1) * len(values) + 1, 0).astype(np.intp))
            else:
                columns.append((shares * len(values)).astype(np.intp))
        units, spread = len(self.sample.units), self.choices.get("dimension_weights", 0)
        repeats = (
            drawn_repeats(random, count, units)
            if "sample" in self.choices
            else np.ones((1, units), np.uint8)
        )
        multipliers = random.uniform(1 - spread, 1 + spread, (count, self._n_weights))
        return Picks(np.column_stack(columns), repeats, multipliers)

    def refit(self, picks: Picks) -> Iterator[Outcome]:
        """A draw that the data do not allow is in no outcome."""
        ways = self._picked(picks, "winsorize") * len(self._values["missing"])
        ways += self._picked(picks, "missing")
        groups = [(r, np.flatnonzero(ways == way)) for way, r in enumerate(self._resamplers) if r]
        if not (groups := [(resampler, draws) for resampler, draws in groups if len(draws)]):
            return
        order = np.concatenate([draws for _, draws in groups])
        picks = picks._replace(numbers=picks.numbers[order])
        ends = np.cumsum([len(draws) for _, draws in groups]).tolist()
        parts = [
            (r, slice(end - len(draws), end)) for (r, draws), end in zip(groups, ends, strict=True)
        ]
        z, design = self._standardised(picks, parts)

        def wanted(node: NodeName, spectra: Spectrum, members: Ints) -> Ints:
            p, rules = self.sample.counts[node], self._values["components"]
            counts = [p + OFFSETS[r] if r in OFFSETS else spectra.wanted_by_each(r) for r in rules]
            each = np.array([np.broadcast_to(count, members.shape) for count in counts])
            picked = self._picked(picks, "components")[members]
            return np.asarray(np.maximum(each[picked, np.arange(len(members))], 1))

        methods = np.array(self._values["method"], object)[self._picked(picks, "method")]
        refits = refit(z, design, wanted, methods)
        effects, tolerances = z.factor * refits.coefficients, z.tie_tolerance(refits.coefficients)
        expected = self.sample.fitted.z.varying & np.isfinite(design.rounding)
        irregular = refits.tied | (expected & ~z.varying).any(axis=1)
        allowed = (
            effects.any(axis=1) & np.isfinite(effects).all(axis=1) & (z.varying.sum(axis=1) > 1)
        )
        for resampler, part in parts:
            own = part.start + np.flatnonzero(allowed[part])
            yield Outcome(
                order[own], resampler.deviations, effects[own], tolerances[own], irregular[own]
            )

    def overall(self, draws: int, seed: int) -> Overall:
        tally, irregular = RankTally(self.sample, draws), 0

        def run(stack: range) -> list[tuple[Counts, int]]:
            picks = self.pick(np.random.default_rng([seed, 1, stack.start]), len(stack))
            return [
                (tally.ranks(of.effects, of.deviations, of.tolerances), int(of.irregular.sum()))
                for of in self.refit(picks)
            ]

        for found in in_order(run, stacks_of(draws, self.sample.stack_size), "resampling"):
            for ranks, count in found:
                tally.add(ranks)
                irregular += count
        if not tally.draws:
            raise self.refusals[0] if self.refusals else DataError("robustness.no_draw_allowed")
        return Overall(tally, irregular, draws - tally.draws)

    def _picked(self, picks: Picks, choice: str) -> Ints:
        if choice not in self.choices:
            return np.zeros(len(picks.numbers), np.intp)
        return picks.numbers[:, list(self.choices).index(choice)]

    def _standardised(
        self, picks: Picks, parts: list[tuple[Resampler, slice]]
    ) -> tuple[Standardised, Design]:
        drawn, m = self._picked(picks, "sample"), len(self.sample.design.names)
        slope, rounding, spans = np.ones((3, len(drawn), m))
        is_minmax = (np.array(self._values["scaling"]) == "minmax")[self._picked(picks, "scaling")]
        moments: list[Moments] = []
        for resampler, part in parts:
            # Draws that differ only in later choices share their moments.
            distinct, places = np.unique(drawn[part], return_inverse=True)
            repeats = picks.repeats[distinct]
            moments.append(resampler.moments(repeats).members(places))
            slope[part] = np.broadcast_to(resampler.slope(repeats), (len(distinct), m))[places]
            rounding[part] = resampler.study.design.rounding
            if is_minmax.any():
                spans[part] = np.ptp(resampler.extremes(repeats), axis=0)[places]

        def extremes(vectors: Floats) -> Floats:
            ends = np.zeros((2, *vectors.mT.shape[:-1]))
            for resampler, part in parts:
                if len(own := part.start + np.flatnonzero(is_minmax[part])):
                    ends[:, own] = resampler.score_extremes(picks.repeats[drawn[own]], vectors[own])
            return ends

        rounding[self._omitted[self._picked(picks, "indicators")]] = np.inf
        multipliers = picks.multipliers[self._picked(picks, "dimension_weights")]
        design = replace(
            self.sample.design,
            rounding=rounding,
            minmax=MinMax(np.zeros(m), spans, extremes, is_minmax[:, None])
            if is_minmax.any()
            else None,
            tree=_reweighted(self.sample.design.tree, iter(multipliers.T)),
        )
        return Standardised(stacked(moments), slope, design), design

    def _resampler(self, winsorize: float | str, missing: str) -> Resampler | None:
        study, rule = self.sample.fitted.study, None if winsorize == "none" else winsorize
        if (rule, missing) == (study.spec.winsorize, study.spec.missing):
            return self.sample.resampler
        spec = replace(study.dataset.spec, winsorize=rule, missing=missing)
        try:
            found = Resampler(prepare(study.dataset.replaced(spec=spec)), self.sample.drawn_rows)
            if np.isnan(found.deviations).any():
                raise DataError("robustness.rows_lost")
        except DataError as error:
            self.refusals.append(error)
            return None
        return found


def _reweighted(node: Node, multipliers: Iterator[Floats]) -> Node:
    weights = node.weights
    if weights is not None:
        weights = weights * np.column_stack([next(multipliers) for _ in weights])
        weights /= weights.sum(axis=1, keepdims=True)
    below = tuple(_reweighted(child, multipliers) for child in node.dimensions)
    return replace(node, weights=weights, dimensions=below)
