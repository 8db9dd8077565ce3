"""Which column of an indicator sheet holds what."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pcarank.infer.indicator_sheet.cells import Row, is_direction, is_one_of

_KINDS = (
    *("numbered_level", "level", "indicator", "code", "direction"),
    *("per", "transform", "label", "unit", "definition", "weight"),
)
_DEPTHS = (
    "1|一|first|primary",
    "2|二|second",
    "3|三|third|tertiary",
    "4|四|fourth",
    "5|五",
    "[6-9六七八九]",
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
    numbered, named = found.pop("numbered_level"), found.pop("indicator")
    places = sorted([*numbered, *found.pop("level")])
    # Numbered levels take each other's places in order, as do a dimension and its subdimension.
    numbered.sort(key=lambda column: _depth(row.cells[column]))
    in_order = iter(numbered)
    levels = [next(in_order) if column in numbered else column for column in places]
    levels.sort(key=lambda column: row.cells[column].lower().count("sub") * (not numbered))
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


def _depth(header: str) -> int:
    found = re.search("|".join(f"({words})" for words in _DEPTHS), header, re.IGNORECASE)
    return found.lastindex or 0 if found else 0


def _are_alike(body: Sequence[Row], level: int, indicator: int) -> bool:
    names = [row.cell(level) for row in body if row.cell(indicator)]
    return all(names) and len(set(names)) == len(names)
