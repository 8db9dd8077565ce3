"""Tables and helpers that several test files share."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
UNTIDY = ROOT / "tests/data/untidy"
RIVERS = EXAMPLES / "rivers.csv"
RIVER_DIRECTIONS = {"PH": 7, "germ": "-", "nutrient": (10, 20)}
RIVER_FLAGS = ["--cost", "germ", "--target", "PH=7", "--interval", "nutrient=10:20"]
METHODS = ["abs", "squared", "oecd", "composite", "factor"]


def correlated(n=40, m=6, seed=0, factors=2):
    """Indicators x0, x1, ... that share some factors, indexed r0, r1, ..."""
    random = np.random.default_rng(seed)
    shared = random.normal(size=(n, factors)) @ random.uniform(-0.3, 1, size=(factors, m))
    values = 10 + shared + 0.6 * random.normal(size=(n, m))
    return pd.DataFrame(values, [f"r{i}" for i in range(n)], [f"x{j}" for j in range(m)])


def panel(units=8, years=5, m=5, seed=0):
    frame = correlated(units * years, m, seed).reset_index(drop=True)
    frame.insert(0, "unit", np.repeat([f"u{i}" for i in range(units)], years))
    frame.insert(1, "year", np.tile(2015 + np.arange(years), units))
    return frame


def orthogonal(m=4):
    """Exactly uncorrelated columns: a two-level full factorial design."""
    values = (np.arange(2**m)[:, None] >> np.arange(m)) & 1
    return pd.DataFrame(values.astype(float), columns=[f"x{j}" for j in range(m)])


def z_of(frame):
    return (frame - frame.mean()) / frame.std()


def codes(result):
    return {note.code for note in result.notes}


def note(result, code):
    return next(str(found) for found in result.notes if found.code == code)


def assert_same_fit(first, second, atol=1e-9):
    """Equal weights and scores, matched by label."""
    weights, scores = second.weights[first.weights.index], second.scores.loc[first.scores.index]
    np.testing.assert_allclose(first.weights, weights, atol=atol, rtol=0)
    np.testing.assert_allclose(first.scores, scores, atol=atol, rtol=0)


def regions(n=30, m=4, seed=0):
    """Named rows of positive amounts with two decimals, as a yearbook has them."""
    values = np.exp(correlated(n, m, seed).to_numpy() / 2).round(2)
    frame = pd.DataFrame(values, columns=[f"x{j}" for j in range(m)])
    frame.insert(0, "region", [f"r{i}" for i in range(n)])
    return frame


def with_row(frame, cells, at=None):
    at = len(frame) if at is None else at
    row = pd.DataFrame([cells], columns=frame.columns)
    return pd.concat([frame[:at], row, frame[at:]], ignore_index=True)


def decided(result, subject):
    """The values of the decisions on one subject."""
    return result.decisions.query("subject == @subject")["value"].tolist()


def with_dask():
    """`dask.dataframe`. Without it, the test is skipped."""
    return pytest.importorskip("dask.dataframe")
