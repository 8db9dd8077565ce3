"""A ranking as CSV, Parquet or a plain workbook, id first."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pcarank.support.parallel import in_order
from pcarank.support.strings import is_text

_ROWS_AT_ONCE = 100_000


def with_labels_first(frame: pd.DataFrame) -> pd.DataFrame:
    """The index as leading columns, under names that no other column has."""
    names: list[str] = []
    for name in frame.index.names:
        name = "row" if name is None else str(name)
        while name in frame.columns or name in names:
            name += "_"
        names.append(name)
    return frame.rename_axis(names).reset_index()


def write_csv(ranking: pd.DataFrame, file: BinaryIO) -> None:
    import pyarrow.csv

    table = _to_arrow(ranking)
    names = _as_inert_text(pa.array(table.column_names)).to_pylist()
    texts = [pa.array(names), *(column for column in table.columns if is_text(column))]
    # Without the mark, Excel reads UTF-8 in the system's code page and garbles Chinese names.
    if any(pc.all(pc.string_is_ascii(text)).as_py() is False for text in texts):
        file.write(codecs.BOM_UTF8)

    def encoded(start: int) -> Any:
        part = table.slice(start, _ROWS_AT_ONCE)
        columns = [_as_inert_text(c) if is_text(c) else c for c in part.columns]
        sink, options = pa.BufferOutputStream(), pyarrow.csv.WriteOptions(include_header=not start)
        pyarrow.csv.write_csv(pa.table(columns, names=names), sink, options)
        return sink.getvalue()

    for content in in_order(encoded, range(0, max(len(table), 1), _ROWS_AT_ONCE), "writing"):
        file.write(content)


def write_parquet(ranking: pd.DataFrame, file: BinaryIO) -> None:
    import pyarrow.parquet

    pyarrow.parquet.write_table(_to_arrow(ranking), file, use_dictionary=False)


def write_xlsx(ranking: pd.DataFrame, file: BinaryIO) -> None:
    with workbook(file) as book:
        frame = with_labels_first(ranking)
        frame.to_excel(book, sheet_name="ranking", index=False, freeze_panes=(1, 1))


@contextmanager
def workbook(file: BinaryIO) -> Iterator[Any]:
    """A pandas writer, in which users' text stays text."""
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(file, "xlsxwriter", engine_kwargs={"options": options}) as book:
        book.book.set_properties({"author": "pcarank"})
        yield book


def _to_arrow(ranking: pd.DataFrame) -> Any:
    frame = with_labels_first(ranking)
    columns = {}
    for name, column in frame.items():
        is_date = (
            column.dtype.kind == "M" and (column.dropna() == column.dropna().dt.normalize()).all()
        )
        if is_date:
            columns[str(name)] = pa.array(column.dt.date)
        else:
            typed = column if column.dtype.kind in "iufbM" else column.astype("string")
            columns[str(name)] = pa.array(typed, from_pandas=True)
    return pa.table(columns)


def _as_inert_text(text: Any) -> Any:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    is_number = pc.match_substring_regex(text, r"^[+-][\d.]*$")
    return pc.if_else(is_number, text, pc.replace_substring_regex(text, r"^([=+\-@\t\r])", r"'\1"))
