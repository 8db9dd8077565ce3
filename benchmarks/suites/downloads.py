"""The command on files that must be reshaped or joined, beside a script that does the same."""

import numpy as np
import pandas as pd
import polars as pl
from case import Case
from processes import module, peak_megabytes, rank
from tables import table

SCRIPT = "pandas, scikit-learn script"


def exports(folder, files, units, years):
    """An indicator to a file, with its name in the title and the years across."""
    folder.mkdir()
    values = table(units * years, files).round(2)
    names = pd.Index([f"第{number}区" for number in range(units)], name="地区")
    for number, (_, column) in enumerate(values.items()):
        # As in real exports, the files do not all end in the same year.
        headers = [f"{2024 - year}年" for year in range(years)]
        wide = pd.DataFrame(column.to_numpy().reshape(units, years), names, headers)
        titles = f"数据库：分省年度数据\n指标：指标{number}(万元)\n时间：最近{years}年\n"
        text = titles + wide.iloc[:, number % 2 :].to_csv() + "数据来源：国家统计局\n"
        (folder / f"{number}.csv").write_text(text, encoding="gbk")
    return folder


def long_table(path, units, years, series):
    frame = pl.from_pandas(table(units * years, series).round(4))
    firms = "firm " + (pl.int_range(len(frame)) // years).cast(pl.String)
    frame = frame.with_columns(firm=firms, year=np.tile(2000 + np.arange(years), units))
    frame.unpivot(index=["firm", "year"], variable_name="item").write_csv(path)
    return path


def script(path):
    return module("peers.joining_script", path, path.with_name("theirs.csv"))


def cases(folder):
    inputs = {
        "4 files of 31 × 20": exports(folder / "few", 4, 31, 20),
        "40 files of 31 × 20": exports(folder / "many", 40, 31, 20),
        "a long CSV of 9,300 values": long_table(folder / "short.csv", 31, 20, 15),
        "a long CSV of 5,000,000 values": long_table(folder / "long.csv", 10_000, 20, 25),
    }
    for name, path in inputs.items():
        yield Case(f"`pcarank rank`, {name}", SCRIPT, rank(path), script(path))


def extras(folder):
    ours, theirs = map(peak_megabytes, (rank(folder / "long.csv"), script(folder / "long.csv")))
    share = f"{ours:.0f} MB: {ours / theirs:.0%} of the script's {theirs:.0f} MB"
    yield "peak memory, a long CSV of 5,000,000 values", share
