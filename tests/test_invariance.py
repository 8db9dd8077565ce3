"""The promise: under `standard`, nothing arbitrary changes weights or scores."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import METHODS, assert_same_fit, correlated, orthogonal, z_of

import pcarank
from pcarank.table import frames

quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)
shapes = st.tuples(
    st.integers(4, 40), st.sampled_from([2, 2, 3, 5, 9, 16, 45]), st.integers(0, 999)
)
rules = st.sampled_from([0.85, "kaiser", "elbow", "all", 2])


def disguised(frame, seed):
    """Rows and columns shuffled, and each column in other units."""
    random = np.random.default_rng(seed)
    frame = frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed + 1)
    scales = 10.0 ** random.integers(-10, 10, frame.shape[1])
    return (frame + random.uniform(-100, 100, frame.shape[1])) * scales


@pytest.mark.parametrize("method", METHODS)
@quick
@given(shape=shapes, rule=rules, rotation=st.sampled_from(["varimax", "none"]))
def test_order_units_and_offset_do_not_matter(method, shape, rule, rotation):
    frame = correlated(*shape)
    options = {
        "method": method,
        "components": rule,
        "rotation": rotation,
        "directions": {"x1": "-"},
    }
    first = pcarank.evaluate(frame, **options)
    second = pcarank.evaluate(disguised(frame, shape[2]), **options)
    assert_same_fit(first, second, atol=1e-8)
    assert first.ranking["rank"].to_dict() == second.ranking["rank"].to_dict()


@pytest.mark.parametrize("method", METHODS)
@quick
@given(shape=shapes, rule=rules)
def test_the_solvers_signs_do_not_matter(method, shape, rule):
    frame, eigh = correlated(*shape), np.linalg.eigh
    expected = pcarank.evaluate(frame, method=method, components=rule)

    def capricious(matrix):
        values, vectors = eigh(matrix)
        return values, vectors * np.random.default_rng(shape[2]).choice([-1, 1], values.shape[-1])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np.linalg, "eigh", capricious)
        assert_same_fit(expected, pcarank.evaluate(frame, method=method, components=rule))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("threads", ["1", "3"])
def test_block_size_and_threads_do_not_matter(method, threads, monkeypatch):
    frame = correlated(700, 7)
    frame.iloc[::31, 2] = np.nan
    frame.iloc[100:190, 3] = np.nan
    options = {"method": method, "directions": {"x0": 10, "x4": (9, 11)}, "unscaled": ["x0"]}
    whole = pcarank.evaluate(frame, **options)
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    monkeypatch.setattr(frames, "BLOCK_CELLS", 100)
    assert_same_fit(whole, pcarank.evaluate(frame, **options), atol=1e-10)


@pytest.mark.parametrize("method", ["abs", "squared", "oecd", "factor"])
@pytest.mark.parametrize("seed", range(4))
def test_tied_eigenvalues_leave_rotated_results_invariant(method, seed):
    basis = orthogonal(6)
    equicorrelated = basis.iloc[:, :5].add(basis["x5"], axis=0)
    twin_pairs = basis[["x0", "x1", "x2", "x3"]] + basis[["x4", "x4", "x5", "x5"]].to_numpy()
    for frame in (basis, equicorrelated, twin_pairs):
        for components in (2, "all"):
            options = {"method": method, "components": components}
            assert_same_fit(
                pcarank.evaluate(frame, **options),
                pcarank.evaluate(disguised(frame, seed), **options),
                atol=1e-7,
            )


@pytest.mark.parametrize("method", METHODS)
@quick
@given(shape=shapes)
def test_the_tables_satisfy_their_identities(method, shape):
    frame = correlated(*shape)
    result, z = pcarank.evaluate(frame, method=method), z_of(frame)
    p = result.n_components
    values, rotated = result.variance["eigenvalue"].iloc[:p], result.rotated_loadings

    def close(actual, expected):
        np.testing.assert_allclose(actual, expected, atol=1e-9)

    close(result.variance["eigenvalue"].sum(), frame.shape[1])
    close(result.correlation, frame.corr())
    close(frame.corr() @ result.eigenvectors, result.eigenvectors * values)
    close(result.loadings, result.eigenvectors * np.sqrt(values))
    close(result.component_scores, z @ result.eigenvectors)
    close(result.factor_scores.cov(), np.eye(p))
    close(result.score_coefficients, rotated @ np.linalg.inv(rotated.T @ rotated))
    close((rotated**2).sum(axis=1), result.communalities)
    close((rotated**2).sum(), result.variance["rotated_variance"].iloc[:p])
    close(result.scores, z @ result.coefficients)
    close(result.contributions.sum(axis=1), result.scores)
    close(result.weights.abs().sum(), 1)
    close(
        result.descriptives[["mean", "sd", "min", "max"]].T,
        frame.agg(["mean", "std", "min", "max"]),
    )


def test_a_cost_is_the_negated_column_and_a_target_its_closeness():
    frame = correlated()
    distance = (frame["x1"] - 10).abs()
    outside = np.maximum(9.5 - frame["x2"], frame["x2"] - 10.5).clip(lower=0)
    by_hand = frame.assign(
        x0=-frame["x0"], x1=1 - distance / distance.max(), x2=1 - outside / outside.max()
    )
    directions = {"x0": "-", "x1": 10, "x2": (9.5, 10.5)}
    for unscaled in (False, True):
        assert_same_fit(
            pcarank.evaluate(frame, directions=directions, unscaled=unscaled),
            pcarank.evaluate(by_hand, unscaled=unscaled),
        )


def test_every_kind_of_input_gives_the_same_result():
    frame = (correlated(50, 4) * 100).round().reset_index(drop=True)
    expected = pcarank.evaluate(frame).scores
    mixed = frame.astype({"x0": "int64", "x1": "float32", "x2": "Int64"})
    for data in (frame.to_numpy(), np.ascontiguousarray(frame), mixed, frame.to_numpy().tolist()):
        pd.testing.assert_series_equal(pcarank.evaluate(data).scores, expected, atol=1e-12)
