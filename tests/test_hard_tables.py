"""Tables on which other tools go wrong without a word, and tables that must be refused."""

import numpy as np
import pandas as pd
import pytest
from tables import METHODS, assert_same_fit, codes, correlated, note, orthogonal, z_of

import pcarank
from pcarank import DataError, evaluate


@pytest.mark.parametrize("method", METHODS)
def test_a_huge_offset_or_tiny_units_change_nothing(method):
    frame = (correlated() * 64).round()
    expected = evaluate(frame, method=method)
    assert_same_fit(expected, evaluate(frame * 1e-10, method=method))
    shifted = evaluate(frame + 1e9, method=method)
    np.testing.assert_allclose(shifted.weights, expected.weights, atol=1e-12)
    np.testing.assert_allclose(shifted.scores, expected.scores, atol=1e-8)


@pytest.mark.parametrize(
    "constant",
    [
        np.zeros(40),
        np.full(40, 0.1),
        np.resize([0.3, 0.1 + 0.2], 40),
        np.resize([1e9, 1e9 + 1.2e-7], 40),
        np.resize(np.float32([1, 1 + 1.2e-7]), 40),
    ],
)
@pytest.mark.parametrize("method", METHODS)
def test_a_constant_column_has_no_weight_and_no_effect(constant, method):
    frame = correlated()
    with pytest.warns(pcarank.DataWarning, match="constant.*flat"):
        result = evaluate(frame.assign(flat=constant), method=method)
    assert result.weights["flat"] == 0
    assert_same_fit(evaluate(frame, method=method), result)
    for table in (result.loadings, result.contributions, result.correlation, result.descriptives):
        assert np.isfinite(table.to_numpy(float)).all()


def test_a_column_wholly_within_its_interval_is_constant():
    result = evaluate(correlated(), directions={"x0": (0, 100)})
    assert result.weights["x0"] == 0
    assert "x0" in note(result, "constant_columns")


def test_duplicate_columns_share_a_weight_and_are_named():
    frame = correlated()
    result = evaluate(frame.assign(copy=frame["x2"] * 3 + 1))
    assert result.weights["copy"] == pytest.approx(result.weights["x2"])
    assert "[x2, copy]" in note(result, "duplicate_columns")
    assert "duplicate_columns" not in codes(evaluate(frame))


def test_a_total_column_is_ranked_but_has_no_kmo():
    frame = correlated()
    result = evaluate(frame.assign(sum=frame["x0"] + frame["x3"]), components="all")
    assert result.n_components == 6
    assert result.adequacy.kmo is None
    assert str(result.adequacy.reason).endswith("x0, x3, sum")


def test_a_wide_table_matches_the_svd():
    frame = correlated(8, 300)
    result = evaluate(frame, method="composite", components=3)
    left, singular, right = np.linalg.svd(z_of(frame), full_matrices=False)
    scores = (left * singular * np.sign(right.sum(axis=1)))[:, :3]
    np.testing.assert_allclose(
        result.scores, scores @ singular[:3] ** 2 / (singular[:3] ** 2).sum()
    )
    assert evaluate(frame, components="all").n_components == 7
    assert "no more rows (8) than indicators (300)" in note(result, "singular")


def test_a_very_wide_table_never_forms_its_correlation_matrix():
    result = evaluate(np.random.default_rng(0).normal(size=(6, 100_000)), components=2)
    assert "100,000 indicators" in repr(result)
    with pytest.raises(DataError, match="limit is 5,000"):
        _ = result.correlation


def test_uncorrelated_indicators_get_equal_weights():
    result = evaluate(orthogonal(), components=2)
    np.testing.assert_allclose(result.weights, 0.25)
    assert result.n_components == 4
    assert np.isnan(result.adequacy.kmo)
    assert result.adequacy.bartlett_p == pytest.approx(1)
    assert {"cut_widened", "bartlett"} <= codes(result)
    assert result.ranking["rank"].unique().tolist() == [1, 2, 6, 12, 16]


