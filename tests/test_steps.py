"""Ratios, filling by group, logarithms, winsorising and min-max scaling, against pandas."""

import json

import numpy as np
import pandas as pd
import pytest
from reports import Composed
from tables import codes, correlated, note, panel, with_dask, z_of

import pcarank
from pcarank import DataError, evaluate
from pcarank.sklearn import PCAIndex
from pcarank.table import frames

NAMES = [f"x{j}" for j in range(5)]


def firms(n=200, seed=0, missing=0.03):
    random = np.random.default_rng(seed)
    frame = np.exp(correlated(n, 5, seed) - 10)
    frame = frame.mask(random.random(frame.shape) < missing)
    return frame.assign(size=random.uniform(1, 9, n), sector=random.choice(list("abc"), n))


EVERY_STEP = {
    "per": {"x0": "size", "x1": "size"},
    "group": "sector",
    "missing": "group-mean",
    "transform": {"x1": "log", "x2": "log1p"},
    "winsorize": 0.05,
    "scaling": "minmax",
    "directions": {"x3": "-"},
}


def by_pandas(frame):
    x = frame[NAMES].assign(x0=frame["x0"] / frame["size"], x1=frame["x1"] / frame["size"])
    x = x.fillna(x.groupby(frame["sector"]).transform("mean"))
    x = x.assign(x1=np.log(x["x1"]), x2=np.log1p(x["x2"]))
    return x.clip(x.quantile(0.05), x.quantile(0.95), axis=1)


def by_the_jrc_rule(x):
    def fails(values):
        return abs(values.skew()) >= 2 and values.kurt() >= 3.5

    clipped = x
    while fails(clipped) and (clipped != x).sum() < 5 and clipped.nunique() > 2:
        distinct = np.unique(clipped)
        clipped = (
            clipped.clip(upper=distinct[-2]) if clipped.skew() >= 0 else clipped.clip(distinct[1])
        )
    if fails(clipped) and clipped.nunique() > 2:
        return np.log(x - x.min() + 0.01 * (x.max() - x.min()))
    return clipped


@pytest.fixture(params=[frames.BLOCK_CELLS, 300], ids=["one block", "many blocks"])
def blocks(request, monkeypatch):
    monkeypatch.setattr(frames, "BLOCK_CELLS", request.param)


@pytest.mark.usefixtures("blocks")
def test_every_step_in_its_order():
    frame = firms()
    result, expected = evaluate(frame, **EVERY_STEP), by_pandas(frame)
    pd.testing.assert_frame_equal(result.prepared, expected, check_names=False)
    directed = expected.assign(x3=-expected["x3"])
    np.testing.assert_allclose(result.weights, evaluate(directed).weights)
    u = (directed - directed.min()) / (directed.max() - directed.min())
    np.testing.assert_allclose(result.scores, u @ result.weights)
    np.testing.assert_allclose(result.contributions, u * result.weights, atol=1e-12)
    np.testing.assert_allclose(result.component_scores, z_of(directed) @ result.eigenvectors)
    np.testing.assert_allclose(result.descriptives["max"], expected.max())
    assert result.changed["missing"].tolist() == frame[NAMES].isna().sum().tolist()
    assert result.changed["per"].tolist() == [*frame[["x0", "x1"]].count(), 0, 0, 0]
    assert result.changed["winsorize"].tolist() == [20] * 5
    assert len(result.filled) == result.changed["missing"].sum()


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("n", [7, 60, 9000])
def test_winsorising_is_numpys_quantiles_and_the_jrcs_rule(n, seed):
    random = np.random.default_rng(seed)
    columns = {
        "normal": random.normal(size=n),
        "heavy": random.standard_t(1.5, n),
        "sorted": np.sort(random.lognormal(0, 2, n)),
        "low": 1e9 - random.pareto(2, n),
        "counts": random.poisson(0.3, n) + 40.0 * (np.arange(n) < 2) + (np.arange(n) == 2),
        "typo": np.where(np.arange(n) == 3, 1e12, random.normal(size=n)),
        # Only the rows that a sample passes over are far out.
        "periodic": random.normal(size=n) * np.where(np.arange(n) % 286 < 150, 1, 0.01),
    }
    frame, share = pd.DataFrame(columns), [0.01, 0.1, 0.45][seed % 3]
    options = {
        "columns": list(frame),
        "missing_codes": dict.fromkeys(frame, ()),
        "keep_totals": True,
    }
    clipped = frame.clip(*(frame.quantile(q) for q in (share, 1 - share)), axis=1)
    found = evaluate(frame, winsorize=share, **options).prepared
    np.testing.assert_allclose(found, clipped, rtol=1e-12, atol=1e-12)
    found = evaluate(frame, winsorize="jrc", **options).prepared
    np.testing.assert_allclose(found, frame.apply(by_the_jrc_rule), rtol=1e-9)


