"""An indicator sheet once it is read, and the options that it amounts to for a table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pcarank.messages import Text
from pcarank.messages.errors import DataError, error_source, suggestion
from pcarank.messages.notes import Note
from pcarank.spec.decisions import Decision, Decisions
from pcarank.spec.hierarchy import branches, check_weights, checked_dimensions, nested
from pcarank.spec.names import ColumnFinder, folded
from pcarank.spec.options import Column, Direction, Spec

_CODE = re.compile(r"[A-Za-z]\d+")


@dataclass(frozen=True)
class Entry:
    """One indicator's row."""

    place: Text
    name: str
    path: tuple[str, ...] = ()
    """The dimensions above it, outermost first."""
    direction: Direction | None = None
    per: str = ""
    transform: str = ""
    label: str = ""
    unit: str = ""
    definition: str = ""
    aliases: tuple[str, ...] = ()
    """What else the row calls it, such as its code, which the data may use for a header."""

    @property
    def spellings(self) -> list[str]:
        """What the data may call it, the likeliest first."""
        names = [self.name, *[f"{self.name}({self.unit})"] * bool(self.unit), *self.aliases]
        parts = (part for name in names for part in _name_and_remark(name))
        return list(dict.fromkeys(filter(None, [*names, *parts, self.label])))


@dataclass(frozen=True)
class IndicatorSheet:
    entries: tuple[Entry, ...]
    dimension_weights: Mapping[str, float] = field(default_factory=dict)
    dimension_labels: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    source: str | None = None
    paths: tuple[Path, ...] = ()

    @property
    def names(self) -> list[str]:
        """All that may name a column of the data."""
        return [name for entry in self.entries for name in (*entry.spellings, entry.per) if name]

    @property
    def decisions(self) -> Decisions:
        remarks = (Decision(note.code, True, note) for note in self.notes)
        return (Decision("indicators", self.source), *remarks)

    def applied(self, spec: Spec, names: Sequence[Column]) -> Spec:
        """`spec`, filled in for a table with these columns. What it gives itself stands."""
        finder = ColumnFinder(names)
        with error_source(self.source):
            entries = self._by_column(finder, names)
            per = {c: _find(e, [e.per], finder, names) for c, e in entries.items() if e.per}

        def columns_of(option: str, given: Any) -> list[Column]:
            return [names[position] for position in finder.find_all(given, option)]

        columns = list(entries)
        if spec.columns is not None or spec.dimensions:
            option = "dimensions" if spec.columns is None else "columns"
            columns = columns_of(option, spec.columns or spec.dimension_members)
        excluded = set(columns_of("exclude", spec.exclude))
        kept = {c: entries[c] for c in columns if c in entries and c not in excluded}
        dimensions = spec.dimensions or _nested(kept)
        known = {branch.name for branch in branches(dimensions)}
        weights = {} if spec.dimensions else self.dimension_weights
        weights = {n: w for n, w in weights.items() if n in known} | dict(spec.dimension_weights)
        check_weights(dimensions, weights)

        categorical = columns_of("categorical", spec.categorical)
        stated: dict[str, Mapping[Column, Any]] = {
            "directions": {c: e.direction for c, e in kept.items() if c not in categorical},
            "per": {c: per[c] for c in kept if c in per},
            "transform": {c: e.transform for c, e in kept.items()},
            "labels": {c: e.label for c, e in kept.items()},
            "units": {c: e.unit for c, e in kept.items()},
            "definitions": {c: e.definition for c, e in kept.items()},
        }
        merged: dict[str, Any] = {}
        for option, own in stated.items():
            given = getattr(spec, option)
            overridden = {names[at] for name in given if (at := finder.get(name)) is not None}
            merged[option] = {
                c: v for c, v in own.items() if v not in ("", None) and c not in overridden
            }
            merged[option] |= given
        labels = {name: of for name, of in self.dimension_labels.items() if name in known}
        merged["labels"] = labels | merged["labels"]
        return replace(
            spec, columns=tuple(columns), dimensions=dimensions, dimension_weights=weights, **merged
        )

    def _by_column(self, finder: ColumnFinder, names: Sequence[Column]) -> dict[Column, Entry]:
        found: dict[Column, Entry] = {}
        for entry in self.entries:
            column = _find(entry, entry.spellings, finder, names)
            if column in found:
                first = found[column].place
                raise DataError("sheet.listed_twice", name=column, place=entry.place, first=first)
            name, remark = _name_and_remark(entry.name)
            if folded(column) == folded(name):
                entry = replace(
                    entry, unit=entry.unit or ("" if _CODE.fullmatch(remark) else remark)
                )
            elif folded(column) in map(folded, (*entry.aliases, remark)):
                label = name if folded(column) == folded(remark) else entry.name
                entry = replace(entry, label=entry.label or label)
            found[column] = entry
        return found


def _find(
    entry: Entry, spellings: Sequence[str], finder: ColumnFinder, names: Sequence[Column]
) -> Column:
    for spelling in spellings:
        if (position := finder.get(spelling)) is not None:
            return names[position]
    # The data's headers may have units that the sheet leaves out.
    wanted = set(map(folded, spellings))
    if len(alike := [n for n in names if folded(_name_and_remark(str(n))[0]) in wanted]) == 1:
        has_other_remark = _name_and_remark(spellings[0])[1] and _name_and_remark(str(alike[0]))[1]
        if not has_other_remark:
            return alike[0]
    hint = suggestion(spellings[0], names)
    raise DataError("sheet.not_in_data", name=spellings[0], place=entry.place, hint=hint)


def _name_and_remark(text: str) -> tuple[str, str]:
    """人均GDP（元） and 人均GDP(X1) have a remark."""
    found = re.fullmatch(r"(.+?)\s*[(（]([^()（）]*)[)）]\s*", text, re.DOTALL)
    return (found[1], found[2]) if found else (text, "")


def _nested(entries: Mapping[Column, Entry]) -> Mapping[str, Any]:
    return checked_dimensions("indicators", nested({c: e.path for c, e in entries.items()}))
