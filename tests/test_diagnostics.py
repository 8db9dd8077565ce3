"""Notes and figures that no other test would miss if they were wrong."""

import numpy as np
import pandas as pd
import pytest
from tables import assert_same_fit, codes, correlated, note, orthogonal

from pcarank import evaluate
from pcarank.load import open_data
from pcarank.spec import Spec


def with_correlations(matrix):
    """Columns whose correlations are exactly `matrix`."""
    design = orthogonal(6).to_numpy()[:, : len(matrix)]
    return pd.DataFrame(design @ np.linalg.cholesky(matrix).T + 0.5).add_prefix("x")


def equally_correlated(r):
    return np.full((3, 3), r) + (1 - r) * np.eye(3)


def lazy(frame):
    dd = pytest.importorskip("dask.dataframe")
    return dd.from_pandas(frame, npartitions=5, sort=False)


def test_low_kmo_is_noted_below_0_6():
    # Each partial correlation is r / (1 + r), so KMO is (1 + r)² / ((1 + r)² + 1).
    assert "0.59" in note(evaluate(with_correlations(equally_correlated(0.2))), "low_kmo")
    assert "low_kmo" not in codes(evaluate(with_correlations(equally_correlated(0.25))))


@pytest.mark.parametrize("unscaled", [False, True])
def test_low_communality_is_noted_below_0_4(unscaled):
    # One component holds (1 + 2r) / 3 of each column: 0.39 and 0.41.
    low, enough = (
        evaluate(100 * with_correlations(equally_correlated(r)), components=1, unscaled=unscaled)
        for r in (0.085, 0.115)
    )
    assert "x0, x1, x2" in note(low, "low_communality")
    assert "low_communality" not in codes(enough)


def test_low_communality_names_only_the_column_that_is_left_out():
    matrix = np.eye(4)
    matrix[:3, :3] = equally_correlated(0.8)
    text = note(evaluate(with_correlations(matrix), components=1), "low_communality")
    assert [name for name in ("x0", "x1", "x2", "x3") if name in text] == ["x3"]


def test_a_rule_that_keeps_no_component_is_noted():
    weak, strong = (
        evaluate(with_correlations(equally_correlated(r)), components="parallel")
        for r in (0.02, 0.8)
    )
    assert "none_qualified" in codes(weak)
    assert "none_qualified" not in codes(strong)


def test_a_cluster_model_has_the_anchors_of_all_partitions():
    frame = correlated(200)
    frame.iloc[7, 0] = np.nan
    scored = evaluate(lazy(frame)).model.score(frame)["score_100"]
    scores = evaluate(frame).scores[scored.index]
    expected = 100 * (scores - scores.min()) / (scores.max() - scores.min())
    np.testing.assert_allclose(scored, expected, atol=1e-9)


@pytest.mark.parametrize(("distinct", "error"), [(3, 0), (1000, 0), (5000, 0.1), (20_000, 0.1)])
def test_a_cluster_estimates_the_distinct_labels(distinct, error):
    frame = pd.DataFrame({"name": [f"n{row % distinct}" for row in range(40_000)], "x": 1.5})
    table = open_data(lazy(frame), Spec()).table
    assert table.distinct(0) == pytest.approx(distinct, rel=error)


@pytest.mark.parametrize("flag", [np.True_, np.False_])
def test_numpy_booleans_are_flags(flag):
    frame = correlated() * [1, 2, 3, 4, 5, 6]
    result = evaluate(frame, unscaled=flag)
    assert result.spec.unscaled is bool(flag)
    assert_same_fit(result, evaluate(frame, unscaled=bool(flag)))
