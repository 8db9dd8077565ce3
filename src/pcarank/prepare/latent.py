"""The pass over the rows that polychoric correlations need."""

from functools import partial

from pcarank.core.moments import Moments, moments_of
from pcarank.core.polychoric import Discrete, Latent, latent_correlation
from pcarank.prepare.directions import Directions
from pcarank.prepare.steps import Values
from pcarank.prepare.steps.level_scores import LevelScores
from pcarank.support.arrays import Floats


def discrete_of(values: Values) -> Discrete | None:
    steps = (step for step in values.steps.each if isinstance(step, LevelScores))
    return next((Discrete(step.scores, len(values.names)) for step in steps), None)


def latent_of(values: Values, directions: Directions, discrete: Discrete) -> Latent:
    moments = values.reduce_fitted(partial(_moments, directions, discrete), _merged)
    assert moments is not None
    return latent_correlation(moments, discrete)


def _moments(
    directions: Directions, discrete: Discrete, values: Floats, weights: Floats | None, start: int
) -> Moments | None:
    rows = discrete.expanded(directions.with_distances(values))
    return moments_of(rows, weights) if len(rows) else None


def _merged(first: Moments | None, second: Moments | None) -> Moments | None:
    return first.merge(second) if first and second else first or second
