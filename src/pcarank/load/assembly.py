"""One table from the cells of its parts: joined on unit and period, and stacked where alike."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pcarank.infer.periods import times_of
from pcarank.infer.shapes.keys import is_headed
from pcarank.infer.shapes.period_names import period_named
from pcarank.infer.titles import names_of_series, periods_of_parts, stated
from pcarank.infer.unit_names import Listed, are_chinese_places, match_units
from pcarank.load.cells import Shaped
from pcarank.load.opened import Opened, Origin, merged_decisions
from pcarank.messages import Text, listing
from pcarank.messages.errors import DataError, error_source
from pcarank.messages.notes import LeftOut, Note
from pcarank.spec import Spec
from pcarank.spec.decisions import Decision
from pcarank.support.arrays import Floats, Ints
from pcarank.table.reshaping import AssembledTable, Axis, Cells, Grid, labelled

_MOST_UNITS_COMPARED = 100_000


def assemble(parts: Sequence[Shaped], origin: Origin, spec: Spec) -> Opened:
    decisions = list(merged_decisions(part.opened.decisions for part in parts))
    if len(parts) > 1:
        decisions.append(Decision("joined", True, Note("reading.joined", count=len(parts))))
    parts = _with_periods_as_units(_with_units_as_periods(parts))
    blocks = []
    faults: dict[Hashable, DataError] = {}
    for part, name in zip(parts, _series_names(parts, decisions), strict=True):
        with error_source(part.opened.origin.name):
            faults |= part.faults()
            stem = _unit_named(part) if _is_one_unit(part) else None
            blocks.append(
                part.cells(name, stem, part.opened.origin.name if len(parts) > 1 else None)
            )
    blocks = _with_units_matched(parts, blocks, decisions)
    cells = _numbered_alike(_with_periods_of_names(parts, blocks, decisions))
    _check_joined(parts, blocks)
    grid = Grid(cells)
    values = grid.values()

    unit = next(
        (name for p in parts if (name := p.name_of(p.shape.unit)) is not None),
        spec.id or ("地区" if are_chinese_places([*map(str, cells[0].units.labels)]) else "unit"),
    )
    columns = {
        spec.id
        if spec.id is not None and not any(p.has(spec.id) for p in parts)
        else unit: labelled(grid.unit_of, cells[0].units.labels)
    }
    rows, periods = (
        np.arange(len(values)),
        next((c.periods.labels for c in cells if c.periods), None),
    )
    if periods is not None:
        rows = _rows_of_periods_with_data(values, grid, periods, decisions)
        named = (p.name_of(p.shape.period) for p in parts if p.shape.period is not None)
        named = (name for name in named if name == spec.time or not _is_nameless(name))
        columns[next(named, None) or period_header(spec, unit, periods)] = labelled(
            grid.period_of, periods
        )
    levels = tuple(columns) if len(np.unique(grid.period_of[rows])) > 1 else tuple(columns)[:1]
    series = cells[0].series.labels
    columns |= {
        name: of for name, of in grid.labels().items() if name not in columns and name not in series
    }
    labels = pd.DataFrame({name: of.array for name, of in columns.items()})
    numbers = pd.DataFrame(values, columns=pd.Index([*series], tupleize_cols=False), copy=False)
    frame = pd.concat([labels, numbers], axis=1)
    frame = frame if len(rows) == len(frame) else frame.take(rows)
    table = AssembledTable(frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), grid, rows, faults)
    variables = {name: of for part in parts for name, of in part.opened.variables.items()}
    return Opened(table, origin, tuple(decisions), variables, levels)


def period_header(spec: Spec, unit: Hashable, periods: Sequence[Hashable]) -> Hashable:
    """For a column of periods that no part has."""
    are_years = all(isinstance(period, int) for period in periods)
    english, chinese = ("year", "年份") if are_years else ("period", "时期")
    return spec.time or (chinese if re.search("[\u4e00-\u9fff]", str(unit)) else english)


def _is_nameless(periods: Hashable) -> bool:
    """The header above a transposed table's years is that of its indicators."""
    return bool(re.fullmatch(r"V\d+", str(periods))) or is_headed(periods, "series")


def _is_one_unit(part: Shaped) -> bool:
    """Such as a sheet for each province, with a row for each year."""
    return part.shape.kind == "table" and part.shape.unit is None and part.shape.period is not None


def _unit_named(part: Shaped) -> str:
    return next(iter(stated("unit", part.opened.titles)), part.opened.stem)


