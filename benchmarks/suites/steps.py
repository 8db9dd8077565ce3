"""Each step beside the plain run, and all of them beside a pandas and scikit-learn script."""

import tracemalloc
from functools import partial

import numpy as np
from case import Case
from peers.rankings import with_sklearn
from tables import table

from suites.fitting import ranking

ROWS, COLUMNS = 1_000_000, 30


def firms(missing=0.0):
    random = np.random.default_rng(0)
    frame = table(ROWS, COLUMNS)
    frame = np.exp((frame - frame.mean()) / frame.std() * np.linspace(0.1, 1, COLUMNS))
    frame = frame.mask(random.random(frame.shape) < missing)
    names = list(frame.columns)
    steps = {
        "per": {"per": dict.fromkeys(names[:10], "size")},
        "group-mean": {"missing": "group-mean", "group": "sector"},
        "transform": {"transform": dict.fromkeys(names[-10:], "log")},
        "winsorize 1%": {"winsorize": 0.01},
        "winsorize jrc": {"winsorize": "jrc"},
        "minmax": {"scaling": "minmax"},
    }
    sectors = random.integers(12, size=ROWS)
    return frame.assign(size=random.uniform(1, 9, ROWS), sector=sectors), names, steps


def every_step(steps):
    return {
        key: of for name, step in steps.items() if "jrc" not in name for key, of in step.items()
    }


def script(frame, names):
    x = frame[names].copy()
    x[names[:10]] = x[names[:10]].div(frame["size"], axis=0)
    x = x.fillna(x.groupby(frame["sector"]).transform("mean"))
    x[names[-10:]] = np.log(x[names[-10:]])
    x = x.clip(*np.quantile(x, [0.01, 0.99], axis=0), axis=1)
    return with_sklearn((x - x.min()) / (x.max() - x.min()))


def cases(folder):
    whole, names, steps = firms()
    gappy, size = firms(0.01)[0], f"{ROWS:,} × {COLUMNS}"
    run = partial(ranking, columns=names, components=5)
    for name, options in steps.items():
        frame = gappy if name == "group-mean" else whole
        yield Case(f"{size}, {name}", "the plain run", run(frame, **options), run(frame), 1 / 2)
    ours, peer = run(gappy, **every_step(steps)), partial(script, gappy, names)
    yield Case(f"{size}, every step", "pandas, scikit-learn", ours, peer, 3)


def extras(folder):
    frame, names, steps = firms(0.01)
    tracemalloc.start()
    ranking(frame, columns=names, components=5, **every_step(steps))()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield (
        "extra memory, every step",
        f"{peak / 1e6:.0f} MB, {peak / (8 * ROWS * COLUMNS):.0%} of the input",
    )
