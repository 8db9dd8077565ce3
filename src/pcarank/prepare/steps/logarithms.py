"""Taking logarithms of indicators."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pcarank.messages import Text
from pcarank.prepare.cells import refuse
from pcarank.prepare.numbering import Numbering
from pcarank.prepare.steps.base import Step, Values
from pcarank.support.arrays import Floats, Names

_FUNCTION_AND_BOUND = {"log": (np.log, 0), "log1p": (np.log1p, -1)}


@dataclass(frozen=True)
class Logarithms(Step):
    name = option = "transform"

    kinds: tuple[str, ...]
    """Per indicator: log, log1p or none."""

    @classmethod
    def fitted(cls, values: Values) -> Self | None:
        if not (asked := values.dataset.spec.transform):
            return None
        numbering, kinds = (
            Numbering(values.dataset.table, values.steps.columns),
            ["none"] * len(values.names),
        )
        for name, kind in asked.items():
            for number in numbering.of([name], "transform"):
                kinds[number] = kind
        return cls(tuple(kinds)) if set(kinds) != {"none"} else None

    def apply(self, block: Floats, start: int) -> None:
        for number, kind in enumerate(self.kinds):
            if kind != "none":
                (function, bound), column = _FUNCTION_AND_BOUND[kind], block[:, number, None]
                refuse(column <= bound, column, start, f"steps.outside_{kind}", number)
                function(column, out=column)

    def describe(self, labels: Names) -> Iterator[Text]:
        for kind in _FUNCTION_AND_BOUND:
            if len(chosen := labels[np.array(self.kinds) == kind]):
                yield Text(f"report_steps.{kind}", names=list(chosen))

    def saved(self) -> dict[str, Any]:
        return {"functions": self.kinds}

    @classmethod
    def restored(cls, saved: Mapping[str, Any], count: int) -> Self:
        kinds = tuple(saved["functions"])
        if len(kinds) != count or not set(kinds) <= {"none", *_FUNCTION_AND_BOUND}:
            raise ValueError("'functions' is not valid")
        return cls(kinds)
