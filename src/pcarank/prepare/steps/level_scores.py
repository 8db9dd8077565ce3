"""Giving each level of an ordinal or yes/no indicator its place on a normal variable."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from pcarank.core.polychoric import Discrete, level_scores
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.prepare.numbering import directions_of
from pcarank.prepare.steps.base import Step, Values, extremes_of, stored_numbers, widest
from pcarank.prepare.steps.two_valued import two_valued
from pcarank.support.arrays import Floats, Names

MOST_LEVELS = 3000


@dataclass(frozen=True)
class LevelScores(Step):
    """A value between two levels, as a filled one may be, gets a score between theirs."""

    name, option, is_scaling = "level-scores", "correlation", True

    levels: Mapping[int, Floats]
    scores: Mapping[int, Floats]

    @classmethod
    def fitted(cls, values: Values) -> Self | None:
        if values.dataset.spec.correlation != "polychoric":
            return None
        discrete = Discrete(_levels(values), len(values.names))
        if not discrete.levels:
            raise DataError("categories.nothing_discrete")
        if (size := int(discrete.sizes.sum())) > MOST_LEVELS:
            raise DataError("categories.too_many_for_polychoric", count=size, limit=MOST_LEVELS)
        totals = values.reduce_fitted(partial(_totals, discrete), operator.add)
        levels, scores = {}, {}
        for j, own in discrete.levels.items():
            weights = totals[discrete.starts[j] :][: len(own)]
            if (used := weights > 0).sum() > 1:
                levels[j], scores[j] = own[used], level_scores(weights[used] / weights.sum())
        return cls(levels, scores)

    def apply(self, block: Floats, start: int) -> None:
        for j, levels in self.levels.items():
            block[:, j] = np.interp(block[:, j], levels, self.scores[j])

    def describe(self, labels: Names) -> Iterator[Text]:
        yield Text("report_steps.level_scores", names=list(labels[list(self.levels)]))

    def saved(self) -> dict[str, Any]:
        return {
            "indicators": [
                {"number": j, "levels": levels.tolist(), "scores": self.scores[j].tolist()}
                for j, levels in self.levels.items()
            ]
        }

    @classmethod
    def restored(cls, saved: Mapping[str, Any], count: int) -> Self:
        entries = {entry["number"]: entry for entry in saved["indicators"]}
        if not set(entries) <= set(range(count)) or not all(e["levels"] for e in entries.values()):
            raise ValueError("'levels' is not valid")
        levels, scores = (
            {int(j): stored_numbers(e[key], len(e["levels"])) for j, e in entries.items()}
            for key in ("levels", "scores")
        )
        return cls(levels, scores)


def _levels(values: Values) -> dict[int, Floats]:
    """An indicator with a target is its distance from that, which is not a cut of anything."""
    columns, found = values.steps.columns, {}
    if (is_binary := two_valued(values)).any():
        ends = values.reduce_fitted(_extremes, widest)
        found = {j: ends[:, j] for j in np.flatnonzero(is_binary & (ends[0] < ends[1])).tolist()}
    found |= {j: np.arange(1.0, count + 1) for j, count in columns.ordinal_sizes.items()}
    targets = directions_of(values.dataset, columns).has_target
    return {j: levels for j, levels in sorted(found.items()) if j not in targets}


def _extremes(values: Floats, weights: Floats | None, start: int) -> Floats:
    return extremes_of(values)


def _totals(discrete: Discrete, values: Floats, weights: Floats | None, start: int) -> Floats:
    return (np.ones(len(values)) if weights is None else weights) @ discrete.expanded(values)
