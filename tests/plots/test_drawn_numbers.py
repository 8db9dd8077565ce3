"""Each figure shows the numbers of the table behind it."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PolyCollection, QuadMesh
from matplotlib.quiver import Quiver
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import linkage
from tables import correlated, panel

from pcarank import evaluate
from pcarank.plots import figure_kinds
from pcarank.plots.heatmaps import CellNumbers
from pcarank.plots.labels import spread
from pcarank.plots.output import page_figure

DIMENSIONS = {"b": ["x3", "x4"], "a": ["x0", "x1", "x2"]}


@pytest.fixture(scope="module")
def flat():
    return evaluate(correlated(20, 6), components=3, directions={"x1": "-"})


@pytest.fixture(scope="module")
def study():
    return evaluate(panel(12, 4), time="year", dimensions=DIMENSIONS, grades=3)


def axes(result, kind, robustness=None, **options):
    return page_figure(result, kind, "en", robustness, **options).axes[0]


def of_type(ax, kind):
    return [artist for artist in ax.get_children() if type(artist) is kind]


def bar_lengths(ax):
    """Collections × bars."""
    corners = [[path.vertices for path in bars.get_paths()] for bars in of_type(ax, PolyCollection)]
    return np.array(corners)[:, :, 1, 0] - np.array(corners)[:, :, 0, 0]


def cells(ax):
    return of_type(ax, QuadMesh)[0].get_array().filled(np.nan)


def words(texts):
    return [text.get_text() for text in texts]


def row_names(ax):
    return words(ax.get_yticklabels())


def test_the_kinds_that_apply(flat, study):
    always = "scree loadings correlation weights scores biplot ranking contributions"
    assert " ".join(figure_kinds(flat)) == always
    assert figure_kinds(study, with_intervals=True)[8:] == [
        "trend",
        "profile",
        "intervals",
        "sensitivity",
    ]


def test_one_period_has_no_trend():
    assert "trend" not in figure_kinds(evaluate(panel(6, 1), time="year"))


def test_a_missing_label_is_a_dash():
    result = evaluate(correlated(4, 2).assign(name=["a", None, "1.0", "d"]), id="name")
    assert sorted(words(axes(result, "scores").texts)) == ["1.0", "a", "d", "–"]


def test_scree(flat):
    ax = axes(flat, "scree")
    eigenvalues, shares, kaiser, chance, cut = ax.lines
    assert_allclose(eigenvalues.get_ydata(), flat.variance["eigenvalue"])
    assert_allclose(chance.get_ydata(), flat.chance_eigenvalues)
    assert_allclose([kaiser.get_ydata()[0], cut.get_xdata()[0]], [1, 3.5])
    ax.figure.draw_without_rendering()
    drawn = shares.get_transform().transform(shares.get_xydata())
    on_right_axis = ax.child_axes[0].transData.inverted().transform(drawn)[:, 1]
    assert_allclose(on_right_axis, flat.variance["cumulative"])


def test_loadings(flat):
    ax = axes(flat, "loadings")
    assert_allclose(cells(ax), flat.rotated_loadings.loc[row_names(ax)])
    assert (np.diff(np.abs(cells(ax)).argmax(axis=1)) >= 0).all()
    written = [float(text.replace("−", "-")) for text in of_type(ax, CellNumbers)[0].texts]
    assert_allclose(written, cells(ax).ravel(), atol=0.005)
    ax = axes(flat, "loadings", rotated=False, sort=False, components=[3, "pc1"])
    assert_allclose(cells(ax), flat.loadings[["PC3", "PC1"]])


def test_correlation_is_the_lower_triangle_of_the_heaviest(flat):
    ax = axes(flat, "correlation", top=4)
    names = sorted(flat.weights.nlargest(4).index)
    assert row_names(ax) == names
    assert_allclose(cells(ax), flat.correlation.loc[names, names].where(np.tri(4, dtype=bool)))
    assert "4 heaviest of 6" in ax.get_xlabel()


def test_weights_keep_their_sign():
    result = evaluate(correlated(20, 4), directions={"x0": "-"}, method="composite", components=1)
    ax, weights = axes(result, "weights"), result.weights.sort_values(ascending=False)
    assert weights.min() < 0
    assert row_names(ax) == weights.index.tolist()
    assert_allclose(bar_lengths(ax)[0], weights)
    assert words(ax.texts)[-1] == f"−{-weights.min():.3f}"


def test_weights_are_grouped_by_dimension(study):
    ax = axes(study, "weights")
    names = row_names(ax)
    assert [set(names[1:3]), set(names[4:])] == [set(members) for members in DIMENSIONS.values()]
    assert_allclose(bar_lengths(ax)[0], study.weights[list(filter(None, names))])
    assert f"a (dimension weight {study.weights[DIMENSIONS['a']].sum():.3f})" in words(ax.texts)


@pytest.mark.parametrize("rotated", [False, True])
def test_scores_of_any_pair(flat, rotated):
    ax = axes(flat, "scores", components=(3, 1), rotated=rotated)
    table = (flat.factor_scores if rotated else flat.component_scores).iloc[:, [2, 0]]
    assert sorted(words(ax.texts)) == sorted(table.index)
    assert_allclose(ax.lines[0].get_xydata(), table.loc[words(ax.texts)])
    assert ax.get_xlabel().startswith(table.columns[0])


def test_one_component_is_drawn_against_the_share_of_rows():
    result = evaluate(correlated(10, 3), components=1)
    ax = axes(result, "scores")
    first = result.component_scores["PC1"][words(ax.texts)]
    assert_allclose(ax.lines[0].get_xydata().T, [first, 10 * first.rank()])


def test_biplot_has_standardised_scores_and_stretched_loadings(flat):
    ax = axes(flat, "biplot")
    (arrows,), names = of_type(ax, Quiver), words(ax.texts)
    stretch = float(words(ax.get_legend().get_texts())[0].split("×")[1])
    assert_allclose(np.c_[arrows.U, arrows.V], stretch * flat.loadings.loc[names[:6]].iloc[:, :2])
    pair = flat.component_scores.iloc[:, :2]
    assert_allclose(ax.lines[0].get_xydata(), (pair / pair.std()).loc[names[6:]])


def test_many_rows_become_a_density_with_the_notable_named():
    table = correlated(20_000, 4)
    table.iloc[5, 0] = np.nan
    result = evaluate(table, components=2)
    ax = axes(result, "scores")
    (mesh,), (x, y) = of_type(ax, QuadMesh), result.component_scores.dropna().to_numpy().T
    counts = mesh.get_array().filled(0)
    assert counts.sum() == 19_999
    assert (counts == np.histogram2d(y, x, len(counts))[0]).all()
    assert len(ax.texts) == 20
    assert words(ax.texts)[:2] == [result.scores.idxmax(), result.scores.idxmin()]


def test_a_long_ranking_shows_both_ends_and_no_skipped_row():
    table = correlated(100, 3)
    table.iloc[0, 0] = np.nan
    result = evaluate(table)
    ax, scores = axes(result, "ranking"), result.ranking["score"].dropna()
    assert_allclose(bar_lengths(ax)[0], [*scores[:15], *scores[-15:]])
    assert row_names(ax)[15:17] == ["…", f"{scores.index[84]} (#85)"]
    assert "30 of 99" in ax.get_xlabel()
    assert_allclose(bar_lengths(axes(result, "ranking", top=4))[0], scores[:4])


@pytest.mark.parametrize(("period", "year"), [(None, 2018), (2016, 2016), ("2015", 2015)])
def test_a_panel_is_ranked_in_one_period_and_shaded_by_grade(study, period, year):
    ax, ranking = axes(study, "ranking", period=period), study.ranking.xs(year, level="year")
    assert_allclose(bar_lengths(ax)[0], ranking["score"])
    shades = of_type(ax, PolyCollection)[0].get_facecolor()[:, 0]
    assert_allclose(pd.Series(shades).rank(), ranking["grade"].rank())
    assert str(year) in ax.get_xlabel()


def test_contributions_stack_to_the_score(flat, study):
    ax = axes(flat, "contributions")
    assert_allclose(bar_lengths(ax).T, flat.contributions.loc[flat.ranking.index])
    assert_allclose(ax.lines[0].get_xdata(), flat.ranking["score"])
    ax, latest = axes(study, "contributions"), study.ranking.xs(2018, level="year")
    parts = study.contributions.xs(2018, level="year").loc[latest.index]
    assert_allclose(
        bar_lengths(ax), [parts[members].sum(axis=1) for members in DIMENSIONS.values()]
    )


def test_contributions_of_one_row(flat):
    ax = axes(flat, "contributions", rows="r7")
    assert_allclose(bar_lengths(ax)[0], flat.contributions.loc["r7", row_names(ax)])


def test_contributions_of_many_indicators_still_add_up():
    result = evaluate(correlated(20, 70), components=2)
    ax, scores = axes(result, "contributions"), result.ranking["score"]
    assert row_names(ax)[-1] == "The other 21 together"
    assert_allclose(cells(ax).sum(axis=0), [*scores[:5], np.nan, *scores[-5:]])


@pytest.mark.parametrize("of", ["scores", "ranks"])
def test_trend_of_an_unbalanced_panel(of):
    result = evaluate(panel(12, 4).drop([3, 9]), time="year")
    ax, table = axes(result, "trend", rows="u2", of=of), getattr(result, f"{of}_by_period")
    others, chosen = ax.lines
    assert_allclose(chosen.get_ydata(), table.loc["u2"].astype(float))
    assert_allclose(others.get_ydata().reshape(11, 5)[:, :4], table.drop("u2").astype(float))
    assert words(ax.texts) == table.index.tolist()
    assert ax.yaxis_inverted() == (of == "ranks")


def test_profile(study):
    ax, latest = axes(study, "profile", rows=["u5"]), study.ranking.xs(2018, level="year")
    assert_allclose(ax.lines[0].get_xdata(), latest.loc["u5", row_names(ax)].astype(float))
    assert_allclose(ax.lines[1].get_xdata(), latest[row_names(ax)].to_numpy().ravel())


@pytest.mark.parametrize("of", ["ranks", "weights"])
def test_intervals(flat, of):
    checks = flat.robustness(draws=40)
    ax = axes(flat, "intervals", checks, of=of)
    table = getattr(checks, of).loc[[name.split()[0] for name in row_names(ax)]]
    spans = np.array(of_type(ax, LineCollection)[0].get_segments())
    assert_allclose(spans[:, :, 0], table[["low", "high"]])
    assert_allclose(ax.lines[0].get_xdata(), table.iloc[:, 0])


def test_groups_show_their_means_and_ranges():
    result = evaluate(correlated(30).assign(zone=list("abc") * 10), group="zone")
    ax = axes(result, "groups")
    groups = result.groups.loc[row_names(ax)]
    assert groups["mean"].is_monotonic_decreasing
    assert_allclose(ax.lines[0].get_xdata(), groups["mean"])
    ranges = np.array(of_type(ax, LineCollection)[1].get_segments())[:, :, 0]
    assert_allclose(ranges, groups[["min", "max"]])


def test_a_panels_groups_are_followed_through_time():
    result = evaluate(panel().assign(zone=["b"] * 15 + ["a"] * 25), group="zone")
    ax = axes(result, "groups")
    assert words(ax.get_legend().get_texts()) == ["b", "a", "All rows"]
    expected = [*(result.groups.loc[zone, "mean"] for zone in "ba"), result.groups_total["mean"]]
    assert_allclose([line.get_ydata() for line in ax.lines], expected)


@pytest.mark.parametrize("count", [20, 500])
def test_the_dendrogram_has_wards_heights_and_is_cut_into_the_clusters(count):
    result = evaluate(correlated(count), clusters=3)
    ax, heights = axes(result, "dendrogram"), linkage(result.component_scores, "ward")[:, 2]
    names, links = row_names(ax), np.array(of_type(ax, LineCollection)[0].get_segments())
    assert_allclose(links[::2, 1, 0], heights[1 - len(names) :])
    cut = ax.lines[0].get_xdata()[0]
    assert ((links[:, 0, 0] < cut) & (cut < links[:, 1, 0])).sum() == 3
    if count == 20:
        assert np.count_nonzero(np.diff(result.ranking.loc[names, "cluster"])) == 2
    else:
        assert sum(int(name.split()[0]) if "units" in name else 1 for name in names) == count


def test_figures_use_the_names_of_components_and_of_coded_rows():
    frame = correlated(12).assign(name=[f"Firm {letter}" for letter in "abcdefghijkl"])
    frame = frame.rename_axis("code")
    result = evaluate(
        frame.reset_index(), id="code", components=2, component_names=["size", "Cost"]
    )
    assert axes(result, "scores").get_ylabel().startswith("Cost (")
    assert words(axes(result, "loadings", components="size").get_xticklabels()) == ["size"]
    first = result.ranking.index[0]
    assert row_names(axes(result, "ranking"))[0] == f"{frame.loc[first, 'name']} {first} (#1)"


def test_a_dimension_shows_the_analysis_that_its_weights_come_from(study):
    for name, stage in (("a", study.stages["a"]), ("*", study.across_dimensions)):
        line = axes(study, "scree", dimension=name).lines[0]
        assert_allclose(line.get_ydata(), stage.variance["eigenvalue"])
        assert_allclose(
            cells(axes(study, "loadings", dimension=name, sort=False)), stage.rotated_loadings
        )


def test_spread_moves_only_a_crowd_and_centres_it():
    assert_allclose(spread(np.array([0.5, 0.9, 0.5, 0.5, 0.0]), 0.1), [0.4, 0.9, 0.5, 0.6, 0.05])
