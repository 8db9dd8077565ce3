"""Reading an indicator sheet as people type it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pcarank.infer.indicator_sheet.cells import Row, direction_in, is_one_of, transform_in
from pcarank.infer.indicator_sheet.coinr import from_coinr, is_coinr
from pcarank.infer.indicator_sheet.header import Header, header_of
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.spec.sheet import Entry, IndicatorSheet

__all__ = ["MOST_TITLES", "Row", "find_header", "header_size", "is_mostly_header", "parse_sheet"]

MOST_TITLES = 10
_NUMBERING = re.compile(r"^\s*(?:[A-Za-z]{1,2}\d+|\d+(?:\.\d+)*[.、]?)\s+")


def header_size(row: Row) -> int:
    """How many of its cells are known headers; 0 unless one is the indicators'."""
    return len(row.cells) if is_coinr(row) else header.size if (header := header_of(row)) else 0


def find_header(rows: Sequence[Row]) -> int | None:
    """Of the first rows, the one with most known headers, since a title may be one of them."""
    counts = [header_size(row) for row in rows[:MOST_TITLES]]
    return counts.index(max(counts)) if any(counts) else None


def is_mostly_header(row: Row, body: Sequence[Row]) -> bool:
    """Whether it is a sheet's header beyond doubt, with directions or dimensions."""
    if is_coinr(row):
        return True
    header = header_of(row, body)
    if header is None or not (header.levels or "direction" in header.others):
        return False
    # Long data name each indicator many times.
    names = [name for other in body if (name := other.cell(header.indicator))]
    return 2 * header.size > sum(map(bool, row.cells)) and 2 * len(set(names)) > len(names)


def parse_sheet(rows: Sequence[Row]) -> IndicatorSheet:
    if (start := find_header(rows)) is None:
        raise DataError("sheet.no_header")
    body = [row for row in rows[start + 1 :] if any(row.cells)]
    if is_coinr(rows[start]):
        return from_coinr(rows[start], body)
    header = header_of(rows[start], body)
    assert header is not None
    # A table that runs over a page repeats its header.
    entries = list(_entries(header, [row for row in body if row.cells != rows[start].cells]))
    if not entries:
        raise DataError("sheet.no_indicators")
    notes = [Note("sheet.weights_unused")] if "weight" in header.others else []
    blank = [entry.name for entry in entries if entry.direction is None]
    if blank and any(entry.direction == "+" for entry in entries):
        notes.append(Note("sheet.blank_directions", columns=blank))
    return IndicatorSheet(_with_distinct_dimensions(entries), notes=tuple(notes))


def _entries(header: Header, rows: Sequence[Row]) -> Iterator[Entry]:
    path = [""] * len(header.levels)
    for row in rows:
        filled = set(filter(None, row.cells))
        if len(filled) == 1 and _is_footnote(filled.pop(), header):
            return
        for level, column in enumerate(header.levels):
            # A blank continues the cell above, but not into another dimension.
            if (typed := row.cell(column)) and typed != path[level]:
                path[level:] = [typed, *[""] * (len(path) - level - 1)]
        cells = {key: row.cell(column) for key, column in header.others.items()}
        name, above = row.cell(header.indicator), [name for name in path if name]
        if not name and (not above or not cells.get("direction")):
            continue
        if not name:
            # A branch that ends early.
            name = above.pop()
        described = {key: _unless_blank(cells.get(key, "")) for key in ("per", "label", "unit")}
        yield Entry(
            row.place,
            name,
            tuple(above),
            direction_in(cells.get("direction", ""), name, row),
            transform=transform_in(cells.get("transform", ""), name, row),
            definition=_unless_blank(cells.get("definition", "")),
            aliases=tuple(filter(None, [cells.get("code"), _NUMBERING.sub("", name)])),
            **described,
        )


def _is_footnote(text: str, header: Header) -> bool:
    is_only_column = not header.levels and not header.others
    has_colon = bool(re.search("[:：]", text))
    return is_one_of("footnote", text) and (has_colon or not is_only_column)


def _unless_blank(cell: str) -> str:
    is_dash = not cell.strip("-−–—―－/\\")
    return "" if is_dash or (re.search(r"\w", cell) and is_one_of("nothing", cell)) else cell


def _with_distinct_dimensions(entries: list[Entry]) -> tuple[Entry, ...]:
    """A top level with one name is the whole study. A name used twice takes its parent's too."""
    while len({entry.path[:1] for entry in entries}) == 1 and entries[0].path:
        entries = [replace(entry, path=entry.path[1:]) for entry in entries]
    if len({bool(entry.path) for entry in entries}) > 1:
        stray = next(entry for entry in entries if not entry.path)
        raise DataError("sheet.no_dimension", name=stray.name, place=stray.place)
    paths = {e.path[:end] for e in entries for end in range(1, len(e.path) + 1)}
    counts = Counter(path[-1] for path in paths)
    names = {path: "·".join(path) if counts[path[-1]] > 1 else path[-1] for path in paths}
    return tuple(
        replace(e, path=tuple(names[e.path[: end + 1]] for end in range(len(e.path))))
        for e in entries
    )
