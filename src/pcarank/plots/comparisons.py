"""A few rows in colour against the rest in grey: over time, and across dimensions."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection

from pcarank.analysis import Analysis
from pcarank.messages.errors import DataError
from pcarank.plots.choices import (
    RowChoice,
    at_ends,
    check_count,
    find_rows,
    shown_label,
    unit_names,
)
from pcarank.plots.labels import spread
from pcarank.plots.lettering import LINE, SIZE, SMALL, all_fitted, fitted, widest
from pcarank.plots.sheet import GAP, MOST_IN_LEGEND, Sheet
from pcarank.plots.style import GREY, MARKERS, PALE, PALETTE
from pcarank.plots.ticks import counting_ticks
from pcarank.spec.checks import one_of
from pcarank.support.arrays import Floats

_MOST_GREY_ROWS = 100
_ALL_NAMED_UP_TO = 40
_GREY_LINE = "#b3b8bf"
_LEADER = 22


def trend(sheet: Sheet, analysis: Analysis, *, rows: Any = None, of: str = "scores") -> None:
    ax, by_rank = sheet.ax, one_of("of", of, ("scores", "ranks")) == "ranks"
    table = analysis.ranks_by_period if by_rank else analysis.scores_by_period
    values, x = table.to_numpy(float, na_value=np.nan), np.arange(table.shape[1])
    if rows is not None:
        coloured = find_rows(rows, table.index)
    else:
        coloured = at_ends(len(table), len(table) if len(table) <= len(PALETTE) else 3, 3)
    pitch = SMALL * LINE + 1
    to_name = len(table) if len(table) <= _ALL_NAMED_UP_TO else len(coloured)
    sheet.ask_for(height=max(230, (pitch + 1.5) * to_name))
    capacity = int(sheet.height / pitch)
    everyone = len(table) <= min(_ALL_NAMED_UP_TO, capacity)
    named = np.arange(len(table)) if everyone else coloured[:capacity]
    colours = dict(zip(coloured.tolist(), cycle(PALETTE)))

    band = None
    if len(table) > _MOST_GREY_ROWS:
        background = np.nanpercentile(values, [5, 95], axis=0)
        band = ax.fill_between(x, *background, color="#e2e5e8", linewidth=0)
    else:
        background = np.delete(values, coloured, axis=0)
        _grey_lines(sheet, background)
    for unit, colour in colours.items():
        ax.plot(x, values[unit], color=colour, marker="o", ms=2.5 if len(x) <= 30 else 1.2, mew=0)

    drawn = np.vstack([background, values[coloured]])
    low, high = np.nanmin(drawn), np.nanmax(drawn)
    margin = 0.04 * (high - low) or 0.5
    limits = (high + margin, low - margin) if by_rank else (low - margin, high + margin)
    sheet.y_values(sheet.say("rank" if by_rank else "score"), *limits, whole=by_rank)
    if by_rank:
        ax.set_yticks(counting_ticks(ax.yaxis))
    names = all_fitted(unit_names(analysis, table.index[named]), 0.55 * sheet.name_width, SMALL)
    sheet.reserved += _LEADER + GAP + widest(names, SMALL)
    name_periods(sheet, all_fitted(map(shown_label, table.columns), 90))
    _name_line_ends(sheet, values[named], names, [colours.get(at) for at in named.tolist()], pitch)
    sheet.x_title(fitted(analysis.time, sheet.width))
    if band is not None:
        sheet.legend([band], [sheet.say("middle_units", total=len(table))])


def profile(sheet: Sheet, analysis: Analysis, choice: RowChoice) -> None:
    if not analysis.spec.dimensions:
        raise DataError("figures.no_dimensions")
    ax, ranking = sheet.ax, analysis.ranking
    # Two dimensions make no profile, where there is a level below them.
    levels = analysis.hierarchy["level"]
    level = 2 if (levels == 1).sum() < 3 and levels.max() > 1 else 1
    dimensions = levels.index[levels == level].tolist()
    picked = choice.pick(sheet, ranking, analysis, all_up_to=6, ends=3)
    check_count(len(picked.positions), MOST_IN_LEGEND)
    values, y = ranking[dimensions].to_numpy(), np.arange(len(dimensions))
    peers = values[choice.positions_in_period(ranking, analysis)]
    sheet.name_rows(dimensions, max(32, 150 / len(dimensions)))
    sheet.ask_for(width=340)
    sheet.row_guides(y)

    handles: list[Artist] = []
    for row, colour, marker in zip(values[picked.positions], cycle(PALETTE), cycle(MARKERS)):
        handles += ax.plot(row, y, c=colour, marker=marker, ms=5.5, mec="w", mew=0.5, zorder=3)
    names = picked.names(sheet, min(170, 0.8 * sheet.width))
    if len(peers) > _MOST_GREY_ROWS:
        peers = np.percentile(peers, [5, 95], axis=0)
        handles.append(ax.hlines(y, *peers, color=PALE, linewidth=7))
        names.append(sheet.say("middle_rows"))
    elif len(peers) > len(picked.positions):
        handles += ax.plot(peers.ravel(), np.tile(y, len(peers)), "|", c=GREY, ms=7, mew=0.5)
        names.append(sheet.say("all_rows"))
    shown = np.vstack([peers, values[picked.positions]])
    margin = 0.05 * np.ptp(shown) or 1
    sheet.x_values(shown.min() - margin, shown.max() + margin)
    sheet.zero_line(zorder=1)
    sheet.x_title(sheet.say("dimension_score"), picked.remark)
    sheet.legend(handles, names)


def _grey_lines(sheet: Sheet, values: Floats) -> None:
    """One broken line for all units, with a dot where a value has no neighbour to join."""
    broken = np.pad(values, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
    x, missing = np.arange(len(broken)) % (values.shape[1] + 1), np.isnan(broken)
    alone = ~missing & np.roll(missing, 1) & np.roll(missing, -1)
    sheet.ax.plot(x, broken, ".-", color=_GREY_LINE, lw=0.6, ms=3, mew=0, markevery=alone, zorder=1)


def name_periods(sheet: Sheet, names: list[str]) -> None:
    sheet.x_values(-0.02 * len(names), len(names) - 1 + 0.01 * len(names))
    step = int((widest(names) + SIZE) * len(names) / sheet.width) + 1
    ticks = range((len(names) - 1) % step, len(names), step)
    sheet.ax.set_xticks(ticks, [names[tick] for tick in ticks])


def _name_line_ends(
    sheet: Sheet, values: Floats, names: list[str], colours: list[str | None], pitch: float
) -> None:
    ax, (bottom, top) = sheet.ax, sheet.ax.get_ylim()
    last = values.shape[1] - 1 - np.isnan(values[:, ::-1]).argmin(axis=1)
    ends = values[np.arange(len(values)), last]
    heights = bottom + (top - bottom) * spread(
        (ends - bottom) / (top - bottom), pitch / sheet.height
    )
    left, right = ax.get_xlim()
    beyond = right + (right - left) * _LEADER / sheet.width
    leaders = LineCollection(
        [[(x, y), (right, y), (beyond, h)] for x, y, h in zip(last, ends, heights, strict=True)],
        colors=[colour or _GREY_LINE for colour in colours],
        linewidths=0.35,
        # A solid leader from a unit that drops out early would pass for data.
        linestyles=["-" if x == values.shape[1] - 1 else ":" for x in last],
        clip_on=False,
    )
    ax.add_collection(leaders, autolim=False)
    leaders.set_in_layout(False)
    beside = sheet.shifted(ax.transData, x=GAP / 2)
    for height, name, colour in zip(heights, names, colours, strict=True):
        ax.text(beyond, height, name, size=SMALL, c=colour or GREY, va="center", transform=beside)
