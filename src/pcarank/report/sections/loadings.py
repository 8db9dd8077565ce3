"""Tables of indicators × components, and which indicators define each component."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from pcarank.analysis import ComponentTables
from pcarank.core.conventions import CONVENTIONS
from pcarank.export.tables import Column, Style
from pcarank.messages import Text
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.readings import highest, says
from pcarank.report.wording import quoted, term, valued

HIGH_LOADING = 0.5
_MOST_DESCRIBED, _MOST_NAMED = 8, 5


def component_columns(
    draft: Draft, matrix: pd.DataFrame, strengths: pd.DataFrame | None = None
) -> tuple[list[Column], list[Text]]:
    """As many components as the limits allow, bold where `strengths` is high; and the notes."""
    count = min(matrix.shape[1], draft.most_columns(len(matrix)))
    group = "" if draft.limits.is_workbook else draft.words(term("column_component"))
    values, notes = matrix.to_numpy(), []
    high = None if strengths is None else np.abs(strengths.to_numpy()) >= HIGH_LOADING
    columns = [
        named_column(
            name, values[:, k], Style.STATISTIC, group, None if high is None else high[:, k]
        )
        for k, name in enumerate(matrix.columns[:count])
    ]
    if high is not None and high.any():
        notes.append(says("bold_loadings"))
    if count < matrix.shape[1]:
        notes.append(says("first_components", count=count, total=matrix.shape[1]))
    return columns, notes


def as_correlations(tables: ComponentTables, loadings: pd.DataFrame) -> pd.DataFrame:
    """An unscaled indicator's loadings are in its units, and compare only after this division."""
    sds = np.sqrt(tables.variances.to_numpy())
    return loadings.div(np.where(sds > 0, sds, 1), axis=0)


def rotates_eigenvectors(draft: Draft) -> bool:
    return CONVENTIONS[draft.analysis.spec.convention].rotates_eigenvectors_as_in_r


def held_shares(tables: ComponentTables) -> "pd.Series[float]":
    """Communalities as shares of each indicator's variance; NaN for a constant one."""
    return tables.communalities / tables.variances.where(tables.variances > 0)


def definitions(
    loadings: pd.DataFrame, strengths: pd.DataFrame, given_names: Sequence[str] = ()
) -> Iterator[Text]:
    """The indicators with high loadings on each component."""
    for k, component in enumerate(loadings.columns[:_MOST_DESCRIBED]):
        sizes = strengths.iloc[:, k].abs().sort_values(ascending=False, kind="stable")
        count = int((sizes >= HIGH_LOADING).sum())
        named = sizes.index[:count] if count else highest(sizes).index
        shown = valued(loadings.iloc[:, k].loc[named], Style.STATISTIC, _MOST_NAMED)
        yield says("defined_by" if count else "undefined", component=component, names=shown)
        if given_names:
            yield says("named", name=quoted(given_names[k]))
