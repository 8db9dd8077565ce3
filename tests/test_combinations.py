"""Options drawn at random work together: in a fit, its model, its saved study and its checks."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from reports import Composed
from tables import correlated

import pcarank
from pcarank import evaluate


def study(seed):
    chance, units = random.Random(seed), 24
    periods = chance.choice([1, 3])
    n, numbers = units * periods, np.random.default_rng(seed)
    latent = correlated(n, 8, seed, 1).reset_index(drop=True) - 10
    frame = np.exp(latent.iloc[:, :5]).assign(
        rating=pd.qcut(latent["x5"], 4, labels=False) + 1,
        kind=pd.qcut(latent["x6"], 3, labels=["low", "mid", "high"]).astype(object),
        owns=(latent["x7"] > 0).astype(float),
    )
    frame = frame.mask(numbers.random(frame.shape) < chance.choice([0, 0.02]))
    frame = frame.assign(size=numbers.uniform(1, 5, n), w=numbers.integers(0, 4, n) + 0.0)
    frame.insert(0, "unit", np.repeat([f"u{k}" for k in range(units)], periods))
    frame["area"], frame["year"] = np.arange(n) // periods % 3, 2020 + np.arange(n) % periods
    has_kinds = chance.random() < 0.4
    first, second = ["x0", "x1", "owns", *["kind"] * has_kinds], ["x2", "rating"]
    tree = {"A": {"A1": first, "A2": second}, "B": ["x3", "x4"]}
    blending = ["composite", "factor", "sum"]
    options = {
        "id": "unit",
        "time": "year" if periods > 1 else None,
        "columns": [*first, *second, "x3", "x4"],
        "categorical": ["kind"] * has_kinds,
        "method": chance.choice(blending + ["abs", "oecd", "equal"] * (not has_kinds)),
        "group": "area",
    }
    optional = {
        "per": [{"x0": "size", "x1": "x4"}],
        "transform": [{"x1": "log", "x3": "log1p"}],
        "winsorize": [0.05, "jrc"],
        "scaling": ["minmax"],
        "missing": ["mean", "median", "group-mean", *["interpolate"] * (periods > 1)],
        "directions": [{"x2": "-"}, {"x2": 1.0, "rating": "-"}],
        "ordinal": [["rating"]],
        "correlation": ["polychoric"],
        "dimensions": [tree],
        "rescale_dimensions": [False],
        "row_weights": ["w"],
        "components": [1, 2, "kaiser"],
        "convention": ["textbook", "princomp"],
        "grade_labels": [["top", "middle", "bottom"]],
        "labels": [{"x0": "first", "kind": "sort", "A": "all A"}],
    }
    options |= {key: chance.choice(of) for key, of in optional.items() if chance.random() < 0.45}
    if "dimensions" in options and chance.random() < 0.5:
        options["dimension_weights"] = {"A": 2, "B": 1}
    return frame, options


@pytest.mark.parametrize("seed", range(30))
def test_they_work_together(seed, tmp_path):
    frame, options = study(seed)
    result = evaluate(frame, **options)
    ranked = result.scores.notna()
    np.testing.assert_allclose(
        result.contributions.sum(axis=1)[ranked], result.scores[ranked], atol=1e-9
    )

    result.model.save(tmp_path / "m.json")
    scored = pcarank.load_model(tmp_path / "m.json").score(frame)
    pd.testing.assert_frame_equal(scored, result.ranking, atol=1e-9)

    frame.to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "s.toml").write_text(result.to_toml(), encoding="utf-8")
    again = evaluate(**pcarank.load_spec(tmp_path / "s.toml", tmp_path / "d.csv"))
    np.testing.assert_allclose(again.scores, result.scores, atol=1e-8)

    fixed = result.robustness(4, vary={"method": [options["method"]]}).overall
    assert fixed["median"].tolist() == fixed["rank"].tolist()
    checks = result.robustness(20, vary=None if seed % 6 == 0 else ["scaling", "method"])
    text = Composed(result, ["en", "zh"][seed % 2], checks, "xlsx").text
    assert not re.search(r"(?<!_)(?<!\\bar)\{", text), "a placeholder was not filled"
    assert result.summary()
    assert result.to_bytes("json", robustness=checks)
