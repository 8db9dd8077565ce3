"""COINr's `iMeta` table, in which each indicator and aggregate names its parent."""

from collections.abc import Sequence

from pcarank.infer.indicator_sheet.cells import Row, direction_in
from pcarank.messages.errors import DataError, suggestion
from pcarank.messages.notes import Note
from pcarank.spec.hierarchy import MOST_LEVELS
from pcarank.spec.sheet import Entry, IndicatorSheet

_Record = tuple[Row, dict[str, str]]


def is_coinr(header: Row) -> bool:
    return {"icode", "parent"} <= {cell.lower() for cell in header.cells}


def from_coinr(header: Row, body: Sequence[Row]) -> IndicatorSheet:
    keys = [cell.lower() for cell in header.cells]
    records = [
        (
            row,
            {
                key: cell
                for key, cell in zip(keys, row.cells, strict=False)
                if cell not in ("", "NA")
            },
        )
        for row in body
    ]
    records = [(row, cells) for row, cells in records if "icode" in cells]
    parents = {cells.get("parent") for _, cells in records}
    aggregates = {c["icode"]: (row, c) for row, c in records if c["icode"] in parents}
    indicators = [
        (row, cells)
        for row, cells in records
        if cells.get("type", "indicator").lower() == "indicator"
        and cells["icode"] not in aggregates
    ]
    if not indicators:
        raise DataError("sheet.no_indicators")
    paths = [_path(record, aggregates) for record in indicators]
    top = int(len({path[:1] for path in paths}) == 1)
    entries = [
        Entry(
            row.place,
            cells["icode"],
            path[top:],
            direction_in(cells.get("direction", ""), cells["icode"], row),
            per=cells.get("denominator", ""),
            label=cells.get("iname", ""),
            unit=cells.get("unit", ""),
        )
        for (row, cells), path in zip(indicators, paths, strict=True)
    ]
    used = {name: aggregates[name] for entry in entries for name in entry.path}
    weights: dict[str, set[float]] = {}
    for record in indicators:
        weights.setdefault(record[1].get("parent", ""), set()).add(_weight(record))
    return IndicatorSheet(
        tuple(entries),
        {name: _weight(record) for name, record in used.items()} if "weight" in keys else {},
        {name: cells["iname"] for name, (_, cells) in used.items() if "iname" in cells},
        (Note("sheet.indicator_weights_unused"),) * any(len(of) > 1 for of in weights.values()),
    )


def _path(record: _Record, aggregates: dict[str, _Record]) -> tuple[str, ...]:
    path: tuple[str, ...] = ()
    while parent := record[1].get("parent"):
        if parent not in aggregates:
            hint = suggestion(parent, aggregates)
            raise DataError("sheet.unknown_parent", name=parent, place=record[0].place, hint=hint)
        if len(path) > MOST_LEVELS:
            raise DataError("steps.too_deep", limit=MOST_LEVELS)
        path, record = (parent, *path), aggregates[parent]
        if direction_in(record[1].get("direction", ""), parent, record[0]) not in ("+", None):
            raise DataError("sheet.reversed_aggregate", name=parent, place=record[0].place)
    return path


def _weight(record: _Record) -> float:
    row, cells = record
    try:
        if 0 <= (weight := float(cells.get("weight", "1").replace(",", "."))) < float("inf"):
            return weight
    except ValueError:
        pass
    raise DataError("sheet.bad_weight", value=cells["weight"], place=row.place)
