"""Where an axis of numbers has its ticks, and how they are written."""

import math
from collections.abc import Sequence

from matplotlib.axis import Axis
from matplotlib.ticker import Formatter, MaxNLocator

from pcarank.plots.lettering import number


class _Numbers(Formatter):
    """Tick labels with as many decimals as their spacing needs, whatever the user's settings."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return number(x, 3)

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        step = abs(values[1] - values[0]) if len(values) > 1 else 1
        decimals = max(0, -math.floor(math.log10(step) + 1e-6))
        return [number(value, decimals) for value in values]


def counting_ticks(axis: Axis) -> list[int]:
    low, high = sorted(axis.get_view_interval())
    ticks = {max(1, round(tick)) for tick in axis.get_majorticklocs()}
    return sorted(tick for tick in ticks if low <= tick <= high)


def number_axis(axis: Axis, bins: float, whole: bool) -> None:
    locator = MaxNLocator(max(3, round(bins)), steps=[1, 2, 5, 10], integer=whole, min_n_ticks=2)
    axis.set_major_locator(locator)
    axis.set_major_formatter(_Numbers())
