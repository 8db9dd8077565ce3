"""Made-up tables, and the files that hold them."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyreadstat
import xlwt

PERIODS = 10


def table(n, m, factors=5, noise=1.0, seed=0):
    """Indicators of unlike units; `noise` is their own sd over that of their shared part."""
    random = np.random.default_rng(seed)
    values = random.standard_normal((n, m))
    values *= noise * np.sqrt(factors)
    values += random.standard_normal((n, factors)) @ random.standard_normal((factors, m))
    values += random.uniform(0, 30, m)
    values *= random.uniform(1, 100, m)
    return pd.DataFrame(values, columns=[f"x{j}" for j in range(m)])


def named(n, m, seed=0):
    """As a file holds it: a column of names, and four decimals."""
    frame = table(n, m, 3, 0.5, seed).round(4)
    frame.insert(0, "name", [f"地区{row}" for row in range(n)])
    return frame


def for_feature(feature, n, m, seed=0):
    frame, random = named(n, m, seed), np.random.default_rng(seed)
    if "missing" in feature.options:
        frame.iloc[:, 1:] = frame.iloc[:, 1:].mask(random.random((n, m)) < 0.005)
    if "time" in feature.options:
        frame["name"] = frame["name"].to_numpy()[np.arange(n) // PERIODS]
        frame.insert(1, "year", 2010 + np.arange(n) % PERIODS)
    if "row_weights" in feature.options:
        frame["weight"] = random.uniform(0.5, 2, n).round(3)
    return frame


def saved(frame, path):
    """Write by suffix, and give the path."""
    _WRITERS[path.suffix](frame, path)
    return path


def untidy_twin(clean, path):
    """With a title, a footer, GBK and decimal commas."""
    body = clean.read_bytes().translate(bytes.maketrans(b",.", b";,")).decode()
    path.write_bytes(f"各地区主要指标\n单位：万元\n{body}数据来源：统计年鉴\n".encode("gbk"))
    return path


def _write_csv(frame, path):
    unquoted = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(frame), path, unquoted)


def _write_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate([frame.columns, *frame.itertuples(index=False)]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


_WRITERS = {
    ".csv": _write_csv,
    ".parquet": lambda frame, path: frame.to_parquet(path, index=False),
    ".xlsx": lambda frame, path: frame.to_excel(path, index=False, engine="xlsxwriter"),
    ".ods": lambda frame, path: frame.to_excel(path, index=False, engine="odf"),
    ".xls": _write_xls,
    ".sav": pyreadstat.write_sav,
    ".dta": pyreadstat.write_dta,
}
LARGE_FILE_ROWS = {
    "csv": 600_000,
    "parquet": 600_000,
    "xlsx": 30_000,
    "xls": 20_000,
    "ods": 2_000,
    "sav": 100_000,
    "dta": 100_000,
}
