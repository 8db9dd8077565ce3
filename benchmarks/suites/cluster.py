"""A Dask cluster on this machine, beside a Dask script and beside one process, on Parquet files.

The frame comes unpersisted. The floor is Dask reading it twice, for the moments and the scores.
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
    files, work = (
        str(folder / "*.parquet"),
        f"`.ranking`, {PARTS * ROWS:,} × {COLUMNS}, two workers",
    )
    with cluster_of(2):
        # The workers import each side's modules.
        for work_on in (_on_the_cluster, _by_script):
            work_on(str(folder / "00.parquet"))
        ours, bare = partial(_on_the_cluster, files), partial(_read_twice, files)
        yield Case(work, "Dask script", ours, partial(_by_script, files), floor=bare)
        yield Case(work, "no cluster", ours, partial(_here, files), None)


def _on_the_cluster(files):
    return pcarank.evaluate(dd.read_parquet(files)).ranking


def _here(files):
    return pcarank.evaluate(files).ranking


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
