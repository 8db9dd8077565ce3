"""Each figure as a file, beside a plain matplotlib script that gets the same finished tables.

The floor is matplotlib and Pillow turning the finished figure into a file once more.
"""

from functools import partial
from io import BytesIO

import numpy as np
from case import Case
from peers import figures as scripts
from tables import table

import pcarank
from pcarank.plots.output import encode, page_figure, render

_FLAT = ["scree", "loadings", "correlation", "weights", "scores", "biplot", "ranking"]


def cases(folder):
    small = pcarank.evaluate(_table(31, 20))
    for kind in (*_FLAT, "contributions"):
        yield _case(kind, "png", small, "31 × 20")
    yield _case("intervals", "png", small, "31 × 20", small.robustness(draws=200))
    for file_format in ("svg", "pdf"):
        for kind in ("scree", "loadings", "ranking"):
            yield _case(kind, file_format, small, "31 × 20")

    frame = _table(31 * 20, 20).reset_index(drop=True)
    dimensions = {f"dimension {k}": list(frame.columns[k::4]) for k in range(4)}
    frame["unit"] = np.repeat([f"region {i}" for i in range(31)], 20)
    frame["year"] = np.tile(np.arange(2005, 2025), 31)
    panel = pcarank.evaluate(frame, id="unit", time="year", dimensions=dimensions)
    for kind in ("trend", "profile"):
        yield _case(kind, "png", panel, "31 units × 20 years")

    wide = pcarank.evaluate(_table(400, 55))
    for kind in _FLAT[:4]:
        yield _case(kind, "png", wide, "400 × 55")
    long = pcarank.evaluate(_table(1_000_000, 20))
    for kind in (*_FLAT[4:], "contributions"):
        yield _case(kind, "png", long, "1,000,000 × 20")


def _case(kind, file_format, result, size, robustness=None):
    ours = partial(render, result, kind, file_format, robustness=robustness)
    figure = page_figure(result, kind, "en", robustness)
    options = {"robustness": robustness} if robustness else {}

    def peer():
        script, inches = getattr(scripts, kind), figure.get_size_inches()
        scripts.save(script, inches, BytesIO(), file_format, result, **options)

    floor = partial(encode, figure, file_format)
    return Case(f"{kind} as {file_format}, {size}", "matplotlib script", ours, peer, floor=floor)


def _table(n, m):
    frame = table(n, m, 4, 0.4).rename(columns="indicator {}".format)
    return frame.rename(index="region {}".format) if n < 1000 else frame
