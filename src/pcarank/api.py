"""`evaluate` and `read`."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, Literal

import pandas as pd

from pcarank.analysis.fitted import Fitted
from pcarank.analysis.refusals import check_against_fit
from pcarank.load import Dataset, interpret, open_data, with_sheet
from pcarank.messages.errors import error_source, remedies_after
from pcarank.messages.notes import warn_of_left_out
from pcarank.prepare.study import prepare
from pcarank.result import Result
from pcarank.spec import READING, Column, Spec
from pcarank.spec.decisions import notes_of
from pcarank.support.parallel import one_blas_thread

_BETTER_ON_ONE_THREAD = range(100, 700)
"""Indicators. There BLAS gains little from its threads, and loses much if a core is busy."""


def evaluate(
    data: Any,
    *,
    id: Column | None = None,
    columns: Sequence[Column] | None = None,
    exclude: Sequence[Column] | None = None,
    carry: Sequence[Column] | None = None,
    directions: Mapping[Any, str | float | Sequence[float]] | None = None,
    indicators: Any = None,
    categorical: Sequence[Column] | None = None,
    ordinal: Mapping[Any, Sequence[Hashable]] | Sequence[Column] | None = None,
    correlation: Literal["pearson", "polychoric"] = "pearson",
    per: Mapping[Any, Column] | None = None,
    transform: Mapping[Any, Literal["log", "log1p", "none"]] | None = None,
    winsorize: float | Literal["jrc"] | None = None,
    scaling: Literal["zscore", "minmax"] = "zscore",
    unscaled: Sequence[Column] | bool = False,
    method: Literal["abs", "squared", "oecd", "composite", "factor", "sum", "equal"] = "abs",
    components: int | float | str = 0.85,
    rotation: Literal["varimax", "none"] = "varimax",
    convention: Literal["standard", "textbook", "mathmodels", "princomp"] = "standard",
    missing: Literal["skip", "error", "mean", "median", "interpolate", "group-mean"] = "skip",
    group: Column | None = None,
    time: Column | None = None,
    dimensions: Mapping[str, Any] | None = None,
    dimension_weights: Mapping[str, float] | None = None,
    rescale_dimensions: bool = True,
    labels: Mapping[Any, str] | None = None,
    units: Mapping[Any, str] | None = None,
    definitions: Mapping[Any, str] | None = None,
    row_weights: Column | None = None,
    grades: int | Sequence[float] | None = None,
    grade_weights: Column | Sequence[Column] | None = None,
    grade_labels: Sequence[str] | None = None,
    robustness: Mapping[str, Any] | bool | None = None,
    component_names: Sequence[str] | None = None,
    clusters: int | None = None,
    seed: int = 0,
    sheet: str | int | Sequence[str | int] | None = None,
    header_row: int | Sequence[int] | None = None,
    transpose: bool | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    shape: Literal["table", "long", "periods-across", "units-across"] | None = None,
    series: Column | None = None,
    values: Column | None = None,
    where: Mapping[Any, Any] | None = None,
    keep_totals: bool = False,
    drop_rows: Sequence[Hashable] | None = None,
    keep_rows: Sequence[Hashable] | None = None,
    missing_codes: Sequence[float] | Mapping[Any, Sequence[float]] | None = None,
) -> Result:
    """Weigh the indicators of a table by principal components, and score and rank its rows.

    Args:
        data: A path, folder or glob, or a list of them; a pandas, Polars, Arrow or Dask table; or a
            2-D array.
        id: The column that names the rows; by default the text column with most distinct values.
        columns: The indicators; by default every numeric column with no other role.
        exclude: Columns that are not indicators.
        carry: Columns to copy into the ranking.
        directions: Per column, "+" (the default), "-", a best value or a best (low, high).
        indicators: An indicator sheet, as a path or a frame; other options override it.
        categorical: Columns that become a dummy per level, such as `floor=tile`.
        ordinal: Per column, its levels from low to high; or columns whose codes are in order.
        correlation: "polychoric" takes ordinal and yes/no indicators as cuts of a normal variable.
        per: Per column, the column that it is divided by.
        transform: Per column, "log" or "log1p".
        winsorize: The share to clip at each end, such as 0.01, or "jrc" for the JRC's rule.
        scaling: "minmax" sums values from 0 to 1 instead of z-scores.
        unscaled: Columns that are centred but not divided by their sd; `True` for all.
        method: How components become one score; see docs/methods.md.
        components: How many to keep: a number, a share of variance, "kaiser", "elbow",
            "parallel" or "all".
        rotation: "varimax" or "none".
        convention: Whose details to follow, so as to reproduce published numbers.
        missing: What to do about missing values; "skip" leaves their rows unranked.
        group: A column that groups the rows, or "cn-regions" for China's four regions.
        time: The period column of a panel. A new name splits headers such as `GDP_2019`.
        dimensions: The indicators of each dimension, or further dimensions, to any depth.
        dimension_weights: The dimensions' weights by name, if the method is not to set them.
        rescale_dimensions: Whether a dimension's score is scaled before it is weighed.
        labels, units, definitions: Per column, what reports and figures call it and say of it.
        row_weights: A column of survey weights.
        grades: A number of quantile classes, or cut points on `score_100`.
        grade_weights: A column, or several to multiply, that weigh the grades but not the fit.
        grade_labels: A label for each grade, highest first.
        robustness: The defaults of `Result.robustness`, as a saved study records them.
        component_names: A name for each kept component, after any rotation.
        clusters: How many clusters to form by Ward's method, of up to 10,000 rows or units.
        seed: Random seed.
        sheet, header_row, transpose, encoding, delimiter, decimal, shape, series, values, where,
            keep_totals, drop_rows, keep_rows, missing_codes: As for `read`.

    Raises:
        DataError: For bad data or options, with the cause and its `remedies`.

    >>> table = pd.DataFrame({"gdp": [3, 9, 4, 7], "smog": [8, 2, 9, 4]}, index=list("ABCD"))
    >>> evaluate(table, directions={"smog": "-"}).ranking.index.tolist()
    ['B', 'D', 'C', 'A']
    """
    options = dict(locals())
    fitted = fit_study(options.pop("data"), Spec.of(**options))
    warn_of_left_out(fitted.first_notes())
    return Result(fitted)


def read(
    path: Any,
    *,
    id: Column | None = None,
    time: Column | None = None,
    sheet: str | int | Sequence[str | int] | None = None,
    header_row: int | Sequence[int] | None = None,
    transpose: bool | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    shape: Literal["table", "long", "periods-across", "units-across"] | None = None,
    series: Column | None = None,
    values: Column | None = None,
    where: Mapping[Any, Any] | None = None,
    keep_totals: bool = False,
    drop_rows: Sequence[Hashable] | None = None,
    keep_rows: Sequence[Hashable] | None = None,
    missing_codes: Sequence[float] | Mapping[Any, Sequence[float]] | None = None,
) -> pd.DataFrame:
    """The table as `evaluate` understands it: every column, labels included, and a plain index.

    Args:
        id, time: As for `evaluate`; they guide the reshaping.
        sheet: A sheet's name or its number from 1, a list of them, or "*" for all; by default the
            first with a table.
        header_row: The header's line or row, from 1, or its first and last; 0 if there is none.
        transpose: Whether the indicators are in rows.
        encoding, delimiter, decimal: For a text file; by default they are detected.
        shape: Where units, periods and indicators stand; by default it is recognised.
        series: The column that names each row's indicator, in a long or stacked table.
        values: The column of values in a long table.
        where: For some columns, the label or labels of the rows to keep.
        keep_totals: Keep rows such as "Total" and "合计", which are otherwise left out.
        drop_rows: The labels of rows to leave out.
        keep_rows: The labels of rows to keep, although they look like totals.
        missing_codes: Numbers that mean "no answer", in all indicators or by column.
    """
    options = dict(locals())
    del options["path"]
    spec = Spec.of(**options)
    with remedies_after(spec.given, (*READING, "id", "time")):
        dataset = interpret(open_data(path, spec), spec)
        warn_of_left_out(note.after(spec.given) for note in notes_of(dataset.of_reading))
        with error_source(dataset.origin.name):
            return dataset.to_frame()


def fit_study(data: Any, spec: Spec) -> Fitted:
    with remedies_after(spec.given):
        spec = with_sheet(spec)
        dataset = interpret(open_data(data, spec), spec)
    return fit_dataset(dataset)


def fit_dataset(dataset: Dataset) -> Fitted:
    spec = dataset.asked
    with remedies_after(spec.given):
        is_middling = len(dataset.roles.indicators) in _BETTER_ON_ONE_THREAD
        with error_source(dataset.origin.name), one_blas_thread() if is_middling else nullcontext():
            fitted = Fitted(prepare(dataset))
            if not dataset.table.remote:
                # Now, while an array that was not copied is sure to be as the fit saw it.
                _ = fitted.scores
                if spec.grade_weights:
                    _ = fitted.grade_weights
            check_against_fit(fitted)
    return fitted
