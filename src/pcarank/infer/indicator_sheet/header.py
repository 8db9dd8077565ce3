"""Which column of an indicator sheet holds what."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pcarank.infer.indicator_sheet.cells import Row, is_direction, is_one_of

_KINDS = (
    *("numbered_level", "level", "indicator", "code", "direction"),
    *("per", "transform", "label", "unit", "definition", "weight"),
)
_REMARK = re.compile(r"[(（].*[)）]\s*$|\s+[A-Z]$|(?<=[^\0-\x7f])[A-Z]$", re.DOTALL)


class Header(NamedTuple):
    levels: Sequence[int]
    """Outermost first."""
    indicator: int
    others: Mapping[str, int]

    @property
    def size(self) -> int:
        return len(self.levels) + 1 + len(self.others)


def header_of(row: Row, body: Sequence[Row] = ()) -> Header | None:
    """`body` shows whether a column such as 类型 holds directions."""
    found: dict[str, list[int]] = {kind: [] for kind in _KINDS}
    for column, typed in enumerate(row.cells):
        cell = _REMARK.sub("", typed)
        below = [text for other in body if (text := other.cell(column))]
        if (
            below
            and is_one_of("maybe_direction", cell)
            and 2 * sum(map(is_direction, below)) > len(below)
        ):
            found["direction"].append(column)
        elif kind := next((kind for kind in _KINDS if cell and is_one_of(kind, cell)), None):
            found[kind].append(column)
    numbered = found.pop("numbered_level")
    levels, named = sorted([*numbered, *found.pop("level")]), found.pop("indicator")
    if not named and levels and (levels[-1] in numbered or not (found["code"] or found["label"])):
        named = [levels.pop()]
    elif len(named) == 1 and len(numbered) > 1 and _are_alike(body, numbered[-1], named[0]):
        # The last level has a row for each indicator, so it is what reports call it.
        found["label"].append(numbered[-1])
        levels.remove(numbered[-1])
    named = named or found.pop("code", []) or found.pop("label", [])
    if not named:
        return None
    if named[1:] and not found.get("code"):
        found["code"] = named[1:]
    return Header(
        levels, named[0], {kind: columns[0] for kind, columns in found.items() if columns}
    )


def _are_alike(body: Sequence[Row], level: int, indicator: int) -> bool:
    names = [row.cell(level) for row in body if row.cell(indicator)]
    return all(names) and len(set(names)) == len(names)
