import json
import pickle

import numpy as np
import pandas as pd
import pytest
from tables import EXAMPLES, METHODS, ROOT, correlated, panel

import pcarank
from pcarank import DataError, evaluate, load_model

OPTIONS = {
    "directions": {"x0": "-", "x1": 10, "x2": (9, 10)},
    "unscaled": ["x1"],
    "dimensions": {"A": ["x0", "x1", "x2"], "B": ["x3", "x4"]},
    "grades": 4,
}


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "model.json"
    evaluate(correlated(m=5), **OPTIONS).model.save(path)
    return path


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("missing", ["skip", "median", "interpolate"])
@pytest.mark.parametrize("convention", ["standard", "mathmodels"])
def test_a_loaded_model_repeats_its_fit(method, missing, convention, tmp_path):
    frame = panel()
    frame.loc[[3, 11], "x1"] = np.nan
    result = evaluate(frame, method=method, missing=missing, convention=convention, **OPTIONS)
    result.model.save(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    reordered = frame[frame.columns[::-1]].rename(columns={"x0": " X0"}).assign(extra=1.5)
    pd.testing.assert_frame_equal(model.score(reordered), result.ranking, atol=1e-12)
    pd.testing.assert_frame_equal(model.transform(frame), result.component_scores, atol=1e-12)


def test_single_rows_score_on_the_scale_of_the_fit():
    frame = correlated(m=5)
    result = evaluate(frame, **OPTIONS)
    alone = pd.concat(result.model.score(frame.loc[[label]]) for label in result.ranking.index)
    pd.testing.assert_frame_equal(alone.drop(columns="rank"), result.ranking.drop(columns="rank"))
    assert result.model.score(frame.iloc[:1].assign(x3=99.0, x4=99.0))["score_100"].item() > 100


def test_new_gaps_take_the_stored_fill_or_stay_unscored():
    frame = correlated()
    row = frame.iloc[:1].assign(x2=np.nan)
    model = evaluate(frame, missing="mean").model
    expected = model.score(row.assign(x2=frame["x2"].mean()))
    pd.testing.assert_frame_equal(model.score(row), expected)
    with pytest.warns(pcarank.DataWarning, match="r0"):
        assert evaluate(frame).model.score(row).isna().all(axis=None)
    with pytest.raises(DataError, match='"x2" is missing'):
        evaluate(frame, missing="error").model.score(row)


def test_bad_new_data_is_named(saved):
    frame = correlated(m=5)
    with pytest.raises(DataError, match=r'lacks: x3.*"x3_new"'):
        load_model(saved).score(frame.rename(columns={"x3": "x3_new"}))
    with pytest.raises(DataError, match=r'"x4" is inf'):
        load_model(saved).score(frame.assign(x4=np.inf))


def test_a_model_holds_no_rows():
    small, large = (evaluate(correlated(n), components=2).model for n in (20, 2000))
    assert "r1" not in large.to_json()
    assert len(pickle.dumps(large)) == len(pickle.dumps(small))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: model.update(format=3), "Upgrade pcarank"),
        (lambda model: model.pop("kind"), "not a pcarank model"),
        (lambda model: model.pop("score_at_0"), "damaged.*score_at_0"),
        (lambda model: model["indicators"].pop(), "damaged.*dimensions"),
        (lambda model: model["indicators"][0].update(sd=None), "damaged.*sd"),
        (lambda model: model["indicators"][0].update(mean=float("nan")), "damaged.*mean"),
        (lambda model: model["indicators"][0].update(direction="?"), "damaged"),
        (lambda model: model["indicators"][1].update(eigenvectors=[]), "damaged"),
        (lambda model: model.update(indicators=7), "damaged"),
    ],
)
def test_a_damaged_model_is_refused(saved, damage, message):
    document = json.loads(saved.read_text())
    damage(document)
    saved.write_text(json.dumps(document))
    with pytest.raises(DataError, match=f"model.json.*{message}"):
        load_model(saved)


def test_a_truncated_or_absent_model_is_refused(saved):
    saved.write_bytes(saved.read_bytes()[:300])
    with pytest.raises(DataError, match="damaged"):
        load_model(saved)
    with pytest.raises(DataError, match="cannot be opened"):
        load_model(saved.with_name("absent.json"))


def test_format_1_files_load_and_give_their_stored_results():
    """These three files are what users have on disk: they must never be regenerated."""
    data = ROOT / "tests/data"
    stored = pd.read_csv(data / "format_1_ranking.csv", index_col=[0, 1])
    from_model = load_model(data / "format_1_model.json").score(EXAMPLES / "panel.csv")
    from_spec = evaluate(**pcarank.load_spec(data / "format_1_study.toml")).ranking
    for ranking in (from_model, from_spec):
        assert ranking.index.tolist() == stored.index.tolist()
        np.testing.assert_allclose(ranking[stored.columns], stored, atol=1e-9)


def test_a_panel_whose_unit_is_the_index_is_scored_as_a_panel():
    frame = panel().set_index("unit")
    frame.iloc[2, 1] = np.nan
    result = evaluate(frame, time="year", missing="interpolate")
    pd.testing.assert_frame_equal(result.model.score(frame), result.ranking)
