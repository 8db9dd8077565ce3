"""The sentences claim what the numbers show, and no more."""

import re

import numpy as np
import pandas as pd
import pytest
from reports import FORMATS, Composed, opened, rows_of
from tables import correlated, orthogonal, panel

import pcarank

DIMENSIONS = {"A": ["x0", "x1", "x2"], "B": ["x3", "x4"], "C": ["x5"]}


def text(frame, lang="en", **options):
    return Composed(pcarank.evaluate(frame, **options), lang).text


def test_findings_name_the_leader_the_last_and_the_heaviest(rivers):
    scores, weights = rivers.ranking["score"], rivers.weights
    english, chinese = Composed(rivers).text, Composed(rivers, "zh").text
    assert f"goes to ID {scores.index[0]}, with a score of {scores.iloc[0]:.4f}" in english
    assert f"Last is ID {scores.index[-1]}, with −{-scores.iloc[-1]:.4f}" in english
    assert f"largest weight is “{weights.idxmax()}” ({weights.max():.4f})" in english
    assert f"KMO is {rivers.adequacy.kmo:.3f}" in english
    assert "give PCA little support" in english
    assert f"ID {scores.index[0]} 位居第一，综合得分为 {scores.iloc[0]:.4f}" in chinese
    assert all(str(note) in english and note.text("zh") in chinese for note in rivers.notes)


def test_ties_share_their_place():
    frame = correlated(10, 3)
    frame.loc[["r2", "r4"]], frame.loc[["r5", "r6"]] = 20.0, 0.0
    assert "First place is shared by r2 and r4" in text(frame)
    assert "r5 和 r6 并列末位" in text(frame, "zh")


def test_two_indicators_have_equal_weights_and_an_empty_kmo():
    found = text(correlated(m=2, factors=4))
    assert "have the same weight, 0.5000" in found
    assert "largest weight" not in found
    assert "KMO is always 0.5" in found


def test_indicators_that_cancel_leave_no_leader():
    found = text(pd.DataFrame({"a": [1, 2, 3, 5], "b": [-1, -2, -3, -5]}))
    assert "none leads" in found
    assert "First place goes" not in found
    assert "first-ranked" not in found


def test_a_singular_matrix_has_its_reason_and_no_tests():
    report = Composed(pcarank.evaluate(correlated(5, 8)))
    assert "no more rows (5) than indicators (8)" in report.text
    assert "KMO and Bartlett’s test" not in report.tables


@pytest.mark.parametrize(
    "options", [{"components": 1}, {"rotation": "none"}, {"method": "composite"}]
)
def test_no_rotated_table_without_rotation(options):
    report = Composed(pcarank.evaluate(correlated(), **options))
    assert "Rotated component matrix" not in report.tables
    assert len(report.tables["Total variance explained"].columns) == 7
    assert "RC1" not in report.text


def test_constant_and_negative_weights_are_not_called_light():
    frame = correlated(factors=1, seed=3).assign(flat=1.0)
    frame["opposed"] = -frame.sum(axis=1)
    found = text(frame, method="composite", components=1)
    assert "“opposed” (−" in found
    assert "lowers the score" in found
    assert "smallest weight" not in found
    assert "Being constant, “flat” received weight 0" in found


def test_covariance_loadings_are_judged_as_correlations():
    frame = correlated()
    reports = [Composed(pcarank.evaluate(frame * unit, unscaled=True)) for unit in (1, 1000)]
    bold = [[c.strong for c in r.tables["Component matrix"].columns[1:]] for r in reports]
    np.testing.assert_array_equal(*bold)
    assert reports[1].values("Communalities", "Rescaled extraction").max() <= 1
    assert "Standardising removes" not in reports[1].text


def test_a_panel_is_read_in_its_latest_period():
    result = pcarank.evaluate(panel(units=60), grades=4)
    report, latest = Composed(result), result.ranking.xs(2019, level="year")
    assert f"2019, 60 units are ranked. First place goes to {latest.index[0]}," in report.text
    assert report.values("Scores and ranks, 2019", "Score").tolist() == latest["score"].tolist()
    assert (
        report.values("Ranks by period", "2015").tolist() == result.ranks_by_period[2015].tolist()
    )
    assert report.values("Grades", "Rows").tolist() == [75] * 4
    assert f"largest rise, of {result.rank_changes['change'].max()} places" in report.text


