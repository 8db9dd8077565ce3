"""The tables of a report, worked out with pandas, scikit-learn and factor_analyzer."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from factor_analyzer import calculate_bartlett_sphericity, calculate_kmo
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from peers.rankings import chance_values, ranking_of, varimax, weights_of


def analysed(frame):
    z = StandardScaler().set_output(transform="pandas").fit_transform(frame)
    pca = PCA().fit(z)
    eigenvalues, shares = pca.explained_variance_, pca.explained_variance_ratio_
    p = int(np.searchsorted(shares.cumsum(), 0.85)) + 1
    names = [f"PC{k + 1}" for k in range(p)]
    vectors = pd.DataFrame(pca.components_[:p].T, frame.columns, names)
    loadings = vectors * eigenvalues[:p] ** 0.5
    rotated = pd.DataFrame(varimax(loadings.to_numpy()), frame.columns, names)
    coefficients = rotated.dot(np.linalg.inv(rotated.T @ rotated))
    weights = weights_of(rotated)
    ranking = ranking_of(z @ weights, frame.index)
    ranking["score_100"] = (
        100 * (ranking["score"] - ranking["score"].min()) / np.ptp(ranking["score"])
    )
    factors = z @ coefficients
    ranks = factors.rank(ascending=False, method="min").astype(int).add_suffix("_rank")
    variance = {"eigenvalue": eigenvalues, "share": shares, "cumulative": shares.cumsum()}
    return SimpleNamespace(
        n_components=p,
        # Simulating a long table at its own length would take the script most of its time.
        chance_eigenvalues=chance_values((min(len(frame), 100), len(eigenvalues))),
        descriptives=frame.agg(["count", "mean", "std", "min", "max"]).T,
        correlation=pd.DataFrame(np.corrcoef(z.T), frame.columns, frame.columns),
        adequacy=pd.Series([calculate_kmo(frame)[1], *calculate_bartlett_sphericity(frame)]),
        communalities=(loadings**2).sum(axis=1),
        variance=pd.DataFrame(variance),
        eigenvectors=vectors,
        loadings=loadings,
        rotated_loadings=rotated,
        score_coefficients=coefficients,
        weights=weights,
        ranking=ranking,
        component_scores=z @ vectors,
        factor_scores=factors,
        component_ranks=pd.concat([factors, ranks], axis=1).join(
            ranking[["score", "rank"]], how="right"
        ),
        contributions=z * weights,
    )