def _with_units_as_periods(parts: Sequence[Shaped]) -> Sequence[Shaped]:
    """Transposed, a file for each province names its rows by years, which the others have too."""
    if len(set(map(_unit_named, parts))) < 2 or not all(
        part.shape.kind == "table" and part.shape.period is None and part.shape.unit is not None
        for part in parts
    ):
        return parts
    labels = [part.keys.levels(part.shape.unit) for part in parts]
    if not all(period_named(label) for own in labels for label in own):
        return parts
    if not set.intersection(*({*map(period_named, own)} for own in labels)):
        return parts
    return [replace(p, shape=replace(p.shape, unit=None, period=p.shape.unit)) for p in parts]


def _with_periods_as_units(parts: Sequence[Shaped]) -> Sequence[Shaped]:
    """Time series of different indicators are joined on their periods, which are then ranked."""
    names = [part.name_of(position) for part in parts for position in part.shape.values]
    if not all(map(_is_one_unit, parts)) or len(set(names)) < len(names):
        return parts
    return [replace(p, shape=replace(p.shape, unit=p.shape.period, period=None)) for p in parts]


def _series_names(parts: Sequence[Shaped], decisions: list[Decision]) -> list[Hashable | None]:
    """Of each part that is one series."""
    unnamed = [part for part in parts if part.is_one_series]
    titled = names_of_series(
        [part.opened.titles for part in unnamed], [part.opened.stem for part in unnamed]
    )
    names = {
        id(part): part.constant_series() or name for part, name in zip(unnamed, titled, strict=True)
    }
    if names:
        by_part = {str(part.opened.origin.name): names[id(part)] for part in unnamed}
        decisions.append(Decision("series_names", by_part, Text("reasons.series_names")))
    return [names.get(id(part)) for part in parts]


def _with_units_matched(
    parts: Sequence[Shaped], blocks: list[list[Cells]], decisions: list[Decision]
) -> list[list[Cells]]:
    listed, start = [], 1
    for part, (first, *_) in zip(parts, blocks, strict=True):
        names, code = first.units.labels, part.code_column()
        if part.shape.unit is None and not isinstance(names[0], str) and part.shape.kind == "table":
            if {*first.series.labels} != {*blocks[0][0].series.labels}:
                raise DataError("reading.join_without_id", name=part.opened.origin.name)
            names, start = range(start, start + len(names)), start + len(names)
        codes = None
        if code is not None:
            of_unit = np.empty(len(names) + 1, np.intp)
            of_unit[part.keys.codes(part.shape.unit)] = part.keys.codes(code)
            codes = [*part.keys.levels(code).tolist(), None]
            codes = [codes[number] for number in of_unit[:-1].tolist()]
        listed.append(Listed(names, codes))
    names = listed[0].names
    has_variants = (
        len(set(listed[0].codes or names)) < len(names) or not "".join(map(str, names)).isascii()
    )
    if len(parts) == 1 and (len(names) > _MOST_UNITS_COMPARED or not has_variants):
        return blocks
    matched = match_units(listed, within_parts=len(parts) == 1)
    if matched.variants:
        decisions.append(same_units(matched.variants))
    _note_absent_units(parts, blocks, matched.names, matched.numbers, decisions)
    return [
        [replace(block, units=block.units.renumbered(numbers, matched.names)) for block in own]
        for own, numbers in zip(blocks, matched.numbers, strict=True)
    ]


def same_units(variants: list[list[Hashable]]) -> Decision:
    groups = [Text("common.group", members=names) for names in variants]
    return Decision("same_units", variants, Note("reading.same_units", groups=groups))


def _note_absent_units(
    parts: Sequence[Shaped],
    blocks: list[list[Cells]],
    names: Sequence[Hashable],
    numbers: Sequence[Ints],
    decisions: list[Decision],
) -> None:
    """Parts that share no unit are stacked, and none of them lacks any."""
    absent = {}
    for part, own in (
        zip(parts, numbers, strict=True) if sum(map(len, numbers)) > len(names) else ()
    ):
        if len(lacking := np.setdiff1d(np.arange(len(names)), own)):
            absent[str(part.opened.origin.name)] = [names[number] for number in lacking.tolist()]
    if absent:
        each = [
            Text("reading.lacks", name=name, units=listing(units, len(units)))
            for name, units in absent.items()
        ]
        decisions.append(
            Decision("absent_units", absent, LeftOut("reading.absent_units", parts=each))
        )


