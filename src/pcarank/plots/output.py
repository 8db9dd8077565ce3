"""Figures on screen, in a user's `Axes`, and as files."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pcarank.analysis import Analysis
from pcarank.messages import Lang
from pcarank.messages.errors import DataError
from pcarank.plots.kinds import OF_ROBUSTNESS, figure_kinds, paint
from pcarank.plots.lettering import prefer_common_font
from pcarank.plots.sheet import Sheet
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
        expanded(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError("figures.no_folder", path=folder, reason=error.strerror) from None
    kinds, paths = figure_kinds(analysis, robustness is not None), []
    for kind in with_progress(kinds, len(kinds), "writing"):
        figure = page_figure(analysis, kind, lang, robustness)
        for file_format in FORMATS:
            paths.append(folder / f"{kind}.{file_format}")
            with replacing(paths[-1], analysis.origin.paths) as file:
                file.write(encode(figure, file_format))
    return paths


def page_figure(
    analysis: Analysis, kind: str, lang: Lang, robustness: Robustness | None, **options: Any
) -> Figure:
    """A figure that pyplot does not know of, with fixed margins."""
    if kind in OF_ROBUSTNESS:
        options["robustness"] = robustness
    if kind == "intervals":
        options.setdefault("of", "overall")
    with styled():
        figure = Figure()
        _fill(figure, analysis, kind, lang, options)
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
        figure.savefig(file, format=file_format, dpi=dpi, metadata=_NO_DATE.get(file_format))
    return file.getvalue()
