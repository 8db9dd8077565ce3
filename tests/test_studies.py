"""Panels, dimensions, survey weights and grades."""

import numpy as np
import pandas as pd
import pytest
from tables import METHODS, assert_same_fit, codes, correlated, note, orthogonal, panel, z_of

from pcarank import DataError, evaluate

DIMENSIONS = {"A": ["x0", "x1", "x2"], "B": ["x3", "x4"], "C": ["x5"]}


@pytest.mark.parametrize("method", METHODS)
def test_a_panel_is_one_fit_ranked_within_periods(method):
    frame = panel().drop([3, 17, 18]).sample(frac=1, random_state=0)
    result = evaluate(frame, time="year", method=method)
    pooled = evaluate(frame.drop(columns=["unit", "year"]), method=method).scores
    np.testing.assert_allclose(result.scores, pooled)
    expected = result.scores.groupby("year").rank(ascending=False, method="min")
    assert result.ranking["rank"].to_dict() == expected.to_dict()
    assert result.ranking.index.get_level_values("year").is_monotonic_increasing
    assert result.scores_by_period.stack().dropna().to_dict() == result.scores.to_dict()
    ranks = result.ranks_by_period
    assert (result.rank_changes["change"] == ranks[2015] - ranks[2019]).all()


def test_repeated_labels_with_a_year_column_make_a_panel():
    result = evaluate(panel())
    assert result.time == "year"
    assert "panel_assumed" in codes(result)
    assert "period_columns" not in codes(result)
    assert evaluate(panel().set_index(["unit", "year"])).ranking.equals(result.ranking)
    assert evaluate(panel().query("year == 2015")).time is None


@pytest.mark.parametrize("time", ["year", None])
def test_a_repeated_unit_and_period_names_its_rows(time):
    frame = panel()
    frame.loc[7, "year"] = 2016
    with pytest.raises(DataError, match=r'"u1".*2016.*index 6.*index 7'):
        evaluate(frame, time=time)


def test_a_row_without_a_period_is_named():
    frame = panel().astype({"year": float})
    frame.loc[7, "year"] = np.nan
    with pytest.raises(DataError, match=r'"year" is empty in the row with index 7'):
        evaluate(frame, time="year")


@pytest.mark.parametrize(
    "periods",
    [
        ["T1", "T2", "T9", "T10", "T11"],
        ["31/03/2020", "30/06/2020", "30/09/2020", "31/12/2020", "31/03/2021"],
        ["Nov 2019", "Dec 2019", "Jan 2020", "Feb 2020", "Apr 2020"],
        ["Q3 2019", "Q4 2019", "Q1 2020", "Q2 2020", "Q1 2021"],
    ],
)
def test_text_periods_go_in_order_of_time(periods):
    frame = panel().assign(year=periods * 8).sample(frac=1, random_state=0)
    assert evaluate(frame, id="unit", time="year").ranks_by_period.columns.tolist() == periods


@pytest.mark.parametrize("seed", range(5))
def test_interpolation_matches_pandas(seed):
    frame = panel(seed=seed).replace({"year": {2019: 2025}})
    names = frame.columns[2:]
    frame[names] = frame[names].mask(np.random.default_rng(seed).random((40, 5)) < 0.3)
    frame.loc[frame["unit"] == "u2", "x1"] = np.nan
    by_pandas = (
        frame.set_index("year")
        .groupby("unit")[names]
        .transform(lambda column: column.interpolate("index", limit_direction="both"))
    )
    expected = evaluate(frame.assign(**{name: by_pandas[name].to_numpy() for name in names}))
    result = evaluate(frame.sample(frac=1, random_state=seed), missing="interpolate")
    assert_same_fit(result, expected)
    assert result.scores["u2"].isna().all()


def test_interpolation_needs_a_panel():
    with pytest.raises(DataError, match="needs a panel"):
        evaluate(correlated(), missing="interpolate")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [40, 5])
def test_dimensions_are_the_method_applied_twice(method, n):
    frame = correlated(n)
    result = evaluate(frame, dimensions=DIMENSIONS, method=method)
    inner = pd.DataFrame({k: evaluate(frame[DIMENSIONS[k]], method=method).scores for k in "AB"})
    inner["C"] = z_of(frame["x5"])
    outer = evaluate(inner, method=method)
    np.testing.assert_allclose(result.ranking.loc[frame.index, list("ABC")], inner, atol=1e-10)
    np.testing.assert_allclose(result.scores, outer.scores, atol=1e-10)
    np.testing.assert_allclose(result.dimension_weights, outer.weights, atol=1e-10)
    np.testing.assert_allclose(result.contributions.sum(axis=1), result.scores, atol=1e-12)
    np.testing.assert_allclose(
        result.weights_by_dimension["within"].abs().groupby("dimension").sum(), 1
    )
    assert list(result.stages) == ["A", "B"]


def test_given_dimension_weights_apply_to_standardised_scores():
    weights = {"C": 1, "A": 5, "B": 2}
    result = evaluate(correlated(), dimensions=DIMENSIONS, dimension_weights=weights, components=3)
    expected = z_of(result.ranking[list("ABC")]) @ [5 / 8, 2 / 8, 1 / 8]
    np.testing.assert_allclose(result.ranking["score"], expected, atol=1e-12)
    assert [stage.n_components for stage in result.stages.values()] == [3, 2]
    assert result.across_dimensions is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dimensions": {**DIMENSIONS, "C": ["x5", "x0"]}}, '"x0" is in two dimensions'),
        ({"dimensions": {"A": ["x0", "x1"], "B": ["x2", "x3", "x5"]}}, "in no dimension: x4"),
        ({"dimensions": DIMENSIONS, "dimension_weights": {"A": 1, "B": 1}}, "no weight for: C"),
        ({"dimensions": {"score": ["x0"]}}, "cannot be called"),
    ],
)
def test_faulty_dimensions_are_named(options, message):
    with pytest.raises(DataError, match=message):
        evaluate(correlated(), **options)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("missing", ["skip", "mean", "median"])
