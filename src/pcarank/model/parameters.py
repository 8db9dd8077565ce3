"""The few vectors that turn a row into a score."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pcarank.prepare.directions import Directions
from pcarank.prepare.projection import Projection, Standardiser
from pcarank.prepare.steps import Steps
from pcarank.spec import Column
from pcarank.support.arrays import Bools, Floats


@dataclass(frozen=True)
class Parameters:
    """Vectors hold one entry per indicator; means and sds are of the values made larger-better."""

    names: tuple[Column, ...]
    directions: Directions
    max_distance: Floats
    """The largest distance of each indicator with a target, at fit time."""
    means: Floats
    sds: Floats
    """0 for a constant indicator."""
    scaled: Bools
    centred: Bools
    coefficients: Floats
    dimensions: Mapping[str, Floats]
    """The coefficients of each dimension's own score."""
    intercepts: Floats
    """The score, and then each dimension's, where every z is 0."""

    def standardiser(self, steps: Steps) -> Standardiser:
        slope, varying = self.directions.slope(self.max_distance), self.sds > 0
        centre = (self.means * (self.centred | ~varying) - self.directions.intercept()) / slope
        divisor = np.where(varying & self.scaled, self.sds, 1)
        return Standardiser(
            steps, self.directions, centre, slope * varying / divisor, self.sds / divisor
        )

    def projection(self, steps: Steps) -> Projection:
        """Gives the score, then each dimension's."""
        vectors = np.array([self.coefficients, *self.dimensions.values()]).T
        return Projection(self.standardiser(steps), vectors, self.intercepts)
