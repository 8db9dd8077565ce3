"""The named levels of a pandas index: they label rows, and are never indicators."""

from dataclasses import replace
from typing import Any

import pandas as pd

from pcarank.prepare.names import folded, may_be_period_header
from pcarank.spec import Column, Spec


def named_levels_as_columns(data: Any, *names: Column | None) -> Any:
    """A frame whose index has several levels, or is among `names`, with it as columns."""
    levels = _named_levels(data)
    wanted = {folded(name) for name in names if name is not None} if levels else set()
    if len(levels) > 1 or wanted.intersection(map(folded, levels)):
        return data.reset_index(levels)
    return data


def with_roles_of_levels(data: Any, spec: Spec) -> Spec:
    """Of several levels, one gives the period and one names the rows, unless options say else."""
    levels = _named_levels(data)
    if len(levels) < 2:
        return spec
    given = {folded(name) for name in (spec.id, spec.time, *(spec.columns or ()), *spec.directions)}
    free = {name: data.index.unique(name) for name in levels if folded(name) not in given}
    time = spec.time
    if time is None:
        timelike = [n for n, of in free.items() if may_be_period_header(n) or of.dtype.kind == "M"]
        # (unit, number) is how panels are usually indexed.
        numbered = levels[-1] in free and free[levels[-1]].dtype.kind in "iuf"
        if not timelike and numbered and len(free[levels[-1]]) < len(data):
            timelike = levels[-1:]
        time = timelike[0] if timelike else None
        free.pop(time, None)
    unit = max(free, key=lambda n: len(free[n])) if spec.id is None and free else spec.id
    free.pop(unit, None)
    return replace(spec, id=unit, time=time, exclude=(*spec.exclude, *free))


def _named_levels(data: Any) -> list[Column]:
    if not isinstance(data, pd.DataFrame):
        return []
    return [name for name in data.index.names if name is not None and name not in data.columns]
