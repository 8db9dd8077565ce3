"""A table of data and its indicator sheet as a file, for `pcarank inspect -o`."""

import re
from pathlib import Path
from typing import BinaryIO

from pcarank.export.formats import check_rows, write_ranking
from pcarank.export.indicator_sheet import add_lists, starter_sheet
from pcarank.export.rankings import workbook
from pcarank.load import Dataset
from pcarank.messages import Lang, say

TABLE_FORMATS = ("csv", "parquet", "xlsx")


def is_named_as_sheet(path: Path) -> bool:
    """indicators.xlsx and 指标体系.csv are; indicator_data.xlsx is not."""
    stem = path.stem.casefold()
    return bool(re.search("indicator|指标", stem)) and not re.search("data|panel|数据|面板", stem)


def write_tables(
    dataset: Dataset, file: BinaryIO, file_format: str, lang: Lang, sheet_only: bool
) -> None:
    """A workbook has the indicator sheet after the data; another format has one of the two."""
    sheet, title = starter_sheet(dataset, lang), say("sheet.title", lang)
    tables = {title: sheet}
    if not sheet_only:
        check_rows(file_format, dataset.table.n_rows)
        tables = {"data": dataset.to_frame(), **tables}
    if file_format != "xlsx":
        table = next(iter(tables.values()))
        write_ranking(table.set_index(table.columns[0]), file, file_format)
        return
    with workbook(file) as book:
        for name, table in tables.items():
            table.to_excel(book, sheet_name=name, index=False, freeze_panes=(1, int(name != title)))
        if not sheet_only:
            book.sheets["data"].autofit(300)
        add_lists(book.book, title, sheet, [str(name) for name in dataset.table.names], lang)
