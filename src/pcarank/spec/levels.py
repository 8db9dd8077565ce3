"""The levels of a categorical or ordinal column, as a fit found them and a model keeps them."""

from typing import NamedTuple

from pcarank.spec.options import Column


class Level(NamedTuple):
    name: str
    code: float | None
    """The number that stands for it, if any does."""


class Levels(NamedTuple):
    column: Column
    levels: tuple[Level, ...]
    is_ordinal: bool

    @property
    def indicators(self) -> list[Column]:
        """The column itself, or a dummy for each level."""
        if self.is_ordinal:
            return [self.column]
        return [f"{self.column}={level.name}" for level in self.levels]
