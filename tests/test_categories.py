"""Categories, signs and grades, against dummies made by pandas."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from click.testing import CliRunner
from reports import FORMATS, Composed, opened, text_of
from sklearn.decomposition import PCA
from tables import EXAMPLES, UNTIDY, codes, correlated, note, with_dask, z_of

import pcarank
from pcarank import DataError, evaluate
from pcarank.cli import main
from pcarank.sklearn import PCAIndex
from pcarank.table import frames

SURVEY = pd.read_csv(EXAMPLES / "survey.csv", keep_default_na=False, na_values="").dropna()
KINDS, OWNED = ["water", "toilet", "floor", "fuel"], ["electricity", "phone", "radio", "tv"]
HOMES = SURVEY[["household", *KINDS, *OWNED]].reset_index(drop=True)
FIRST = {"method": "factor", "components": 1}
WEALTH = {"categorical": KINDS, **FIRST}
QUINTILES = ["richest", "richer", "middle", "poorer", "poorest"]


def dummies_of(frame):
    return pd.get_dummies(frame[KINDS], prefix_sep="=", dtype=float).join(frame[OWNED] == "yes")


def coded(frame):
    """With codes 11, 22, … for the categories, and their labels."""
    labels = {c: {11 * k: v for k, v in enumerate(sorted(set(frame[c])), 1)} for c in KINDS}
    numbers = {c: frame[c].map({v: k for k, v in of.items()}) for c, of in labels.items()}
    return frame.assign(**numbers), labels


def test_the_first_component_of_the_dummies():
    result, z = evaluate(HOMES, **WEALTH), z_of(dummies_of(HOMES).astype(float))
    pca = PCA(1, whiten=True).fit(z)
    expected = pca.transform(z)[:, 0] * np.sign(pca.components_[0, -4:].sum())
    np.testing.assert_allclose(result.scores, expected, atol=1e-9)
    assert result.weights.index.tolist() == z.columns.tolist()
    assert codes(result) == {"singular", "yes_no"}
    levels = result.levels
    np.testing.assert_allclose(levels["share"], dummies_of(HOMES).iloc[:, :-4].mean())
    parts = result.contributions.filter(like="floor=").sum(axis=1)
    np.testing.assert_allclose(levels["effect"]["floor"][HOMES["floor"]], parts)


@pytest.mark.parametrize("kind", ["category", "arrow", "sav", "dta", "dask", "typed", "blocks"])
def test_every_container_gives_the_same_index(kind, tmp_path, monkeypatch):
    numbers, labels = coded(HOMES)
    data = HOMES.astype(dict.fromkeys(KINDS, "category"))
    if kind == "arrow":
        data = pa.table(data)
    elif kind == "dask":
        data = with_dask().from_pandas(HOMES, npartitions=3)
    elif kind == "typed":
        data = HOMES.assign(floor=HOMES["floor"].mask(HOMES.index % 3 == 0, HOMES["floor"] + " "))
    elif kind == "blocks":
        monkeypatch.setattr(frames, "BLOCK_CELLS", 100)
    elif kind != "category":
        data = tmp_path / f"homes.{kind}"
        getattr(pyreadstat, f"write_{kind}")(numbers, data, variable_value_labels=labels)
    found, expected = evaluate(data, **WEALTH), evaluate(HOMES, **WEALTH)
    pd.testing.assert_series_equal(found.weights, expected.weights)
    np.testing.assert_allclose(found.scores, expected.scores, atol=1e-9)


def test_a_missing_category_counts_once_and_is_filled_by_the_shares():
    frame = HOMES.copy()
    frame.loc[[3, 4], "floor"] = [None, "Don't know"]
    result = evaluate(frame, missing="mean", **WEALTH)
    shares = dummies_of(HOMES.drop([3, 4])).filter(like="floor=").mean()
    np.testing.assert_allclose(result.prepared.filter(like="floor=").iloc[[3, 4]], [shares] * 2)
    assert note(result, "gaps_filled").endswith("floor (2).")
    assert "Don't know" in note(result, "unanswered_levels")
    assert evaluate(frame, **WEALTH).scores.isna().sum() == 2


def test_a_model_keeps_the_levels(tmp_path):
    result = evaluate(HOMES, grade_labels=QUINTILES, **WEALTH)
    result.model.save(tmp_path / "m.json")
    model = pcarank.load_model(tmp_path / "m.json")
    pd.testing.assert_frame_equal(model.score(HOMES.iloc[:, ::-1]), result.ranking)
    few = HOMES[:3].assign(floor=["marble", *HOMES["floor"][1:3]])
    with pytest.warns(pcarank.DataWarning) as caught:
        scores = model.score(few)["score"][few["household"]]
    assert "marble" in str(caught[0].message)
    np.testing.assert_allclose(scores, [np.nan, *result.scores[1:3]])
    lazy = model.score(with_dask().from_pandas(HOMES, npartitions=4)).compute()
    np.testing.assert_allclose(lazy["score"], result.scores)


def test_another_survey_s_codes_are_matched_by_their_labels(tmp_path):
    numbers, labels = coded(HOMES)
    pyreadstat.write_sav(numbers, tmp_path / "a.sav", variable_value_labels=labels)
    result = evaluate(tmp_path / "a.sav", **WEALTH)
    np.testing.assert_allclose(result.model.score(numbers)["score"], result.ranking["score"])
    labels["floor"] = {55 - code: label for code, label in labels["floor"].items()}
    numbers["floor"] = 55 - numbers["floor"]
    pyreadstat.write_sav(numbers, tmp_path / "b.sav", variable_value_labels=labels)
    pd.testing.assert_frame_equal(result.model.score(tmp_path / "b.sav"), result.ranking)


@pytest.mark.parametrize("seed", range(8))
def test_with_categories_alone_it_asks_and_one_level_settles_the_sign(seed):
    random = np.random.default_rng(seed)
    kinds = list(random.permutation(KINDS)[: random.integers(2, 5)])
    frame, truth = HOMES[kinds], evaluate(HOMES, **WEALTH).scores.to_numpy()
    best = {"water": "piped", "toilet": "flush", "floor": "tile", "fuel": "gas"}[kinds[0]]
    for data, options in (
        (frame, {"categorical": kinds}),
        (pd.get_dummies(frame, prefix_sep="=").sample(frac=1, axis=1, random_state=seed), {}),
    ):
        with pytest.raises(DataError) as caught:
            evaluate(data, **FIRST, **options)
        assert caught.value.code == "no_direction"
        for sign, way in ((1, "+"), (-1, "-")):
            result = evaluate(data, directions={f"{kinds[0]}={best}": way}, **FIRST, **options)
            assert sign * np.corrcoef(result.scores, truth)[0, 1] > 0.6


def test_the_rich_rank_first_by_their_dummies():
    path, directions = UNTIDY / "asset_dummies.csv", {"floor_tile": "+", "roof_cement": "+"}
    with pytest.raises(DataError, match="which end"):
        evaluate(path, **FIRST)
    assert evaluate(path, directions=directions, **FIRST).ranking.index[0] == "rich1"


@pytest.mark.parametrize("rows", [60, 5000])
def test_to_a_weighting_method_a_set_of_dummies_is_a_grouping(rows):
    frame = correlated(rows)
    kinds = np.where(np.arange(rows) == rows - 300 % rows, "rare", np.arange(rows) * 3 // rows)
    others = pd.DataFrame(
        np.random.default_rng(0).random((rows, 3)) < 0.3, frame.index, list("abc")
    )
    result = evaluate(frame.join([pd.get_dummies(kinds).set_axis(frame.index), others]))
    pd.testing.assert_series_equal(result.weights, evaluate(frame.join(others)).weights)
    assert "dummy_columns" in codes(result)


@pytest.mark.parametrize("method", ["composite", "factor", "sum"])
@pytest.mark.parametrize("convention", ["standard", "textbook"])
@pytest.mark.parametrize("components", [1, 2])
@pytest.mark.parametrize("sign", [1, -1])
def test_no_score_depends_on_a_name(method, convention, components, sign):
    frame = correlated(m=4, factors=1) * [1, sign, 1, 1]
    options = {"method": method, "convention": convention, "components": components}
    results = [
        evaluate(
            frame.set_axis(list(names), axis=1),
            dimensions={"A": [*names[:2]], "B": [*names[2:]]},
            rotation="none",
            **options,
        )
        for names in ("abcd", "zyxw")
    ]
    np.testing.assert_allclose(results[0].scores, results[1].scores, atol=1e-12)
    if convention == "standard":
        np.testing.assert_allclose(results[0].stages["A"].weights, 0.5)
        assert results[0].robustness(20).weights["low"].min() > 0


def test_a_contrast_adds_nothing():
    result = evaluate(UNTIDY / "two_indicators.csv", method="composite")
    np.testing.assert_allclose(result.weights, 0.5)
    assert "unsigned_components" in codes(result)


def test_ordinal_levels():
    order = ["earth", "wood", "cement", "tile"]
    numbers = HOMES[OWNED].assign(floor=HOMES["floor"].map(order.index) + 1)
    expected = evaluate(numbers).scores
    ordered = numbers.assign(floor=pd.Categorical(HOMES["floor"], order, ordered=True))
    for result in (
        evaluate(numbers.assign(floor=HOMES["floor"]), ordinal={"floor": order}),
        evaluate(ordered, ordinal=["floor"]),
        evaluate(numbers.assign(floor=numbers["floor"] ** 2 + 10), ordinal=["floor"]),
    ):
        np.testing.assert_allclose(result.scores, expected)
    with pytest.raises(DataError, match="no order"):
        evaluate(HOMES, ordinal=["floor"])
    with pytest.raises(DataError, match="not list: tile"):
        evaluate(HOMES, ordinal={"floor": order[:3]})


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"categorical": ["household"], "id": "water", **FIRST}, "likelier an id"),
        ({**WEALTH, "method": "abs"}, "method='factor'"),
        ({**WEALTH, "directions": {"floor": "-"}}, "floor=cement"),
        ({**WEALTH, "directions": {"floor=tiles": "+"}}, '"floor=tile"'),
        ({**WEALTH, "ordinal": ["floor"]}, "floor"),
        ({**WEALTH, "transform": {"floor": "log"}}, "holds categories"),
        ({"grades": 3, "grade_labels": QUINTILES}, "needs 3"),
    ],
)
def test_refusals(options, said):
    with pytest.raises(DataError, match=said):
        evaluate(HOMES, **options)


def test_grades_are_weighted_apart_from_the_fit():
    frame, options = SURVEY.set_index("household"), {**WEALTH, "grade_labels": QUINTILES}
    result = evaluate(frame, grade_weights=["weight", "members"], **options)
    np.testing.assert_allclose(result.scores, evaluate(frame.iloc[:, 2:], **WEALTH).scores)
    people = (frame["weight"] * frame["members"])[result.ranking.index]
    above = people.cumsum().shift(fill_value=0) / people.sum()
    expected = (5 * above.groupby(result.ranking["rank"]).transform("min")).astype(int)
    assert result.ranking["grade"].tolist() == [QUINTILES[k] for k in expected]
    owned = (frame["tv"] == "yes") * people
    by_grade = owned.groupby(expected).sum() / people.groupby(expected).sum()
    np.testing.assert_allclose(result.grade_profile.loc["tv"], by_grade)
    with pytest.raises(DataError, match="H001"):
        evaluate(frame.assign(members=frame["members"][1:]), grade_weights="members", **options)


def test_empty_grades_are_noted_and_impossible_ones_refused():
    result = evaluate(HOMES[OWNED[:2]], grades=5)
    empty = sorted({1, 2, 3, 4, 5} - set(result.ranking["grade"]))
    assert f"empty: {', '.join(map(str, empty))}." in note(result, "empty_grades")
    with pytest.raises(DataError, match="20 rows cannot fill 50"):
        evaluate(correlated(20), grades=50)


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_the_index_merges_back(suffix, tmp_path):
    write, read = (getattr(pyreadstat, f"{verb}_{suffix}") for verb in ("write", "read"))
    numbers, labels = coded(HOMES)
    numbers["household"] = [f"{k:6}" for k in range(len(numbers))]
    data, out, again, model = (
        tmp_path / n for n in (f"d.{suffix}", f"o.{suffix}", f"a.{suffix}", "m.json")
    )
    write(
        numbers,
        data,
        variable_value_labels=labels,
        column_labels={"tv": "Has a television", "floor": "地面"},
    )
    result = evaluate(data, id="household", carry=["floor"], grade_labels=QUINTILES, **WEALTH)
    result.save(out)
    result.model.save(model)
    extra = [
        word
        for name in (again, tmp_path / "s.xlsx", tmp_path / "s.json")
        for word in ("-o", str(name))
    ]
    assert CliRunner().invoke(main, ["score", str(model), str(data), *extra]).exit_code == 0
    for path in (out, again):
        frame, about = read(path)
        merged = read(data)[0].merge(frame, on=["household", "floor"])
        np.testing.assert_allclose(merged["score"], result.scores)
        assert about.variable_value_labels["grade"][1] == "richest"
    np.testing.assert_allclose(
        pd.read_excel(tmp_path / "s.xlsx", engine="openpyxl")["score"], result.ranking["score"]
    )
    assert {"Has a television", "地面=tile"} <= set(result.labelled.weights.index)


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_any_header_becomes_a_valid_name(suffix, tmp_path):
    names = ["经济 (A)", "2nd", "if", "by", "很长的名字" * 9, "很长的名字" * 10]
    frame = correlated().rename_axis("地 区")
    result = evaluate(frame, dimensions={name: [c] for name, c in zip(names, frame, strict=True)})
    result.save(path := tmp_path / f"o.{suffix}")
    found = getattr(pyreadstat, f"read_{suffix}")(path)[0]
    np.testing.assert_allclose(found.iloc[:, 1:], result.ranking)


@pytest.mark.parametrize("file_format", FORMATS)
def test_reports_show_the_levels_and_the_profile(file_format):
    result = evaluate(HOMES, grade_labels=QUINTILES, **WEALTH)
    checks = result.robustness(20)
    assert checks.methods.columns.tolist() == ["composite", "factor", "p+1"]
    assert "poorest" in text_of(opened(result, file_format, "zh", checks))
    report = Composed(result, file_format=file_format)
    effects = report.values("Levels and their effects on the score", "Effect on the score")
    np.testing.assert_array_equal(effects, result.levels["effect"])
    profile = report.values("Means of the indicators, by grade", "richest")
    np.testing.assert_array_equal(profile, result.grade_profile["richest"])


def test_the_transformer_and_the_saved_study(tmp_path):
    frame, result = HOMES.drop(columns="household"), evaluate(HOMES, **WEALTH)
    scores = PCAIndex(**WEALTH).fit(frame).transform(frame[::-1])[::-1, 0]
    np.testing.assert_allclose(scores * np.sqrt(1 - 1 / len(frame)), result.scores)
    (tmp_path / "s.toml").write_text(result.to_toml(), encoding="utf-8")
    again = evaluate(**pcarank.load_spec(tmp_path / "s.toml", HOMES))
    pd.testing.assert_frame_equal(again.ranking, result.ranking)