@pytest.mark.parametrize("given", [None, {"A": 2, "B": 1, "C": 1}])
def test_dimensions_show_the_analyses_that_gave_the_weights(given):
    result = pcarank.evaluate(correlated(), dimensions=DIMENSIONS, dimension_weights=given)
    report = Composed(result)
    within = "Loadings, communalities and weights within “A”"
    first = result.stages["A"].rotated_loadings.iloc[:, 0]
    np.testing.assert_array_equal(report.values(within, first.name), first)
    assert not {"Component matrix", "Total variance explained"} & set(report.tables)
    assert "Scree plot" not in [getattr(block, "title", "") for block in report.blocks]
    assert "No analysis is needed within “C”" in report.text
    assert ("a further PCA" in report.text) == (given is None)
    assert ("given in advance" in report.text) == (given is not None)
    weights = report.values("Indicator weights", "Dimension weight")[[0, 3, 5]]
    np.testing.assert_array_equal(weights, result.hierarchy["weight"])


@pytest.mark.parametrize("dimensions", [None, {"A": [0, 1], "B": [2, 3]}])
def test_an_undefined_kmo_is_said_in_words(dimensions):
    frame = orthogonal()
    named = dimensions and {key: list(frame.columns[at]) for key, at in dimensions.items()}
    result = pcarank.evaluate(frame, dimensions=named)
    text = Composed(result).text
    assert "KMO is undefined" in text
    assert "singular" not in text
    assert "nan" not in f"{text} {result.summary()}".replace(",", " ").replace(";", " ").split()


def test_stable_and_unstable_ranks_follow_the_intervals(rivers):
    checks = rivers.robustness(draws=100)
    report, ranks = Composed(rivers, robustness=checks), checks.overall
    assert ranks["high"].iloc[0] > 1
    assert (
        f"not stable: ID {ranks.index[0]} came first in {ranks['share_first'].iloc[0]:.1%}"
        in report.text
    )
    assert (
        report.values("Ranks with the choices varied", "Upper limit").tolist()
        == ranks["high"].tolist()
    )
    assert "and error in the data" in report.text
    frame = correlated()
    frame.loc["r3"] = 30.0
    result = pcarank.evaluate(frame)
    stable = Composed(result, "zh", result.robustness(draws=50)).text
    assert "第一名是稳定的：r3 居首的频率为 100.0%" in stable


def test_a_very_wide_table_is_shortened_and_never_correlated(monkeypatch):
    result = pcarank.evaluate(correlated(60, 1200), components=40)
    monkeypatch.setattr(type(result), "correlation", None)
    report = Composed(result)
    assert set(report.values("Indicator weights", "Indicator")) == set(
        result.weights.nlargest(50).index
    )
    assert "Of 1,200 rows, the 50 of largest weight are shown." in report.text
    assert "Only the first 30 of 40 components are shown." in report.text
    assert "the correlation matrix is too large" in report.text


def test_tiny_weights_keep_their_digits():
    result = pcarank.evaluate(correlated(10, 3000))
    assert f"({result.weights.min():.3e})".replace("-", "−") in Composed(result).text


STUDIES = {
    "smallest": (correlated(3, 2), {}),
    "unnamed": (correlated().to_numpy(), {}),
    "uncorrelated": (orthogonal(), {}),
    "tiny units": (correlated() * 1e-9, {"unscaled": True, "method": "factor"}),
    "huge units": (correlated() * 1e14, {"unscaled": True}),
    "carried grade": (correlated().assign(grade=list("ab") * 20), {"carry": ["grade"]}),
    "one group": (correlated().assign(g="a"), {"group": "g", "clusters": 40, "method": "equal"}),
    "groups of one": (panel(), {"group": "unit", "clusters": 8}),
    "one period": (panel(years=1), {"id": "unit", "time": "year"}),
    "dates": (
        panel().assign(year=lambda f: pd.to_datetime(f["year"].astype(str))),
        {"time": "year"},
    ),
    "one dimension": (correlated(m=3), {"dimensions": {"A": DIMENSIONS["A"]}}),
    "lone indicators": (correlated(), {"dimensions": {f"d{j}": [f"x{j}"] for j in range(6)}}),
    "flat dimension": (correlated().assign(x5=1.0), {"dimensions": DIMENSIONS}),
    "everything": (
        panel(m=7).drop(index=[4, 10]).assign(x0=lambda f: f["x0"].mask(f.index == 7)),
        {"dimensions": DIMENSIONS, "row_weights": "x6", "grades": 3, "convention": "mathmodels"},
    ),
}


