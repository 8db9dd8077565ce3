"""The kept components of a spectrum: oriented, and rotated when first asked for."""

from typing import NamedTuple

import numpy as np

from pcarank.core.conventions import Convention
from pcarank.core.retention import Spectrum
from pcarank.core.rotation import varimax, varimax_as_in_r
from pcarank.core.signs import (
    order_by_variance,
    settle_tied_bases,
    signs_by_first_entry,
    signs_by_sum,
)
from pcarank.support.arrays import Bools, Floats, Names


class Rotated(NamedTuple):
    matrix: Floats
    """What the weights come from: the rotated loadings, or by convention rotated eigenvectors."""
    rotation: Floats
    variances: Floats
    has_sign: Bools


class Members(NamedTuple):
    """The indicators or dimensions of one analysis."""

    names: Names
    sign_guide: Floats
    """How much each counts towards a component's sign: 0 for one with no direction."""

    def where(self, kept: Bools) -> "Members":
        return Members(self.names[kept], self.sign_guide[kept])


class Components:
    """The first p components. Arrays are (..., m, p), or (..., p) for values per component."""

    def __init__(
        self, spectrum: Spectrum, p: int, members: Members, convention: Convention, rotate: bool
    ) -> None:
        self.spectrum, self.p, self.convention = spectrum, p, convention
        self.names, self.sign_guide = members
        self.is_rotated = rotate and p > 1
        self.values = spectrum.values[..., :p]
        vectors = spectrum.scatter.eigenvectors(spectrum.basis[..., :p])
        vectors = settle_tied_bases(vectors, self.values, self.names)
        signs, self._has_sign = self._signs(vectors)
        self.eigenvectors = vectors * (
            signs_by_first_entry(vectors) if convention.first_entry_signs else signs
        )
        self.loadings: Floats = self.eigenvectors * np.sqrt(self.values)[..., None, :]
        self._rotated: Rotated | None = None

    @property
    def rotated(self) -> Rotated:
        # Not a cached_property: before Python 3.12 its lock lets one thread rotate at a time.
        self._rotated = self._rotated or self._rotate()
        return self._rotated

    @property
    def has_sign(self) -> Bools:
        """Whether the directions settle each component's sign, after any rotation."""
        return self.rotated.has_sign

    @property
    def score_coefficients(self) -> Floats:
        """b (bᵀb)⁻¹, which is U Λ^-½ T: times Z, it gives scores of unit variance."""
        unrotated: Floats = self.eigenvectors / np.sqrt(self.values)[..., None, :]
        return unrotated @ self.rotated.rotation

    def _rotate(self) -> Rotated:
        as_in_r = self.convention.rotates_eigenvectors_as_in_r
        source = self.eigenvectors if as_in_r else self.loadings
        if not self.is_rotated:
            return Rotated(source, np.eye(self.p), self.values, self._has_sign)
        rotation = varimax_as_in_r(source) if as_in_r else varimax(source)
        variances = (self.values[..., None, :] @ (rotation * rotation))[..., 0, :]
        if not as_in_r:
            order = order_by_variance(source @ rotation, variances, self.names)
            rotation = rotation @ np.eye(self.p)[order].mT
            variances = -np.sort(-variances, axis=-1)
        matrix = source @ rotation
        signs, has_sign = self._signs(matrix)
        return Rotated(matrix * signs, rotation * signs, variances, has_sign)

    def _signs(self, columns: Floats) -> tuple[Floats, Bools]:
        # Names may settle only what no score depends on.
        names = self.names if self.convention.omits_unsigned else None
        return signs_by_sum(columns, self.sign_guide, names)
