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
        if isinstance(rule, int):
            return rule
        if isinstance(rule, float):
            return int((np.cumsum(self.values) < (rule - 1e-12) * self.total).sum()) + 1
        if rule == "kaiser":
            return int((self.values > self.mean * (1 + 1e-9)).sum())
        if rule == "elbow":
            below = np.linspace(self.values[0], self.values[-1], len(self.values)) - self.values
            return int((below >= below.max() - 1e-9 * self.values[0]).argmax()) + 1
        if rule == "parallel":
            return int(np.logical_and.accumulate(self.values > self.chance_values).sum())
        return int(self.rank)

    def allowed(self, wanted: int) -> Ints:
        """At least 1, at most the rank, and widened so as not to split tied eigenvalues."""
        wanted = max(wanted, 1)
        beyond = tied_with_next(self.values)[..., wanted - 1 :]
        widened = wanted + np.logical_and.accumulate(beyond, axis=-1).sum(axis=-1)
        kept: Ints = np.minimum(widened, self.rank)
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
