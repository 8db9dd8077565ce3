"""A study as a tree. Each node weighs its children; a flat study is one node."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pcarank.support.arrays import Bools, Floats, Ints, Names

NodeName = str | None
"""A dimension's name, or `ROOT`."""
ROOT = None


@dataclass(frozen=True)
class Node:
    name: NodeName
    columns: Ints
    """The indicators directly below it. They come before `dimensions` among its children."""
    dimensions: tuple["Node", ...] = ()
    weights: Floats | None = None
    """Of its children, where they are given."""

    def child_names(self, indicators: Names) -> Names:
        below = np.array([node.name for node in self.dimensions], dtype=object)
        return np.concatenate([indicators[self.columns], below])

    def leaves(self) -> Ints:
        """All the indicators below it, dimension by dimension."""
        return np.concatenate([self.columns, *(node.leaves() for node in self.dimensions)])

    def walk(self, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "Node"]]:
        """This node and each below it, parents first, with the names that lead to it."""
        path = above if self.name is ROOT else (*above, self.name)
        yield path, self
        for node in self.dimensions:
            yield from node.walk(path)


class NodeScore(NamedTuple):
    """A node's score is Σ (coefficient × scaled indicator + offset), over all m indicators."""

    coefficients: Floats
    offsets: Floats
    """0 unless a dimension's lowest score was subtracted, which its indicators share."""
    local: Floats
    """(..., children): the coefficients that it put on its children."""


class MinMax(NamedTuple):
    """u = (value − worst) / span, with both taken over the rows of the fit.

    A refit needs only ranks, so there any typical row may stand for the worst.
    """

    worst: Floats
    spans: Floats
    extremes: Callable[[Floats], Floats]
    """The (2, ..., k) lowest and highest of (value − worst) times (..., m, k) vectors."""
    applies: Bools | bool = True
    """(stack, 1), where only some members of a stack are scaled so."""
