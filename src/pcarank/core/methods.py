"""The methods. Each turns kept components into one (..., m) vector of coefficients."""

from collections.abc import Callable

import numpy as np

from pcarank.core.components import Components
from pcarank.core.signs import tied_with_next
from pcarank.spec import BLENDING_METHODS
from pcarank.support.arrays import Bools, Floats


def _absolute(components: Components) -> Floats:
    shares = component_shares(components, "abs")
    return to_weights(_blend(np.abs(components.rotated.matrix), shares))


def _squared(components: Components) -> Floats:
    shares = component_shares(components, "squared")
    return to_weights(_blend(components.rotated.matrix**2, shares))


def _oecd(components: Components) -> Floats:
    return to_weights((components.rotated.matrix**2).max(axis=-1))


def _composite(components: Components) -> Floats:
    return _blend(components.eigenvectors, component_shares(components, "composite"))


def _factor(components: Components) -> Floats:
    return _blend(components.score_coefficients, component_shares(components, "factor"))


def _sum(components: Components) -> Floats:
    return _blend(components.score_coefficients, component_shares(components, "sum"))


def _equal(components: Components) -> Floats:
    return to_weights(np.ones(components.eigenvectors.shape[:-1]))


METHODS: dict[str, Callable[[Components], Floats]] = {
    "abs": _absolute,
    "squared": _squared,
    "oecd": _oecd,
    "composite": _composite,
    "factor": _factor,
    "sum": _sum,
    "equal": _equal,
}
COMPARED_METHODS = ("abs", "squared", "oecd", "composite", "factor")
"""Those that the robustness checks set beside any study's own."""


def component_shares(components: Components, method: str) -> Floats:
    """How much each kept component counts, in the methods that blend components."""
    shares = _shares(components, method)
    if method in BLENDING_METHODS and components.convention.omits_unsigned:
        return shares * components.has_sign
    return shares


def _shares(components: Components, method: str) -> Floats:
    convention = components.convention
    if method == "sum":
        return np.ones_like(components.values)
    if method == "composite" and convention.composite_over_all_components:
        return components.values / components.spectrum.total
    unrotated = (
        convention.factor_by_unrotated_shares
        if method == "factor"
        else convention.weighs_by_unrotated_shares
    )
    return to_weights(components.values if unrotated else components.rotated.variances)


def is_undetermined(components: Components, method: str) -> Bools:
    """Whether tied eigenvalues leave the coefficients to the solver's whim.

    Rotation settles a tied space, and a sum of squares is the same in every basis of it.
    """
    tied: Bools = np.asarray(tied_with_next(components.values).any(axis=-1))
    return tied & (not components.is_rotated and method not in ("squared", "equal"))


def to_weights(coefficients: Floats) -> Floats:
    """Scaled so that the absolute values sum to 1."""
    total = np.abs(coefficients).sum(axis=-1, keepdims=True)
    weights: Floats = coefficients / np.maximum(total, np.finfo(float).tiny)
    return weights


def _blend(columns: Floats, shares: Floats) -> Floats:
    return (columns @ shares[..., None])[..., 0]