def test_whole_weights_equal_repeated_rows(method, missing):
    frame = correlated()
    frame.iloc[[4, 9], 1] = np.nan
    repeats = np.random.default_rng(0).integers(4, size=40)
    options = {"method": method, "missing": missing, "dimensions": DIMENSIONS, "grades": 4}
    weighted = evaluate(frame.assign(w=repeats), row_weights="w", **options)
    repeated = evaluate(frame.loc[frame.index.repeat(repeats)], **options)
    np.testing.assert_allclose(weighted.weights, repeated.weights, atol=1e-10)
    grades = repeated.ranking["grade"].dropna()
    assert (weighted.ranking["grade"][grades.index] == grades).all()


def test_a_row_of_zero_weight_is_scored_but_sways_nothing():
    frame = correlated().assign(w=2.5)
    frame.loc["r0"] = [99] * 6 + [0]
    result = evaluate(frame, row_weights="w", directions={"x0": 10}, unscaled=["x0"])
    expected = evaluate(frame.iloc[1:, :6], directions={"x0": 10}, unscaled=["x0"])
    assert_same_fit(expected, result)
    assert result.ranking.index[0] == "r0"


@pytest.mark.parametrize(("weight", "message"), [(-1, "is -1 in"), (np.nan, "is missing in")])
def test_a_bad_row_weight_is_named(weight, message):
    frame = correlated().assign(w=1.0)
    frame.loc["r9", "w"] = weight
    with pytest.raises(DataError, match=f'"w" {message} the row with index r9'):
        evaluate(frame, row_weights="w")


def test_grades_by_classes_and_by_cuts():
    frame = correlated()
    assert evaluate(frame, grades=5).ranking["grade"].tolist() == np.repeat(range(1, 6), 8).tolist()
    ranking = evaluate(frame, grades=[100, 40]).ranking
    assert (
        ranking["grade"] == 1 + (ranking["score_100"] < 100) + (ranking["score_100"] < 40)
    ).all()


def test_tied_rows_share_a_grade():
    assets = (correlated(200, 3) > 10).astype(int)
    ranking = evaluate(assets, grades=5).ranking
    assert (ranking.groupby("rank")["grade"].nunique() == 1).all()
    assert (ranking["grade"] == (ranking["rank"] - 1) * 5 // 200 + 1).all()


@pytest.mark.parametrize("time", [None, "year"])
def test_numbered_units_make_a_panel_as_columns_and_as_levels(time):
    named = panel()
    numbered = named.assign(unit=np.repeat([7, 3, 12, 5, 40, 41, 9, 2], 5))
    levels = numbered.assign(sector=1).set_index(["sector", "unit", "year"])
    for frame in (numbered, levels):
        ranking = evaluate(frame, time=time).ranking
        assert ranking.index.names == ["unit", "year"]
        np.testing.assert_allclose(ranking, evaluate(named).ranking)
    renamed = numbered.rename(columns={"year": "t"}).set_index(["unit", "t"])
    assert evaluate(renamed).time == "t"


@pytest.mark.parametrize(
    "periods",
    [
        [201911, 201912, 202001],
        [20191231, 20200101, 20200102],
        ["Nov-19", "Dec-19", "Jan-20"],
        ["Q3-19", "Q4-19", "Q1-20"],
        ["Feb", "Mar", "Apr"],
        ["十月", "十一月", "十二月"],
        ["2019年第四季度", "2020年第一季度", "2020年第二季度"],
        pd.Categorical(["pre", "mid", "post"], ["pre", "mid", "post"], ordered=True),
        pd.period_range("2019-11", periods=3, freq="M"),
    ],
)
def test_the_middle_period_is_filled_halfway_in_any_row_order(periods):
    frame = panel(units=4, years=3).assign(year=pd.Index(periods).take([0, 1, 2] * 4))
    frame.loc[:2, "x0"] = 0, np.nan, 10
    for rows in (frame, frame.iloc[[1, 0, *range(2, 12)]]):
        result = evaluate(rows, id="unit", time="year", missing="interpolate")
        assert result.filled["value"].tolist() == [5]
        assert result.ranks_by_period.columns.tolist() == list(periods)


def test_periods_that_show_no_order_are_noted():
    frame = panel(years=2).assign(year=["before", "after"] * 8)
    result = evaluate(frame, id="unit", time="year")
    assert result.ranks_by_period.columns.tolist() == ["before", "after"]
    assert "period_order_assumed" in codes(result)


def test_a_dimension_of_unrelated_indicators_is_pointed_out():
    frame = correlated(64, 3, factors=1).add(np.arange(64) / 9, axis=0).reset_index(drop=True)
    frame[["a", "b"]] = orthogonal(6).iloc[:, :2].to_numpy()
    result = evaluate(frame, dimensions={"tight": ["x0", "x1", "x2"], "loose": ["a", "b"]})
    assert "evidence: loose." in note(result, "weak_dimensions")


def test_a_unit_spelled_in_two_ways_is_pointed_out():
    frame = panel()
    assert "similar_units" not in codes(evaluate(frame))
    frame.loc[0, "unit"] = "Ｕ0."
    assert "[Ｕ0., u0]" in note(evaluate(frame), "similar_units")
