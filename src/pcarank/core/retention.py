"""How many components to keep."""

from copy import copy
from functools import cached_property

import numpy as np

from pcarank.core.scatter import Scatter
from pcarank.core.signs import tied_with_next
from pcarank.support.arrays import Floats, Ints
from pcarank.support.parallel import in_order

Rule = int | float | str

_NULL = 1e-13
_FEWEST_DRAWS, _MOST_DRAWS = 20, 500
_PARALLEL_WORK = 3e8
_PARALLEL_CELLS = 500_000


class Spectrum:
    """The eigenvalues of a scatter, or of a stack of them, from `n_rows` rows."""

    def __init__(self, scatter: Scatter, n_rows: int, seed: int) -> None:
        self.scatter, self.n_rows, self._seed = scatter, n_rows, seed
        values, self.basis = scatter.eigen()
        # Centred rows span one dimension fewer than their number.
        values = values[..., : max(1, n_rows - (scatter.offset is None))]
        self.total: Floats = values.sum(axis=-1, keepdims=True)
        self.values: Floats = np.where(values > _NULL * self.total, values, 0.0)
        self.rank: Ints = (self.values > 0).sum(axis=-1)

    def members(self, chosen: Ints) -> "Spectrum":
        """Some spectra of a stack."""
        part = copy(self)
        part.scatter = self.scatter.members(chosen)
        part.basis, part.total = self.basis[chosen], self.total[chosen]
        part.values, part.rank = self.values[chosen], self.rank[chosen]
        return part

    @property
    def mean(self) -> float:
        return float(self.total[0]) / self.scatter.size

    def wanted(self, rule: Rule) -> int:
        """The number that a rule asks for on one spectrum, before `allowed` bounds it."""
        if rule == "parallel":
            return int(np.logical_and.accumulate(self.values > self.chance_values).sum())
        return rule if isinstance(rule, int) else int(self.wanted_by_each(rule))

    def wanted_by_each(self, rule: Rule) -> Ints:
        """Also for a stack, by any rule but parallel analysis."""
        values, total = self.values, self.total
        if isinstance(rule, int):
            found = np.full(self.rank.shape, min(rule, self.scatter.size))
        elif isinstance(rule, float):
            found = (np.cumsum(values, axis=-1) < (rule - 1e-12) * total).sum(axis=-1) + 1
        elif rule == "kaiser":
            found = (values > total / self.scatter.size * (1 + 1e-9)).sum(axis=-1)
        elif rule == "elbow":
            below = np.linspace(values[..., 0], values[..., -1], values.shape[-1], axis=-1) - values
            deepest = below.max(axis=-1, keepdims=True) - 1e-9 * values[..., :1]
            found = (below >= deepest).argmax(axis=-1) + 1
        else:
            found = self.rank
        return np.asarray(found, np.intp)

    def allowed(self, wanted: Ints | int) -> Ints:
        """At least 1, at most the rank, and widened so as not to split tied eigenvalues."""
        tied = tied_with_next(self.values)
        least = min(wanted, self.scatter.size) if isinstance(wanted, int) else wanted[..., None]
        goes_on = tied | (np.arange(1, tied.shape[-1] + 1) < least)
        kept: Ints = np.minimum(
            1 + np.logical_and.accumulate(goes_on, axis=-1).sum(axis=-1), self.rank
        )
        return kept

    def kept(self, rule: Rule) -> int:
        return int(self.allowed(self.wanted(rule)))

    @property
    def chance_is_cheap(self) -> bool:
        """Whether `chance_values` is known, or takes under about half a second."""
        known = "chance_values" in vars(self)
        return known or self._draw_work() * _FEWEST_DRAWS <= 10 * _PARALLEL_WORK

    @cached_property
    def chance_values(self) -> Floats:
        """The 95th percentile of each eigenvalue for independent normal data of this shape.

        Large matrices take fewer draws, as their eigenvalues vary far less.
        """
        m, freedom = self.scatter.size, self.n_rows - 1
        draws = int(np.clip(_PARALLEL_WORK / self._draw_work(), _FEWEST_DRAWS, _MOST_DRAWS))
        step = max(1, _PARALLEL_CELLS // (m * min(m, freedom)))
        sds = np.sqrt(np.sort(self.scatter.diagonal()))

        def simulate(first: int) -> Floats:
            random = np.random.default_rng([self._seed, first])
            return _chance_eigenvalues(random, min(step, draws - first), sds, freedom)

        simulated = np.concatenate(list(in_order(simulate, range(0, draws, step))))
        values = np.zeros(len(self.values))
        width = min(len(values), simulated.shape[1])
        values[:width] = np.quantile(simulated[:, :width], 0.95, axis=0)
        return values

    def _draw_work(self) -> float:
        m = self.scatter.size
        k = min(m, self.n_rows - 1)
        return float(m * k * (k + 1000))


def _chance_eigenvalues(
    random: np.random.Generator, draws: int, sds: Floats, freedom: int
) -> Floats:
    """Bartlett's decomposition gives a Wishart matrix at a cost that does not grow with n."""
    k = min(len(sds), freedom)
    root = np.tril(random.standard_normal((draws, len(sds), k)))
    diagonal = np.arange(k)
    root[:, diagonal, diagonal] = np.sqrt(random.chisquare(freedom - diagonal, (draws, k)))
    root *= (sds / np.sqrt(np.vecdot(root, root)))[..., None]
    return np.asarray(np.linalg.eigvalsh(root.mT @ root)[:, ::-1], dtype=np.float64)
