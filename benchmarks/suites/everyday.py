"""The command, from a file to each kind of output, beside a script of pandas and scikit-learn."""

from functools import partial

import pandas as pd
from case import Case
from peers.features import FEATURES
from processes import module, rank
from tables import named, saved

from suites.fitting import ranking

_RUNS = [
    (60, 11, "csv", "csv"),
    (60, 11, "xlsx", "docx"),
    (5_000, 20, "xlsx", "docx"),
    (5_000, 20, "dta", "html"),
    (40_000, 14, "csv", "xlsx"),
]


def cases(folder):
    script = partial(module, "peers.script")
    for n, m, source, target in _RUNS:
        frame = named(n, m, seed=8).assign(name=[f"region {row}" for row in range(n)])
        data, job = (
            saved(frame, folder / f"data.{source}"),
            "defaults" if target == "csv" else "report",
        )
        peer = script(job, data, folder / f"theirs.{target}")
        ours = rank(data, output=f"ours.{target}")
        yield Case(f"{source} to {target}, {n:,} × {m}", "script", ours, peer)
    data = saved(named(60, 11, seed=8), folder / "data.csv")
    peer = script("robustness", data, folder / "theirs.csv")
    yield Case("`--robustness`, 60 × 11", "a script of resamples", rank(data, "--robustness"), peer)
    data = saved(named(600_000, 24, seed=8), folder / "data.csv")
    for engine in ("c", "pyarrow"):
        work, peer = "`evaluate` of a CSV, in Python, 600,000 × 24", partial(_read, data, engine)
        yield Case(work, f"`read_csv` with {engine}, scikit-learn", ranking(data), peer, 1.2)


def _read(path, engine):
    return FEATURES["defaults"].rank(pd.read_csv(path, engine=engine))