@pytest.mark.parametrize("name", STUDIES)
def test_unusual_studies_are_reported_in_every_format(name, blank_figures):
    data, options = STUDIES[name]
    result = pcarank.evaluate(data, **options)
    checks = result.robustness(draws=10)
    for file_format in FORMATS:
        document = opened(result, file_format, "zh", checks)
        assert len(rows_of(document, "综合得分及排名")) == result.n_rows
    found = Composed(result, robustness=checks).text
    assert not {"nan", "None", "inf"} & set(found.replace("(", " ").replace(")", " ").split())


def test_no_unit_rises_because_others_have_left():
    frame = panel(12, 3)
    frame.loc[frame["unit"] == "u0", "x0":] -= 9
    frame.loc[(frame["year"] == 2017) & ~frame["unit"].isin(["u0", "u1"]), "x1"] = np.nan
    result = pcarank.evaluate(frame)
    assert result.rank_changes.loc["u0", "change"] == 10
    found = Composed(result).text
    assert (
        "2 units ranked in both 2015 and 2017, compared only with one another, every unit" in found
    )
    assert "largest rise" not in found


def test_a_firm_has_its_latest_name_beside_its_code():
    frame = panel(6).rename(columns={"unit": "code"})
    frame["code"] = frame["code"].str.replace("u", "60000")
    frame["name"] = "Firm " + frame["code"].str[-1] + np.where(frame["year"] < 2018, " Ltd", " plc")
    frame["industry"] = ["steel"] * 15 + ["coal"] * 15
    result = pcarank.evaluate(frame[::-1], id="code", time="year")
    report, code = Composed(result), result.ranking.xs(2019, level="year").index.astype(str)[0]
    assert f"First place goes to Firm {code[-1]} plc ({code})," in report.text
    for title in ("Scores and ranks", "Ranks by period", "Factor scores and their ranks, 2019"):
        assert report.values(title, "name")[0] == f"Firm {code[-1]} plc"
    assert pcarank.evaluate(frame.drop(columns="name"), id="code", time="year").row_names is None


@pytest.mark.parametrize("method", ["abs", "composite", "factor"])
def test_named_components_have_one_symbol_and_their_name_in_every_table(method):
    result = pcarank.evaluate(
        correlated(), method=method, components=2, component_names=["size", "cost"]
    )
    report, symbol = Composed(result), "PC" if method == "composite" else "RC"
    matrix = "Component matrix" if method == "composite" else "Rotated component matrix"
    np.testing.assert_array_equal(
        report.values(matrix, f"cost ({symbol}2)"), result.rotated_loadings["cost"]
    )
    ranks = next(table for title, table in report.tables.items() if "their ranks" in title)
    assert [c.group for c in ranks.columns[1::2]] == [
        f"size ({symbol}1)",
        f"cost ({symbol}2)",
        "Overall",
    ]
    np.testing.assert_array_equal([c.values for c in ranks.columns[1:]], result.component_ranks.T)
    assert f"\\{symbol}_2 = " in report.formulas
    assert not re.search(r"\b[fF]_", report.formulas + report.text)


def test_the_dummies_of_a_wealth_index_are_read_as_one_variable():
    frame = correlated(90, 3).add(np.linspace(0, 5, 90), axis=0)
    frame["floor"] = pd.qcut(frame.sum(axis=1), 3, ["earth", "wood", "tile"]).astype(object)
    frame.loc[["r1", "r2"], "floor"] = None
    result = pcarank.evaluate(
        frame, categorical=["floor"], method="factor", components=1, missing="mean", grades=5
    )
    report = Composed(result)
    assert "Only “floor” has missing values, 2 in all." in report.text
    assert "“floor=earth” (−" in report.text
    assert "doing better" not in report.text
    parts = result.contributions.loc[result.ranking.index[0]]
    assert f"“floor” ({parts.filter(like='floor').sum():.4f})" in report.text
    assert "The first grade has the highest scores" in report.text
    assert not any("their ranks" in title for title in report.tables)


