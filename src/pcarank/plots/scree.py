"""Eigenvalues, their cumulative share, and the lines by which components are kept."""

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.markers import TICKRIGHT, MarkerStyle
from matplotlib.transforms import Affine2D, blended_transform_factory

from pcarank.analysis import Analysis
from pcarank.plots.choices import how_many
from pcarank.plots.lettering import LINE, SIZE, width_of
from pcarank.plots.sheet import EDGE, GAP, TICK, Sheet
from pcarank.plots.style import BLUE, GREY, PALETTE, RED, THIN

_USUALLY_SHOWN = 50
_MOST_MARKERS = 60
_HEADROOM = 1.05


def scree(sheet: Sheet, analysis: Analysis, *, top: int | None = None) -> None:
    ax, kept, total = sheet.ax, analysis.n_components, len(analysis.variance)
    count = min(total, how_many("top", top, max(_USUALLY_SHOWN, kept + kept // 4)))
    variance, x = analysis.variance.iloc[:count], np.arange(1, count + 1)
    eigenvalues, marked = variance["eigenvalue"].to_numpy(), count <= _MOST_MARKERS
    size = 4 if count <= 25 else 2.5
    sheet.ask_for(width=340, height=200)

    lines = {}
    (lines[sheet.say("eigenvalue")],) = ax.plot(
        x, eigenvalues, color=BLUE, marker="o" if marked else "", ms=size, zorder=4, clip_on=False
    )
    shares = Line2D(x, variance["cumulative"].to_numpy(), color=PALETTE[1], ms=size - 0.5)
    shares.set_marker("s" if marked else "")
    _on_share_axis(sheet, shares)
    lines[sheet.say("cumulative")] = shares
    mean, highest = analysis.mean_eigenvalue, eigenvalues[0]
    kaiser = sheet.say("kaiser" if np.isclose(mean, 1) else "kaiser_mean")
    lines[kaiser] = ax.axhline(mean, color=GREY, linewidth=0.8, linestyle="--")
    if analysis.chance_eigenvalues is not None:
        chance = analysis.chance_eigenvalues.to_numpy()[:count]
        (lines[sheet.say("parallel")],) = ax.plot(x, chance, ":", color=PALETTE[2])
        highest = max(highest, chance[0])
    if kept <= count:
        cut = sheet.say("kept", count=kept, share=analysis.kept_share)
        lines[cut] = ax.axvline(kept + 0.5, color=RED, linewidth=0.8, linestyle="-.")

    sheet.y_values(sheet.say("eigenvalue"), 0, highest * _HEADROOM)
    sheet.rank_axis(1, count + 0.25 * (kept == count))
    title = sheet.say("component")
    sheet.x_title(
        title if count == total else sheet.say("first_of", title=title, shown=count, total=total)
    )
    sheet.legend(list(lines.values()), list(lines))


def _on_share_axis(sheet: Sheet, line: Line2D) -> None:
    """Add a line against a scale of 0 to 100% at the right.

    A twin `Axes` would take as long again to draw, and cover the one that the user gets back.
    """
    ax, ticks = sheet.ax, np.linspace(0, 1, 6)
    scale = Affine2D().scale(1, 1 / _HEADROOM) + ax.transAxes
    line.set_transform(blended_transform_factory(ax.transData, scale))
    ax.add_artist(line)
    ax.spines["right"].set_visible(True)
    marks = Line2D(
        np.ones(len(ticks)), ticks, ls="", marker=MarkerStyle(TICKRIGHT), ms=TICK, mew=THIN
    )
    marks.set(color=sheet.ink, transform=scale, clip_on=False)
    ax.add_artist(marks)
    for tick in ticks:
        ax.text(1, tick, f"{tick:.0%}", va="center", transform=sheet.shifted(scale, TICK + GAP))
    beyond = TICK + GAP + width_of("100%") + EDGE
    beside = sheet.shifted(ax.transAxes, beyond)
    ax.text(1, 0.5, sheet.say("cumulative"), rotation=90, va="center", transform=beside)
    sheet.right += beyond + SIZE * LINE
