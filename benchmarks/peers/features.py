"""Each option of a study, with the script that a user would write for it.

A script takes the table with its column of names, and gives the sorted ranking.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from peers import rankings
from peers.rankings import ranking_of, rotated_weights, varimax, weights_of, with_rotator

_DIMENSIONS = 3


class Feature(NamedTuple):
    options: dict
    script: Callable

    def options_for(self, frame):
        if "dimensions" not in self.options:
            return self.options
        return {"dimensions": _dimensions_of(frame.columns[1:])}

    def rank(self, frame):
        return self.script(frame.set_index(["name", *(["year"] if "year" in frame else [])]))


def _elbow(values):
    return int((np.linspace(values[0], values[-1], len(values)) - values).argmax()) + 1


def _directed(frame):
    target = (frame["x1"] - 7).abs()
    interval = (10 - frame["x2"]).clip(lower=frame["x2"] - 20).clip(lower=0)
    better = {
        "x0": -frame["x0"],
        "x1": 1 - target / target.max(),
        "x2": 1 - interval / interval.max(),
    }
    return with_rotator(frame.assign(**better))


def _covariance(frame):
    centred = StandardScaler(with_std=False).fit_transform(frame)
    return ranking_of(centred @ rotated_weights(centred), frame.index)


def _panel(frame):
    ranking = with_rotator(frame).sort_index(level="year", sort_remaining=False, kind="stable")
    return ranking.assign(rank=ranking.groupby(level="year").cumcount() + 1)


def _interpolated(frame):
    """Midway between the neighbours, which is far faster than pandas' `interpolate` by unit."""
    units = frame.groupby(level="name")
    before, after = units.ffill(), units.bfill()
    return _panel((before.fillna(after) + after.fillna(before)) / 2)


def _dimensions_of(columns):
    return {f"d{k}": list(columns[k::_DIMENSIONS]) for k in range(_DIMENSIONS)}


def _by_dimensions(frame):
    scores = {}
    for name, members in _dimensions_of(frame.columns).items():
        z = StandardScaler().fit_transform(frame[members])
        scores[name] = z @ rotated_weights(z)
    return with_rotator(pd.DataFrame(scores, frame.index))


def _weighted(frame):
    weights = frame["weight"].to_numpy()
    values = frame.drop(columns="weight")
    z = StandardScaler().fit_transform(values, sample_weight=weights)
    eigenvalues, vectors = (
        part[..., ::-1] for part in np.linalg.eigh(np.cov(z.T, aweights=weights))
    )
    p = np.searchsorted(eigenvalues.cumsum() / eigenvalues.sum(), 0.85) + 1
    return ranking_of(z @ weights_of(varimax(vectors[:, :p] * eigenvalues[:p] ** 0.5)), frame.index)


def _graded(frame):
    ranking = with_rotator(frame)
    return ranking.assign(grade=5 - pd.qcut(ranking["score"], 5, labels=False))


_three = partial(with_rotator, components=3)
FEATURES = {
    "defaults": Feature({}, with_rotator),
    **{
        f"method {name}": Feature({"method": name, "components": 3}, _three)
        for name in ("abs", "squared", "oecd", "factor")
    },
    "method composite": Feature(
        {"method": "composite", "components": 3}, partial(rankings.with_sklearn, components=3)
    ),
    "rule kaiser": Feature(
        {"components": "kaiser"},
        partial(with_rotator, components=lambda values: (values > values.mean()).sum()),
    ),
    "rule elbow": Feature({"components": "elbow"}, partial(with_rotator, components=_elbow)),
    "rule all": Feature({"components": "all"}, partial(with_rotator, components=None)),
    "rule parallel": Feature({"components": "parallel"}, rankings.with_parallel_analysis),
    **{
        f"convention {name}": Feature({"convention": name}, with_rotator)
        for name in ("textbook", "mathmodels", "princomp")
    },
    "directions": Feature({"directions": {"x0": "-", "x1": 7, "x2": (10, 20)}}, _directed),
    "covariance": Feature({"unscaled": True}, _covariance),
    "gaps skipped": Feature({"missing": "skip"}, lambda frame: with_rotator(frame.dropna())),
    "gaps by mean": Feature({"missing": "mean"}, lambda f: with_rotator(f.fillna(f.mean()))),
    "gaps by median": Feature({"missing": "median"}, lambda f: with_rotator(f.fillna(f.median()))),
    "gaps interpolated": Feature({"missing": "interpolate", "time": "year"}, _interpolated),
    "panel": Feature({"time": "year"}, _panel),
    "dimensions": Feature({"dimensions": _DIMENSIONS}, _by_dimensions),
    "survey weights": Feature({"row_weights": "weight"}, _weighted),
    "grades": Feature({"grades": 5}, _graded),
}
