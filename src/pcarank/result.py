"""The `Result` that shows, draws and saves itself."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Unpack

from pcarank.analysis import Analysis
from pcarank.export.formats import RANKING_FORMATS, check_rows, format_of, write_ranking
from pcarank.export.grids import Block, as_html, as_text
from pcarank.export.summary import note_lines, summary
from pcarank.messages import LANGUAGES, Lang
from pcarank.robustness import Robustness
from pcarank.spec import Spec
from pcarank.spec.checks import one_of
from pcarank.support.atomic import PathLike, replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pcarank.plots.options import Kind, PlotOptions


class Result(Analysis):
    """The weights, scores and ranking of a study, with every table behind them.

    `pcarank.evaluate` returns it. Start from `ranking`, `weights` and `notes`; `save` writes a
    report. SPSS's tables are `adequacy`, `communalities`, `variance`, `loadings`,
    `rotated_loadings` and `score_coefficients`.

    >>> from pcarank import evaluate
    >>> result = evaluate("examples/rivers.csv", directions={"germ": "-", "PH": 7})
    >>> result.weights.index.tolist()
    ['O2', 'PH', 'germ', 'nutrient']
    >>> result.save("report.docx", lang="zh")
    """

    def robustness(
        self,
        draws: int | None = None,
        level: float | None = None,
        seed: int | None = None,
        top: int | None = None,
        vary: Mapping[str, Any] | Sequence[str] | None = None,
    ) -> Robustness:
        """How far the ranks depend on the sample and on the analyst's choices.

        What is not given comes from the study's option `robustness`, or else as below.

        Args:
            draws: 1,000.
            level: Of the intervals; 0.9.
            seed: The study's.
            top: The k of "in the top k"; 3, 5 or 10, by the number of rows.
            vary: The choices to vary, each with its values or `True`; all that apply. For example
                `{"method": ["abs", "oecd"], "sample": True}`.

        >>> from pcarank import evaluate
        >>> checks = evaluate("examples/swiss.csv").robustness(draws=100)
        >>> len(checks.overall)
        47
        """
        given = {"draws": draws, "level": level, "seed": seed, "top": top, "vary": vary}
        settings = {
            "seed": self.spec.seed,
            **(self.spec.robustness or {}),
            **(Spec.of(robustness=given).robustness or {}),
        }
        return Robustness(self._fitted, settings)

    def plot(
        self,
        kind: "Kind",
        *,
        ax: "Axes | None" = None,
        lang: Lang = "en",
        **options: "Unpack[PlotOptions]",
    ) -> "Axes":
        """Draw one figure with matplotlib. docs/figures.md says which options each kind takes.

        Args:
            kind: Such as "scree", "loadings", "weights", "ranking" or "biplot".
            ax: Axes to draw into; by default those of a new figure.
            lang: "en" or "zh".
            rows: The labels of the rows to show.
            top, bottom: How many leading and trailing rows to show.
            period: The period of a panel; by default the last.
            components: By number from 1, or by name.

        >>> from pcarank import evaluate
        >>> axes = evaluate("examples/swiss.csv").plot("ranking", top=10, lang="zh")
        >>> axes.figure.savefig("ranking.png")
        """
        from pcarank.plots import OF_ROBUSTNESS, draw

        if kind in OF_ROBUSTNESS:
            options["robustness"] = self._checks(options.get("robustness", True))
        return draw(self, kind, ax=ax, lang=_language(lang), **options)

    def save(
        self, path: PathLike, lang: Lang = "en", robustness: Robustness | bool = False
    ) -> None:
        """By suffix: the ranking (.csv, .parquet, .dta, .sav) or all (.json, .xlsx, .html, .docx).

        `robustness=True`, or the outcome of `robustness()`, adds those checks to the last four.
        """
        file_format = format_of(path)
        check_rows(file_format, self.n_rows)
        with replacing(path, self._fitted.study.dataset.inputs) as file:
            self._write(file, file_format, _language(lang), robustness)

    def to_bytes(
        self, file_format: str, lang: Lang = "en", robustness: Robustness | bool = False
    ) -> bytes:
        """What `save` would write to a file with this suffix."""
        file_format = format_of(f"result.{file_format.lstrip('.')}")
        check_rows(file_format, self.n_rows)
        file = BytesIO()
        self._write(file, file_format, _language(lang), robustness)
        return file.getvalue()

    def save_figures(
        self, folder: PathLike, lang: Lang = "en", robustness: Robustness | bool = False
    ) -> list[Path]:
        """Write every figure that applies as PNG, SVG and PDF, and give the files' paths."""
        from pcarank.plots import save_figures

        return save_figures(self, Path(folder), _language(lang), self._checks(robustness))

    def summary(self, lang: Lang = "en") -> str:
        """The weights, the ranking and the notes, as text."""
        return as_text(self._summary_blocks(_language(lang)))

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return as_html(self._summary_blocks("en"))

    def _summary_blocks(self, lang: Lang) -> list[Block]:
        notes = "\n".join(note_lines(self.notes, lang))
        return [*summary(self, lang), *([notes] if notes else [])]

    def _checks(self, robustness: Robustness | bool | None) -> Robustness | None:
        if isinstance(robustness, Robustness):
            return robustness
        return self.robustness() if robustness else None

    def _write(
        self, file: BinaryIO, file_format: str, lang: Lang, robustness: Robustness | bool
    ) -> None:
        if file_format in RANKING_FORMATS:
            write_ranking(self.ranking, file, file_format, self._fitted.study.dataset.variables)
        elif file_format == "json":
            from pcarank.export.results import write_json

            write_json(self, file, lang, self._checks(robustness))
        else:
            from pcarank.report import write_report

            write_report(self, file, file_format, lang, self._checks(robustness))


def _language(lang: Lang) -> Lang:
    return one_of("lang", lang, LANGUAGES)