@pytest.mark.parametrize("options", [{"method": "composite"}, {"rotation": "none"}])
def test_an_undetermined_result_is_refused(options):
    with pytest.raises(DataError, match="undetermined"):
        evaluate(orthogonal(), **options)


def test_identical_rows_tie():
    frame = correlated(37, 11)
    frame.iloc[[5, 36]] = frame.iloc[0]
    ranking = evaluate(frame).ranking
    rank = ranking.loc["r0", "rank"]
    assert ranking.index[ranking["rank"] == rank].tolist() == ["r0", "r5", "r36"]
    assert not ranking["rank"].isin([rank + 1, rank + 2]).any()


def test_indicators_that_cancel_tie_every_row():
    values = correlated()["x0"]
    result = evaluate(pd.DataFrame({"a": values, "b": 3 - values}), grades=3)
    assert (result.ranking[["rank", "score_100", "grade"]] == [1, 50, 1]).all(axis=None)
    assert "all_tied" in codes(result)


def test_an_unmarked_cost_is_pointed_out():
    frame = correlated(60, 5, factors=1).abs()
    frame = frame.add(3 * frame["x0"], axis=0).assign(smog=lambda f: -f["x1"] - f["x2"] ** 2)
    assert note(evaluate(frame), "runs_against").count("smog") == 1
    assert "smog" in note(evaluate(frame, method="composite"), "negative_weights")
    assert "runs_against" not in codes(evaluate(frame, directions={"smog": "-"}))


def test_a_convention_that_changes_the_weights_says_so():
    frame = correlated().assign(x0=lambda f: -f["x0"])
    assert "first column" in note(
        evaluate(frame, method="composite", convention="princomp"), "convention_bites"
    )
    assert "shares_reshuffled" in codes(evaluate(frame, components="all", convention="mathmodels"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"directions": {"x0": "cots"}}, 'not a direction for "x0".*Did you mean "-"'),
        ({"directions": {"x0": float("nan")}}, "not a direction"),
        ({"directions": {"x0": (20, 10)}}, "reversed.*10:20"),
        ({"directions": {"xx3": "-"}}, 'no column "xx3".*Did you mean "x3"'),
        ({"columns": ["x0", "x1"], "directions": {"x2": "-"}}, "not among columns: x2"),
        ({"components": 7}, "rank 6"),
        ({"components": 0}, "whole number from 1"),
        ({"components": 2.5}, "whole number from 1"),
        ({"components": "120%"}, "whole number from 1"),
        ({"components": "kaizer"}, 'Did you mean "kaiser"'),
        ({"method": "squard"}, 'Did you mean "squared"'),
        ({"columns": ["x0"]}, "At least 2 numeric"),
        ({"id": "x0", "row_weights": "x0"}, "one role"),
        ({"grades": 1}, "from 2 to 100"),
        ({"seed": -1}, "at least 0"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(DataError, match=message):
        evaluate(correlated(), **options)


@pytest.mark.parametrize("missing", ["skip", "mean", "median"])
@pytest.mark.parametrize("direction", ["+", 10])
def test_an_infinite_cell_is_named(missing, direction):
    frame = correlated()
    frame.loc["r7", "x2"], frame.loc["r3", "x2"] = -np.inf, np.nan
    with pytest.raises(DataError, match=r'"x2" is -inf in the row with index r7'):
        evaluate(frame, missing=missing, directions={"x2": direction})


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (correlated(2), "At least 3 complete rows"),
        (correlated(9, 3).assign(x0=1, x1=2), "must vary.*x0, x1"),
        (correlated() * 1e200, "too large or too small"),
        (correlated() * 1e-200, "too large or too small"),
    ],
)
def test_unusable_tables_are_refused(frame, message):
    with pytest.raises(DataError, match=message):
        evaluate(frame)


def test_skipped_rows_do_not_change_the_components_of_a_wide_table():
    wide = correlated(10, 14)
    padded = pd.concat([wide, correlated(8, 14).add_prefix("gap ", axis=0).assign(x0=np.nan)])
    first, second = (evaluate(frame, components="elbow") for frame in (wide, padded))
    pd.testing.assert_frame_equal(first.variance, second.variance)
