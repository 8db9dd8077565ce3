"""Eigenvalues, their cumulative share, and the lines by which components are kept."""

import numpy as np

from pcarank.analysis import Analysis
from pcarank.plots.choices import how_many
from pcarank.plots.sheet import Sheet
from pcarank.plots.stages import stage_of
from pcarank.plots.style import BLUE, GREY, PALETTE, RED

_USUALLY_SHOWN = 50
_MOST_MARKERS = 60
_HEADROOM = 1.05


def scree(
    sheet: Sheet, analysis: Analysis, *, top: int | None = None, dimension: str | None = None
) -> None:
    stage = stage_of(analysis, dimension)
    ax, kept, total = sheet.ax, stage.n_components, len(stage.variance)
    count = min(total, how_many("top", top, max(_USUALLY_SHOWN, kept + kept // 4)))
    variance, x = stage.variance.iloc[:count], np.arange(1, count + 1)
    eigenvalues, marked = variance["eigenvalue"].to_numpy(), count <= _MOST_MARKERS
    size = 4 if count <= 25 else 2.5
    sheet.ask_for(width=340, height=200)

    lines = {}
    (lines[sheet.say("eigenvalue")],) = ax.plot(
        x, eigenvalues, color=BLUE, marker="o" if marked else "", ms=size, zorder=4, clip_on=False
    )
    mean, chance = stage.mean_eigenvalue, stage.chance_eigenvalues
    highest = eigenvalues[0] if chance is None else max(eigenvalues[0], chance.iloc[0])
    shares = highest * variance["cumulative"].to_numpy()
    (lines[sheet.say("cumulative")],) = ax.plot(
        x, shares, color=PALETTE[1], marker="s" if marked else "", ms=size - 0.5
    )
    sheet.add_right_axis(sheet.say("cumulative"), highest)
    kaiser = sheet.say("kaiser" if np.isclose(mean, 1) else "kaiser_mean")
    lines[kaiser] = ax.axhline(mean, color=GREY, linewidth=0.8, linestyle="--")
    if chance is not None:
        (lines[sheet.say("parallel")],) = ax.plot(x, chance.iloc[:count], ":", color=PALETTE[2])
    if kept <= count:
        cut = sheet.say("kept", count=kept, share=stage.kept_share)
        lines[cut] = ax.axvline(kept + 0.5, color=RED, linewidth=0.8, linestyle="-.")

    sheet.y_values(sheet.say("eigenvalue"), 0, highest * _HEADROOM)
    sheet.rank_axis(1, count + 0.25 * (kept == count))
    title = sheet.say("component")
    sheet.x_title(
        title if count == total else sheet.say("first_of", title=title, shown=count, total=total)
    )
    sheet.legend(list(lines.values()), list(lines))
