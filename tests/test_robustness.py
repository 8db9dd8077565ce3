import numpy as np
import pandas as pd
import pytest
import scipy.stats
from tables import METHODS, codes, correlated, orthogonal, panel, z_of

from pcarank import DataError, evaluate
from pcarank.robustness import bootstrap, omissions, resampling, tally

DRAWS = 21
DIMENSIONS = {"A": ["x0", "x1", "x2"], "B": ["x3", "x4"]}


def first_stack(seed, draws, units):
    return bootstrap.drawn_repeats(np.random.default_rng([seed, 0]), draws, units)


def by_plain_loop(frame, units, **options):
    """Each draw through `evaluate`, then the original rows through that draw's model."""
    ranks, weights = [], []
    for repeats in first_stack(4, DRAWS, units.max() + 1):
        drawn = frame.iloc[np.repeat(np.arange(len(frame)), repeats[units])]
        if "unit" in frame:
            drawn = drawn.assign(unit=[f"copy{i}" for i in range(len(drawn))])
        refit = evaluate(drawn, **options)
        ranks.append(refit.model.score(frame)["rank"])
        weights.append(refit.weights)
    return pd.concat(ranks, axis=1), pd.concat(weights, axis=1)


def assert_equals_plain_loop(frame, units=None, **options):
    checks = evaluate(frame, **options).robustness(draws=DRAWS, level=0.8, seed=4, top=3)
    ranks, weights = by_plain_loop(
        frame, np.arange(len(frame)) if units is None else units, **options
    )
    ranks = ranks.loc[checks.ranks.index]
    expected = np.quantile(ranks, [0.1, 0.9], axis=1).round().T
    np.testing.assert_array_equal(checks.ranks[["low", "high"]], expected)
    np.testing.assert_allclose(checks.ranks["share_first"], (ranks == 1).mean(axis=1))
    np.testing.assert_allclose(checks.ranks["share_top"], (ranks <= 3).mean(axis=1))
    expected = np.quantile(weights, [0.1, 0.9], axis=1).T
    np.testing.assert_allclose(checks.weights[["low", "high"]], expected, atol=1e-9)
    return checks


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("convention", ["standard", "textbook", "mathmodels", "princomp"])
def test_draws_equal_a_plain_loop(method, convention):
    options = {"directions": {"x0": "-", "x1": 10}, "unscaled": ["x1"], "components": 3}
    assert_equals_plain_loop(correlated(25), method=method, convention=convention, **options)


@pytest.mark.parametrize("method", ["abs", "factor"])
def test_draws_honour_panels_dimensions_and_weights(method, monkeypatch):
    monkeypatch.setattr(resampling, "_BLOCK_ROWS", 7)
    frame = panel().drop([2, 8, 9]).assign(w=lambda f: 1 + f.index % 3)
    options = {"time": "year", "row_weights": "w", "dimensions": DIMENSIONS, "components": 2}
    assert_equals_plain_loop(frame, pd.factorize(frame["unit"])[0], method=method, **options)


def test_draws_of_a_wide_table_and_of_many_components():
    assert_equals_plain_loop(correlated(14, 30), components=2)
    assert_equals_plain_loop(correlated(60, 14), components=10)


def test_a_column_that_turns_constant_is_handled_and_counted():
    frame = correlated(20).assign(rare=np.arange(20) == 3)
    checks = assert_equals_plain_loop(frame, components=2)
    absent = (first_stack(4, DRAWS, 20)[:, 3] == 0).sum()
    assert checks.irregular_draws["constant_column"] == absent > 0
    assert "draws_constant_column" in codes(checks)


def test_a_rank_below_p_is_handled_and_counted():
    checks = evaluate(correlated(4, 3), components=3).robustness(draws=200)
    distinct = (first_stack(0, 200, 4) > 0).sum(axis=1)
    assert checks.irregular_draws["lower_rank"] == (distinct < 4).sum()
    for table in (checks.ranks, checks.weights, checks.influential_rows[["weight_change"]]):
        assert np.isfinite(table.to_numpy(float)).all()


def test_the_seed_decides_and_the_threads_do_not(monkeypatch):
    result, found = evaluate(correlated()), []
    for threads, seed in (("1", 0), ("3", 0), ("3", 1)):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        found.append(result.robustness(draws=700, seed=seed).weights)
    assert found[0].equals(found[1])
    assert not found[0].equals(found[2])


