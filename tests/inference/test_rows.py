"""Rows that sum up others are never ranked, and rows that only look so always are."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from tables import UNTIDY, assert_same_fit, codes, correlated, decided, panel, regions, with_row

import pcarank
from pcarank import DataError, evaluate

PLAIN = regions()
NUMBERS = PLAIN.iloc[:, 1:]
TYPICAL = (NUMBERS.median() * 1.01).round(2).tolist()
ORDINARY = NUMBERS.iloc[NUMBERS["x0"].argsort().iloc[2]].tolist()


def question(data, **options):
    with pytest.raises(DataError) as asked:
        evaluate(data, **options)
    return asked.value


@pytest.mark.parametrize(
    ("name", "rows", "left_out"),
    [
        ("aggregates_named.csv", 8, ["Euro area", "High income", "World"]),
        ("subtotals_between.csv", 6, ["Land insgesamt", "Insgesamt"]),
        ("stray_cell_below_panel.xlsx", 12, ["#13"]),
    ],
)
def test_files(name, rows, left_out):
    for missing in ("skip", "mean"):
        result = evaluate(UNTIDY / name, missing=missing)
        assert (result.n_fitted, decided(result, "drop_rows")) == (rows, [left_out])


def test_a_nation_and_a_district_of_averages_are_asked_about_together():
    asked = question(UNTIDY / "aggregates_average.csv")
    assert asked.code == "several_questions"
    ranked = [
        evaluate(UNTIDY / "aggregates_average.csv", **r.options).n_rows for r in asked.remedies
    ]
    assert ranked == [6, 7, 7]


@pytest.mark.parametrize(
    "rows",
    [
        {"Total EU": NUMBERS.sum()},
        {"All countries": TYPICAL},
        {"Min": NUMBERS.min(), "Max": NUMBERS.max(), "Std. Dev.": NUMBERS.std().round(3)},
        {"Max": NUMBERS.max()},
        {"Mean": NUMBERS.mean(), "Min": ORDINARY, "Max": ORDINARY},
        {None: NUMBERS.mean().round(2)},
        {"Średnia krajowa": NUMBERS.sum(), "Average": NUMBERS.mean()},
    ],
)
def test_last_rows_of_statistics(rows):
    frame = PLAIN
    for label, cells in rows.items():
        frame = with_row(frame, [label, *cells])
    assert_same_fit(evaluate(frame), evaluate(PLAIN))


@pytest.mark.parametrize("label", ["Max", "Min", "Chad", "Total SA", "All Saints", "Granada"])
def test_a_last_row_with_an_ordinary_name_and_values_is_ranked(label):
    assert evaluate(with_row(PLAIN, [label, *ORDINARY])).n_rows == 31


@pytest.mark.parametrize(
    "levels",
    [("Good", "Average", "Poor"), ("Basic", "Partial", "Total"), ("National", "Provincial")],
)
@pytest.mark.parametrize("options", [{}, {"id": "ID", "columns": ["x0", "x1"]}, {"exclude": "ID"}])
def test_a_rating_deletes_no_row(levels, options):
    frame = NUMBERS.assign(ID=np.arange(500, 530), health=np.resize(levels, 30))
    assert evaluate(frame, **options).n_rows == 30


def test_tickers_and_indicators_names_delete_no_row():
    tickers = ["ALL", "AMD", "BAC", "CAT", "MAX", "GE", "IBM", "KO", "PFE", "SUM"]
    assert evaluate(PLAIN[:10].assign(region=tickers)).n_rows == 10
    assert len(pcarank.read(UNTIDY / "total_in_indicator_name.csv")) == 12


def test_a_word_alone_deletes_no_row_from_the_middle_and_none_with_its_own_id():
    assert question(with_row(PLAIN, ["Total", *ORDINARY], 9)).code == "word_rows"
    firms = with_row(PLAIN, ["Total", *ORDINARY], 9).assign(code=np.arange(31) * 7 + 100)
    assert evaluate(firms).n_rows == 31
    assert question(firms.iloc[np.r_[:9, 10:31, 9]]).code == "word_rows"


@pytest.mark.parametrize("is_above", [False, True])
def test_subtotals_are_found_by_their_sums_in_any_language(is_above):
    frame = PLAIN
    for start, name in ((20, "Ziemeļi"), (10, "Dienvidi"), (0, "Austrumi")):
        cells = [name, *NUMBERS[start : start + 10].sum().round(2)]
        frame = with_row(frame, cells, start if is_above else start + 10)
    frame = with_row(frame, ["Kopā", *NUMBERS.sum().round(2)])
    assert_same_fit(evaluate(frame), evaluate(PLAIN))


def test_sums_of_few_digits_are_asked_about():
    rows = [("a", 21, 34), ("b", 47, 52), ("c", 33, 28), ("north", 101, 114)]
    rows += [("d", 55, 61), ("e", 26, 37), ("f", 44, 40), ("south", 125, 138)]
    asked = question(pd.DataFrame(rows, columns=["name", "x", "y"]))
    assert asked.remedies[0].options == {"drop_rows": ["north", "south"]}


@pytest.mark.parametrize("seed", range(60))
def test_chance_finds_no_sums_and_no_codes(seed):
    random = np.random.default_rng(seed)
    n, m = random.integers(8, 300), random.integers(2, 9)
    values = np.exp(correlated(n, m, seed).to_numpy() / 2) * 10.0 ** random.integers(-2, 2, m)
    frame = pd.DataFrame(values.round(random.integers(1, 3)), columns=list("abcdefgh"[:m]))
    frame["counts"], frame["rating"] = random.poisson(30, n), random.integers(1, 6, n)
    result = evaluate(frame.assign(name=[f"n{i}" for i in range(n)]))
    assert (result.n_fitted, len(result.weights)) == (n, m + 2)


def test_a_nation_among_its_own_regions_is_left_out_wherever_it_stands():
    states = ["Alabama", "Georgia", "Iowa", "Maine", "Ohio", "Texas", "United States", "Utah"]
    assert decided(evaluate(PLAIN[:8].assign(region=states)), "drop_rows") == [["United States"]]
    provinces = ["北京市", "天津市", "河北省", "中国", "山西省", "辽宁省", "吉林省", "江苏省"]
    assert decided(evaluate(PLAIN[:8].assign(region=provinces)), "drop_rows") == [["中国"]]


@pytest.mark.parametrize("at_the_top", [True, False])
def test_a_nation_is_asked_about_beside_counties_whose_names_repeat(at_the_top):
    counties = np.exp(correlated(60, 4, 3) / 2).mul(1000).round()
    counties.insert(0, "code", [f"C{number:03}" for number in range(1, 61)])
    names = [
        f"{first}{last} County" for first in "BCDFGHJKLM" for last in ("ay", "ell", "ook", "um")
    ]
    counties.insert(1, "area", names + names[:20])
    # Some counties are not listed, so the nation is no exact sum.
    sums = (counties.iloc[:, 2:].sum() * [1.2, 1.3, 1.1, 1.4]).round()
    nation = pd.DataFrame([["C000", "United States", *sums]], columns=counties.columns)
    table = pd.concat([nation, counties] if at_the_top else [counties, nation], ignore_index=True)
    asked = question(table)
    assert asked.code == "nation_rows"
    assert_same_fit(evaluate(table, **asked.remedies[0].options), evaluate(counties))


def test_groups_are_units_where_the_others_are_no_countries():
    classes = ["Low income", "Middle income", "High income", "Retired", "Students", "Farmers"]
    assert evaluate(PLAIN[:6].assign(region=classes)).n_rows == 6
    countries = ["South Africa", "Central African Republic", "United States", "Chad", "Africa"]
    assert decided(evaluate(PLAIN[:5].assign(region=countries)), "drop_rows") == [["Africa"]]


def test_groups_are_found_by_their_codes_all_through_a_large_panel():
    units = ["AUT", "BEL", "EMU", "CHL", "DNK", "GHA", "HIC", "KEN", "NPL", "PER"]
    frame = panel(10, 400).assign(unit=np.repeat(units, 400), year=np.tile(np.arange(400), 10))
    assert evaluate(frame, time="year").n_rows == 8 * 400


def test_named_rows_are_never_overruled():
    frame = with_row(PLAIN, ["Total", *NUMBERS.sum()])
    result = evaluate(frame, keep_rows=["total"], drop_rows=["r3, r4", "#1"])
    assert set(result.ranking.index) == set(frame["region"]) - {"r0", "r3", "r4"}
    assert "totals" not in codes(result)
    assert 'Did you mean "r29"' in str(question(frame, drop_rows=["r299"]))
    assert question(frame, drop_rows=["r1"], keep_rows=["r1"]).code == "dropped_and_kept"
    assert evaluate(panel(), drop_rows=[2015]).n_periods == 4


def test_people_who_share_a_name_are_no_panel():
    born = pd.date_range("1950", periods=20_000).to_numpy()
    frame = regions(20_000).assign(ID=np.arange(20_000) * 3 + 1000, day=born)
    frame.loc[1, "region"] = "r0"
    assert evaluate(frame[:30]).ranking["rank"].tolist() == list(range(1, 31))
    assert evaluate(frame).time is None


def test_a_sparse_panel_builds_no_grid_unasked():
    frame = regions(6000).assign(region=np.arange(6000) // 2, day=np.arange(6000) % 2999)
    tracemalloc.start()
    evaluate(frame, id="region", time="day").summary()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 2999 * 8 / 4


def test_a_mistyped_year_is_asked_about():
    frame = panel().astype({"year": str})
    frame.loc[7, "year"] = "2o17"
    asked = question(frame)
    assert asked.code == "odd_period"
    assert evaluate(frame, **asked.remedies[0].options).scores_by_period.columns.tolist() == [
        *range(2015, 2020)
    ]


def test_groups_by_the_codes_of_the_who_and_a_heading_among_them():
    countries = ["AUT", "CHL", "GHA", "KEN", "NPL", "PER", "WSM", "TGO"]
    frame = regions(12).assign(region=[*countries, "AFR", "Incomes", "WB_HI", "SEAR"])
    frame.iloc[9, 1:] = np.nan
    assert sorted(evaluate(frame).ranking.index) == sorted(countries)
