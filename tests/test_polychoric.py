"""Polychoric and polyserial correlations, against a general optimiser and numerical integrals."""

import numpy as np
import pandas as pd
import pytest
from reports import Composed
from scipy import integrate, optimize, stats
from tables import codes, correlated, note, with_dask, z_of

import pcarank
from pcarank import evaluate
from pcarank.robustness.bootstrap import drawn_repeats
from pcarank.table import frames

ITEMS = ["x0", "x1", "x2"]
OPTIONS = {"ordinal": ITEMS, "correlation": "polychoric"}


def ratings(n=300, seed=0):
    """Three scales, a yes/no item and two amounts."""
    frame, random = correlated(n, 6, seed), np.random.default_rng(seed)
    for name, levels in zip(frame, (5, 3, 5, 2), strict=False):
        cuts = frame[name].quantile(np.sort(random.uniform(0.1, 0.9, levels - 1)))
        frame[name] = np.searchsorted(cuts, frame[name]) + (levels > 2)
    return frame


def edges(column):
    shares = column.value_counts(normalize=True).sort_index()
    return np.r_[-9, stats.norm.ppf(shares.cumsum()[:-1]), 9], shares


def most_likely(first, second):
    table, a, b = pd.crosstab(first, second).to_numpy(), edges(first)[0], edges(second)[0]
    nodes, weights = np.polynomial.legendre.leggauss(80)
    x = a[:-1, None] + np.diff(a)[:, None] * (nodes + 1) / 2
    mass = stats.norm.pdf(x) * weights * np.diff(a)[:, None] / 2

    def loss(rho):
        below = stats.norm.cdf((b - rho * x[..., None]) / np.sqrt(1 - rho**2))
        return -(table * np.log(np.einsum("ik,ikj->ij", mass, np.diff(below)) + 1e-300)).sum()

    return optimize.minimize_scalar(loss, bounds=(-0.99, 0.99), options={"xatol": 1e-9}).x


@pytest.mark.parametrize("seed", range(4))
def test_correlations_and_scores(seed):
    frame = ratings(seed=seed)
    result = evaluate(frame, **OPTIONS)
    found = result.correlation
    for first, second in (("x0", "x1"), ("x0", "x2"), ("x1", "x3")):
        assert found.loc[first, second] == pytest.approx(
            most_likely(frame[first], frame[second]), abs=1e-6
        )
    cuts, levels = edges(frame["x0"])[0], frame["x0"].rank(method="dense")
    serial = levels.corr(frame["x4"]) * levels.std(ddof=0) / stats.norm.pdf(cuts).sum()
    assert found.loc["x0", "x4"] == pytest.approx(serial)
    assert found.loc["x4", "x5"] == pytest.approx(frame["x4"].corr(frame["x5"]))
    z = z_of(frame)
    for name in [*ITEMS, "x3"]:
        cuts, shares = edges(frame[name])
        means = [
            integrate.quad(lambda x: x * stats.norm.pdf(x), *cuts[k : k + 2])[0]
            for k in range(len(shares))
        ]
        z[name] = frame[name].map(means / shares)
    np.testing.assert_allclose(result.scores, z @ result.weights, atol=1e-8)
    np.testing.assert_allclose(result.variance["eigenvalue"], np.linalg.eigvalsh(found)[::-1])
    assert result.prepared["x1"].tolist() == frame["x1"].tolist()
    assert "polychoric_tests" in codes(result)


def test_weights_are_repeats_and_blocks_do_not_matter(monkeypatch):
    frame, repeats = ratings(), np.arange(300) % 4
    expected = evaluate(
        frame.iloc[np.arange(300).repeat(repeats)].reset_index(drop=True), **OPTIONS
    )
    monkeypatch.setattr(frames, "BLOCK_CELLS", 200)
    weighted = frame.assign(w=repeats)
    for data in (weighted, with_dask().from_pandas(weighted, npartitions=3, sort=False)):
        found = evaluate(data, row_weights="w", **OPTIONS)
        np.testing.assert_allclose(found.correlation, expected.correlation, atol=1e-9)


def test_a_cost_is_a_reversed_scale():
    frame = ratings()
    reversed_ = evaluate(frame.assign(x0=6 - frame["x0"]), directions={"x0": "-"}, **OPTIONS)
    np.testing.assert_allclose(reversed_.scores, evaluate(frame, **OPTIONS).scores, atol=1e-9)


@pytest.mark.parametrize("scaling", ["zscore", "minmax"])
def test_dimensions_missing_values_and_the_model(tmp_path, scaling):
    frame, options = ratings(), {"correlation": "polychoric", "missing": "mean", "scaling": scaling}
    frame.iloc[[1, 5], [0, 3]] = np.nan
    tree = {"A": ["x0", "x1", "x4"], "B": ["x2", "x3", "x5"]}
    result = evaluate(frame, dimensions=tree, ordinal=ITEMS, **options)
    alone = evaluate(frame[tree["B"]], ordinal=["x2"], **options)
    np.testing.assert_allclose(result.ranking["B"][frame.index], alone.scores, atol=1e-9)
    if scaling == "zscore":
        np.testing.assert_allclose(
            result.ranking["score"], z_of(result.ranking[["A", "B"]]).mean(axis=1), atol=1e-9
        )
    result.model.save(tmp_path / "m.json")
    pd.testing.assert_frame_equal(
        pcarank.load_model(tmp_path / "m.json").score(frame), result.ranking
    )
    assert "polyserial" in Composed(result).text


def test_the_bootstrap_estimates_the_correlations_anew():
    frame = ratings()
    options = {**OPTIONS, "components": 2}
    found = evaluate(frame, **options).robustness(2, level=0.99).weights
    draws = [
        evaluate(
            frame.assign(w=drawn_repeats(np.random.default_rng([0, k]), 1, 300)[0]),
            row_weights="w",
            **options,
        )
        for k in (0,)
    ]
    assert (found["low"] - 1e-3 <= draws[0].weights).all()
    assert (draws[0].weights <= found["high"] + 1e-3).all()
    assert (
        np.minimum(
            abs(found["low"] - draws[0].weights), abs(found["high"] - draws[0].weights)
        ).max()
        < 1e-3
    )


@pytest.mark.parametrize("seed", range(10))
def test_perfect_items_and_empty_cells_stay_finite(seed):
    frame = ratings(12 + 9 * seed, seed)
    frame = frame.assign(twin=frame["x0"], rare=(frame["x4"] == frame["x4"].max()).astype(int))
    result = evaluate(frame, ordinal=[*ITEMS, "twin"], correlation="polychoric")
    assert np.isfinite(result.scores).all()
    assert np.linalg.eigvalsh(result.correlation).min() > -1e-9
    assert "x0, twin" in note(result, "perfect_tables")
    assert np.isfinite(result.robustness(30).weights).all(axis=None)
