"""The robustness tables as loops over scikit-learn and factor_analyzer."""

import numpy as np
import scipy.stats
from sklearn.preprocessing import StandardScaler

from peers.rankings import rotated_weights, with_rotator, with_sklearn


def looped_intervals(values, p, draws):
    random, ranks = np.random.default_rng(0), []
    for _ in range(draws):
        scaler = StandardScaler()
        weights = rotated_weights(scaler.fit_transform(random.choice(values, len(values))), p)
        ranks.append((-scaler.transform(values) @ weights).argsort().argsort() + 1)
    return np.quantile(ranks, [0.05, 0.95], axis=0)


def looped_methods(frame, p):
    rankings = [with_rotator(frame, count) for count in (p, p, p, p, p - 1, p + 1)]
    scores = [ranking["score"].sort_index() for ranking in [*rankings, with_sklearn(frame, p)]]
    scaled = (frame - frame.min()) / (frame.max() - frame.min())
    scores.append(((frame - frame.mean()) / frame.std()).mean(axis=1))
    scores.append(scaled @ (1 - scipy.stats.entropy(scaled) / np.log(len(frame))))
    return [score.rank(ascending=False) for score in scores]


def looped_indicators(frame):
    return [with_rotator(frame.drop(columns=name))["rank"].sort_index() for name in frame]


def looped_rows(values, p):
    rests = (np.delete(values, row, axis=0) for row in range(min(len(values), 300)))
    return [rotated_weights(StandardScaler().fit_transform(rest), p) for rest in rests]
