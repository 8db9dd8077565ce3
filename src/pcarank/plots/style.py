"""The one look of every figure. Lengths are in points."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

import matplotlib.style
from matplotlib.colors import LinearSegmentedColormap

from pcarank.plots.lettering import FAMILY, SIZE, register_font

# After Okabe and Ito, and Paul Tol: told apart with any common colour blindness.
BLUE, RED = "#0072b2", "#d55e00"
PALETTE = (BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", RED, "#332288", "#999933")
MARKERS = "osD^vPX"
INK, GREY, PALE = "#222222", "#767676", "#cfd3d8"
DIVERGING = LinearSegmentedColormap.from_list(
    "diverging", ["#a63f00", "#eda66b", "#f7f7f7", "#7fb4d8", "#08508c"], N=255
)
SEQUENTIAL = LinearSegmentedColormap.from_list("sequential", ["#bcd8ec", "#4a98c9", "#083d6e"])
# Light, so that labels and arrows can be read on top.
DENSITY = LinearSegmentedColormap.from_list("density", ["#e4ebf2", "#86a3be"])
THIN = 0.6

_SETTINGS: dict[str, Any] = {
    "font.family": FAMILY,
    "font.size": SIZE,
    "text.color": INK,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.linewidth": THIN,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "svg.hashsalt": "pcarank",
    # Publishers refuse the default, Type 3 fonts.
    "pdf.fonttype": 42,
}
_ONE_AT_A_TIME = RLock()


@contextmanager
def styled(overrides: dict[str, Any] | None = None) -> Iterator[None]:
    """Our settings in place of the user's, which all threads share and which are put back."""
    settings = matplotlib.style.context(["default", _SETTINGS, overrides or {}])
    with _ONE_AT_A_TIME, settings, warnings.catch_warnings():
        # matplotlib 3.10 warns of each missing glyph, where we warn once of them all.
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from", UserWarning)
        register_font()
        yield
