import numpy as np
import pandas as pd
import pytest
from tables import EXAMPLES, assert_same_fit, codes, correlated, note, panel

import pcarank
from pcarank import DataError, evaluate

WHOLE = np.random.default_rng(0).permutation(40) + 100
YEARS = WHOLE + 1880


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *((name, WHOLE) for name in ("ID", "序号", "编号", "地区代码", "code", "firm_id", "No.")),
        *((name, WHOLE) for name in ("uCode", "Country Code", "Unnamed: 0", "企业ID")),
        *((name, YEARS) for name in ("year", "年份", "Time", "fiscal year", "统计年度")),
        *((name, WHOLE - 99) for name in ("Rank", "overall ranking", "排名", "综合名次")),
        ("rank", np.tile([1, 2.5, 2.5, 4], 10)),
        ("anything", np.arange(1, 41)),
        ("anything", np.arange(40)),
        ("when", pd.date_range("2020-01-01", periods=40)),
    ],
)
def test_labels_that_look_like_numbers_are_left_out_with_a_note(header, values):
    frame = correlated()
    with pytest.warns(pcarank.DataWarning, match=header):
        result = evaluate(frame.assign(**{header: values}))
    assert_same_fit(result, evaluate(frame))


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *((name, WHOLE) for name in ("years of schooling", "受教育年限", "lines of code", "NO")),
        *(
            (name, WHOLE)
            for name in ("patents per year", "acid", "commute time", "years", "2020年")
        ),
        ("Time", WHOLE / 7),
        ("rank", WHOLE / 140),
    ],
)
def test_real_indicators_are_not_mistaken_for_labels(header, values):
    assert header in evaluate(correlated().assign(**{header: values})).weights


def test_a_file_with_indicators_in_rows_is_not_ranked_as_it_stands(tmp_path):
    frame = correlated().rename(index="region {}".format)
    frame.T.rename_axis("Indicator").to_csv(path := tmp_path / "t.csv")
    with pytest.raises(
        DataError, match=r"seem to be in rows.*\n.*transpose=True\n.*transpose=False"
    ):
        evaluate(path)
    with pytest.raises(DataError, match="transpose=True"):
        evaluate(path, directions={"x0": "-"})
    assert evaluate(path, transpose=True).ranking.index.equals(evaluate(frame).ranking.index)
    assert set(evaluate(path, transpose=False).ranking.index) == set(frame.columns)
    assert set(evaluate(path, id="Indicator").ranking.index) == set(frame.columns)


def test_naming_a_column_makes_it_an_indicator():
    frame = correlated().assign(year=YEARS, order=np.arange(1, 41))
    assert list(evaluate(frame, columns=["year", "x0", "order"]).weights.index) == [
        "year",
        "x0",
        "order",
    ]
    assert "order" in evaluate(frame, directions={"order": "-"}).weights


def test_a_running_column_stays_where_too_few_others_would_be_left():
    frame = pd.DataFrame({"a": [1, 2, 3, 4, 5], "b": [2, 1, 4, 3, 5]})
    assert evaluate(frame).ranking["rank"].tolist() == [1, 2, 2, 4, 4]


def test_the_id_is_the_text_column_with_most_values_then_a_code_then_the_index():
    frame = correlated().reset_index(drop=True).assign(code=WHOLE)
    named = frame.assign(region=["east", "west"] * 20, name=[f"n{i}" for i in range(40)])
    assert evaluate(named).ranking.index.name == "name"
    assert evaluate(frame).scores.index.tolist() == WHOLE.tolist()
    assert evaluate(named.set_index("name")).ranking.index.name == "name"
    assert evaluate(named.set_index("code"), id="code").ranking.index.name == "code"


def test_names_in_options_match_whatever_their_case_or_padding():
    frame = correlated().rename(columns={"x0": "GDP (亿元)"})
    assert_same_fit(
        evaluate(frame, directions={" gdp（亿元） ": "-"}, exclude=["X1"]),
        evaluate(frame.drop(columns="x1"), directions={"GDP (亿元)": "-"}),
    )


def test_repeated_labels_are_kept_and_noted():
    result = evaluate(correlated().rename(index={"r1": "r0"}))
    assert len(result.ranking.loc["r0"]) == 2
    assert "r0" in note(result, "repeated_labels")


def test_a_row_with_a_gap_is_unranked_and_labels_do_not_slip():
    frame = correlated()
    frame.loc["r3", "x1"] = frame.loc["r20", "x4"] = np.nan
    with pytest.warns(pcarank.DataWarning, match="r3, r20"):
        result = evaluate(frame, grades=3)
    assert_same_fit(evaluate(frame.dropna()), result)
    assert result.ranking.index[-2:].tolist() == ["r3", "r20"]
    assert result.ranking.iloc[-2:].isna().all(axis=None)
    assert result.scores.index.equals(frame.index)


def test_a_gap_in_a_constant_column_also_skips_its_row():
    frame = correlated().assign(flat=1.0)
    frame.loc["r3", "flat"] = np.nan
    assert evaluate(frame).scores.isna().tolist() == (frame.index == "r3").tolist()


