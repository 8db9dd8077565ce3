"""Categories beside `get_dummies` and scikit-learn, and polychoric correlations beside R's psych.

R is timed inside its own process, and is left out where psych is not installed.
"""

import shutil
import subprocess
import time
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
from case import Case
from peers.rankings import with_sklearn
from tables import table

import pcarank
from suites.fitting import ranking

_PSYCH = "x <- read.csv('{}'); f <- psych::polychoric; cat(system.time(f(x, correct = 0))[3])"


def cut(n, m, levels):
    values = table(n, m, 3).to_numpy()
    ends = np.quantile(values[:10_000], np.arange(1, levels) / levels, axis=0)
    codes = {f"x{j}": np.searchsorted(ends[:, j], values[:, j]) + 1 for j in range(m)}
    return pd.DataFrame(codes)


def households(n, kind):
    names = np.array([f"kind {k}" for k in range(11)])
    frame = cut(n, 20, 10).apply(lambda codes: names[codes]).astype(kind)
    options = {"method": "factor", "components": 1, "directions": {"x0=kind 10": "+"}}
    return ranking(frame, categorical=list(frame), **options), partial(with_dummies, frame)


def with_dummies(frame):
    return with_sklearn(pd.get_dummies(frame), components=1)


def cases(folder):
    for n, kind, target in ((5000, "str", 2), (1_000_000, "str", 3), (1_000_000, "category", 3)):
        work = f"{n:,} × 20 columns of 10 levels, {kind}"
        yield Case(work, "`get_dummies`, scikit-learn", *households(n, kind), target)


def extras(folder):
    peaks = []
    for work in households(1_000_000, "category"):
        tracemalloc.start()
        work()
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    yield "extra memory on a million rows", "{:.0f} MB, beside {:.0f} MB".format(*peaks)

    items, times = cut(2436, 25, 6), []
    items.to_csv(folder / "items.csv", index=False)
    for _ in range(9):
        start = time.perf_counter()
        _ = pcarank.evaluate(
            items, ordinal=list(items), correlation="polychoric", components=1
        ).correlation
        times.append(time.perf_counter() - start)
    measured = f"{1000 * np.median(times):.0f} ms"
    if shutil.which("Rscript"):
        script = _PSYCH.format((folder / "items.csv").as_posix())
        done = subprocess.run(
            ["Rscript", "-e", script], capture_output=True, text=True, check=False
        )
        if not done.returncode:
            theirs = float(done.stdout.split()[-1])
            measured += f", beside {theirs:.2f} s: {theirs / np.median(times):.0f}×"
    yield "polychoric correlations of 2,436 × 25 six-point items, through `evaluate`", measured
