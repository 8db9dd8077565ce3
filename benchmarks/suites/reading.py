"""Each format: `pcarank.read` beside pandas' fastest reader, and from the file to its ranking.

The floor is the library that pcarank parses with, called alone; for a ranking, followed by
`evaluate` on the table in memory.
"""

from functools import partial

import pandas as pd
import pyarrow.csv
import pyarrow.parquet
import pyreadstat
from case import Case
from peers.features import FEATURES
from peers.readers import READERS, read
from python_calamine import CalamineWorkbook
from tables import LARGE_FILE_ROWS, named, saved, untidy_twin

import pcarank
from suites.fitting import ranking

COLUMNS = 24


def _cells_of(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


_PARSERS = {
    "csv": pyarrow.csv.read_csv,
    "parquet": pyarrow.parquet.read_table,
    **dict.fromkeys(("xlsx", "xls", "ods"), _cells_of),
    "sav": pyreadstat.read_sav,
    "dta": pd.read_stata,
}


def cases(folder):
    for suffix, large in LARGE_FILE_ROWS.items():
        for n in (45, large):
            path = saved(named(n, COLUMNS), folder / f"data.{suffix}")
            name, reader = READERS[path.suffix]
            size, parse = f"{suffix}, {n:,} × {COLUMNS}", partial(_PARSERS[suffix], str(path))
            ours, peer = partial(pcarank.read, path), partial(reader, path)
            yield Case(f"read {size}", name, ours, peer, floor=parse)
            script = partial(lambda path: FEATURES["defaults"].rank(read(path)), path)
            bare = partial(_both, parse, ranking(read(path)))
            yield Case(f"rank {size}", f"{name}, scikit-learn", ranking(path), script, floor=bare)
    path = saved(named(50_000, 30), folder / "data.xlsx")
    ours, peer = partial(pcarank.read, path), partial(pd.read_excel, path)
    yield Case("read xlsx, 50,000 × 30", "`read_excel` as it comes", ours, peer, 3)
    clean = saved(named(1_000_000, 30), folder / "data.csv")
    ours, twin = (
        partial(pcarank.read, path) for path in (untidy_twin(clean, folder / "gbk.csv"), clean)
    )
    work = "read csv with title, footer, GBK and decimal commas, 1,000,000 × 30"
    yield Case(work, "its clean twin", ours, twin, 0.5)


def _both(parse, rank_in_memory):
    return parse(), rank_in_memory()
