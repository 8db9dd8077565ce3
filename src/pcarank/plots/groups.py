"""The scores of groups: their means and spread or, in a panel, their means over time."""

from itertools import cycle

import numpy as np
from matplotlib.artist import Artist

from pcarank.analysis import Analysis
from pcarank.messages.errors import DataError
from pcarank.plots.choices import at_ends, shown_label
from pcarank.plots.comparisons import name_periods
from pcarank.plots.lettering import all_fitted, fitted
from pcarank.plots.sheet import Sheet
from pcarank.plots.style import INK, MARKERS, PALETTE, SEQUENTIAL

_MOST_GROUPS = 40


def groups(sheet: Sheet, analysis: Analysis) -> None:
    if not (count := analysis.grouping.n_groups):
        raise DataError("errors.no_group")
    (_over_time if analysis.n_periods > 1 and count <= len(PALETTE) else _ranges)(sheet, analysis)


def _over_time(sheet: Sheet, analysis: Analysis) -> None:
    ax, overall, by_group = sheet.ax, analysis.groups_total["mean"], analysis.groups["mean"]
    names, x = by_group.index.unique(0), np.arange(len(overall))
    means = by_group.unstack().reindex(index=names, columns=overall.index).to_numpy()
    sheet.ask_for(width=360, height=190)
    handles: list[Artist] = []
    for values, colour, marker in zip(means, PALETTE, cycle(MARKERS)):
        handles += ax.plot(x, values, c=colour, marker=marker, ms=4 if len(x) <= 30 else 2, mew=0)
    handles += ax.plot(x, overall, "--", c=INK, lw=0.9)
    drawn = np.vstack([means, overall])
    low, high = np.nanmin(drawn), np.nanmax(drawn)
    margin = 0.06 * (high - low) or 0.5
    sheet.y_values(sheet.say("mean_score"), low - margin, high + margin)
    name_periods(sheet, all_fitted(map(shown_label, overall.index), 90))
    sheet.x_title(fitted(analysis.time, sheet.width))
    sheet.legend(handles, [*analysis.grouping.worded(names, sheet.lang), sheet.say("all_rows")])


def _ranges(sheet: Sheet, analysis: Analysis) -> None:
    ax, grouping = sheet.ax, analysis.grouping
    found = grouping.by_group(pooled=True).sort_values("mean", ascending=False, kind="stable")
    most, remarks = min(_MOST_GROUPS, sheet.row_capacity), []
    if analysis.n_periods > 1:
        remarks.append(sheet.say("all_periods"))
    if len(found) > most:
        remarks.append(sheet.say("some_groups", ends=most // 2, total=len(found)))
        found = found.iloc[at_ends(len(found), most // 2, most // 2)]
    y, (mean, sd, low, high) = np.arange(len(found)), found.to_numpy(float).T[1:]
    sheet.name_rows(grouping.worded(found.index, sheet.lang), 20)
    sheet.ask_for(width=330)
    size, sd = min(6, 0.5 * sheet.height / len(y)), np.nan_to_num(sd)
    overall = grouping.total(pooled=True)["mean"].iloc[0]
    handles: dict[str, Artist] = {
        "group_mean": ax.plot(mean, y, "o", c=SEQUENTIAL(1.0), ms=size, mew=0, zorder=4)[0],
        "group_sd": ax.hlines(y, mean - sd, mean + sd, color=SEQUENTIAL(0.15), lw=size, zorder=2),
        "group_range": ax.hlines(y, low, high, color=SEQUENTIAL(0.8), lw=0.7, zorder=3),
        "overall_mean": ax.axvline(overall, ls="--", c=INK, lw=0.7, zorder=1),
    }
    drawn = np.concatenate([low, high, mean - sd, mean + sd, [overall]])
    margin = 0.04 * np.ptp(drawn) or 1
    sheet.x_values(drawn.min() - margin, drawn.max() + margin)
    sheet.x_title(sheet.say("score"), sheet.say("separator").join(remarks))
    sheet.legend(list(handles.values()), [sheet.say(key) for key in handles])