@pytest.mark.parametrize("rule", [0.05, "jrc"])
def test_a_rare_yes_is_no_outlier(rule):
    frame = correlated(200).assign(boat=np.where(np.arange(200) % 70 == 5, 1.0, 0.0))
    frame.loc["r9", "boat"] = np.nan
    result = evaluate(frame, winsorize=rule, missing="mean")
    assert result.prepared["boat"].max() == 1
    assert "outliers" not in codes(evaluate(frame, missing="mean"))


def test_quantiles_are_of_the_rows_of_the_fit():
    frame = firms().drop(columns="sector").assign(size=lambda f: f["size"] * (f["x0"] < 2))
    fitted = frame.dropna().query("size > 0")[NAMES]
    result = evaluate(frame, row_weights="size", winsorize=0.1)
    np.testing.assert_allclose(result.prepared.max(), fitted.quantile(0.9))


@pytest.mark.parametrize("groups", [2, 40])
def test_group_means_are_weighted_and_within_periods(groups):
    frame = panel(200, 3).assign(g=np.arange(600) // 3 % groups, w=np.arange(600) % 7 + 1.0)
    frame.loc[::11, "x1"] = np.nan
    keys, x = [frame["g"], frame["year"]], frame["x1"]
    sums = (x * frame["w"]).groupby(keys).transform("sum")
    means = sums / (x.notna() * frame["w"]).groupby(keys).transform("sum")
    result = evaluate(frame, time="year", group="g", row_weights="w", missing="group-mean")
    np.testing.assert_allclose(result.prepared["x1"], x.fillna(means))
    later = frame.query("year == 2017").assign(year=2018)
    np.testing.assert_allclose(result.model.score(later)["score"], result.ranking["score"][400:])


def test_a_group_with_no_value_fills_nothing():
    frame = firms(missing=0).assign(x0=lambda f: f["x0"].mask(f["sector"] == "a"))
    result = evaluate(frame, group="sector", missing="group-mean")
    assert result.scores.isna().tolist() == (frame["sector"] == "a").tolist()


def test_china_s_regions_however_the_provinces_are_spelled():
    names = [
        "北京市",
        "Hebei Province",
        "上 海",
        "山西",
        "Hunan",
        "Shaanxi",
        "广西壮族自治区",
        "辽宁省",
    ]
    frame = correlated(8, 3).set_axis(names)
    frame.iloc[[0, 3, 5], 0] = np.nan
    found = evaluate(frame, group="cn-regions", missing="group-mean").filled["value"]
    np.testing.assert_allclose(
        found, [frame.iloc[1:3, 0].mean(), frame.iloc[4, 0], frame.iloc[6, 0]]
    )
    with pytest.raises(DataError, match="吉林市场"):
        evaluate(frame.rename({"辽宁省": "吉林市场"}), group="cn-regions", missing="group-mean")


@pytest.mark.parametrize("rule", [0.05, "jrc"])
def test_a_saved_model_replays_the_steps(tmp_path, rule):
    frame = firms()
    result = evaluate(frame, **{**EVERY_STEP, "winsorize": rule})
    result.model.save(tmp_path / "m.json")
    model = pcarank.load_model(tmp_path / "m.json")
    some = frame.iloc[:7, ::-1]
    np.testing.assert_allclose(model.score(some)["score"][some.index], result.scores[:7])
    lazy = model.score(with_dask().from_pandas(frame, npartitions=3, sort=False)).compute()
    np.testing.assert_allclose(lazy["score"], result.scores)
    assert np.isfinite(model.score(some.assign(x4=-50.0))["score"]).all()
    with pytest.raises(DataError, match="size"):
        model.score(frame.drop(columns="size"))
    document = json.loads(model.to_json())
    document["steps"][-1]["low"].pop()
    (tmp_path / "m.json").write_text(json.dumps(document), encoding="utf-8")
    with pytest.raises(DataError, match="damaged"):
        pcarank.load_model(tmp_path / "m.json")


def test_on_a_cluster():
    frame, options = firms(), {**EVERY_STEP, "winsorize": "jrc"}
    spread = with_dask().from_pandas(frame, npartitions=4, sort=False)
    np.testing.assert_allclose(
        evaluate(spread, **options).scores, evaluate(frame, **options).scores
    )
    with pytest.raises(DataError, match="winsorize") as caught:
        evaluate(spread, **EVERY_STEP)
    assert caught.value.remedies[0].options == {"winsorize": "jrc"}


def test_the_transformer():
    frame = firms(missing=0).drop(columns="sector")
    options = {key: EVERY_STEP[key] for key in ("per", "winsorize", "scaling", "directions")}
    index = PCAIndex(**options, transforms=EVERY_STEP["transform"]).fit(frame)
    expected = evaluate(frame, **options, transform=EVERY_STEP["transform"]).scores
    np.testing.assert_allclose(index.transform(frame)[:, 0], expected)
    with pytest.raises(DataError, match="size"):
        index.transform(frame.assign(size=0))


@pytest.mark.parametrize(
    ("cell", "options", "said"),
    [
        (("size", 0), {"per": {"x0": "size"}}, '"size" is 0 at .*r4'),
        (("x1", -2), {"transform": {"x1": "log"}}, '"x1" is -2 at .*r4'),
        (("x1", -1), {"transform": {"x1": "log1p"}}, '"x1" is -1 at .*r4'),
        (("x1", np.inf), {"winsorize": 0.1}, "r4"),
        (("x1", 1), {"winsorize": 5}, "below 0.5"),
        (("x1", 1), {"per": {"x1": "x1"}}, "itself"),
        (("x1", 1), {"per": {"x1": "sector"}}, "sector"),
    ],
)
def test_refusals(cell, options, said):
    frame = firms(missing=0)
    frame.loc["r4", cell[0]] = cell[1]
    with pytest.raises(DataError, match=said):
        evaluate(frame, **options)


def test_a_denominator_is_an_indicator_only_if_named():
    frame, per = firms(missing=0), {"x0": "size"}
    assert "size" not in evaluate(frame, per=per).weights
    both = evaluate(frame, per=per, transform={"size": "log"}).prepared
    np.testing.assert_allclose(both["x0"] * np.exp(both["size"]), frame["x0"])


@pytest.mark.parametrize(("n", "rule"), [(60, "jrc"), (900, 0.01)])
def test_outliers_are_pointed_out_with_what_winsorising_does(n, rule):
    frame = correlated(n)
    frame.loc["r3", "x2"] = 500.5
    result, treated = evaluate(frame), evaluate(frame, winsorize=rule)
    found = next(found for found in result.notes if found.code == "outliers")
    assert found.remedies[0].options == {"winsorize": rule}
    shifts = (result.ranking["rank"] - treated.ranking["rank"]).abs()
    assert ": x2." in note(result, "outliers")
    assert f"change {(shifts > 0).sum()} of {n} ranks" in str(found)
    assert f"largest {shifts.max()}." in str(found)
    assert result.prepared["x2"].max() == 500.5
    assert "outliers" not in codes(treated) | codes(evaluate(correlated(n)))


def test_equal_weights_and_the_sum_of_factors():
    frame = correlated().assign(flat=3.5)
    equal = evaluate(frame, method="equal")
    np.testing.assert_allclose(equal.scores, z_of(frame.iloc[:, :6]).mean(axis=1))
    assert "PCA" not in Composed(equal).text
    summed = evaluate(frame, method="sum", components=3)
    np.testing.assert_allclose(summed.scores, summed.factor_scores.sum(axis=1))
    np.testing.assert_allclose(summed.scores.var(), 3)


@pytest.mark.parametrize("method", ["abs", "factor", "sum", "equal"])
def test_robustness_and_the_report_share_the_steps(method):
    result = evaluate(firms(), **EVERY_STEP, method=method)
    checks = result.robustness(20)
    assert checks.methods[method].tolist() == result.ranking["rank"].tolist()
    report = Composed(result, robustness=checks)
    assert f"This filled {len(result.filled)} values." in report.text
    assert "below its 5% quantile" in report.text
    counts = report.values("Preparation of the indicators", "Outliers")
    np.testing.assert_array_equal(counts, result.changed["winsorize"])
