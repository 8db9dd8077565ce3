"""`evaluate(...).ranking` on tables in memory, of many shapes.

The floor is one XᵀX, one product and one sort, with no centring, checks or labels.
"""

import subprocess
import sys
import tracemalloc
from functools import partial

import pandas as pd
from case import Case, size_of
from peers.rankings import floor, with_r_varimax, with_rotator, with_sklearn
from tables import table
from threadpoolctl import threadpool_limits

import pcarank

SKLEARN, ROTATOR = "scikit-learn", "scikit-learn, `Rotator`"


def ranking(data, **options):
    return lambda: pcarank.evaluate(data, **options).ranking


def cases(folder):
    for n, m, target in [(1_000_000, 50, 8), (100_000, 500, 2), (200, 20_000, 10)]:
        frame = table(n, m)
        work, ours = f"{size_of(frame)}, 5 components", ranking(frame, components=5)
        bare = partial(floor, frame.to_numpy())
        yield Case(work, SKLEARN, ours, partial(with_sklearn, frame), target, bare)
    yield from _default_settings()
    yield from _many_indicators()


def _default_settings():
    # Several tables, as the work of varimax differs from one to the next.
    for n, m, factors in [(31, 12, 3), (2_870, 33, 4), (70_000, 23, 4)]:
        frames = [table(n, m, factors, 0.7, seed) for seed in range(10)]
        work, ours = f"{n:,} × {m}, defaults, 10 tables", partial(_each, _ranked, frames)
        yield Case(work, ROTATOR, ours, partial(_each, with_rotator, frames))
        if n == 2_870:
            yield Case(work, f"{ROTATOR} to 1e-12", ours, partial(_each, _converged, frames))


def _many_indicators():
    frame = table(3000, 1000)
    peer = partial(with_r_varimax, frame)
    yield Case("3,000 × 1,000, defaults", "R's varimax, in NumPy", ranking(frame), peer, 1)
    ours = ranking(table(2000, 500))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            work, beside = "2,000 × 500, defaults, one core busy", "itself on one BLAS thread"
            yield Case(work, beside, ours, partial(_on_one_thread, ours), 1)
        finally:
            busy.kill()


def _on_one_thread(work):
    with threadpool_limits(1):
        return work()


def _each(rank, frames):
    return [rank(frame) for frame in frames]


def _ranked(frame):
    return pcarank.evaluate(frame).ranking


def _converged(frame):
    """At this tolerance Rotator's weights come within about 1e-7 of their limit."""
    return with_rotator(frame, tol=1e-12, max_iter=100_000)


def extras(folder):
    frame = table(1_000_000, 50)
    separate = pd.DataFrame({name: frame[name].to_numpy(copy=True) for name in frame}, copy=False)
    for name, data in {"one block": frame, "a block per column": separate}.items():
        tracemalloc.start()
        ranking(data, components=5)()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        share = peak / frame.memory_usage().sum()
        yield (
            f"extra memory, 1,000,000 × 50, {name}",
            f"{peak / 1e6:.0f} MB, {share:.0%} of the input",
        )
