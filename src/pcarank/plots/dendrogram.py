"""Ward's tree, with each cluster in a colour. Of many units, only the last merges."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from pcarank.analysis import Analysis
from pcarank.plots.choices import MOST_NAMED, unit_names
from pcarank.plots.sheet import Sheet
from pcarank.plots.style import GREY, PALETTE, RED
from pcarank.support.arrays import Floats

_MOST_COLUMNS, _BRANCHES = 60, 24


def dendrogram(sheet: Sheet, analysis: Analysis) -> None:
    clustering = analysis.clustering
    merges, count, n = clustering.merges, clustering.count, len(clustering.units)
    fits_rows = n <= min(sheet.row_capacity, _BRANCHES if sheet.is_short else MOST_NAMED)
    is_upright = not fits_rows and n <= _MOST_COLUMNS
    shown = n if fits_rows or is_upright else min(n, max(_BRANCHES, count))
    heights, sizes = np.r_[np.zeros(n), merges[:, 2]], np.r_[np.ones(n), merges[:, 3]]
    clusters, sums = clustering.numbers.tolist(), clustering.scores.tolist()
    children = merges[:, :2].astype(int).tolist()
    for left, right in children:
        clusters.append(clusters[left] if clusters[left] == clusters[right] else 0)
        sums.append(sums[left] + sums[right])
    leaves = _leaves(children, 2 * n - shown, np.array(sums) / sizes)
    heights[leaves] = 0

    places, lines, colours = {leaf: float(at) for at, leaf in enumerate(leaves)}, [], []
    for node in range(2 * n - shown, 2 * n - 1):
        places[node] = sum(places[child] for child in children[node - n]) / 2
        for child in children[node - n]:
            place, top = places[child], heights[node]
            lines.append([(heights[child], place), (top, place), (top, places[node])])
            colours.append(
                PALETTE[(clusters[child] - 1) % len(PALETTE)] if clusters[child] else GREY
            )
    segments = np.array(lines)[..., :: -1 if is_upright else 1]
    sheet.ax.add_collection(LineCollection(list(segments), colors=colours, lw=0.9), autolim=False)

    single = iter(unit_names(analysis, clustering.units[[leaf for leaf in leaves if leaf < n]]))
    names = [next(single) if k < n else sheet.say("units", count=int(sizes[k])) for k in leaves]
    if count > len(PALETTE):
        names = [f"[{clusters[leaf]}] {name}" for leaf, name in zip(leaves, names, strict=True)]
    cut, top = np.r_[0, merges[:, 2]][n - count : n - count + 2].mean(), 1.03 * merges[-1, 2]
    if is_upright:
        sheet.ask_for(height=170)
        sheet.y_values(sheet.say("ward_distance"), 0, top)
        sheet.name_columns(names)
    else:
        sheet.name_rows(names, 11)
        sheet.ask_for(width=330)
        sheet.x_values(0, top)
        remark = sheet.say("last_merges", shown=shown, total=n) if shown < n else ""
        sheet.x_title(sheet.say("ward_distance"), remark)
    line = (sheet.ax.axhline if is_upright else sheet.ax.axvline)(cut, c=RED, lw=0.7, ls="--")
    keys = PALETTE[:count] if count <= len(PALETTE) else ()
    sheet.legend(
        [*(Line2D([], [], color=colour) for colour in keys), line],
        [
            *(sheet.say("cluster", number=k + 1) for k in range(len(keys))),
            sheet.say("cut", count=count),
        ],
    )


def _leaves(children: list[list[int]], first_drawn: int, means: Floats) -> list[int]:
    """The nodes below the drawn merges, with the branch of the higher mean score first."""
    n, leaves, waiting = len(children) + 1, [], [2 * len(children)]
    while waiting:
        if (node := waiting.pop()) < first_drawn:
            leaves.append(node)
        else:
            waiting += sorted(children[node - n], key=means.__getitem__)
    return leaves
