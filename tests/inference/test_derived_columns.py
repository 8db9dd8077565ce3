"""Earlier scores, coordinates, classes and scales in words are known by their values."""

import numpy as np
import pandas as pd
import pytest
from tables import correlated, regions

import pcarank
from pcarank import DataError, evaluate

WEIGHTS = np.array([0.31, 0.12, 0.23, 0.07, 0.19, 0.41])
AGREEMENT = ["非常不同意", "不同意", "不太同意", "一般", "比较同意", "同意", "非常同意"]


def left_out(result, code):
    return next((note.params["columns"] for note in result.notes if note.code == code), [])


@pytest.mark.parametrize("seed", range(5))
def test_a_weighted_sum_of_the_indicators_is_an_earlier_score(seed):
    frame = correlated(40, 6, seed)
    score = frame @ WEIGHTS
    result = evaluate(frame.assign(IM=score.round(3), IMN=score / score.max()))
    assert left_out(result, "score_columns") == ["IM", "IMN"]
    pd.testing.assert_frame_equal(result.ranking, evaluate(frame).ranking)
    assert "IM" in evaluate(frame.assign(IM=score), directions={"IM": "+"}).weights


def test_a_plain_sum_is_a_score_only_if_it_is_headed_so():
    frame = correlated(40, 6)
    for header, expected in (("GDP", []), ("总分", ["总分"]), ("Overall score", ["Overall score"])):
        for place in (0, 6):
            table = frame.copy()
            table.insert(place, header, frame.sum(axis=1))
            assert left_out(evaluate(table), "score_columns") == expected
    in_other_units = frame.assign(x0=frame["x0"] * 1e4, GDP=frame.sum(axis=1))
    assert left_out(evaluate(in_other_units), "score_columns") == []


@pytest.mark.parametrize("seed", range(10))
def test_columns_that_grow_together_and_free_indices_are_kept(seed):
    random = np.random.default_rng(seed)
    growth = np.cumprod(1.05 + 0.003 * random.normal(size=(31, 12)), axis=1)
    years = pd.DataFrame(random.lognormal(5, 1, (31, 1)) * growth).add_prefix("index ")
    assert len(evaluate(years).weights) == 12
    assert len(evaluate(correlated(18, 8, seed).add_suffix(" score")).weights) == 8


def test_x_and_y_are_coordinates_where_each_has_its_own_band_of_degrees():
    frame = correlated(20, 5)
    sites = frame.assign(SiteX=116 + frame["x0"] / 20, SiteY=39 + frame["x4"] ** 2 / 200)
    assert left_out(evaluate(sites), "coordinate_columns") == ["SiteX", "SiteY"]
    assert len(evaluate(sites.assign(SiteZ=frame["x1"] ** 2)).weights) == 8
    assert len(evaluate(frame.rename(columns={"x0": "gdp_x", "x1": "gdp_y"})).weights) == 5


@pytest.mark.parametrize("values", [np.repeat([1, 2, 3], 10), np.arange(30) * 47 % 701 + 5])
def test_classes_or_numbers_before_the_names_are_asked_about(values):
    table = regions(30)
    table.insert(0, "k", values)
    with pytest.raises(DataError) as caught:
        evaluate(table)
    assert caught.value.remedies[0].options == {"exclude": ["k"]}


def test_a_world_bank_series_in_dollars_is_no_code():
    frame = (100 * correlated(20, 4)).round()
    frame.columns = ["NY.GNP.PCAP.PP.CD", "x1", "x2", "Urban_Influence_Code_2013"]
    assert evaluate(frame).weights.index.tolist() == ["NY.GNP.PCAP.PP.CD", "x1", "x2"]


@pytest.mark.parametrize(
    "levels",
    [
        AGREEMENT,
        ["Very dissatisfied", "Somewhat dissatisfied", "Neutral", "Satisfied", "Very satisfied"],
        ["一点也不重要", "不重要", "重要", "很重要"],
    ],
)
def test_scales_in_words_are_asked_about_and_put_in_order(levels):
    codes = (correlated(70, 5).rank() * len(levels) // 71).astype(int)
    # Nobody gave the second answer to one item.
    codes["x1"] = codes["x1"].replace(1, 0)
    with pytest.raises(DataError) as caught:
        evaluate(worded := codes.map(levels.__getitem__))
    assert caught.value.code == "worded_scales"
    found = evaluate(worded, **caught.value.remedies[0].options)
    np.testing.assert_allclose(found.scores, evaluate(codes).scores)


def test_rows_that_lack_nearly_everything_do_not_block_the_rest():
    frame = correlated(60, 8)
    frame.iloc[15:, 1:] = np.nan
    ranking = evaluate(frame).ranking.dropna()
    np.testing.assert_allclose(ranking["score"], evaluate(frame[:15]).ranking["score"])


def test_headers_that_r_has_dotted_are_the_same_indicators(tmp_path):
    names = ["GDP (per head)", "Life expectancy", "Trust", "Free-dom"]
    for year, columns in ((2015, names), (2016, ["GDP..per.head.", "Life.expectancy", *names[2:]])):
        table = regions(12).set_axis(["region", *columns], axis=1)
        table.to_csv(tmp_path / f"{year}.csv", index=False)
    assert evaluate(tmp_path).weights.index.tolist() == names


def test_thousands_and_millions_are_multiplied_out(tmp_path):
    (path := tmp_path / "t.csv").write_text("n,a,b\nA,10.2k,1\nB,950,2\nC,3M,4\nD,1.25B,3\n")
    np.testing.assert_allclose(pcarank.read(path)["a"], [10_200, 950, 3e6, 1.25e9])


def test_the_united_nations_groups_are_no_countries():
    countries = ["Fiji", "Tonga", "Samoa", "Chile", "Peru", "Micronesia (Fed. States of)", "Kenya"]
    frame = correlated(10, 4).set_axis(
        [*countries[:4], "Micronesia", "SIDS", "LLDCs", *countries[4:]]
    )
    assert {*evaluate(frame).ranking.index} == {*countries}
    assert "Micronesia" in evaluate(frame.drop(countries[5])).ranking.index


def test_a_row_without_a_name_is_noted_under_its_number_in_the_ranking(tmp_path):
    frame = correlated(12, 4)
    frame.iloc[4, 1] = np.nan
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    result = evaluate(path)
    assert result.ranking.index[-1] == 5
    assert "#5 (line 6)" in str(next(note for note in result.notes if note.code == "rows_skipped"))
