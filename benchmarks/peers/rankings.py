"""From a table to a sorted ranking, with scikit-learn and factor_analyzer."""

import numpy as np
import pandas as pd
from factor_analyzer import Rotator
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler


def ranking_of(scores, index):
    ranking = pd.DataFrame({"score": scores}, index).sort_values("score", ascending=False)
    ranking["rank"] = np.arange(1, len(ranking) + 1)
    return ranking


def with_sklearn(frame, components=5):
    """StandardScaler, PCA with its default solver, the composite score, a sorted ranking."""
    pca = PCA(components)
    scores = pca.fit_transform(StandardScaler().fit_transform(frame))
    return ranking_of(scores @ pca.explained_variance_ratio_, getattr(frame, "index", None))


def rotated_weights(z, components=0.85, **convergence):
    """`components` is what `PCA` takes, or a function from all eigenvalues to a count."""
    pca = PCA(None if callable(components) else components).fit(z)
    loadings = pca.components_.T * np.sqrt(pca.explained_variance_)
    if callable(components):
        loadings = loadings[:, : components(pca.explained_variance_)]
    return weights_of(varimax(loadings, **convergence))


def varimax(loadings, **convergence):
    return Rotator(**convergence).fit_transform(loadings) if loadings.shape[1] > 1 else loadings


def weights_of(rotated):
    weights = np.abs(rotated) @ (rotated**2).sum(axis=0)
    return weights / weights.sum()


def with_rotator(frame, components=0.85, **convergence):
    """The default method, with factor_analyzer's varimax."""
    z = StandardScaler().fit_transform(frame)
    return ranking_of(z @ rotated_weights(z, components, **convergence), frame.index)


def with_r_varimax(frame):
    """The default method, by the iteration and the stopping rule of R's `varimax`."""
    z = StandardScaler().fit_transform(frame)
    pca = PCA(0.85).fit(z)
    loadings = pca.components_.T * np.sqrt(pca.explained_variance_)
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    rotated, last = (unit := loadings / lengths), 0
    for _ in range(1000):
        u, sizes, vt = np.linalg.svd(unit.T @ (rotated * (rotated**2 - (rotated**2).mean(axis=0))))
        rotated = unit @ (u @ vt)
        if sizes.sum() < last * (1 + 1e-5):
            break
        last = sizes.sum()
    return ranking_of(z @ weights_of(rotated * lengths), frame.index)


def with_parallel_analysis(frame):
    above = np.linalg.eigvalsh(np.corrcoef(frame, rowvar=False))[::-1] > chance_values(frame.shape)
    return with_rotator(frame, max(1, int(above.argmin())))


def chance_values(shape):
    """From 100 simulated tables."""
    random = np.random.default_rng(0)
    simulated = (np.corrcoef(random.standard_normal(shape), rowvar=False) for _ in range(100))
    return np.quantile([np.linalg.eigvalsh(matrix)[::-1] for matrix in simulated], 0.95, axis=0)


def floor(values):
    """One XᵀX on the shorter side, one product and one sort: no centring, checks or labels."""
    _ = values.T @ values if len(values) >= values.shape[1] else values @ values.T
    return np.argsort(values @ np.ones(values.shape[1]))
