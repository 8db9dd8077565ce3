"""One format-neutral document, rendered as HTML, Word or Excel."""

from importlib import import_module
from typing import BinaryIO

from pcarank.analysis import Analysis
from pcarank.messages import Lang
from pcarank.report.draft import SIZE_LIMITS
from pcarank.report.sections import compose
from pcarank.robustness import Robustness

__all__ = ["write_report"]

_RENDERERS = {"html": "webpage", "docx": "word", "xlsx": "workbook"}


def write_report(
    analysis: Analysis, file: BinaryIO, file_format: str, lang: Lang, robustness: Robustness | None
) -> None:
    """Write the whole report as "html", "docx" or "xlsx"."""
    report = compose(analysis, robustness, lang, SIZE_LIMITS[file_format])
    import_module(f"{__name__}.{_RENDERERS[file_format]}").write(report, file)