@pytest.mark.parametrize("missing", ["skip", "mean", "error"])
def test_wholly_empty_rows_and_columns_are_ignored(missing):
    frame = correlated().reset_index(names="name")
    padded = frame.reindex([0, 100, *range(1, 40), 101]).assign(nothing=np.nan)
    pd.testing.assert_frame_equal(
        evaluate(padded, missing=missing).ranking, evaluate(frame).ranking
    )


@pytest.mark.parametrize("missing", ["mean", "median"])
def test_fills_use_the_columns_own_units_and_are_recorded(missing):
    frame = correlated()
    frame.loc["r3", "x1"] = frame.loc[["r5", "r6"], "x0"] = np.nan
    fills = frame.agg(missing)
    result = evaluate(frame, missing=missing, directions={"x1": 10})
    assert_same_fit(result, evaluate(frame.fillna(fills), directions={"x1": 10}))
    assert result.filled["indicator"].to_dict() == {"r3": "x1", "r5": "x0", "r6": "x0"}
    np.testing.assert_allclose(result.filled["value"], fills[["x1", "x0", "x0"]])
    assert "x0 (2), x1 (1)" in note(result, "gaps_filled")


def test_a_row_with_no_value_is_not_invented():
    frame = correlated()
    frame.loc["r3"] = np.nan
    result = evaluate(frame, missing="mean")
    assert np.isnan(result.scores["r3"])
    assert "rows_skipped" in codes(result)


def test_missing_error_names_the_cell():
    frame = correlated()
    frame.loc["r3", "x1"] = np.nan
    with pytest.raises(DataError, match=r'"x1" is missing in the row with index r3'):
        evaluate(frame, missing="error")


def test_too_many_missing_values_are_refused_with_remedies_that_work():
    frame = panel()
    frame.loc[::2, "x1"] = frame.loc[1::4, "x3"] = frame.loc[3, "x0"] = np.nan
    with pytest.raises(DataError, match=r"9 of 40.*x1 \(20\), x3 \(10\)") as refusal:
        evaluate(frame)
    offered = [remedy.options for remedy in refusal.value.remedies]
    assert offered[:2] == [{"exclude": ["x1"]}, {"missing": "interpolate"}]
    assert evaluate(frame, exclude=["x1"]).n_fitted == 29


def test_a_group_or_a_remark_does_not_name_rows_that_have_a_code():
    frame = correlated().reset_index(drop=True).assign(ID=WHOLE)
    for text in (["m", "f"] * 20, ["checked", "late", *[None] * 38]):
        assert evaluate(frame.assign(other=text)).ranking.index.name == "ID"
    firms = panel().assign(序号=range(1, 41))
    assert evaluate(firms).ranking.index.names == ["unit", "year"]
    firms = firms.assign(unit=["a"] * 20 + ["b"] * 20, 代码=np.repeat(WHOLE[:8], 5))
    assert evaluate(firms).ranking.index.names == ["代码", "year"]


def test_a_leading_serial_number_is_recognised_after_sorting():
    students = pd.read_csv(EXAMPLES / "students.csv")
    assert_same_fit(evaluate(students.sort_values("height")), evaluate(students))
    assert len(evaluate(correlated().rank().reset_index(drop=True)).weights) == 6


@pytest.mark.parametrize("name", [None, "index"])
def test_a_saved_row_index_is_no_indicator(name, tmp_path):
    swiss = pd.read_csv(EXAMPLES / "swiss.csv")
    kept = swiss.sort_values("Education").iloc[3:]
    kept.rename_axis(name).to_csv(tmp_path / "saved.csv")
    assert_same_fit(evaluate(tmp_path / "saved.csv"), evaluate(kept))


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *((name, WHOLE) for name in ("Student No.", "ID number", "Respondent", "考号", "GEOID")),
        ("anything", np.arange(1001, 1041)),
        ("Jahr", np.resize([2019, 2020], 40)),
    ],
)
def test_a_first_column_of_labels_is_no_indicator(header, values):
    frame = correlated().reset_index(drop=True)
    frame.insert(0, header, values)
    assert header not in evaluate(frame).weights


def test_a_serial_number_may_pass_over_a_heading_row():
    frame = correlated().assign(n=[1, 2, 3, None, *range(4, 40)])
    frame.loc["r3"] = np.nan
    assert "n" not in evaluate(frame).weights


def test_hours_that_look_like_years_stay_an_indicator():
    hours = {"Hours per year": YEARS, "工作时间": WHOLE * 8 + 1020}
    assert set(hours) <= set(evaluate(correlated().assign(**hours)).weights.index)


def test_a_named_index_beats_a_group():
    frame = correlated().assign(student=WHOLE, sex=["m", "f"] * 20).set_index("student")
    assert evaluate(frame).scores.index.tolist() == WHOLE.tolist()


def test_two_directions_for_one_column_are_refused():
    with pytest.raises(DataError, match='"x0" is given two'):
        evaluate(correlated(), directions={"x0": "-", "X0": "+"})
