import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from tables import METHODS, correlated

from pcarank import evaluate
from pcarank.sklearn import PCAIndex


@estimator_checks.parametrize_with_checks([PCAIndex()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", METHODS)
def test_it_is_evaluate_with_divisor_n(method):
    frame, options = correlated(), {"method": method, "directions": {"x0": "-", "x1": 10}}
    weights = np.arange(40) % 3 + 1.0
    expected = evaluate(frame.assign(w=weights), row_weights="w", **options)
    pipeline = make_pipeline(SimpleImputer(), PCAIndex(**options)).set_output(transform="pandas")
    scores = pipeline.fit_transform(frame, pcaindex__sample_weight=weights)
    np.testing.assert_allclose(scores["score"], expected.scores * np.sqrt(40 / 39))
    np.testing.assert_allclose(pipeline[-1].weights_, expected.weights)
    assert scores.index.equals(frame.index)


def test_a_small_frame_is_checked_and_scored_like_any_other():
    frame = correlated()
    index = PCAIndex().fit(frame)
    np.testing.assert_allclose(
        index.transform(frame[:1]), index.transform(frame.astype(object))[:1]
    )
    with pytest.raises(ValueError, match="same order"):
        index.transform(frame.iloc[:1, ::-1])
    with pytest.raises(ValueError, match="NaN"):
        index.transform(frame[:1].assign(x0=np.nan))


def test_columns_named_by_numbers_are_found_by_name():
    frame = correlated(m=3).set_axis([1, 2, 3], axis=1)
    expected = evaluate(frame, directions={1: "-"}).scores * np.sqrt(40 / 39)
    np.testing.assert_allclose(PCAIndex(directions={1: "-"}).fit_transform(frame)[:, 0], expected)


def test_with_unscaled_columns_it_is_evaluate():
    frame = correlated()
    index, expected = PCAIndex(unscaled=["x0"]).fit(frame), evaluate(frame, unscaled=["x0"])
    np.testing.assert_allclose(index.weights_, expected.weights)
    np.testing.assert_allclose(index.transform(frame)[:, 0], expected.scores)
