"""Figures on screen, in a user's `Axes`, and as files."""

import warnings
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from pcarank.analysis import Analysis
from pcarank.messages import Lang, say
from pcarank.messages.errors import DataError
from pcarank.messages.notes import DataWarning
from pcarank.plots.kinds import OF_ROBUSTNESS, figure_kinds, paint
from pcarank.plots.lettering import prefer_common_font
from pcarank.plots.sheet import PAGE_HEIGHT, Sheet
from pcarank.plots.style import styled
from pcarank.robustness import Robustness
from pcarank.spec.checks import one_of, whole_number
from pcarank.support.atomic import expanded, replacing
from pcarank.support.parallel import with_progress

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
            paint(sheet := Sheet(ax, lang, resizable=False, ink=ink), analysis, kind, options)
        _warn_of(sheet.undrawn, lang)
        return ax

    from matplotlib import pyplot

    # Outside `styled`, which would undo the settings that a notebook's backend makes as it starts.
    figure = pyplot.figure(facecolor="white", layout="none")
    try:
        with styled():
            sheet = _fill(figure, analysis, kind, lang, options)
    except BaseException:
        pyplot.close(figure)
        raise
    # So that a title added later, or a resized window, finds room.
    figure.set_layout_engine("constrained", w_pad=0.03, h_pad=0.03)
    _warn_of(sheet.undrawn, lang)
    return sheet.ax


def render(
    analysis: Analysis,
    kind: str,
    file_format: str,
    lang: Lang = "en",
    *,
    dpi: int = _DPI,
    robustness: Robustness | None = None,
    tallest: float = PAGE_HEIGHT,
    on_undrawn: Callable[[set[str]], None] | None = None,
    **options: Any,
) -> bytes:
    """A figure as a PNG, SVG or PDF file, the same bytes each time.

    `tallest` is in points. `on_undrawn` is told of characters that no font has, in place of a
    warning.
    """
    file_format, dpi = one_of("file_format", file_format, FORMATS), whole_number("dpi", dpi, 30)
    undrawn: set[str] = set()
    figure = page_figure(analysis, kind, lang, robustness, tallest, undrawn, **options)
    if on_undrawn is None:
        _warn_of(undrawn, lang)
    elif undrawn:
        on_undrawn(undrawn)
    return encode(figure, file_format, dpi, bool(undrawn))


def save_figures(
    analysis: Analysis, folder: Path, lang: Lang, robustness: Robustness | None
) -> list[Path]:
    """Write every kind that applies, in every format."""
    try:
        expanded(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError("figures.no_folder", path=folder, reason=error.strerror) from None
    kinds, paths = figure_kinds(analysis, robustness is not None), []
    undrawn: set[str] = set()
    for kind in with_progress(kinds, len(kinds), "writing"):
        own: set[str] = set()
        figure = page_figure(analysis, kind, lang, robustness, undrawn=own)
        undrawn |= own
        for file_format in FORMATS:
            paths.append(folder / f"{kind}.{file_format}")
            with replacing(paths[-1], analysis.origin.paths) as file:
                file.write(encode(figure, file_format, has_undrawn=bool(own)))
    _warn_of(undrawn, lang)
    return paths


def page_figure(
    analysis: Analysis,
    kind: str,
    lang: Lang,
    robustness: Robustness | None,
    tallest: float = PAGE_HEIGHT,
    undrawn: set[str] | None = None,
    **options: Any,
) -> Figure:
    """A figure that pyplot does not know of, with fixed margins. It adds to `undrawn`."""
    if kind in OF_ROBUSTNESS:
        options["robustness"] = robustness
    if kind == "intervals":
        options.setdefault("of", "overall")
    with styled():
        figure = Figure()
        sheet = _fill(figure, analysis, kind, lang, options, tallest)
    if undrawn is not None:
        undrawn |= sheet.undrawn
    return figure


def _fill(
    figure: Figure,
    analysis: Analysis,
    kind: str,
    lang: Lang,
    options: Mapping[str, Any],
    tallest: float = PAGE_HEIGHT,
) -> Sheet:
    sheet = Sheet(figure.add_subplot(), lang, resizable=True, page=tallest)
    paint(sheet, analysis, kind, options)
    sheet.fit_figure(figure)
    return sheet


def _warn_of(undrawn: set[str], lang: Lang) -> None:
    if undrawn:
        message = say("figures.no_font", lang, characters=sorted(undrawn))
        warnings.warn(message, DataWarning, stacklevel=4)


def encode(figure: Figure, file_format: str, dpi: int = _DPI, has_undrawn: bool = False) -> bytes:
    """An SVG leaves text to its reader's fonts, if ours cannot draw it all."""
    if file_format == "png":
        return _png(figure, dpi)
    file = BytesIO()
    with styled({"svg.fonttype": "none" if has_undrawn else "path"}):
        if file_format == "pdf":
            prefer_common_font(figure)
        figure.savefig(file, format=file_format, dpi=dpi, metadata=_NO_DATE[file_format])
    return file.getvalue()


def _png(figure: Figure, dpi: int) -> bytes:
    """Compressed outside `styled`, so that another thread can draw meanwhile."""
    file, usual = BytesIO(), figure.dpi
    canvas: Any = FigureCanvasAgg(figure)
    with styled():
        figure.set_dpi(dpi)
        canvas.draw()
        pixels = np.asarray(canvas.buffer_rgba())
        figure.set_dpi(usual)
    # This level is quicker than the default, for files about as small.
    imsave(file, pixels, format="png", origin="upper", dpi=dpi, pil_kwargs={"compress_level": 3})
    return file.getvalue()