def test_groups_have_their_labels_from_a_stata_file_and_regions_their_english_names(tmp_path):
    frame = correlated(6, 3).assign(
        v025=[1, 2] * 3, name=["北京", "山西", "西藏", "辽宁", "上海", "湖南"]
    )
    labels = {
        "value_labels": {"v025": {1: "urban", 2: "rural"}},
        "variable_labels": {"v025": "Place"},
    }
    frame.to_stata(tmp_path / "t.dta", write_index=False, version=118, **labels)
    report = Composed(pcarank.evaluate(tmp_path / "t.dta", group="v025"))
    assert set(report.values("Scores by group", "Place")) == {"urban", "rural", "All"}
    report = Composed(pcarank.evaluate(frame.set_index("name"), group="cn-regions"))
    assert set(report.values("Scores and ranks", "Region")) == {
        "East",
        "Central",
        "West",
        "Northeast",
    }


def test_the_row_that_an_omission_moves_most_has_its_name():
    frame = correlated(12).assign(name=[f"Firm {letter}" for letter in "abcdefghijkl"])
    result = pcarank.evaluate(frame.rename_axis("code").reset_index(), id="code")
    checks = result.robustness(20)
    shown = Composed(result, "en", checks).values("Ranks without each indicator", "Moved most")
    codes = checks.leave_one_out["most_moved"]
    assert codes.any()
    for indicator, code in codes[codes != ""].items():
        without = pcarank.evaluate(frame.drop(columns=[indicator, "name"])).ranking["rank"]
        shifts = (without - result.ranking["rank"]).abs()
        tied = (shifts == shifts.max()).sum()
        expected = f"{frame.loc[code, 'name']} ({code})" + f", one of {tied}" * int(tied > 1)
        assert shown[codes.index.get_loc(indicator)] == expected


def test_clusters_and_loadings_say_that_costs_were_turned():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 4))).add_prefix("x")
    frame += np.outer(np.arange(30) % 2, [-5, 5, 5, 5])
    result = pcarank.evaluate(frame, directions={"x0": "-"}, method="equal", clusters=2)
    first = result.ranking.index[result.ranking["cluster"] == 1]
    assert frame.loc[first, "x0"].mean() < frame["x0"].mean()
    assert re.search("Cluster 1 .* better than average in .*“x0”", Composed(result).text)
    for options, count in (({}, 2), ({"dimensions": {"A": ["x0", "x1"], "B": ["x2", "x3"]}}, 1)):
        result = pcarank.evaluate(frame, directions={"x0": "-"}, components=2, **options)
        assert Composed(result).text.count("a positive loading goes with a better value") == count


def test_no_share_of_variance_is_above_all_of_it_where_columns_are_uncentred():
    options = {"convention": "mathmodels", "unscaled": True, "components": "all"}
    result = pcarank.evaluate(frame := correlated(30, 4) + 50, **options)
    np.testing.assert_allclose(result.variances, (frame**2).sum() / 29)
    assert "hold 100.0% of the variance of every indicator" in Composed(result).text


def test_fixed_weights_have_no_tables_of_their_changes():
    result = pcarank.evaluate(correlated(20, 4), method="equal")
    report = Composed(result, robustness=result.robustness(20))
    assert "The weights do not depend on the sample" in report.text
    assert not {"Bootstrap intervals of the weights", "Most influential observations"} & {
        *report.tables
    }


def test_first_place_changes_where_others_join_it():
    frame = correlated(12, 3)
    frame.loc["r4"] = frame.loc["r5"] = frame.max() + frame.std()
    frame.loc["r5", "x2"] -= frame["x2"].std() / 2
    changes = pcarank.evaluate(frame).robustness(10).leave_one_out["leader_changes"]
    assert changes.to_dict() == {"x0": False, "x1": False, "x2": True}


def test_ordinal_indicators_alone_have_no_formula_for_z_scores():
    frame = correlated(200, 3).rank() // 70
    options = {"correlation": "polychoric", "ordinal": ["x0", "x1", "x2"]}
    assert "s_j" not in Composed(pcarank.evaluate(frame, **options)).formulas
    mixed = frame.assign(x3=correlated(200, 4)["x3"])
    assert "s_j" in Composed(pcarank.evaluate(mixed, **options)).formulas
