"""The array functions, against algebra and against other libraries."""

import itertools

import numpy as np
import pytest
import scipy.linalg
import scipy.stats
from tables import correlated

from pcarank.core import rotation
from pcarank.core.adequacy import chi2_tail, suitability
from pcarank.core.criterion import Point
from pcarank.core.moments import moments_of, resampled_moments
from pcarank.core.ranks import ranked, ranks_of
from pcarank.core.retention import Spectrum
from pcarank.core.rotation import varimax
from pcarank.core.scatter import Scatter
from pcarank.core.signs import signs_by_sum


def loadings_of(n, m, p, seed):
    values, vectors = np.linalg.eigh(correlated(n, m, seed, factors=3).corr())
    return (vectors * np.sqrt(np.abs(values)))[:, ::-1][:, :p]


def criterion(loadings):
    return ((loadings**2) / (loadings**2).sum(axis=1, keepdims=True)).var(axis=0).sum()


@pytest.mark.parametrize("offset", [0, 1e9])
def test_merged_moments_equal_the_weighted_covariance(offset):
    random = np.random.default_rng(0)
    values, weights = random.integers(100, size=(90, 4)).astype(float), random.uniform(1, 5, 90)
    first, second, third = (
        moments_of(values[rows] + offset, weights[rows])
        for rows in (slice(1), slice(1, 60), slice(60, None))
    )
    expected = np.cov(values.T, aweights=weights, ddof=0) * weights.sum()
    for merged in (first.merge(second).merge(third), third.merge(first.merge(second))):
        np.testing.assert_allclose(merged.comoment.dense(), expected, rtol=1e-12)
        np.testing.assert_allclose(merged.mean, np.average(values, 0, weights) + offset, rtol=1e-15)


@pytest.mark.parametrize("is_factored", [False, True])
def test_resampled_moments_equal_those_of_repeated_rows(is_factored):
    random = np.random.default_rng(1)
    values, repeats = random.normal(size=(12, 5)), random.integers(4, size=(3, 12))
    stack = resampled_moments(values - values[0], values[0], repeats, None, is_factored)
    for comoment, mean, counts in zip(stack.comoment.dense(), stack.mean, repeats, strict=True):
        rows = np.repeat(values, counts, axis=0)
        np.testing.assert_allclose(comoment, np.cov(rows.T) * (len(rows) - 1), atol=1e-12)
        np.testing.assert_allclose(mean, rows.mean(axis=0), atol=1e-14)


def test_varimax_leaves_the_saddle_of_two_indicators():
    loadings = np.sqrt([[0.8, 0.2], [0.8, 0.2]]) * [[1, 1], [1, -1]]
    rotated = np.sort(np.abs(loadings @ varimax(loadings)))
    np.testing.assert_allclose(rotated, np.sqrt([[0.1, 0.9], [0.1, 0.9]]), atol=1e-13)


@pytest.mark.parametrize(("m", "p"), [(3, 2), (4, 4), (12, 5), (20, 9), (30, 18), (600, 4)])
def test_no_rotation_of_a_pair_improves_varimax(m, p):
    loadings = loadings_of(50, m, p, seed=m)
    matrix = varimax(loadings)
    np.testing.assert_allclose(matrix.T @ matrix, np.eye(p), atol=1e-12)
    rotated = loadings @ matrix
    for pair, angle in itertools.product(
        itertools.combinations(range(p), 2), (-1e-3, 1e-3, 0.3, np.pi / 4)
    ):
        moved = rotated.copy()
        cos, sin = np.cos(angle), np.sin(angle)
        moved[:, pair] = rotated[:, pair] @ [[cos, -sin], [sin, cos]]
        assert criterion(moved) <= criterion(rotated) + 1e-13


@pytest.mark.parametrize("p", [2, 4, 10])
def test_a_stack_rotates_as_its_members_do(p):
    stack = np.array([loadings_of(30, 14, p, seed) for seed in range(12)])
    np.testing.assert_allclose(varimax(stack), [varimax(one) for one in stack], atol=1e-10)


def test_conjugate_gradients_converge_in_a_few_steps(monkeypatch):
    """With a wrong Hessian, varimax still reaches its optimum, but only after many steps."""
    stack = np.array([loadings_of(60, 24, 12, seed) for seed in range(20)])
    converged = varimax(stack)
    monkeypatch.setattr(rotation, "_MOST_STEPS", 30)
    np.testing.assert_array_equal(varimax(stack), converged)


def test_a_step_near_the_optimum_is_newtons():
    random = np.random.default_rng(0)
    loadings = random.normal(size=(200, 24, 4))
    optimum = (loadings @ varimax(loadings)).mT
    optimum /= np.linalg.norm(optimum, axis=1, keepdims=True)
    angles = 1e-7 * random.normal(size=(200, 4, 4))
    away = angles - angles.mT
    step = Point.at(scipy.linalg.expm(away) @ optimum).truncated_step(np.ones((200, 1, 1)))
    np.testing.assert_allclose(step, -away, atol=2e-9)


def test_a_row_of_zero_loadings_stays_zero():
    loadings = np.vstack([loadings_of(40, 5, 2, seed=0), [0, 0]])
    rotated = loadings @ varimax(loadings)
    assert np.isfinite(rotated).all()
    assert not rotated[-1].any()


