"""A Dask cluster on this machine, beside a Dask script and beside one process, on Parquet files.

The frame is not persisted. The floor is Dask reading it twice, for the moments and the scores.
"""

from contextlib import contextmanager
from functools import partial

import dask
import dask.dataframe as dd
import numpy as np
from case import Case
from distributed import Client, LocalCluster
from peers.rankings import ranking_of, varimax, weights_of
from tables import table

import pcarank

PARTS, ROWS, COLUMNS = 16, 250_000, 30


@contextmanager
def cluster_of(workers):
    address = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=workers, threads_per_worker=1, silence_logs=50, **address)
    with cluster, Client(cluster) as client:
        yield client


def cases(folder):
    for part in range(PARTS):
        table(ROWS, COLUMNS).add(part).to_parquet(folder / f"{part:02}.parquet")
    for parts, pattern in ((1, "00.parquet"), (PARTS, "*.parquet")):
        files = str(folder / pattern)
        for workers in (1, 2):
            with cluster_of(workers):
                size = f"{parts * ROWS:,} × {COLUMNS}, workers: {workers}"
                for wanted in ("weights", "ranking"):
                    ours = partial(_on_the_cluster, files, wanted)
                    yield Case(
                        f"`.{wanted}`, {size}",
                        "no cluster",
                        ours,
                        partial(_here, files, wanted),
                        None,
                    )
                yield Case(
                    f"`.ranking`, {size}",
                    "Dask script",
                    ours,
                    partial(_by_script, files),
                    floor=partial(_read_twice, files),
                )


def _on_the_cluster(files, wanted):
    return getattr(pcarank.evaluate(dd.read_parquet(files)), wanted)


def _here(files, wanted):
    return getattr(pcarank.evaluate(files), wanted)


def _read_twice(files):
    frame = dd.read_parquet(files)
    for _ in ("moments", "scores"):
        frame.map_partitions(lambda part: part.iloc[:, 0], meta=(None, float)).compute()


def _by_script(files):
    frame = dd.read_parquet(files)
    means, covariance = dask.compute(frame.mean(), frame.cov())
    sds = np.sqrt(np.diag(covariance))
    values, vectors = (part[..., ::-1] for part in np.linalg.eigh(covariance / np.outer(sds, sds)))
    p = np.searchsorted(values.cumsum() / values.sum(), 0.85) + 1
    weights = weights_of(varimax(vectors[:, :p] * values[:p] ** 0.5)) / sds
    scores = frame.map_partitions(lambda part: (part - means) @ weights, meta=(None, float))
    return ranking_of(scores.compute().to_numpy(), None)
