"""A stack of refits, whose members may differ in their method, components and indicators."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pcarank.core.components import Members
from pcarank.core.fit import Design, Standardised, needs_more, weigh
from pcarank.core.methods import METHODS, is_undetermined
from pcarank.core.retention import Spectrum
from pcarank.core.scatter import Scatter
from pcarank.core.tree import NodeName
from pcarank.support.arrays import Bools, Floats, Ints, Names

Wanted = Callable[[NodeName, Spectrum, Ints], Ints | int]
"""How many components to keep at a node, for the spectra of some members of the stack."""


class Refits(NamedTuple):
    coefficients: Floats
    lost_rank: Bools
    """Whether a stage's rank fell below its p, so that it kept fewer components."""
    tied: Bools
    """Whether tied eigenvalues widened a cut, or left the result to rounding."""


def refit(z: Standardised, design: Design, wanted: Wanted, methods: Names | None = None) -> Refits:
    """`methods` has one for each member, in place of the design's."""
    lost_rank, tied = np.zeros((2, len(z.varying)), dtype=bool)
    method_of = np.full(len(tied), design.method, object) if methods is None else methods
    designs = {method: replace(design, method=method) for method in sorted(set(method_of))}

    def solve_alike(stack: Ints, spectra: Spectrum, counts: Ints, members: Members) -> Floats:
        """For members with equally many varying columns."""
        kept, found = spectra.allowed(counts), np.empty(members.sign_guide.shape)
        lost_rank[stack] |= kept < counts
        for rotates in (False, True):
            own = {name: of for name, of in designs.items() if of.rotates == rotates}
            uses = {name: method_of[stack] == name for name in own}
            chosen = np.any([np.zeros(len(stack), bool), *uses.values()], axis=0)
            for p in range(kept.min(), spectra.rank.max() + 1):
                if not len(same := np.flatnonzero(chosen & (kept == p))):
                    continue
                some = Members(members.names, members.sign_guide[same])
                components = next(iter(own.values())).components(spectra.members(same), p, some)
                for name, method_design in own.items():
                    if (mine := uses[name][same]).any():
                        found[same[mine]] = METHODS[name](components)[mine]
                        kept[same] += mine & needs_more(components, method_design)
                        is_tied = is_undetermined(components, name) | (p > counts[same])
                        tied[stack[same]] |= mine & is_tied
        return found

    def solve(node: NodeName, scatter: Scatter, varying: Bools, members: Members) -> Floats:
        coefficients, sizes = varying.astype(np.float64), varying.sum(axis=1)
        lost_rank[:] |= (sizes < 2) & (sizes < varying.shape[1])
        for size in np.unique(sizes[sizes > 1]).tolist():
            stack = np.flatnonzero(sizes == size)
            columns = np.nonzero(varying[stack])[1].reshape(len(stack), size)
            spectra = Spectrum(scatter.members(stack).each(columns), z.n_rows, design.seed)
            counts = np.broadcast_to(wanted(node, spectra, stack), stack.shape)
            alike = Members(members.names[columns[0]], members.sign_guide[columns])
            coefficients[stack[:, None], columns] = solve_alike(stack, spectra, counts, alike)
        return coefficients

    return Refits(weigh(z, design, solve).coefficients, lost_rank, tied)
