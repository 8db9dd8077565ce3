"""The formats of output, by suffix."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from pcarank.load import Variable
from pcarank.messages.errors import DataError
from pcarank.support.atomic import PathLike

RANKING_FORMATS = ("csv", "parquet", "dta", "sav")
SCORE_FORMATS = (*RANKING_FORMATS, "json", "xlsx")
FORMATS = (*SCORE_FORMATS, "html", "docx")
_EXCEL_ROWS = 1_048_576 - 10


def format_of(path: PathLike, known: Sequence[str] = FORMATS) -> str:
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in known:
        raise DataError("errors.unknown_output", path=path, known=[f".{name}" for name in known])
    return suffix


def check_rows(file_format: str, n_rows: int) -> None:
    if file_format == "xlsx" and n_rows > _EXCEL_ROWS:
        raise DataError("errors.too_long_for_excel", rows=n_rows)


def write_ranking(
    ranking: pd.DataFrame, file: BinaryIO, file_format: str, variables: Mapping[Any, Variable] = {}
) -> None:
    """The ranking alone. `variables` are those of the data, if that was an SPSS or Stata file."""
    if file_format in ("dta", "sav"):
        from pcarank.export.statistical import write_statistical

        write_statistical(ranking, file, file_format, variables)
    elif file_format == "json":
        from pcarank.export.results import write_ranking_json

        write_ranking_json(ranking, file)
    else:
        from pcarank.export import rankings

        getattr(rankings, f"write_{file_format}")(ranking, file)
