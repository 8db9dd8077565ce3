"""Groups, clusters and named components, beside pandas and SciPy."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats
from scipy.cluster.hierarchy import fcluster, linkage
from tables import correlated, panel

from pcarank import DataError, evaluate, load_spec
from pcarank.cli import main

STATISTICS = ["count", "mean", "std", "min", "max"]


def same_partition(first, second):
    pairs = set(zip(first, second, strict=True))
    return len(pairs) == len(set(first)) == len(set(second))


def test_groups_agree_with_pandas_and_the_analysis_of_variance():
    frame = correlated(60).assign(zone=list("abc") * 20)
    frame.loc["r0", "x0"], frame.loc["r1", "zone"] = np.nan, None
    result = evaluate(frame, group="zone")
    by_zone = result.scores.dropna().groupby(frame["zone"])
    assert list(result.groups.columns) == ["n", "mean", "sd", "min", "max"]
    np.testing.assert_allclose(result.groups.loc[list("abc")], by_zone.agg(STATISTICS))
    total = result.groups_total.iloc[0]
    np.testing.assert_allclose(total[:5], result.scores.agg(STATISTICS), atol=1e-12)
    f = stats.f_oneway(*(scores for _, scores in by_zone)).statistic
    assert total["between"] == pytest.approx(2 * f / (2 * f + 58 - 3))


def test_weighted_groups_of_a_panel_are_by_period():
    frame = panel(9).assign(zone=np.repeat([30, 10, 20], 15), w=np.arange(45) % 4 + 1.0)
    result = evaluate(frame, group="zone", row_weights="w")
    frame["score"] = result.scores.to_numpy()
    assert result.groups.index.names == ["zone", "year"]
    assert result.groups.index.is_monotonic_increasing
    for key, rows in frame.groupby(["zone", "year"]):
        found, weights = result.groups.loc[key], rows["w"]
        assert found["mean"] == pytest.approx(np.average(rows["score"], weights=weights))
        assert found["sd"] ** 2 == pytest.approx(
            np.cov(rows["score"], aweights=weights, ddof=0) * 1.5
        )
    last = frame.query("year == 2019")
    repeated = last.loc[last.index.repeat(last["w"])]
    between = repeated.groupby("zone")["score"].transform("mean").var() / repeated["score"].var()
    assert result.groups_total.loc[2019, "between"] == pytest.approx(between)


def test_regions_are_worded_in_the_readers_language():
    names = ["北京市", "Shanghai", "山西", "内蒙古自治区", "Tibet", "黑龙江省"]
    result = evaluate(correlated(6, 3).set_axis(names), group="cn-regions")
    assert result.groups["n"].to_dict() == {"东部": 2, "中部": 1, "西部": 2, "东北": 1}
    assert "Northeast" in result.summary()
    assert "东北" in result.summary("zh")
    with pytest.raises(DataError, match="not provinces"):
        evaluate(correlated(6, 3).set_axis([*names[:5], "Paris"]), group="cn-regions")


@pytest.mark.parametrize("method", ["abs", "composite", "equal"])
def test_clusters_are_wards_on_the_component_scores(method):
    frame = correlated(80)
    frame.loc["r5", "x1"] = np.nan
    result = evaluate(frame, clusters=4, method=method)
    scores, ranking = result.component_scores.dropna(), result.ranking
    expected = fcluster(linkage(scores, "ward"), 4, "maxclust")
    assert same_partition(ranking.loc[scores.index, "cluster"], expected)
    assert pd.isna(ranking.loc["r5", "cluster"])
    means = ranking.groupby("cluster")["score"].agg(["count", "mean"])
    assert means["mean"].is_monotonic_decreasing
    np.testing.assert_allclose(result.clusters[["n", "score"]], means)
    parts = frame.dropna() if method == "equal" else result.factor_scores.dropna()
    profiles = parts.apply(stats.zscore, ddof=1).groupby(ranking["cluster"]).mean()
    np.testing.assert_allclose(result.clusters.iloc[:, 2:], profiles)


def test_a_panels_units_are_clustered_by_their_mean_top_dimensions():
    dimensions = {"A": {"A1": ["x0", "x1"], "A2": ["x2"]}, "B": ["x3", "x4"]}
    ranking = evaluate(panel(20).drop(index=[3, 8]), dimensions=dimensions, clusters=3).ranking
    units = ranking.groupby("unit")
    assert (units["cluster"].nunique() == 1).all()
    expected = fcluster(linkage(units[["A", "B"]].mean(), "ward"), 3, "maxclust")
    assert same_partition(units["cluster"].first(), expected)


def test_tied_distances_give_as_many_clusters_as_asked_in_any_order():
    frame = pd.DataFrame({"a": np.arange(12.0), "b": np.arange(12.0) * 2}, list("abcdefghijkl"))
    frame = pd.concat([frame, frame.rename(index=str.upper)])
    first, second = (
        evaluate(rows, clusters=5).ranking["cluster"].sort_index() for rows in (frame, frame[::-1])
    )
    assert sorted(set(first)) == [1, 2, 3, 4, 5]
    assert all(first[name] == first[name.upper()] == second[name] for name in "abcdefghijkl")


def test_a_carried_column_called_cluster_is_kept():
    frame = correlated().assign(cluster=list("xy") * 20)
    ranking = evaluate(frame, carry=["cluster"], clusters=2, grades=2).ranking
    assert list(ranking.columns[3:]) == ["grade", "cluster", "cluster_2"]


def test_too_many_units_are_refused():
    frame = correlated(200_000, 3)
    with pytest.raises(DataError, match="at most 10,000, and there are 200,000"):
        evaluate(frame, clusters=3)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"clusters": 41}, "too_many_clusters"),
        ({"clusters": 2, "dimensions": {"cluster": ["x0", "x1", "x2"]}}, "reserved_dimension"),
        ({"component_names": ["a", "a"]}, "component_names_clash"),
        ({"component_names": ["rank"]}, "component_names_clash"),
        ({"component_names": list("abcdefg")}, "component_name_count"),
        ({"component_names": ["a"], "method": "equal"}, "no_components_to_name"),
    ],
)
def test_refusals(options, code):
    with pytest.raises(DataError) as caught:
        evaluate(correlated(m=3), **options)
    assert caught.value.code == code


@pytest.mark.parametrize("method", ["factor", "composite"])
def test_named_components_are_ranked_within_periods_and_add_up(method):
    frame = panel()
    frame.loc[3, "x0"] = np.nan
    frame.loc[9, "x0":] = frame.loc[14, "x0":]
    result = evaluate(frame, method=method, components=2, component_names=["规模", "效益"])
    found = result.component_ranks
    assert list(found.columns) == ["规模", "规模_rank", "效益", "效益_rank", "score", "rank"]
    assert found.index.equals(result.ranking.index)
    np.testing.assert_allclose(found[["规模", "效益"]] @ result.component_weights, found["score"])
    expected = found["效益"].round(9).groupby("year").rank(method="min", ascending=False)
    np.testing.assert_array_equal(found["效益_rank"].astype(float), expected)
    assert list(result.rotated_loadings) == list(result.factor_scores) == ["规模", "效益"]
    assert list(result.loadings) == (["PC1", "PC2"] if method == "factor" else ["规模", "效益"])


def test_flags_and_the_saved_study_give_the_same_tables(tmp_path):
    correlated().assign(zone=list("ab") * 20).rename_axis("name").to_csv(tmp_path / "t.csv")
    flags = "--components 2 --component-names 规模，效益 --clusters 3 --group zone"
    outputs = ["-o", str(tmp_path / "r.json"), "--save-spec", str(tmp_path / "s.toml")]
    shown = CliRunner().invoke(main, ["rank", str(tmp_path / "t.csv"), *flags.split(), *outputs])
    result = evaluate(**load_spec(tmp_path / "s.toml"))
    saved = json.loads((tmp_path / "r.json").read_bytes())
    assert [row["效益"] for row in saved["clusters"]] == result.clusters["效益"].tolist()
    assert [row["mean"] for row in saved["groups"]] == result.groups["mean"].tolist()
    assert f"{result.groups_total['between'].iloc[0]:.1%} of the variance" in shown.stdout


def test_carried_values_are_not_called_interpolated():
    frame = panel(12, 6).sample(frac=0.9, random_state=0)
    values = frame.columns[2:]
    frame[values] = frame[values].mask(np.random.default_rng(0).random((len(frame), 5)) < 0.25)
    result = evaluate(frame, missing="interpolate")
    units = frame.sort_values("year").groupby("unit")[values]
    between = int(
        (frame[values].isna() & units.ffill().notna() & units.bfill().notna()).sum().sum()
    )
    assert 0 < between == len(result.filled) - result.n_carried
    note = next(str(note) for note in result.notes if note.code == "gaps_filled")
    assert f"known values ({between})" in note
    assert f"its series ({result.n_carried})" in note
