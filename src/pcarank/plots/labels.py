"""Names beside points, placed so that none overlaps another."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection

from pcarank.plots.lettering import LINE, SMALL, width_of
from pcarank.plots.style import GREY
from pcarank.support.arrays import Floats

_DISTANCES = np.array([3.5, 8, 14, 22, 32, 44, 60, 80])
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
_DISTANCE = np.repeat(_DISTANCES, len(_ANGLES))
_DIRECTION = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_DISTANCES), 1))
_CLEARANCE = np.array([1.5, 0.5])
_MARK_RADIUS = 2
_COST_OF_HIDING_A_MARK = 25
_COST_OF_CROSSING_A_LABEL = 30
_ALONG_A_LEADER = np.linspace(0.2, 0.9, 5)[:, None, None]


class PointLabels(Artist):
    """Places its labels whenever the plot's size or limits have changed, just before they are
    drawn. Earlier labels choose first, and one that finds no room is hidden."""

    zorder = 0

    def __init__(
        self, ax: Axes, points: Floats, names: Sequence[str], colours: Sequence[str], marks: Floats
    ) -> None:
        super().__init__()
        self._ax, self._points, self._marks = ax, points, marks
        self._halves = np.array([(width_of(name, SMALL), SMALL * LINE) for name in names]) / 2
        self.texts = [
            ax.text(x, y, name, size=SMALL, color=colour, ha="center", va="center", zorder=5)
            for (x, y), name, colour in zip(points, names, colours, strict=True)
        ]
        self._leaders = LineCollection([], color=GREY, linewidth=0.4, zorder=1.5)
        ax.add_collection(self._leaders, autolim=False)
        self._placed_for: list[float] = []
        for artist in (self, *self.texts):
            artist.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        self.place()

    def place(self) -> None:
        ax, per_pixel = self._ax, 72 / self._ax.figure.dpi
        frame = ax.bbox.get_points() * per_pixel
        view = [*(frame[1] - frame[0]).round(1), *ax.viewLim.extents]
        if view == self._placed_for:
            return
        self._placed_for = view
        points = ax.transData.transform(self._points) * per_pixel
        marks = ax.transData.transform(self._marks) * per_pixel
        centres = _arrange(points, self._halves, marks, frame)
        to_data = ax.transData.inverted()
        for text, centre in zip(self.texts, to_data.transform(centres / per_pixel), strict=True):
            text.set_visible(not np.isnan(centre[0]))
            if text.get_visible():
                text.set_position(centre)
        nearest = np.clip(points, centres - self._halves - 0.5, centres + self._halves + 0.5)
        far = np.hypot(*(nearest - points).T) > _DISTANCES[:2].mean()
        ends = to_data.transform(nearest[far] / per_pixel)
        self._leaders.set_segments(list(np.stack([self._points[far], ends], axis=1)))


def _arrange(points: Floats, halves: Floats, marks: Floats, frame: Floats) -> Floats:
    """The centre of each label, or NaN: the nearest free spot that hides the fewest marks."""
    centres = np.full(points.shape, np.nan)
    outwards = _DIRECTION / np.abs(_DIRECTION).max(axis=1, keepdims=True)
    for at, (point, half) in enumerate(zip(points, halves, strict=True)):
        if (point < frame[0]).any() or (point > frame[1]).any():
            continue
        leaders = _DIRECTION * _DISTANCE[:, None]
        spots = point + leaders + outwards * half
        free = ((spots - half >= frame[0] + 1) & (spots + half <= frame[1] - 1)).all(axis=1)
        free &= _count_within(spots, centres[:at], half + halves[:at] + _CLEARANCE) == 0
        if not free.any():
            continue
        spots, leaders = spots[free], leaders[free]
        near = marks[(np.abs(marks - point) < 2 * half + _DISTANCES[-1]).all(axis=1)]
        hidden = _count_within(spots, near, half + _MARK_RADIUS)
        on_leaders = point + _ALONG_A_LEADER * leaders
        crossed = _count_within(on_leaders, centres[:at], halves[:at]).any(axis=0)
        cost = _DISTANCE[free] + _COST_OF_HIDING_A_MARK * np.sqrt(hidden)
        best = np.argmin(cost + _COST_OF_CROSSING_A_LABEL * crossed)
        centres[at] = spots[best]
        if np.hypot(*leaders[best]) > _DISTANCES[:2].mean():
            marks = np.vstack([marks, on_leaders[:, best]])
    return centres


def _count_within(spots: Floats, others: Floats, reach: Floats) -> Floats:
    """For each spot, how many others are nearer than `reach` both across and up."""
    across = np.abs(spots[..., None, 0] - others[:, 0]) < reach[..., 0]
    up = np.abs(spots[..., None, 1] - others[:, 1]) < reach[..., 1]
    counts: Floats = (across & up).sum(axis=-1)
    return counts


def spread(wanted: Floats, gap: float) -> Floats:
    """Heights within 0 to 1, near those wanted and in their order, at least `gap` apart."""
    order = np.argsort(wanted, kind="stable")
    steps = gap * np.arange(len(wanted))
    slack = wanted[order] - steps
    # Isotonic regression by its max-min formula, which centres each crowd where it wants to be.
    first, last = np.indices((len(slack), len(slack)))
    sums = np.concatenate([[0], slack.cumsum()])
    means = (sums[last + 1] - sums[first]) / np.maximum(last + 1 - first, 1)
    even = np.array([means[: at + 1, at:].min(axis=1).max() for at in range(len(slack))])
    heights = np.empty(len(wanted))
    heights[order] = np.clip(even, gap / 2, 1 - gap / 2 - steps[-1]) + steps
    return heights
