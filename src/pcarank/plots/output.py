"""Figures on screen, in a user's `Axes`, and as files."""

import zlib
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from pcarank.analysis import Analysis
from pcarank.messages import Lang
from pcarank.messages.errors import DataError
from pcarank.plots.kinds import figure_kinds, paint
from pcarank.plots.lettering import prefer_common_font
from pcarank.plots.sheet import Sheet
from pcarank.plots.style import styled
from pcarank.robustness import Robustness
from pcarank.spec.checks import one_of, whole_number
from pcarank.support.atomic import replacing
from pcarank.support.parallel import in_order

FORMATS = ("png", "svg", "pdf")
_DPI = 300
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def draw(
    analysis: Analysis, kind: str, *, ax: Axes | None = None, lang: Lang = "en", **options: Any
) -> Axes:
    """Draw into `ax`, or into a new pyplot figure of a fitting size."""
    if ax is not None:
        if not isinstance(ax, Axes):
            raise DataError("figures.not_axes", found=type(ax).__name__)
        ink = matplotlib.rcParams["text.color"]
        with styled({"text.color": ink}):
            paint(Sheet(ax, lang, resizable=False, ink=ink), analysis, kind, options)
        return ax

    from matplotlib import pyplot

    # Outside `styled`, which would undo the settings that a notebook's backend makes as it starts.
    figure = pyplot.figure(facecolor="white", layout="none")
    try:
        with styled():
            ax = _fill(figure, analysis, kind, lang, options).ax
    except BaseException:
        pyplot.close(figure)
        raise
    # So that a title added later, or a resized window, finds room.
    figure.set_layout_engine("constrained", w_pad=0.03, h_pad=0.03)
    return ax


def render(
    analysis: Analysis,
    kind: str,
    file_format: str,
    lang: Lang = "en",
    *,
    dpi: int = _DPI,
    robustness: Robustness | None = None,
    **options: Any,
) -> bytes:
    """A figure as a PNG, SVG or PDF file, the same bytes each time."""
    file_format, dpi = one_of("file_format", file_format, FORMATS), whole_number("dpi", dpi, 30)
    figure = page_figure(analysis, kind, lang, robustness, **options)
    return encode(figure, file_format, dpi)


def save_figures(
    analysis: Analysis, folder: Path, lang: Lang, robustness: Robustness | None
) -> list[Path]:
    """Write every kind that applies, in every format."""
    try:
        folder.expanduser().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError("figures.no_folder", path=folder, reason=error.strerror) from None

    def save(kind: str) -> list[Path]:
        figure = page_figure(analysis, kind, lang, robustness)
        paths = [folder / f"{kind}.{file_format}" for file_format in FORMATS]
        for path, file_format in zip(paths, FORMATS, strict=True):
            content = encode(figure, file_format)
            with replacing(path, analysis.origin.paths) as file:
                file.write(content)
        return paths

    kinds = figure_kinds(analysis, robustness is not None)
    return [path for paths in in_order(save, kinds, "writing") for path in paths]


def page_figure(
    analysis: Analysis, kind: str, lang: Lang, robustness: Robustness | None, **options: Any
) -> Figure:
    """A figure that pyplot does not know of, with fixed margins."""
    if kind == "intervals":
        options["robustness"] = robustness
    # A title at a fixed height spares each drawing a search for its place.
    with styled({"axes.titley": 1.0}):
        figure = Figure()
        _fill(figure, analysis, kind, lang, options).pin_titles()
    return figure


def _fill(
    figure: Figure, analysis: Analysis, kind: str, lang: Lang, options: Mapping[str, Any]
) -> Sheet:
    sheet = Sheet(figure.add_subplot(), lang, resizable=True)
    paint(sheet, analysis, kind, options)
    sheet.fit_figure(figure)
    return sheet


def encode(figure: Figure, file_format: str, dpi: int = _DPI) -> bytes:
    file = BytesIO()
    with styled():
        if file_format == "pdf":
            prefer_common_font(figure)
        if file_format != "png":
            figure.savefig(file, format=file_format, dpi=dpi, metadata=_NO_DATE[file_format])
            return file.getvalue()
        figure.set_dpi(dpi)
        canvas: Any = FigureCanvasAgg(figure)
        canvas.draw()
    # Outside `styled`, so that another thread draws the next figure meanwhile.
    pixels = canvas.buffer_rgba()
    image = Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")
    # Opaque and run-length coded, flat colours take half the time that `savefig` needs.
    image.save(file, "png", dpi=(dpi, dpi), compress_type=zlib.Z_RLE)
    return file.getvalue()
