"""Which of a table's columns a study reads, and the indicators that they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcarank.load import Dataset
from pcarank.spec.levels import Levels
from pcarank.support.arrays import Bools, Floats, Ints, Names


@dataclass(frozen=True)
class Columns:
    positions: Ints
    """The numeric columns that are read."""
    names: Names
    """Of the indicators."""
    denominators: Names
    levels: Sequence[Levels]

    @classmethod
    def of(cls, dataset: Dataset, levels: Sequence[Levels]) -> "Columns":
        """For a dataset that was encoded by `levels`."""
        roles, names = dataset.roles, dataset.table.names
        every = np.fromiter(names, object, len(names))
        denominators = np.array(list(dict.fromkeys(roles.denominators.values())), np.intp)
        positions = np.append(roles.indicators, denominators)
        return cls(positions, every[roles.indicators], every[denominators], levels)

    @cached_property
    def sources(self) -> Names:
        """The column that each indicator comes from, which for a dummy has another name."""
        if not self.levels:
            return self.names
        column_of = {name: of.column for of in self.levels for name in of.indicators}
        return np.fromiter((column_of.get(n, n) for n in self.names), object, len(self.names))

    @cached_property
    def is_dummy(self) -> Bools:
        return (
            np.asarray(self.sources != self.names)
            if self.levels
            else np.zeros(len(self.names), bool)
        )

    @cached_property
    def is_first(self) -> Bools:
        """Of its column. A missing category is one missing value, not one for each dummy."""
        repeats: Bools = np.append(False, self.sources[1:] == self.sources[:-1])
        return ~repeats

    @cached_property
    def ordinal_sizes(self) -> dict[int, int]:
        """The number of levels, by indicator."""
        sizes = {of.column: len(of.levels) for of in self.levels if of.is_ordinal}
        return {
            j: sizes[name] for j, name in enumerate(self.names if sizes else ()) if name in sizes
        }

    def values(self, block: Floats, copy: bool) -> Floats:
        """The indicators, then the denominators, from a block that begins with `positions`."""
        values = block[:, : len(self.positions)]
        return np.array(values, order="F") if copy else values