@pytest.mark.parametrize(
    ("column", "sign"),
    [([-1, 0.2, 0.3], -1), ([2, -1, -1], 1), ([-2, 1, 1], -1), ([1, -1, 0], -1), ([1, 0, -1], -1)],
)
def test_signs_go_by_sum_then_cubes_then_name(column, sign):
    names = np.array(["c", "a", "b"], dtype=object)
    signs, has_sign = signs_by_sum(np.array(column, dtype=float)[:, None], np.ones(3), names)
    assert (signs.item(), has_sign.item()) == (sign, 0 not in column)


@pytest.mark.parametrize(
    ("rule", "kept"),
    [(0.5, 1), (0.51, 2), (0.85, 4), (1.0, 5), ("kaiser", 2), ("elbow", 2), ("all", 5), (3, 4)],
)
def test_retention_rules(rule, kept):
    spectrum = Spectrum(Scatter(np.diag([3, 1.2, 0.7, 0.7, 0.4, 0])), n_rows=100, seed=0)
    assert spectrum.kept(rule) == kept


@pytest.mark.parametrize(("n", "m"), [(30, 6), (6, 10)])
def test_parallel_analysis_matches_simulated_tables(n, m):
    tables = np.random.default_rng(5).normal(size=(3000, m, n))
    simulated = [np.linalg.eigvalsh(np.corrcoef(table))[::-1][: n - 1] for table in tables]
    chance = Spectrum(Scatter(np.eye(m)), n, seed=0).chance_values
    np.testing.assert_allclose(chance, np.quantile(simulated, 0.95, axis=0), rtol=0.04, atol=1e-9)


def test_parallel_analysis_of_covariances_keeps_each_variance():
    n, sds = 30, np.array([10, 1, 3, 0.5])
    tables = np.random.default_rng(5).normal(size=(3000, len(sds), n))
    simulated = [np.linalg.eigvalsh(np.corrcoef(t) * np.outer(sds, sds))[::-1] for t in tables]
    chance = Spectrum(Scatter(np.diag(sds**2)), n, seed=0).chance_values
    np.testing.assert_allclose(chance, np.quantile(simulated, 0.95, axis=0), rtol=0.02)


def test_kmo_is_undefined_without_correlations():
    correlation = np.eye(3) + 1e-16
    tests = suitability(correlation, 20)
    assert np.isnan([tests.kmo, *tests.msa]).all()
    assert tests.p == pytest.approx(1)
    correlation[0, 1] = correlation[1, 0] = 1e-6
    tests = suitability(correlation, 20)
    np.testing.assert_allclose([tests.kmo, *tests.msa], [0.5, 0.5, 0.5, np.nan])


@pytest.mark.parametrize("df", [1, 2, 3, 6, 45, 190, 4951, 12_497_500])
def test_chi2_tail_matches_scipy(df):
    for tail in (1 - 1e-9, 0.9, 0.5, 0.05, 1e-6, 1e-100):
        assert chi2_tail(scipy.stats.chi2.isf(tail, df), df) == pytest.approx(tail, rel=1e-6, abs=0)


def test_ranks_match_scipy_overall_within_periods_and_in_stacks():
    random = np.random.default_rng(0)
    scores, periods = random.integers(9, size=(3, 50)) / 7, random.integers(4, size=50)
    noisy = scores + random.normal(scale=1e-15, size=scores.shape)
    assert (ranks_of(noisy, 1e-12) == scipy.stats.rankdata(-scores, "min", axis=1)).all()
    within = ranks_of(noisy, 1e-12, periods)
    assert (ranks_of(noisy[0], 1e-12, periods) == within[0]).all()
    for period in range(4):
        expected = scipy.stats.rankdata(-scores[:, periods == period], "min", axis=1)
        assert (within[:, periods == period] == expected).all()


@pytest.mark.parametrize("n", [1, 50, 70_000])
def test_tied_rows_keep_their_input_order(n):
    random = np.random.default_rng(n)
    scores = random.integers(n // 3 + 1, size=n) / 7
    order, ranks = ranked(scores + random.normal(scale=1e-15, size=n), 1e-9)
    assert (order == np.argsort(-scores, kind="stable")).all()
    assert (ranks == scipy.stats.rankdata(-scores, "min")[order]).all()


@pytest.mark.parametrize(("m", "p"), [(2, 2), (9, 4), (20, 10), (30, 18)])
def test_a_stack_rotates_as_its_members_do_alone(m, p):
    random = np.random.default_rng(m)
    simple = np.eye(p)[np.arange(m) % p] + 0.15 * random.normal(size=(40, m, p))
    loadings = simple @ np.linalg.qr(random.normal(size=(40, p, p)))[0]
    matrices = varimax(loadings)
    np.testing.assert_allclose(matrices.mT @ matrices, np.tile(np.eye(p), (40, 1, 1)), atol=1e-13)
    alone = np.array([varimax(member) for member in loadings])
    in_stack, by_itself = (np.sort(np.abs(loadings @ matrix)) for matrix in (matrices, alone))
    np.testing.assert_allclose(in_stack, by_itself, atol=1e-9)


def test_steps_in_single_precision_end_at_the_same_optimum(monkeypatch):
    loadings = loadings_of(400, 90, 40, seed=1)
    single = varimax(loadings)
    monkeypatch.setattr("pcarank.core.criterion._MANY_COMPONENTS", 1000)
    np.testing.assert_allclose(single, varimax(loadings), atol=1e-8)
    np.testing.assert_allclose(single.T @ single, np.eye(40), atol=1e-12)
