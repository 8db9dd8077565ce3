"""The robustness tables beside loops over scikit-learn and factor_analyzer."""

import tracemalloc
from functools import partial

import numpy as np
from case import Case, size_of
from peers.robustness import looped_indicators, looped_intervals, looped_methods, looped_rows
from tables import table

import pcarank

LOOP = "a loop over scikit-learn, `Rotator`"
CHOICES = {
    "method": ["abs", "squared", "oecd", "composite", "factor"],
    "components": [2, 3, 4],
    "scaling": ["zscore", "minmax"],
    "winsorize": [None, 0.025],
    "missing": ["mean", "median"],
}


def ours(frame, name, draws=1000, **options):
    return lambda: getattr(pcarank.evaluate(frame, **options).robustness(draws), name)


def cases(folder):
    frame = table(300, 20, 4)
    peer = partial(looped_intervals, frame.to_numpy(), 4, 2000)
    yield Case(
        "2,000 draws, 300 × 20, p = 4", LOOP, ours(frame, "ranks", 2000, components=4), peer, 25
    )
    for frame, draws in ((table(300, 100), 200), (table(31, 20, 4), 1000)):
        p, values = pcarank.evaluate(frame).n_components, frame.to_numpy()
        size = f"{size_of(frame)}, defaults (p = {p})"
        peer = partial(looped_intervals, values, p, draws)
        yield Case(f"{draws:,} draws, {size}", LOOP, ours(frame, "ranks", draws), peer)
    peers = {
        "methods": partial(looped_methods, frame, p),
        "leave_one_out": partial(looped_indicators, frame),
        "influential_rows": partial(looped_rows, values, p),
    }
    for name, peer in peers.items():
        yield Case(f"`{name}`, {size}", LOOP, ours(frame, name), peer)
    frame, tree = three_levels()
    options = {"dimensions": tree, "missing": "mean"}
    work = "1,000 joint draws, 51 × 48 in three levels"
    peer = partial(looped_choices, frame, options, 1000)
    yield Case(work, "a loop over `evaluate`", ours(frame, "overall", 1000, **options), peer, 20)


def three_levels():
    frame = table(51, 48)
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.02)
    pillars = [(f"pillar {k}", list(frame.columns[k::8])) for k in range(8)]
    return frame, {"A": dict(pillars[:5]), "B": dict(pillars[5:])}


def looped_choices(frame, options, draws):
    random, ranks = np.random.default_rng(0), []
    for _ in range(draws):
        chosen = {key: values[random.integers(len(values))] for key, values in CHOICES.items()}
        chosen["exclude"] = list(random.choice(frame.columns, random.integers(2)))
        repeats = np.bincount(random.integers(len(frame), size=len(frame)), minlength=len(frame))
        refit = pcarank.evaluate(frame.assign(w=repeats), row_weights="w", **options | chosen)
        ranks.append(refit.scores.rank(ascending=False))
    return np.quantile(ranks, [0.05, 0.5, 0.95], axis=0)


def extras(folder):
    for n, m, draws in [(10_000, 20, 4000), (1_000_000, 40, 100)]:
        work = ours(table(n, m), "ranks", draws, components=4)
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield f"extra memory, {draws:,} draws on {n:,} × {m}", f"{peak / 1e6:.0f} MB"
