"""Opening an indicator sheet, from a file or a frame."""

import datetime
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pcarank.formats import text
from pcarank.formats.memory import arrow_frame
from pcarank.formats.sources import Source, Upload, input_paths, sources_of
from pcarank.formats.splitting import records, with_simple_delimiter
from pcarank.infer.dialect import encoding_sample, infer_delimiter, infer_encoding
from pcarank.infer.indicator_sheet import (
    MOST_TITLES,
    Row,
    find_header,
    header_size,
    is_mostly_header,
    parse_sheet,
)
from pcarank.load.files import open_files
from pcarank.messages import Text
from pcarank.messages.errors import DataError, error_source
from pcarank.spec import ReadOptions, Spec
from pcarank.spec.sheet import IndicatorSheet
from pcarank.support.strings import tidy_name
from pcarank.support.writing import written

_LARGEST_TEXT = 4_000_000


def with_sheet(spec: Spec) -> Spec:
    """`spec`, with the sheet that `indicators` names read."""
    given = spec.indicators
    if given is None or isinstance(given, IndicatorSheet):
        return spec
    if not isinstance(given, str | os.PathLike | Upload):
        frame = given if isinstance(given, pd.DataFrame) else arrow_frame(given)
        with error_source("indicators"):
            return replace(
                spec, indicators=replace(parse_sheet(_of_frame(frame)), source="indicators")
            )
    name = given.name if isinstance(given, Upload) else Path(given).name
    with error_source(name):
        source, *others = sources_of(given)
        if others:
            raise DataError("sheet.expected_sheet", value=name)
        sheet = parse_sheet(_of_file(given, source, spec.reading.encoding))
    return replace(spec, indicators=replace(sheet, source=name, paths=input_paths(given)))


def sheet_in(upload: Upload) -> IndicatorSheet | None:
    """The file's indicator sheet, if it has one. A table of data may have a header 指标 too."""
    (source,) = sources_of(upload)
    try:
        if source.size > _LARGEST_TEXT or source.format() not in ("text", "workbook"):
            return None
        rows = _of_file(upload, source, None)
    except DataError:
        return None
    if (start := find_header(rows)) is None or not is_mostly_header(rows[start], rows[start + 1 :]):
        return None
    with error_source(upload.name):
        return replace(parse_sheet(rows), source=upload.name)


def _of_file(given: Any, source: Source, expected: str | None) -> list[Row]:
    if (kind := source.format()) == "workbook":
        return _of_workbook(source)
    if kind != "text":
        (opened,) = open_files([given], Spec(), ReadOptions(), None)[1]
        table = opened.table
        columns = [table.labels(position) for position in range(len(table.names))]
        return _numbered([table.names, *zip(*columns, strict=True)], 0)
    if source.size > _LARGEST_TEXT:
        raise DataError("sheet.no_header")
    try:
        encoding = infer_encoding(encoding_sample(source), expected).value
    except DataError:
        raise DataError("sheet.unclear_encoding") from None
    content = source.read(0, source.size)
    decoded = content.decode(text.codec_for(encoding, content[:4]), "replace").lstrip("\ufeff")
    # In a list of names alone, a space parts words.
    delimiter = infer_delimiter(decoded).value if set(decoded) & set(",;\t|，；") else ","
    data, simple = with_simple_delimiter(decoded.encode(), delimiter)
    cells, lines, _ = records(data.decode(), simple, 1)
    return [_row("reading.line", line, row) for line, row in zip(lines, cells, strict=False)]


def _of_workbook(source: Source) -> list[Row]:
    """The sheet whose header fits best, so that the data may be in the same workbook."""
    from pcarank.formats.workbooks import Workbook

    book, found = Workbook(source), []
    for name in book.visible or book.names:
        with suppress(DataError):
            sheet = book.sheet(name)
            head = _numbered(sheet.rows[:MOST_TITLES], sheet.first_line)
            if (start := find_header(head)) is not None:
                found.append((header_size(head[start]), start, sheet))
    if not found:
        return []
    _, start, sheet = max(found, key=lambda candidate: candidate[0])
    sheet.fill_merged(start + 1)
    return _numbered(sheet.rows, sheet.first_line)


def _of_frame(frame: pd.DataFrame) -> list[Row]:
    labels = frame.index
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    rows = zip(labels, frame.itertuples(index=False), strict=True)
    return [_row("common.row", "", frame.columns), *(_row("common.row", *row) for row in rows)]


def _numbered(rows: Sequence[Iterable[object]], first: int) -> list[Row]:
    return [_row("common.row", number, row) for number, row in enumerate(rows, first)]


def _row(word: str, number: object, cells: Iterable[object]) -> Row:
    return Row(Text(word, row=number), [tidy_name(_typed(cell)) for cell in cells])


def _typed(cell: object) -> str:
    """Excel takes an interval such as 30:45 for a duration."""
    if isinstance(cell, datetime.timedelta):
        return "{}:{}".format(*divmod(round(cell.total_seconds() / 60), 60))
    return (
        f"{cell[0]}:{cell[1]}"
        if isinstance(cell, tuple | list) and len(cell) == 2
        else written(cell)
    )
