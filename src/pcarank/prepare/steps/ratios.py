"""Dividing indicators by other columns, such as population."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from pcarank.messages import Text
from pcarank.prepare.cells import refuse
from pcarank.prepare.steps.base import Step, Values
from pcarank.support.arrays import Floats, Names


@dataclass(frozen=True)
class Ratios(Step):
    name = option = "per"

    denominator_of: Mapping[int, int] = field(default_factory=dict)
    """By indicator, the block's column that it is divided by."""
    count: int = 0
    """Of the indicators, which the denominators follow."""

    @classmethod
    def fitted(cls, values: Values) -> Self | None:
        names, columns = values.dataset.table.names, values.steps.columns
        per = {names[p]: names[of] for p, of in values.dataset.roles.denominators.items()}
        count = len(columns.names)
        place = {name: count + number for number, name in enumerate(columns.denominators)}
        found = {
            j: place[per[name]]
            for j, name in enumerate(columns.names if per else ())
            if name in per
        }
        return cls(found, count) if found else None

    def apply(self, block: Floats, start: int) -> None:
        denominators = block[:, self.count :]
        refuse(denominators == 0, denominators, start, "steps.zero_denominator", self.count)
        with np.errstate(over="ignore"):
            for column, denominator in self.denominator_of.items():
                block[:, column] /= block[:, denominator]

    def describe(self, labels: Names) -> Iterator[Text]:
        yield Text("report_steps.per", count=len(self.denominator_of))

    @classmethod
    def restored(cls, saved: Mapping[str, Any], count: int) -> Self:
        return cls()

    def bound(self, values: Values) -> Self | None:
        return self.fitted(values)
