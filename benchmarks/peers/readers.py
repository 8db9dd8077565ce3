"""pandas' fastest reader of each format."""

from functools import partial

import pandas as pd

_with_calamine = ("`read_excel` with calamine", partial(pd.read_excel, engine="calamine"))
READERS = {
    ".csv": ("`read_csv`", pd.read_csv),
    ".parquet": ("`read_parquet`", pd.read_parquet),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), _with_calamine),
    ".sav": ("`read_spss`", pd.read_spss),
    ".dta": ("`read_stata`", pd.read_stata),
}


def read(path):
    return READERS[path.suffix][1](path)
