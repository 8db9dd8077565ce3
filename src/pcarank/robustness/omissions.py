"""What changes when one indicator, or one row, is left out."""

from dataclasses import replace

import numpy as np

from pcarank.core.fit import Standardised, fit
from pcarank.core.methods import to_weights
from pcarank.robustness.sample import Sample
from pcarank.support.arrays import Floats, Ints
from pcarank.support.parallel import in_order

MOST_INDICATORS = 100
MOST_UNITS = 300


def indicators_to_omit(sample: Sample) -> Ints:
    """The varying indicators or, of very many, the heaviest."""
    varying = np.flatnonzero(sample.fitted.z.varying)
    sizes = np.abs(sample.fitted.weighing.coefficients[varying])
    return np.sort(varying[np.argsort(-sizes, kind="stable")[:MOST_INDICATORS]])


def ranks_without(sample: Sample, indicator: int) -> Ints:
    """As if the indicator were excluded: the rule for the number of components applies anew."""
    rounding = sample.design.rounding.copy()
    rounding[indicator] = np.inf
    design = replace(sample.design, rounding=rounding, refuses_ties=False)
    z = Standardised(sample.fitted.study.moments, sample.fitted.slope, design)
    return sample.ranks_by(z, fit(z, design)[0].coefficients)


def units_to_omit(sample: Sample) -> Ints:
    """All units or, of very many, those farthest from the mean, which can move a fit most."""
    if len(sample.units) <= MOST_UNITS:
        return np.arange(len(sample.units))
    deviations, origin = sample.resampler.deviations, sample.resampler.origin
    fitted = sample.fitted
    mean, scale = fitted.study.moments.mean - origin, fitted.z.factor**2
    distances = np.einsum("ij,ij,j->i", deviations, deviations, scale)
    distances += mean**2 @ scale - 2 * deviations @ (mean * scale)
    if sample.weights is not None:
        distances *= sample.weights
    by_unit = np.bincount(sample.unit_of + 1, distances)[1:]
    return np.argsort(-by_unit, kind="stable")[:MOST_UNITS]


def weight_changes_without(sample: Sample, units: Ints) -> Floats:
    """Units × indicators: how each weight moves when the unit is left out of the fit."""

    def changes(first: int) -> Floats:
        omitted = units[first : first + sample.stack_size]
        repeats = np.ones((len(omitted), len(sample.units)), dtype=np.uint8)
        repeats[np.arange(len(omitted)), omitted] = 0
        refitted = to_weights(sample.refit(repeats)[1].coefficients)
        return refitted - to_weights(sample.fitted.weighing.coefficients)

    return np.concatenate(list(in_order(changes, range(0, len(units), sample.stack_size))))
