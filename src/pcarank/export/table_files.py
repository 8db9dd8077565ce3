"""A table of data as a file, for `pcarank inspect -o`."""

from typing import BinaryIO

import pandas as pd

from pcarank.export.formats import write_ranking

TABLE_FORMATS = ("csv", "parquet", "xlsx")


def write_table(table: pd.DataFrame, file: BinaryIO, file_format: str) -> None:
    if file_format != "xlsx":
        write_ranking(table.set_index(table.columns[0]), file, file_format)
        return
    # Users' text stays text.
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(file, "xlsxwriter", engine_kwargs={"options": options}) as book:
        table.to_excel(book, sheet_name="data", index=False, freeze_panes=(1, 1))
        book.book.set_properties({"author": "pcarank"})
        book.sheets["data"].autofit(300)
