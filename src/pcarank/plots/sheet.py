"""An `Axes` with its axis labels, legend and colour bar. Lengths are in points."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform, blended_transform_factory

from pcarank.messages import Lang, say
from pcarank.plots.lettering import (
    FAMILY,
    LINE,
    SIZE,
    SMALL,
    SMALLEST,
    all_fitted,
    widest,
    width_of,
)
from pcarank.plots.style import GREY, INK, PALE, THIN
from pcarank.plots.ticks import counting_ticks, number_axis

PAGE_WIDTH, PAGE_HEIGHT = 6.3 * 72, 8.5 * 72
TICK, GAP, EDGE = 2.5, 3.0, 4.0
MOST_IN_LEGEND = 16
_MOST_FITTINGS = 4
_WIDEST_NAME = 190.0
_Y_AXIS_WIDTH = 32.0
_X_AXIS_HEIGHT = 51.0
_SHORT_PLOT, _SHORT_ROW, _TIGHTEST_SHORT_ROW = 190.0, 9.5, 7.6
"""On a short page, a plot is taller than this only if its rows need it."""
_LEGEND_HANDLE, _LEGEND_PAD, _LEGEND_COLUMN_GAP, _LEGEND_ROW_GAP = 1.6, 0.5, 1.4, 0.4


class Sheet:
    def __init__(
        self, ax: Axes, lang: Lang, *, resizable: bool, ink: Any = INK, page: float = PAGE_HEIGHT
    ) -> None:
        """`page` is the height that the whole figure may take."""
        self.ax, self.lang, self.ink, self._resizable = ax, lang, ink, resizable
        self._wanted_width, self.height = PAGE_WIDTH, 250.0
        if not resizable:
            self._wanted_width, self.height = np.multiply(ax.bbox.size, 72 / ax.figure.dpi)
        self._page, self._tallest = page, page - _X_AXIS_HEIGHT if resizable else self.height
        self._usual = _SHORT_PLOT if self.is_short else self._tallest
        self.height = min(self.height, self._usual)
        self.undrawn: set[str] = set()
        """The characters that no font has."""
        self.reserved = 3 * EDGE
        """The width of what stands beside the plot, so that text is cut to what is left."""
        self.row_size = SIZE
        """The size of the text that names rows; 0 if there is no room to name them all."""
        ax.grid(False)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set(color=ink, linewidth=THIN)
        ax.title.set_fontfamily(FAMILY)
        self._restyle(ax.xaxis)
        self._restyle(ax.yaxis)

    @property
    def width(self) -> float:
        """Of the plot alone."""
        if not self._resizable:
            return self._wanted_width
        return min(self._wanted_width, PAGE_WIDTH - self.reserved)

    @property
    def row_capacity(self) -> int:
        """How many rows can each have a legible name."""
        pitch = _TIGHTEST_SHORT_ROW if self.is_short else SMALLEST * LINE
        return max(3, int(self._tallest / pitch))

    @property
    def is_short(self) -> bool:
        return self._page < PAGE_HEIGHT

    @property
    def name_width(self) -> float:
        return _WIDEST_NAME if self._resizable else min(_WIDEST_NAME, 0.55 * self.width)

    def say(self, name: str, /, **params: object) -> str:
        return say(f"figures.{name}", self.lang, **params)

    def ask_for(self, *, width: float | None = None, height: float | None = None) -> None:
        """The size of the plot, which a user's own `Axes` does not take."""
        if self._resizable:
            self._wanted_width = width or self._wanted_width
            self.height = min(height or self.height, self._usual, self._tallest)

    def shifted(self, transform: Transform, x: float = 0, y: float = 0) -> Transform:
        return transform + ScaledTranslation(x / 72, y / 72, self.ax.figure.dpi_scale_trans)

    def name_rows(
        self,
        names: Sequence[object],
        pitch: float = 14,
        suffixes: Sequence[str] | None = None,
        narrow: bool = False,
    ) -> None:
        """Rows 0, 1, ... from the top, each `pitch` high where the page allows."""
        count, two_lines = len(names), 2 * SMALL * LINE + 3
        width = self.name_width * (0.65 if narrow else 1)
        long = widest(map(str, names)) > width
        wraps = widest(map(str, names), SMALL) > width and count * two_lines <= self._tallest
        self._usual = max(self._usual, count * (two_lines if wraps else _SHORT_ROW))
        self.ask_for(height=count * max(pitch, two_lines if wraps else 0, 60 / count))
        size, step = _size_and_step(self.height / count, SMALL if long else SIZE)
        self.row_size = size if step == 1 else 0
        labels = all_fitted(names, width, size, 2 if wraps else 1)
        if suffixes is not None:
            labels = [label + suffix for label, suffix in zip(labels, suffixes, strict=True)]
        self.ax.set_ylim(count - 0.5, -0.5)
        self.ax.tick_params(axis="y", left=False, length=0, labelsize=size)
        self.ax.set_yticks(range(0, count, step), labels[::step], va="center", ma="right")
        self.ax.spines["left"].set_visible(False)
        self.reserved += widest(labels, size) + GAP

    def name_columns(self, names: Sequence[object], stacked: Sequence[str] | None = None) -> None:
        """Columns 0, 1, ... by their names, or these `stacked` on two lines, if those fit side by
        side; else by their names turned upright."""
        count, pitch = len(names), self.width / len(names)
        labels = all_fitted(names, 110 if self.is_short else 130)
        size, step = min(SIZE, 0.88 * pitch / max(widest(stacked or labels, 1), 1)), 1
        upright = size < SMALLEST + 0.5
        if upright:
            size, step = _size_and_step(pitch, SIZE)
        elif stacked:
            labels = list(stacked)
        self.ax.set_xlim(-0.5, count - 0.5)
        self.ax.tick_params(axis="x", bottom=False, length=0, labelsize=size)
        self.ax.set_xticks(range(0, count, step), labels[::step], rotation=90 * upright)
        self.ax.spines["bottom"].set_visible(False)

    def x_values(self, low: float, high: float, whole: bool = False) -> None:
        self.ax.set_xlim(low, high)
        number_axis(self.ax.xaxis, self.width / 55, whole)

    def rank_axis(self, first: float, last: float) -> None:
        """An x axis of whole numbers that has a tick at 1, and none at 0."""
        margin = max(0.5, 0.02 * (last - first))
        self.x_values(first - margin, last + margin, whole=True)
        each_fits = (last - first + 1) * (width_of(f"{last:,.0f}") + SIZE) <= self.width
        ticks = range(int(first), int(last) + 1) if each_fits else counting_ticks(self.ax.xaxis)
        self.ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])

    def y_values(self, label: str, low: float, high: float, whole: bool = False) -> None:
        self.ax.set_ylim(low, high)
        self.ax.set_ylabel(label)
        number_axis(self.ax.yaxis, self.height / 36, whole)
        self.reserved += _Y_AXIS_WIDTH

    def x_title(self, *lines: str) -> None:
        """The axis label, and under it any remarks on what was left out."""
        self.ax.set_xlabel("\n".join(filter(None, lines)), linespacing=1.3)

    def zero_line(self, **look: Any) -> None:
        self.ax.axvline(0, **{"color": GREY, "linewidth": THIN, **look})

    def row_guides(self, positions: Iterable[float]) -> None:
        """Faint lines that lead the eye from a name to its marks."""
        lines = [[(0, y), (1, y)] for y in positions]
        across = self.ax.get_yaxis_transform()
        guides = LineCollection(lines, color=PALE, linewidth=0.3, transform=across, zorder=0)
        self.ax.add_collection(guides, autolim=False)

    def legend(self, handles: Sequence[Artist], names: Sequence[object]) -> None:
        """Beneath the axis label, where it hides no data and leaves room for a title."""
        beside = (_LEGEND_HANDLE + _LEGEND_PAD + _LEGEND_COLUMN_GAP) * SMALL
        labels = all_fitted(names, max(self.width - beside, 40), SMALL)
        widths = np.array([width_of(label, SMALL) + beside for label in labels])
        for rows in range(1, len(labels) + 1):
            columns = math.ceil(len(labels) / rows)
            if sum(part.max() for part in np.array_split(widths, columns)) <= self.width + SMALL:
                break
        self.ax.legend(
            handles,
            labels,
            loc="upper center",
            ncols=columns,
            fontsize=SMALL,
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            handlelength=_LEGEND_HANDLE,
            handletextpad=_LEGEND_PAD,
            columnspacing=_LEGEND_COLUMN_GAP,
            labelspacing=_LEGEND_ROW_GAP,
        )

    def colour_bar(
        self, colours: ScalarMappable, label: str, ticks: dict[float, str], inside: bool = False
    ) -> None:
        """At the top right, beside the plot or in its empty corner."""
        ax, thickness = self.ax, 7
        room = thickness + TICK + GAP + widest(ticks.values(), SMALL) + EDGE + SMALL * LINE
        offset = -room if inside else 8
        points = Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans
        beside = blended_transform_factory(
            points + ScaledTranslation(1, 0, cast(Affine2D, ax.transAxes)), ax.transAxes
        )
        share = min(0.45 if inside else 1, 130 / self.height)
        bar = ax.inset_axes((offset, 1 - share, thickness, share), transform=beside)
        ax.figure.colorbar(colours, cax=bar)
        bar.spines["outline"].set_visible(False)
        self._restyle(bar.yaxis, side="right", size=SMALL)
        bar.set_yticks(list(ticks), list(ticks.values()))
        bar.set_ylabel(label)
        self.reserved += offset + room

    def add_right_axis(self, label: str, top: float) -> None:
        """A scale of shares, with 100% at the height `top`."""
        scales = (partial(np.multiply, 1 / top), partial(np.multiply, top))
        right = self.ax.secondary_yaxis("right", functions=scales)
        right.spines["right"].set(color=self.ink, linewidth=THIN)
        self._restyle(right.yaxis, side="right")
        right.set_yticks(ticks := np.linspace(0, 1, 6), [f"{tick:.0%}" for tick in ticks])
        right.set_ylabel(label)

    def place_legend(self) -> None:
        """Once all text has its font, so that the axis can be measured."""
        if legend := self.ax.get_legend():
            axis = self.ax.xaxis.get_tightbbox() or self.ax.bbox
            drop = (self.ax.bbox.y0 - axis.y0) * 72 / self.ax.figure.dpi + 2 * GAP
            legend.set_bbox_to_anchor((0.5, 0), self.shifted(self.ax.transAxes, y=-drop))

    def fit_figure(self, figure: Figure) -> None:
        """Size a figure that holds nothing else around its plot, which shrinks to fit a page."""
        plot, page = np.array([self.width, self.height]), np.array([PAGE_WIDTH, self._page])
        self.ax.set_position((0, 0, 1, 1))
        for _ in range(_MOST_FITTINGS):
            figure.set_size_inches(*plot / 72)
            tight = (self.ax.get_tightbbox() or self.ax.bbox).get_points() * 72 / figure.dpi
            corner, size = tight[0] - EDGE, tight[1] - tight[0] + 2 * EDGE
            excess = np.maximum(size - page, 0)
            if excess.max() < 1:
                break
            # What lies beneath a tall plot can squeeze its rows, and their text must follow.
            for text in (*self.ax.get_yticklabels(), *self.ax.texts):
                text.set_fontsize(text.get_fontproperties().get_size() * (1 - excess[1] / plot[1]))
            plot -= excess
        size = np.minimum(size, page)
        figure.set_size_inches(*size / 72)
        self.ax.set_position((*-corner / size, *plot / size))
        self.ax.set_in_layout(True)

    def _restyle(self, axis: Axis, side: str | None = None, size: float = SIZE) -> None:
        sides = ("bottom", "top") if axis is axis.axes.xaxis else ("left", "right")
        axis.set_minor_locator(NullLocator())
        axis.set_tick_params(
            which="major",
            reset=True,
            direction="out",
            length=TICK,
            width=THIN,
            pad=GAP,
            colors=self.ink,
            labelsize=size,
            labelfontfamily=FAMILY,
            gridOn=False,
            **{f"{part}{s}": s == (side or sides[0]) for s in sides for part in ("", "label")},
        )
        # Later ticks copy the first, so it is made now, while our settings hold.
        axis.get_major_ticks(1)
        axis.label.set(family=FAMILY, size=size, color=self.ink, parse_math=False, usetex=False)
        axis.labelpad = EDGE


def _size_and_step(pitch: float, largest: float) -> tuple[float, int]:
    """The text size for names `pitch` apart, and every how many there is room for one."""
    size = min(largest, max(SMALLEST, pitch / (LINE + 0.15)))
    return size, math.ceil(size * LINE / pitch - 1e-9)
