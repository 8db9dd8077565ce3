"""Each feature beside itself at a tenth of the size.

Sorting, and leaving the cache, make ten times the rows cost somewhat more than ten times the time.
"""

from functools import partial

from case import Case
from peers.features import FEATURES
from peers.reports import WRITERS
from tables import LARGE_FILE_ROWS, for_feature, named, saved, table

import pcarank
from pcarank.plots import render
from suites.fitting import ranking
from suites.reports import save
from suites.robustness import ours as robustness

LINEAR, QUADRATIC = 1 / 14, 1 / 100


def cases(folder):
    for name, feature in FEATURES.items():
        yield _rows(name, 1_300_000, partial(_feature, feature))
    for suffix, large in LARGE_FILE_ROWS.items():
        yield _rows(f"from {suffix}", large, partial(_file, folder, suffix))
    for suffix in WRITERS:
        write = partial(_output, folder / f"ours{suffix}")
        yield _rows(f"to {suffix[1:] or 'figure files'}", 25_000, write)
    for kind in ("scores", "biplot", "ranking", "contributions"):
        yield _rows(f"{kind} figure", 1_300_000, partial(_figure, kind))
    for name in ("ranks", "methods", "leave_one_out", "influential_rows"):
        yield _rows(
            f"robustness `{name}`", 90_000, lambda n, name=name: robustness(named(n, 18), name)
        )
    draws = partial(robustness, named(500, 18), "ranks")
    yield Case("robustness `ranks`, 20,000 draws", "2,000", draws(20_000), draws(2000), LINEAR)
    wide, narrow = (ranking(table(150, m), components=5) for m in (60_000, 6000))
    yield Case("150 × 60,000", "150 × 6,000", wide, narrow, LINEAR)
    wide, narrow = (ranking(table(40_000, m), components=5) for m in (900, 90))
    yield Case("40,000 × 900", "40,000 × 90", wide, narrow, QUADRATIC)


def _rows(name, n, work_on):
    return Case(f"{name}, {n:,} × 18", f"{n // 10:,} rows", work_on(n), work_on(n // 10), LINEAR)


def _feature(feature, n):
    frame = for_feature(feature, n, 18)
    return ranking(frame, **feature.options_for(frame))


def _file(folder, suffix, n):
    return ranking(saved(named(n, 18), folder / f"{n}.{suffix}"))


def _output(path, n):
    return partial(save, named(n, 18), path)


def _figure(kind, n):
    frame = named(n, 18)
    return lambda: render(pcarank.evaluate(frame), kind, "png")
