"""The formats of output, by suffix."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from pcarank.messages.errors import DataError
from pcarank.support.atomic import PathLike

RANKING_FORMATS = ("csv", "parquet")
FORMATS = (*RANKING_FORMATS, "json", "xlsx", "html", "docx")
_EXCEL_ROWS = 1_048_576 - 10


def format_of(path: PathLike, known: Sequence[str] = FORMATS) -> str:
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in known:
        raise DataError("errors.unknown_output", path=path, known=[f".{name}" for name in known])
    return suffix


def check_rows(file_format: str, n_rows: int) -> None:
    if file_format == "xlsx" and n_rows > _EXCEL_ROWS:
        raise DataError("errors.too_long_for_excel", rows=n_rows)


def write_ranking(ranking: pd.DataFrame, file: BinaryIO, file_format: str) -> None:
    from pcarank.export.rankings import write_csv, write_parquet

    (write_csv if file_format == "csv" else write_parquet)(ranking, file)
