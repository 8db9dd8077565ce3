"""`evaluate(...).ranking` on tables in memory, of many shapes and kinds.

The floor is one XᵀX, one product and one sort, with no centring, checks or labels.
"""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
from case import Case, size_of
from peers.rankings import floor, with_corrcoef, with_rotator, with_sklearn
from tables import table

import pcarank

SKLEARN, ROTATOR = "scikit-learn", "scikit-learn, `Rotator`"


def ranking(data, **options):
    return lambda: pcarank.evaluate(data, **options).ranking


def cases(folder):
    for n, m, target in [(1_000_000, 50, 5), (100_000, 500, 2), (200, 20_000, 5)]:
        frame = table(n, m)
        work, ours = f"{size_of(frame)}, 5 components", ranking(frame, components=5)
        bare = partial(floor, frame.to_numpy())
        yield Case(work, SKLEARN, ours, partial(with_sklearn, frame), target, bare)
        if n > m:
            yield Case(work, "`np.corrcoef` script", ours, partial(with_corrcoef, frame), 2, bare)
    yield from _default_settings()
    for n, m in ((90, 14), (370_000, 41)):
        yield from _kinds_of_data(table(n, m, seed=2))


def _default_settings():
    # Several tables, as the work of varimax differs from one to the next.
    for n, m, factors in [(31, 12, 3), (283, 17, 4), (2_870, 33, 4), (70_000, 23, 4)]:
        frames = [table(n, m, factors, 0.7, seed) for seed in range(10)]
        work, ours = f"{n:,} × {m}, defaults, 10 tables", partial(_each, _ranked, frames)
        yield Case(work, ROTATOR, ours, partial(_each, with_rotator, frames))
        if n in (283, 2_870):
            yield Case(work, f"{ROTATOR} to 1e-12", ours, partial(_each, _converged, frames))
    frame = table(2000, 200, 10, 0.8)
    work = f"2,000 × 200, defaults (p = {pcarank.evaluate(frame).n_components})"
    yield Case(work, f"{ROTATOR} to 1e-12", ranking(frame), partial(_converged, frame))


def _each(rank, frames):
    return [rank(frame) for frame in frames]


def _ranked(frame):
    return pcarank.evaluate(frame).ranking


def _converged(frame):
    """At this tolerance Rotator's weights come within about 1e-7 of their limit."""
    return with_rotator(frame, tol=1e-12, max_iter=100_000)


def _kinds_of_data(frame):
    labelled = frame.assign(name=[f"firm {i}" for i in range(len(frame))])
    gappy = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.002)
    mixed = frame.astype(dict.fromkeys(frame.columns[::2], "int64"))
    row_major = np.ascontiguousarray(frame)
    kinds = {
        "row-major array": (row_major, lambda: row_major),
        "column-major array": (frame.to_numpy(), frame.to_numpy),
        "float32": (single := frame.astype("float32"), lambda: single),
        "half integers": (mixed, lambda: mixed),
        "text labels": (labelled, lambda: labelled.set_index("name")),
        "Polars": (polars := pl.from_pandas(frame), polars.to_numpy),
        "gaps": (gappy, gappy.dropna),
    }
    for name, (data, for_peer) in kinds.items():
        ours = ranking(data, components=5, method="composite")
        peer = lambda for_peer=for_peer: with_sklearn(for_peer())  # noqa: E731
        yield Case(f"{size_of(frame)}, composite of 5, {name}", SKLEARN, ours, peer)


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
