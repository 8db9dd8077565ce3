"""A covariance matrix, held whole or, for a table wider than it is tall, through its rows."""

from dataclasses import dataclass

import numpy as np

from pcarank.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True, slots=True)
class Scatter:
    """The (..., m, m) matrix S itself or, if `is_factored`, an (..., n, m) array Y with YᵀY = S."""

    array: Floats
    is_factored: bool = False
    offset: Floats | None = None
    """Where a convention leaves columns uncentred, S + offset offsetᵀ is what is decomposed."""

    @property
    def size(self) -> int:
        return int(self.array.shape[-1])

    def diagonal(self) -> Floats:
        if self.is_factored:
            squares: Floats = np.einsum("...ij,...ij->...j", self.array, self.array)
            return squares
        return np.diagonal(self.array, axis1=-2, axis2=-1)

    def sums_of_squares(self) -> Floats:
        """The diagonal of what is decomposed, which has the offset too."""
        return self.diagonal() + (0 if self.offset is None else self.offset**2)

    def dense(self) -> Floats:
        return self.array.mT @ self.array if self.is_factored else self.array

    def times(self, vectors: Floats) -> Floats:
        """S times (..., m, k) vectors."""
        return self.array.mT @ (self.array @ vectors) if self.is_factored else self.array @ vectors

    def scaled(self, factors: Floats) -> "Scatter":
        """The scatter after each column is multiplied by its factor."""
        array = self.array * factors[..., None, :]
        if not self.is_factored:
            array *= factors[..., :, None]
        return Scatter(array, self.is_factored)

    def correlation(self) -> "Scatter":
        return self.scaled(1 / np.sqrt(self.diagonal()))

    def columns(self, chosen: Ints) -> "Scatter":
        array = self.array[..., chosen]
        offset = None if self.offset is None else self.offset[..., chosen]
        return Scatter(
            array if self.is_factored else array[..., chosen, :], self.is_factored, offset
        )

    def each(self, columns: Ints) -> "Scatter":
        """Of a stack, with (stack, k) columns chosen for each member."""
        if columns.shape[1] == self.size:
            return self
        array = np.take_along_axis(self.array, columns[:, None, :], axis=2)
        if not self.is_factored:
            array = np.take_along_axis(array, columns[:, :, None], axis=1)
        offset = None if self.offset is None else np.take_along_axis(self.offset, columns, axis=1)
        return Scatter(array, self.is_factored, offset)

    def where(self, kept: Bools) -> "Scatter":
        return self if kept.all() else self.columns(np.flatnonzero(kept))

    def members(self, chosen: Ints) -> "Scatter":
        """Some matrices of a stack."""
        offset = None if self.offset is None else self.offset[chosen]
        return Scatter(self.array[chosen], self.is_factored, offset)

    def eigen(self) -> tuple[Floats, Floats]:
        """Descending eigenvalues, and a basis that `eigenvectors` turns into their vectors."""
        if self.offset is not None:
            return self._with_offset(self.offset).eigen()
        if self._through_gram():
            values, basis = np.linalg.eigh(self.array @ self.array.mT)
            # Centring takes one dimension from the rows.
            values, basis = values[..., 1:], basis[..., 1:]
        else:
            values, basis = np.linalg.eigh(self.dense())
        return values[..., ::-1], basis[..., ::-1]

    def eigenvectors(self, basis: Floats) -> Floats:
        """Unit eigenvectors for some columns of the basis that `eigen` gave."""
        if self.offset is not None:
            return self._with_offset(self.offset).eigenvectors(basis)
        if not self._through_gram():
            return basis
        vectors = np.ascontiguousarray(basis.mT) @ self.array
        vectors /= np.sqrt(np.vecdot(vectors, vectors))[..., None]
        return vectors.mT

    def _with_offset(self, offset: Floats) -> "Scatter":
        if self.is_factored:
            return Scatter(
                np.concatenate([self.array, offset[..., None, :]], axis=-2), is_factored=True
            )
        return Scatter(self.array + offset[..., :, None] * offset[..., None, :])

    def _through_gram(self) -> bool:
        return self.is_factored and self.array.shape[-2] < self.size
