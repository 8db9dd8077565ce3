"""One line of a table of timings."""

from collections.abc import Callable
from typing import NamedTuple


class Case(NamedTuple):
    work: str
    beside: str
    ours: Callable[[], object]
    theirs: Callable[[], object]
    target: float | None = 2
    """How many times as fast ours is to be; below 1, how much slower than a baseline it may be."""
    floor: Callable[[], object] | None = None
    """The library calls that the work cannot do without, and nothing else."""


def size_of(table):
    return "{:,} × {:,}".format(*table.shape)
