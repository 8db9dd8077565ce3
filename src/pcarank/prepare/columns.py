"""Which of a table's columns a study reads, and the indicators that they become."""

from dataclasses import dataclass

import numpy as np

from pcarank.load import Dataset
from pcarank.support.arrays import Floats, Ints, Names


@dataclass(frozen=True)
class Columns:
    positions: Ints
    """The numeric columns that are read."""
    names: Names
    """Of the indicators."""
    denominators: Names

    @classmethod
    def of(cls, dataset: Dataset) -> "Columns":
        roles, names = dataset.roles, dataset.table.names
        every = np.fromiter(names, object, len(names))
        denominators = np.array(list(dict.fromkeys(roles.denominators.values())), np.intp)
        positions = np.append(roles.indicators, denominators)
        return cls(positions, every[roles.indicators], every[denominators])

    def values(self, block: Floats, start: int, copy: bool) -> Floats:
        """The indicators, then the denominators, from a block that begins with `positions`."""
        values = block[:, : len(self.positions)]
        return np.array(values, order="F") if copy else values
