"""Settling what a solver leaves arbitrary: signs, and the basis and order of equal components."""

import numpy as np

from pcarank.support.arrays import Bools, Floats, Ints, Names

_ZERO = 1e-8
_TIED = 1e-9


def signs_by_sum(columns: Floats, guide: Floats, names: Names | None) -> tuple[Floats, Bools]:
    """The (..., 1, p) signs that orient (..., m, p) columns, and (..., p) whether it matters.

    A column's sum becomes positive or, if that is zero, the sum of its cubes; each entry counts
    by `guide`. Where both are zero either sign is as right, and the first entry, by name or else
    by position, becomes positive.
    """
    unit = columns / np.sqrt((columns * columns).sum(axis=-2, keepdims=True))
    decider = guide[..., None, :] @ unit
    has_sign = np.abs(decider) > _ZERO
    if has_sign.all():
        return np.sign(decider), has_sign[..., 0, :]
    cubes = guide[..., None, :] @ unit**3
    entries = unit if names is None else unit[..., _name_order(names), :]
    signs = signs_by_first_entry(np.concatenate([decider, cubes, entries], axis=-2))
    return signs, (has_sign | (np.abs(cubes) > _ZERO))[..., 0, :]


def signs_by_first_entry(columns: Floats) -> Floats:
    """The signs that make the first entry that is not zero positive."""
    first = (np.abs(columns) > _ZERO).argmax(axis=-2, keepdims=True)
    return np.where(np.take_along_axis(columns, first, axis=-2) < 0, -1.0, 1.0)


def tied_with_next(descending: Floats) -> Bools:
    """(..., k - 1): whether each value equals the next, up to rounding."""
    slack = _TIED * descending[..., :-1] + 1e-14 * descending[..., :1]
    return descending[..., :-1] - descending[..., 1:] <= slack


def settle_tied_bases(vectors: Floats, values: Floats, names: Names) -> Floats:
    """Give each space of tied eigenvalues a basis that depends only on it and on the names."""
    runs = _tied_runs(values)
    if not runs:
        return vectors
    vectors = vectors.copy()
    probe = _probe(names)
    for member, run in runs:
        space = vectors[member][:, run]
        vectors[member][:, run] = space @ np.linalg.eigh((space.T * probe) @ space)[1]
    return vectors


def order_by_variance(columns: Floats, variances: Floats, names: Names) -> Ints:
    """The (..., p) order of columns by falling variance; names decide between equals."""
    order = np.argsort(-variances, axis=-1)
    for member, run in _tied_runs(-np.sort(-variances, axis=-1)):
        equals = order[member][run]
        order[member][run] = equals[np.argsort(_probe(names) @ columns[member][:, equals] ** 2)]
    return order


def _tied_runs(descending: Floats) -> list[tuple[tuple[int, ...], slice]]:
    """Each run of equal values, with the index of its member of the stack."""
    tied = tied_with_next(descending)
    if not tied.any():
        return []
    edges = np.argwhere(np.diff(tied, prepend=False, append=False, axis=-1)).tolist()
    return [
        (tuple(start[:-1]), slice(start[-1], end[-1] + 1))
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]


def _probe(names: Names) -> Floats:
    """A number per indicator that rises with its name, unevenly so as to break any symmetry."""
    return np.asarray(np.sqrt(np.argsort(_name_order(names)) + np.pi))


def _name_order(names: Names) -> Ints:
    return np.argsort(names.astype(str), kind="stable")