def _with_periods_of_names(
    parts: Sequence[Shaped], blocks: list[list[Cells]], decisions: list[Decision]
) -> list[Cells]:
    """A part without periods has that of its name, if another has its indicators and units."""
    periods = periods_of_parts([p.opened.titles for p in parts], [p.opened.stem for p in parts])
    untimed = [all(block.periods is None for block in own) for own in blocks]
    firsts = [own[0] for own in blocks]
    found = {}
    for number, first in enumerate(firsts):
        if untimed[number] and periods[number] is not None:
            alike = (
                o
                for o in firsts
                if o is not first and not {*o.series.labels}.isdisjoint(first.series.labels)
            )
            if any(np.isin(first.units.codes, other.units.codes).any() for other in alike):
                found[number] = periods[number]
    # Where some parts are of one year, so is any other that is named after one.
    found |= {n: of for n, of in enumerate(periods) if found and untimed[n] and of is not None}
    if found:
        decisions.append(
            named_periods({str(parts[n].opened.origin.name): found[n] for n in sorted(found)})
        )
    return [
        replace(block, periods=Axis.of_columns([found[number]])) if number in found else block
        for number, own in enumerate(blocks)
        for block in own
    ]


def named_periods(by_part: dict[str, Hashable]) -> Decision:
    return Decision(
        "periods_of_parts",
        by_part,
        Note("reading.periods_of_parts", periods=list(dict.fromkeys(by_part.values()))),
    )


def _numbered_alike(cells: list[Cells]) -> list[Cells]:
    """With one list of indicators, and one of periods in order of time."""
    spelled = _first_spellings([block.series.labels for block in cells])
    series = list(dict.fromkeys(spelled.values()))
    written = {
        p: period_named(p) or p for block in cells if block.periods for p in block.periods.labels
    }
    periods = list(dict.fromkeys(written.values()))
    if periods and (times := times_of(pd.Index(periods))) is not None:
        periods = [periods[number] for number in np.argsort(times, kind="stable")]
    place = {label: number for number, label in enumerate(series)}
    when = {label: number for number, label in enumerate(periods)}
    return [
        replace(
            block,
            series=block.series.renumbered(
                np.array([place[spelled[s]] for s in block.series.labels]), series
            ),
            periods=block.periods
            and block.periods.renumbered(
                np.array([when[written[p]] for p in block.periods.labels]), periods
            ),
        )
        for block in cells
    ]


def _first_spellings(parts: Sequence[Sequence[Hashable]]) -> dict[Hashable, Hashable]:
    """R saves `GDP (per head)` as `GDP..per.head.`, which is the same indicator."""
    names = list(dict.fromkeys(name for own in parts for name in own))
    spelled: dict[Hashable, Hashable] = {name: name for name in names}
    for name in names[::-1]:
        dotted = re.sub(r"[^\w.]", ".", name) if isinstance(name, str) else name
        is_known = dotted != name and dotted in spelled
        if is_known and not any(name in own and dotted in own for own in parts):
            spelled[dotted] = name
    return spelled


def _check_joined(parts: Sequence[Shaped], blocks: list[list[Cells]]) -> None:
    """Parts that share neither their units nor all their indicators make no table."""
    first, name = blocks[0][0], parts[0].opened.origin.name
    uses = (
        np.bincount(np.concatenate([np.unique(own[0].units.codes) for own in blocks]))
        if blocks[1:]
        else None
    )
    for part, (block, *_) in zip(parts[1:], blocks[1:], strict=True):
        differing = sorted(map(str, {*block.series.labels} ^ {*first.series.labels}))
        if differing and uses is not None and uses.max() == 1:
            with error_source(part.opened.origin.name):
                raise DataError("reading.different_columns", first=name, names=differing)


def _rows_of_periods_with_data(
    values: Floats, grid: Grid, periods: Sequence[Hashable], decisions: list[Decision]
) -> Ints:
    has_data = np.zeros(len(periods), bool)
    has_data[grid.period_of[~np.isnan(values[:, grid.timed_series]).all(axis=1)]] = True
    if not has_data.any():
        raise DataError("reading.no_rows")
    if empty := [periods[number] for number in np.flatnonzero(~has_data).tolist()]:
        decisions.append(
            Decision("empty_periods", empty, Note("reading.empty_periods", periods=empty))
        )
    return np.flatnonzero(has_data[grid.period_of])
