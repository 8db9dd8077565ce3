"""`evaluate(...).ranking` on arrays, frames and kinds of columns."""

import numpy as np
import polars as pl
from case import Case, size_of
from peers.rankings import with_sklearn
from tables import table

from suites.fitting import SKLEARN, ranking


def cases(folder):
    for n, m in ((90, 14), (370_000, 41)):
        yield from _kinds_of_data(table(n, m, seed=2))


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