@pytest.mark.parametrize("frame", [correlated(120), panel(40, 3)])
def test_leading_rows_get_the_same_intervals_as_in_the_whole(frame, monkeypatch):
    result = evaluate(frame)
    whole = result.robustness(draws=30).ranks
    monkeypatch.setattr(tally, "ALL_ROWS_UP_TO", 100)
    monkeypatch.setattr(tally, "LEADING_ROWS", 12)
    checks = result.robustness(draws=30)
    pd.testing.assert_frame_equal(checks.ranks, whole[whole["rank"] <= checks.ranks["rank"].max()])
    assert len(checks.ranks) == 12
    assert "leading_rows_only" in codes(checks)


def test_each_weighting_method_matches_its_own_run():
    frame, options = correlated(), {"directions": {"x0": "-"}, "components": 3}
    frame.loc["r1"] = frame.loc["r0"]
    checks = evaluate(frame, **options).robustness()
    directed = frame.assign(x0=-frame["x0"])
    scaled = (directed - directed.min()) / (directed.max() - directed.min())
    divergence = 1 - scipy.stats.entropy(scaled) / np.log(len(frame))
    scores = {
        **{method: evaluate(frame, method=method, **options).scores for method in METHODS},
        "p-1": evaluate(frame, **{**options, "components": 2}).scores,
        "p+1": evaluate(frame, **{**options, "components": 4}).scores,
        "equal": z_of(directed).mean(axis=1),
        "entropy": scaled @ divergence,
    }
    expected = pd.DataFrame(scores).round(10).loc[checks.methods.index]
    pd.testing.assert_frame_equal(
        checks.methods, expected.rank(ascending=False, method="min").astype(int)
    )
    np.testing.assert_allclose(checks.spearman, expected.corr("spearman")["abs"])


@pytest.mark.parametrize("method", ["abs", "composite"])
def test_each_method_matches_its_own_run_with_dimensions(method):
    frame, options = correlated(m=5), {"dimensions": DIMENSIONS, "components": 2}
    found = evaluate(frame, method=method, **options).robustness().methods
    for other in METHODS:
        expected = evaluate(frame, method=other, **options).ranking["rank"]
        assert found[other].to_dict() == expected.to_dict()


def test_methods_that_cannot_be_computed_are_left_out():
    checks = evaluate(orthogonal()).robustness(draws=10)
    assert not {"composite", "p+1", "p-1"} & set(checks.methods)
    assert "methods_undetermined" in codes(checks)


@pytest.mark.parametrize("options", [{}, {"dimensions": DIMENSIONS}, {"components": 5}])
def test_leaving_out_an_indicator_equals_excluding_it(options):
    frame = correlated(m=5)
    result = evaluate(frame, **options)
    for name, found in result.robustness().leave_one_out.iterrows():
        capped = {"components": 4} if "components" in options else options
        without = evaluate(frame, exclude=[name], **capped).ranking["rank"]
        shifts = (without - result.ranking["rank"]).abs()
        assert (found["mean_shift"], found["max_shift"]) == (shifts.mean(), shifts.max())
        assert shifts[found["most_moved"]] == shifts.max()
        assert found["leader_changes"] == (without.index[0] != result.ranking.index[0])


@pytest.mark.parametrize("most_units", [300, 5])
def test_the_outlier_moves_the_weights_most(most_units, monkeypatch):
    monkeypatch.setattr(omissions, "MOST_UNITS", most_units)
    frame = correlated()
    frame.loc["r7", ["x0", "x1"]] = 40, -20
    result = evaluate(frame, components=2)
    first = result.robustness().influential_rows.iloc[0]
    change = evaluate(frame.drop("r7"), components=2).weights - result.weights
    assert (first.name, first["indicator"]) == ("r7", change.abs().idxmax())
    assert first["weight_change"] == pytest.approx(change[first["indicator"]])


@pytest.mark.parametrize("options", [{"draws": 1}, {"draws": 10**9}, {"level": 90}, {"top": 0}])
def test_bad_settings_are_refused(options):
    with pytest.raises(DataError, match=next(iter(options))):
        evaluate(correlated()).robustness(**options)
