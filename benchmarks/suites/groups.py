"""Groups and clusters in Python, beside scikit-learn with `groupby` or SciPy's Ward."""

from functools import partial

import numpy as np
from case import Case
from peers.rankings import with_sklearn
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from tables import table

import pcarank


def cases(folder):
    for n in (300, 500_000):
        frame = table(n, 20, seed=3).assign(zone=np.array(list("abcdef"))[np.arange(n) % 6])
        ours = partial(_ours, frame, "groups", group="zone")
        yield Case(f"groups, {n:,} × 20", "`groupby`", ours, partial(_grouped, frame))
    for n in (300, 8000):
        frame = table(n, 20, seed=3)
        ours = partial(_ours, frame, "clusters", clusters=4)
        yield Case(f"clusters, {n:,} × 20", "`linkage`", ours, partial(_clustered, frame))


def _ours(frame, name, **options):
    result = pcarank.evaluate(frame, components=5, method="composite", **options)
    return result.ranking, getattr(result, name)


def _grouped(frame):
    scores = with_sklearn(frame.drop(columns="zone"))["score"]
    return scores.groupby(frame["zone"]).agg(["size", "mean", "std", "min", "max"])


def _clustered(frame):
    points = PCA(5).fit_transform(StandardScaler().fit_transform(frame))
    clusters = fcluster(linkage(points, "ward"), 4, "maxclust")
    return with_sklearn(frame), frame.groupby(clusters).mean()
