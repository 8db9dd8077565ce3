"""Making larger mean better.

A target or an interval turns x into its distance d. All that remains, the sign of a cost and
1 − d / max d, is a slope and an intercept, which apply to the moments rather than to the rows.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pcarank.spec import Direction
from pcarank.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Directions:
    given: Mapping[int, Direction]
    """By the indicator's number; one that is not here is a benefit."""
    signs: Floats
    has_target: Ints
    """The indicators that are best at a target or within an interval."""
    low: Floats
    high: Floats

    @classmethod
    def of(cls, given: Mapping[int, Direction], count: int) -> "Directions":
        signs = np.ones(count)
        bands = {}
        for number, direction in sorted(given.items()):
            signs[number] = 1 if direction == "+" else -1
            if not isinstance(direction, str):
                bands[number] = direction if isinstance(direction, tuple) else (direction,) * 2
        low, high = np.array(list(bands.values())).reshape(-1, 2).T
        return cls(given, signs, np.array(list(bands), dtype=np.intp), low, high)

    def with_distances(self, block: Floats) -> Floats:
        if not len(self.has_target):
            return block
        block = block.copy(order="K")
        values = block[:, self.has_target]
        block[:, self.has_target] = np.maximum(np.maximum(self.low - values, values - self.high), 0)
        return block

    def slope(self, max_distance: Floats) -> Floats:
        """(..., m), from the (..., targets) largest distances at fit time."""
        if not len(self.has_target):
            return self.signs
        slope = np.tile(self.signs, (*max_distance.shape[:-1], 1))
        slope[..., self.has_target] /= np.where(max_distance > 0, max_distance, 1)
        return slope

    def intercept(self) -> Floats:
        intercept = np.zeros(len(self.signs))
        intercept[self.has_target] = 1
        return intercept
