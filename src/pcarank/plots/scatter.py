"""Rows in the plane of two components, alone or with the indicators as arrows.

With one component, the vertical axis is the share of rows that score no higher.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.lines import Line2D

from pcarank.analysis import Analysis
from pcarank.messages.errors import DataError
from pcarank.plots.choices import (
    MOST_NAMED,
    find_components,
    find_rows,
    how_many,
    largest,
    unit_names,
)
from pcarank.plots.labels import PointLabels
from pcarank.plots.lettering import (
    SMALL,
    all_fitted,
    decimals_for,
    fitted,
    number,
    widest,
    width_of,
)
from pcarank.plots.sheet import MOST_IN_LEGEND, Sheet
from pcarank.plots.style import BLUE, DENSITY, PALE, RED, SEQUENTIAL, THIN
from pcarank.spec.checks import flag
from pcarank.support.arrays import Floats, Ints

MOST_MARKERS = 3000
_ALL_NAMED_UP_TO = 55
_MOST_BINS = 90
_WIDEST_LABEL = 110
_ARROW_TEXT = "#a63f00"


@dataclass(frozen=True)
class _Plane:
    """The rows that have a score, on one or two components."""

    values: Floats
    """Components × rows."""
    rows: Ints
    loadings: pd.DataFrame
    titles: list[str]

    @property
    def is_line(self) -> bool:
        return len(self.values) == 1


def scores(
    sheet: Sheet,
    analysis: Analysis,
    *,
    components: Any = None,
    rotated: bool | None = None,
    rows: Any = None,
    labels: int | None = None,
) -> None:
    plane = _plane(sheet, analysis, components, rotated, standardised=False)
    named, names = _named_rows(analysis, plane, rows, labels, _ALL_NAMED_UP_TO, otherwise=20)
    sheet.ask_for(height=230 if plane.is_line else 300)
    points, marks = _draw_rows(sheet, plane, named, np.zeros((1, 2)))
    if names:
        sheet.ax.add_artist(PointLabels(sheet.ax, points, names, [sheet.ink] * len(names), marks))


def biplot(
    sheet: Sheet,
    analysis: Analysis,
    *,
    components: Any = None,
    rotated: bool | None = None,
    rows: Any = None,
    labels: int | None = None,
    top: int | None = None,
) -> None:
    ax = sheet.ax
    plane = _plane(sheet, analysis, components, rotated, standardised=True)
    named, row_names = _named_rows(analysis, plane, rows, labels, all_up_to=35, otherwise=10)
    lengths = np.linalg.norm(plane.loadings.to_numpy(), axis=1)
    varying = int((~analysis.indicators["constant"]).sum())
    longest = largest(lengths, min(varying, how_many("top", top, 15 if varying <= 15 else 10)))
    reach = min(3.5, max(1.5, 0.8 * np.abs(plane.values).max())) / lengths.max()
    stretch = float(f"{reach:.2g}")
    tips = stretch * plane.loadings.to_numpy()[longest]
    tails = np.zeros((len(tips), 2))
    if plane.is_line:
        tails[:, 1] = -7 * np.arange(1.5, len(tips) + 1)
        tips = np.column_stack([tips, tails[:, 1]])
    sheet.ask_for(width=400, height=min(400, 190 + 13 * len(tips)) if plane.is_line else 340)
    indicators, width = plane.loadings.index[longest], min(_WIDEST_LABEL, 0.3 * sheet.width)
    # Long names would bury the plot, so they go in the legend under the arrows' numbers.
    long = widest(map(str, indicators), SMALL) > width
    has_room = len(indicators) <= MOST_IN_LEGEND and not sheet.is_short
    numbered = long and not plane.is_line and has_room
    numbers = [f"[{at + 1}]" for at in range(len(indicators))]
    names = numbers if numbered else all_fitted(indicators, width, SMALL)
    # Each name wants room beyond its arrow's tip.
    span = 1.2 * np.ptp(np.concatenate([plane.values[0], tips[:, 0]]))
    shares = np.array([width_of(name, SMALL) for name in names]) / sheet.width
    beyond = tips + np.outer(np.sign(tips[:, 0]) * shares * span, [1, 0])
    in_view = np.vstack([tips, beyond])
    points, marks = _draw_rows(sheet, plane, named, in_view, same_scale=not plane.is_line)
    ax.quiver(
        *tails.T,
        *(tips - tails).T,
        color=RED,
        zorder=3,
        angles="xy",
        scale_units="xy",
        scale=1,
        units="inches",
        width=0.8 / 72,
        headwidth=5,
        headlength=7,
        headaxislength=6,
    )
    shafts = np.linspace(tails, tips, 16).reshape(-1, 2)
    colours = [_ARROW_TEXT] * len(names) + [sheet.ink] * len(row_names)
    points, marks = np.vstack([tips, points]), np.vstack([marks, shafts])
    ax.add_artist(PointLabels(ax, points, names + row_names, colours, marks))
    key = sheet.say("arrows", stretch=number(stretch, decimals_for(stretch, 2)))
    if len(longest) < varying:
        key = sheet.say("longest_arrows", arrows=key, shown=len(longest), total=varying)
    keys = [key, *(f"{n} {name}" for n, name in zip(numbers, indicators, strict=True) if numbered)]
    strokes = [Line2D([], [], color=RED, lw=0.8, visible=at == 0) for at in range(len(keys))]
    sheet.legend(strokes, keys)


def _plane(
    sheet: Sheet, analysis: Analysis, components: Any, rotated: bool | None, standardised: bool
) -> _Plane:
    """By default, the rotated components only if the user has named them."""
    rotated = bool(analysis.component_names) if rotated is None else flag("rotated", rotated)
    rotated = rotated and analysis.is_rotated
    table = analysis.factor_scores if rotated else analysis.component_scores
    names = table.columns.tolist()
    pair = find_components(names[:2] if components is None else components, names)
    if len(pair) > 2:
        raise DataError("figures.not_a_pair", count=len(pair))
    values = np.array([table.iloc[:, at].to_numpy() for at in pair])
    rows = np.flatnonzero(~np.isnan(values[0]))
    if len(rows) < len(table):
        values = values[:, rows]
    variance = analysis.variance.iloc[pair]
    if standardised and not rotated:
        values /= variance[["sd"]].to_numpy()
    titles = [
        sheet.say(
            "standardised_axis" if standardised else "axis",
            name=fitted(names[at], _WIDEST_LABEL),
            share=share,
        )
        for at, share in zip(pair, variance["rotated_share" if rotated else "share"], strict=True)
    ]
    loadings = analysis.rotated_loadings if rotated else analysis.loadings
    return _Plane(values, rows, loadings.iloc[:, pair], titles)


def _named_rows(
    analysis: Analysis, plane: _Plane, rows: Any, labels: int | None, all_up_to: int, otherwise: int
) -> tuple[Ints, list[str]]:
    """The rows asked for; else by turns the best, the worst and the farthest from the centre."""
    index, is_panel = analysis.scores.index, analysis.time is not None
    count = len(plane.rows)
    if rows is not None:
        named = find_rows(rows, index[plane.rows], is_panel)[
            : how_many("labels", labels, MOST_NAMED, 0)
        ]
    else:
        wanted = how_many("labels", labels, count if count <= all_up_to else otherwise, least=0)
        overall = np.asarray(analysis.scores.to_numpy(), np.float64)[plane.rows]
        distance = (plane.values**2 / plane.values.var(axis=1, keepdims=True).clip(1e-300)).sum(0)
        # A unit's periods lie close together, so that naming one of them is enough.
        once_each = is_panel and wanted < count
        pool = wanted * (20 if once_each else 1)
        turns = [largest(values, pool) for values in (overall, -overall, distance)]
        named = pd.unique(np.column_stack(turns).ravel())
        if once_each:
            named = named[~index[plane.rows[named]].get_level_values(0).duplicated()]
        named = named[:wanted]
    return named, all_fitted(unit_names(analysis, index[plane.rows[named]]), _WIDEST_LABEL, SMALL)


def _draw_rows(
    sheet: Sheet, plane: _Plane, named: Ints, also_in_view: Floats, same_scale: bool = False
) -> tuple[Floats, Floats]:
    """Draw the rows and the axes. Gives the named points, and those that labels should not hide."""
    ax, x = sheet.ax, plane.values[0]
    if plane.is_line:
        ordered = np.sort(x)
        some = ordered[np.linspace(0, len(x) - 1, min(len(x), MOST_MARKERS)).round().astype(int)]
        marks, points = (
            np.column_stack([at, 100 * np.searchsorted(ordered, at, "right") / len(x)])
            for at in (some, x[named])
        )
        extent = marks.T
    else:
        points, extent = plane.values[:, named].T, plane.values
        marks = plane.values.T if len(x) <= MOST_MARKERS else points
    low = np.minimum(extent.min(axis=1), also_in_view.min(axis=0))
    high = np.maximum(extent.max(axis=1), also_in_view.max(axis=0))
    if marks is points:
        marks = np.vstack([points, _density(sheet, plane.values)])
    elif len(named) < len(x):
        colour = SEQUENTIAL(0.25) if len(named) else BLUE
        ax.plot(*marks.T, "o", color=colour, ms=3.5 if len(x) <= 300 else 2, mew=0)
    ax.plot(*points.T, "o", color=BLUE, mec="white", mew=0.4, ms=4.5, zorder=4)

    middle, half = (low + high) / 2, (high - low) * np.array([0.58, 0.56])
    half[half == 0] = 1
    if same_scale:
        sheet.ask_for(height=max(220, min(sheet.height, sheet.width * half[1] / half[0])))
        room = np.array([sheet.width, sheet.height])
        half = room * (half / room).max()
        ax.set_aspect("equal")
    low, high = middle - half, middle + half
    if plane.is_line:
        sheet.y_values(sheet.say("share_of_rows"), low[1], high[1])
        ax.set_yticks(ticks := range(0, 101, 25), [f"{tick}%" for tick in ticks])
    else:
        sheet.y_values(plane.titles[1], low[1], high[1])
        ax.axhline(0, color=PALE, linewidth=THIN, zorder=1)
    sheet.zero_line(color=PALE, zorder=1)
    sheet.x_values(low[0], high[0])
    sheet.x_title(plane.titles[0])
    return points, marks


def _density(sheet: Sheet, values: Floats) -> Floats:
    """Gives the centres of some of the cells that hold rows, for labels to keep clear of."""
    bins = min(_MOST_BINS, round(2.5 * values.shape[1] ** (1 / 3)))
    low, high = values.min(axis=1), values.max(axis=1)
    # Equal bins need no search, which makes this ten times as fast as `histogram2d`.
    column, row = (
        ((along - first) * (bins * (1 - 1e-9) / ((last - first) or 1))).astype(np.intp)
        for along, first, last in zip(values, low, high, strict=True)
    )
    counts = np.bincount(row * bins + column, minlength=bins**2).reshape(bins, bins)
    most = max(10, counts.max())
    mesh = sheet.ax.pcolormesh(
        *np.linspace(low, high, bins + 1).T,
        np.ma.masked_equal(counts, 0),
        cmap=DENSITY,
        norm=LogNorm(1, most),
        rasterized=True,
        zorder=0.5,
    )
    ticks = {float(10**power): f"{10**power:,}" for power in range(len(str(most)))}
    sheet.colour_bar(mesh, sheet.say("density"), ticks)
    cells = np.argwhere(counts.T)[::3]
    centres: Floats = low + (cells + 0.5) * (high - low) / bins
    return centres
