"""Matrices as coloured cells: loadings and correlations."""

import re
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import Normalize
from matplotlib.font_manager import FontProperties

from pcarank.analysis import Analysis
from pcarank.analysis.system import is_directed
from pcarank.plots.choices import MOST_NAMED, find_components, heaviest
from pcarank.plots.lettering import (
    COMMON_FONT_FILE,
    LINE,
    SMALL,
    SMALLEST,
    decimals_for,
    number,
    widest,
    width_of,
)
from pcarank.plots.sheet import Sheet
from pcarank.plots.stages import stage_of
from pcarank.plots.style import DIVERGING, INK
from pcarank.spec.checks import flag
from pcarank.support.arrays import Floats

_MOST_COMPONENTS = 20
_MOST_CORRELATED = 60
_MOST_CELLS_IN_DETAIL = 1500
_DARK_FROM = 0.72
_CELL_PADDING = 1.5


def loadings(
    sheet: Sheet,
    analysis: Analysis,
    *,
    components: Any = None,
    rotated: bool = True,
    sort: bool = True,
    top: int | None = None,
    dimension: str | None = None,
) -> None:
    stage = stage_of(analysis, dimension)
    rotated = flag("rotated", rotated) and stage.is_rotated
    table = stage.rotated_loadings if rotated else stage.loadings
    shown, remark = heaviest(sheet, np.asarray(stage.weights, np.float64), top, MOST_NAMED)
    title = sheet.say("rotated_component" if rotated else "component")
    if components is not None:
        table = table.iloc[:, find_components(components, table.columns.tolist())]
    elif table.shape[1] > _MOST_COMPONENTS:
        title = sheet.say("first_of", title=title, shown=_MOST_COMPONENTS, total=table.shape[1])
        table = table.iloc[:, :_MOST_COMPONENTS]
    table = table.iloc[shown]
    if flag("sort", sort):
        sizes = np.abs(table.to_numpy())
        home = np.where(sizes.any(axis=1), sizes.argmax(axis=1), sizes.shape[1])
        table = table.iloc[np.lexsort((-sizes.max(axis=1), home))]
    limit = 1 if analysis.indicators["scaled"].all() else np.abs(table.to_numpy()).max()
    sheet.name_rows(table.index.tolist(), 17)
    sheet.ask_for(width=max(70, 44 * table.shape[1]))
    heat_map(sheet, table.to_numpy(), limit, sheet.say("loading"))
    sheet.name_columns(table.columns.tolist())
    sheet.x_title(title, remark)


def correlation(sheet: Sheet, analysis: Analysis, *, top: int | None = None) -> None:
    matrix = analysis.correlation
    weights = np.asarray(analysis.weights, np.float64)[~analysis.indicators["constant"].to_numpy()]
    shown, remark = heaviest(sheet, weights, top, _MOST_CORRELATED)
    values, names = matrix.to_numpy()[np.ix_(shown, shown)], matrix.index[shown].tolist()
    values[np.triu_indices(len(shown), 1)] = np.nan
    pitch = min(max(30, widest(map(str, names), SMALL) + 4), 48)
    # Journals number the columns of a correlation table whose names would not fit.
    numbered = widest(map(str, names), SMALL) + 2 > min(pitch, 310 / len(names))
    numbers = [str(at + 1) for at in range(len(names))]
    pitch = min(30 if numbered else pitch, max(340 / len(names), 8))
    sheet.name_rows(names, pitch, [f" ({at})" for at in numbers] if numbered else None, narrow=True)
    sheet.ask_for(width=max(pitch, 22) * len(names) if sheet.is_short else sheet.height)
    heat_map(
        sheet,
        values,
        1,
        sheet.say("correlation"),
        min(sheet.width, sheet.height) > 200 and len(names) > 3,
    )
    sheet.name_columns(numbers if numbered else names)
    sheet.x_title(sheet.say("directed") if is_directed(analysis) else "", remark)


def heat_map(
    sheet: Sheet, values: Floats, limit: float, label: str, key_inside: bool = False
) -> None:
    """Cells coloured from -limit to limit, with their numbers where those fit. NaN is blank."""
    ax, limit = sheet.ax, limit or 1
    y, x = (np.arange(count + 1) - 0.5 for count in values.shape)
    many = values.size > _MOST_CELLS_IN_DETAIL
    mesh = ax.pcolormesh(x, y, values, cmap=DIVERGING, norm=Normalize(-limit, limit))
    mesh.set(rasterized=many, edgecolor="none" if many else ax.get_facecolor(), linewidth=0.5)
    decimals = decimals_for(limit, 3 if limit >= 1 else 2)
    ticks = [-limit, -limit / 2, 0, limit / 2, limit]
    places = 1 if limit == 1 else decimals
    sheet.colour_bar(mesh, label, {tick: number(tick, places) for tick in ticks}, key_inside)
    if many:
        return
    cells = CellNumbers(values, decimals, dark_from=_DARK_FROM * limit)
    ax.add_artist(cells)
    if sheet.width / values.shape[1] < widest(set(cells.texts), SMALLEST + 1) + _CELL_PADDING:
        # As journals do in a tight table: .35 for 0.35, and 1 for 1.00.
        cells.texts = [re.sub(r"(?<!\d)0(?=\.)|(?<=^1)\.0+$", "", text) for text in cells.texts]


class CellNumbers(Artist):
    """The numbers of a heat map, sized to its cells as drawn, and left out if too small to read.

    A `Text` for each cell would take most of the figure's time.
    """

    zorder = 3

    def __init__(self, values: Floats, decimals: int, dark_from: float) -> None:
        super().__init__()
        self.cells = np.argwhere(~np.isnan(values))[:, ::-1]
        shown = values[~np.isnan(values)]
        self.texts = [number(value, decimals) for value in shown.tolist()]
        self._on_dark = np.abs(shown) >= dark_from
        self.set_in_layout(False)

    def text_size(self) -> float:
        """In points; 0 if the cells are too small."""
        assert self.axes is not None
        corners = self.get_transform().transform([(0, 0), (1, 1)])
        width, height = np.abs(corners[1] - corners[0]) * 72 / self.axes.figure.dpi
        size = min(SMALL, (width - _CELL_PADDING) / widest(set(self.texts), 1), height / LINE)
        return float(size) if size >= SMALLEST else 0

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible() or not (size := self.text_size()):
            return
        font = FontProperties(fname=COMMON_FONT_FILE, size=size)
        em = cast(float, renderer.points_to_pixels(size))
        centres = self.get_transform().transform(self.cells)
        baselines = centres[:, 1] - 0.36 * em
        if renderer.flipy():
            baselines = renderer.get_canvas_width_height()[1] - baselines
        pen = renderer.new_gc()
        pen.set_clip_rectangle(self.get_clip_box())
        for x, y, text, dark in zip(
            centres[:, 0], baselines, self.texts, self._on_dark, strict=True
        ):
            pen.set_foreground("white" if dark else INK)
            renderer.draw_text(pen, x - width_of(text, 1) * em / 2, y, text, font, 0)
        pen.restore()
