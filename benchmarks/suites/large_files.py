"""The command on small and very large files, beside the least script that writes the ranking.

The floor is a process that imports pandas, reads and writes with Arrow, and does the barest
arithmetic in between.
"""

import numpy as np
import polars as pl
from case import Case
from processes import module, peak_megabytes, rank
from tables import table

PANDAS, POLARS = "pandas, scikit-learn script", "Polars, scikit-learn script"


def write(path, n, m):
    """A made-up table with text labels and four decimals, a million rows at a time."""
    frame = pl.from_pandas(table(min(n, 1_000_000), m).round(4))
    if path.suffix == ".parquet":
        return _labelled(frame, 0).to_pandas().to_parquet(path, index=False) or path
    with path.open("wb") as file:
        for start in range(0, n, len(frame)):
            _labelled(frame, start).write_csv(file, include_header=not start)
            frame = frame.with_columns((pl.all() + np.pi).round(4))
    return path


def _labelled(frame, start):
    names = "row " + pl.int_range(start, start + len(frame)).cast(pl.String)
    return frame.select(names.alias("name"), pl.all())


def script(library, path):
    return module("peers.minimal_script", library, path, path.with_name("theirs.csv"))


def cases(folder):
    inputs = [
        ("31 × 12 CSV", write(folder / "small.csv", 31, 12), 2),
        ("23,000 × 19 CSV", write(folder / "medium.csv", 23_000, 19), 2),
        ("1,000,000 × 30 CSV", write(folder / "million.csv", 1_000_000, 30), 2.5),
        ("1,000,000 × 30 Parquet", write(folder / "million.parquet", 1_000_000, 30), 3),
    ]
    for name, path, target in inputs:
        work, floor = f"`pcarank rank`, {name}", module("bare_command", path, folder / "bare.csv")
        yield Case(work, PANDAS, rank(path), script("pandas", path), target)
        yield Case(work, POLARS, rank(path), script("polars", path), floor=floor)
    for name, path, _ in inputs[::2]:
        rank(path, "--save-model", model := folder / "model.json")()
        scoring = module("pcarank", "score", model, path, "-o", folder / "ours.csv")
        yield Case(f"`pcarank score`, {name}", PANDAS, scoring, script("pandas", path))
    larger, million = rank(write(folder / "ten.csv", 10_000_000, 30)), rank(inputs[2][1])
    yield Case("`pcarank rank`, 10,000,000 × 30 CSV", "the million", larger, million, 1 / 11)


def extras(folder):
    for name, path in (("CSV", folder / "million.csv"), ("Parquet", folder / "million.parquet")):
        calls = rank(path), script("pandas", path), script("polars", path)
        ours, pandas, polars = map(peak_megabytes, calls)
        yield (
            f"peak memory, 1,000,000 × 30 {name}",
            f"{ours:.0f} MB: {ours / pandas:.0%} of the pandas script's {pandas:.0f} MB"
            f" (Polars: {polars:.0f} MB)",
        )
    yield "peak memory, 10,000,000 × 30 CSV", f"{peak_megabytes(rank(folder / 'ten.csv')):.0f} MB"
