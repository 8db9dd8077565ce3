"""Codes, years, ranks and coordinates are never weighed, and codes of no answer never scored."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from reading.samples import codes, opened, read, refusal
from tables import UNTIDY, assert_same_fit, correlated, decided, panel, regions

import pcarank
from pcarank import DataError, evaluate

PLAIN = regions(40)
RANDOM = np.random.default_rng(0)
WHOLE = RANDOM.choice(9000, 40, replace=False) + 100
RATINGS = pd.DataFrame(np.resize(RANDOM.integers(1, 6, 117), (40, 3)), columns=["a", "b", "c"])


def second(header, values, frame=PLAIN):
    frame = frame.copy()
    frame.insert(1, header, values)
    return frame


@pytest.mark.parametrize(
    ("name", "index", "indicators"),
    [
        ("code_prefix.csv", (10,), ["water", "schools", "income"]),
        ("code_nr.csv", (10,), ["Wasser", "Schulen", "Einkommen"]),
        ("year_fourth_column.csv", (4, 3), ["소득", "학교", "병원"]),
        ("rank_columns.csv", (10,), ["health", "schooling", "income"]),
        ("coordinates.csv", (10,), ["water", "schools"]),
        ("csmar_units_row.xlsx", (4, 3), ["收入", "利润", "资产"]),
        ("renamed_firm.xlsx", (4, 3), ["收入", "利润", "资产"]),
        ("eurostat_flags.tsv", (6,), ["2020", "2021", "2022"]),
    ],
)
def test_files(name, index, indicators):
    result = evaluate(UNTIDY / name)
    ranked = result.ranking.index
    assert getattr(ranked, "levshape", ranked.shape) == index
    assert result.weights.index.tolist() == indicators


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *((name, WHOLE) for name in ("Student number", "gvkey", "Postal", "phone", "地区码")),
        ("Founded", WHOLE + 30_000),
        ("Gründungsjahr", WHOLE % 100 + 1900),
        # By their values alone.
        ("gemeente", np.sort(WHOLE) + 7_100_000),
        ("gemeente", WHOLE + 7_100_000),
        ("sija", RANDOM.permutation(40) + 1),
        ("sija", pd.Series(WHOLE // 40).rank(method="min")),
        ("vuosi", np.full(40, 2022)),
    ],
)
def test_labels_are_left_out(header, values):
    assert_same_fit(evaluate(second(header, values)), evaluate(PLAIN))


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *((name, WHOLE) for name in ("Hospital beds (No.)", "Doctors, no.", "Annual mean NO")),
        *((name, WHOLE) for name in ("Number of firms", "Bed number", "lines of code")),
        ("lat", WHOLE / 100),
        ("weight", WHOLE / 100),
        ("hours", WHOLE % 200 + 1900),
    ],
)
def test_indicators_stay(header, values):
    assert header in evaluate(second(header, values)).weights


def test_the_indicator_that_the_rows_are_sorted_by_stays():
    frame = second("income", (PLAIN["x0"] * 3 + 4000).round()).sort_values("income")
    assert "income" in evaluate(frame).weights


def test_in_a_panel_a_constant_measure_stays_and_each_periods_ranks_go():
    frame = panel(12, 4)
    frame.insert(2, "coastline_km", np.repeat(WHOLE[:12], 4))
    frame["plass"] = frame.groupby("year")["x0"].rank()
    assert evaluate(frame).weights.index.tolist() == ["coastline_km", *(f"x{j}" for j in range(5))]


@pytest.mark.parametrize("is_triangle", [False, True])
def test_a_correlation_matrix_is_refused(is_triangle):
    matrix = correlated().corr().round(3)
    with pytest.raises(DataError, match="correlation matrix"):
        evaluate(matrix.where(np.tri(6, dtype=bool)) if is_triangle else matrix)


def test_percent_and_per_mille_are_not_mixed():
    assert "scale is unclear" in refusal("n,a,b\nA,1.2%,1\nB,12‰,2\nC,3%,4\n")
    assert read("n,a,b\nA,1.2‰,1\nB,12‰,2\nC,0,4\n")["a"].tolist() == [1.2, 12, 0]


def test_flags_and_chinese_multipliers():
    text = "n,a,b\nA,50.9 p,1.5万\nB,: c,2亿\nC,12345ep,800\nD,3,-1万亿\n"
    np.testing.assert_array_equal(read(text)["a"], [50.9, np.nan, 12345, 3])
    assert read(text)["b"].tolist() == [15_000, 2e8, 800, -1e12]
    assert codes(opened(text)) == ["flags", "multipliers"]
    # Under a heading in 万, one such cell would be taken ten thousand times too large.
    assert '"3.5万"' in refusal("n,a,b\nA,3.5万,1\nB,4.1,2\nC,2.8,4\n")


def test_points_that_may_separate_thousands_are_asked_about():
    assert "decimal=','" in refusal("n\ta\tb\nA\t950\t1\nB\t1.204\t2\nC\t1.310\t4\n")
    assert read("n\ta\tb\nA\t2\t100\nB\t1.204\t200\nC\t1.310\t400\n")["a"][1] == 1.204


def with_cells(frame, value, *cells):
    frame = frame.astype(float)
    for row, column in cells:
        frame.loc[row, column] = value
    return frame


@pytest.mark.parametrize("code", [99, -9, -99, 999])
def test_a_repeated_code_on_a_scale_is_a_missing_value(code):
    cells = (3, "a"), (8, "a")
    result = evaluate(with_cells(RATINGS, code, *cells))
    assert decided(result, "missing_codes") == [{"a": [code]}]
    assert_same_fit(result, evaluate(with_cells(RATINGS, np.nan, *cells)))


@pytest.mark.parametrize("code", [99, 9, -9])
def test_a_single_code_is_asked_about(code):
    with pytest.raises(DataError, match=rf"a \({code}\)"):
        evaluate(with_cells(RATINGS, code, (3, "a")))


def test_a_code_far_down_a_large_table_is_found():
    frame = pd.DataFrame(RANDOM.integers(1, 6, (9000, 3)), columns=["a", "b", "c"])
    assert evaluate(with_cells(frame, 99, (5000, "b"), (5001, "b"))).n_fitted == 8998


def test_real_values_that_equal_a_code_stay():
    frame = PLAIN.assign(marks=np.arange(40) * 7 % 45 + 55, growth=np.arange(40) % 15 - 9)
    assert {frame["marks"].max(), frame["growth"].min()} == {99, -9}
    assert evaluate(frame).n_fitted == 40


def test_given_codes_hold_for_the_fit_the_table_and_the_model():
    frame = with_cells(RATINGS, 7, (3, "a"), (4, "b"))
    assert evaluate(frame, missing_codes={"a": [7]}).n_fitted == 39
    result = evaluate(frame, missing_codes=[7])
    assert result.n_fitted == 38
    assert pcarank.read(frame, missing_codes=7).isna().to_numpy().sum() == 2
    assert result.model.score(frame[3:6])["score"].count() == 1


def saved(path, frame, **about):
    pyreadstat.write_sav(frame, path / "t.sav", **about)
    return path / "t.sav"


def test_labelled_codes_of_no_answer(tmp_path):
    assert decided(evaluate(UNTIDY / "dont_know_code.sav"), "missing_codes") == [{"q2": [99]}]
    frame = with_cells(with_cells(RATINGS, -8, (1, "a")).assign(c=RATINGS["c"] % 2), 9, (2, "c"))
    labels = {"a": {-8: "不适用"}, "c": {0: "no", 1: "yes", 9: "missing"}}
    result = evaluate(saved(tmp_path, frame, variable_value_labels=labels))
    assert decided(result, "missing_codes") == [{"a": [-8], "c": [9]}]


def test_labelled_amounts_are_numbers_and_categories_are_asked_about(tmp_path):
    frame = RATINGS.assign(school=np.arange(40) % 19, band=np.arange(40) * 5 % 12 + 1)
    labels = {
        "school": {years: f"{years} years" for years in range(19)},
        "band": {band: f"${band * 5},000 to ${band * 5 + 4},999" for band in range(1, 13)},
        "floor": {11: "earth", 12: "dung", 21: "wood", 34: "cement"},
    }
    assert len(evaluate(saved(tmp_path, frame, variable_value_labels=labels)).weights) == 5
    frame["floor"] = np.resize([11, 12, 21, 34], 40)
    with pytest.raises(DataError, match=r"categories.*floor"):
        evaluate(saved(tmp_path, frame, variable_value_labels=labels))


def test_design_variables_are_left_out(tmp_path):
    design = {"filter_$": WHOLE % 2, "FAC1_1": WHOLE / 7, "v1": WHOLE // 9, "v2": WHOLE % 30}
    labels = {"v1": "Cluster number", "v2": "Household number", "v5": "Household sample weight"}
    path = saved(tmp_path, RATINGS.assign(**design, v5=WHOLE / 3), column_labels=labels)
    assert evaluate(path).weights.index.tolist() == ["a", "b", "c"]
    assert "_merge" not in evaluate(RATINGS.assign(_merge=WHOLE % 3 + 1)).weights


def households():
    """Twenty clusters, of six to nine households each."""
    keys = [(cluster, n) for cluster in range(1, 21) for n in range(1, 7 + cluster % 4)]
    frame = pd.DataFrame(keys, columns=["v001", "v002"])
    weights = np.random.default_rng(0).lognormal(size=21)[frame["v001"]]
    measures = correlated(len(frame), 4).reset_index(drop=True)
    return frame.assign(v005=(weights / weights.mean() * 1e6).round()).join(measures), measures


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_cluster_and_household_numbers_and_their_weight_need_no_labels(is_shuffled):
    frame, measures = households()
    frame = frame.sample(frac=1, random_state=0) if is_shuffled else frame
    result = evaluate(frame)
    np.testing.assert_allclose(result.weights, evaluate(measures).weights)
    assert decided(result, "exclude")[-1] == ["v005"]


def test_items_that_are_merely_numbered_stay():
    items = RATINGS.set_axis(["v001", "v002", "v005"], axis=1).join(PLAIN.iloc[:, 1:])
    assert evaluate(items).weights.index.equals(items.columns)


def test_cells_of_a_map_and_projected_coordinates_are_left_out():
    x, y = np.divmod(np.random.default_rng(0).choice(56, 40, replace=False), 7)
    for columns in ({"x": x, "y": y}, {"Easting": WHOLE / 3, "y_coord": WHOLE[::-1] / 7}):
        result = evaluate(PLAIN.assign(**columns))
        assert_same_fit(result, evaluate(PLAIN))
        assert "coordinate_columns" in [note.code for note in result.notes]
    assert "x" in evaluate(PLAIN.assign(x=x, y=y // 2)).weights


@pytest.mark.parametrize(
    ("estimate", "margin"), [("E_{}", "M_{}"), ("{}_001E", "{}_001M"), ("{}", "{}_moe")]
)
def test_margins_of_error_are_known_by_their_estimates(estimate, margin):
    def table(size):
        columns = {}
        for name, values in PLAIN.iloc[:, 1:].abs().items():
            columns[estimate.format(name)] = values
            columns[margin.format(name)] = size * values[::-1].to_numpy()
        return pd.DataFrame(columns)

    assert evaluate(table(0.1)).weights.index.tolist() == table(0.1).columns[::2].tolist()
    # Marks in English and in maths are of one size.
    assert len(evaluate(table(1)).weights) == table(1).shape[1]


def test_values_written_with_their_intervals_name_no_rows():
    frame = panel()
    frame["Value"] = frame["x0"].map("{0:.3f} [{0:.1f}-99.9]".format)
    assert evaluate(frame).ranking.index.equals(evaluate(panel()).ranking.index)


def test_a_phone_that_is_owned_is_no_phone_number():
    owned = np.arange(30) % 3
    for phones, is_weighed in (
        (owned, True),
        (owned > 0, True),
        (5550100 + 37 * np.arange(30), False),
    ):
        assert ("phone" in evaluate(regions().assign(phone=phones)).weights) == is_weighed
