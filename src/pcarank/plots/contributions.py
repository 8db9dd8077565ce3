"""Why rows rank where they do: each score as a sum over indicators or dimensions."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcarank.analysis import Analysis
from pcarank.analysis.sources import summed_per_column
from pcarank.analysis.system import dimensions_at
from pcarank.messages.errors import DataError
from pcarank.plots.bars import add_bars, by_sign, valued_bars
from pcarank.plots.choices import Picked, RowChoice, largest
from pcarank.plots.heatmaps import heat_map
from pcarank.plots.sheet import Sheet
from pcarank.plots.style import INK, PALETTE
from pcarank.spec.checks import one_of

_MOST_PARTS, _MOST_SHORT_PARTS = 50, 16


def contributions(
    sheet: Sheet, analysis: Analysis, choice: RowChoice, *, by: str | None = None
) -> None:
    """Bars for one row; stacked bars while each part can have a colour; else a heat map."""
    has_dimensions = bool(analysis.spec.dimensions)
    if by is None:
        by = "dimension" if has_dimensions else "indicator"
    by_dimension = one_of("by", by, ("indicator", "dimension")) == "dimension"
    if by_dimension and not has_dimensions:
        raise DataError("figures.no_dimensions")
    varying = ~analysis.indicators["constant"].to_numpy()
    count = len(summed_per_column(analysis, analysis.weights[varying]))
    stacks = (len(analysis.spec.dimensions) if by_dimension else count) <= len(PALETTE)
    all_up_to, ends = (22 if sheet.is_short else 35, 10) if stacks else (10, 5)
    picked = choice.pick(sheet, analysis.ranking, analysis, all_up_to, ends)
    parts = analysis.contributions_at(picked.positions.tolist()).T[varying]
    if by_dimension:
        sums = parts.groupby(analysis.indicators["dimension"][varying]).sum()
        parts = sums.reindex(dimensions_at(analysis, 1).index, fill_value=0)
    else:
        parts = summed_per_column(analysis, parts)
    if len(picked.positions) == 1:
        _one_row(sheet, picked, _largest_parts(sheet, parts))
    elif stacks:
        _stacked(sheet, picked, parts)
    else:
        _cells(sheet, picked, _largest_parts(sheet, parts))


def _largest_parts(sheet: Sheet, parts: pd.DataFrame) -> pd.DataFrame:
    """Largest first, the smallest summed in one so that each row still adds up to its score."""
    values, most = (
        parts.to_numpy(),
        min(_MOST_SHORT_PARTS if sheet.is_short else _MOST_PARTS, sheet.row_capacity),
    )
    sizes = np.abs(values).sum(axis=1)
    kept = largest(sizes, most if len(parts) <= most else most - 1)
    if values.shape[1] == 1:
        kept = kept[largest(values[kept, 0], len(kept))]
    if len(kept) == len(parts):
        return parts.iloc[kept]
    rest = np.delete(values, kept, axis=0).sum(axis=0)
    names = [*parts.index[kept], sheet.say("others", count=len(parts) - len(kept))]
    return pd.DataFrame(np.vstack([values[kept], rest]), names)


def _one_row(sheet: Sheet, picked: Picked, parts: pd.DataFrame) -> None:
    values = parts.to_numpy()[:, 0]
    sheet.name_rows(parts.index.tolist())
    valued_bars(sheet, np.arange(len(values)), values, by_sign(values))
    sheet.x_title(
        sheet.say("contribution"), *picked.names(sheet, 0.85 * sheet.width), picked.remark
    )


def _stacked(sheet: Sheet, picked: Picked, parts: pd.DataFrame) -> None:
    values, positions = parts.to_numpy(), picked.name_rows(sheet)
    gains, losses = np.maximum(values, 0).cumsum(axis=0), np.minimum(values, 0).cumsum(axis=0)
    ends = np.where(values >= 0, gains, losses)
    handles: list[Artist] = [
        add_bars(sheet, positions, end - part, end, colour)
        for part, end, colour in zip(values, ends, PALETTE, strict=False)
    ]
    size = min(4.5, 0.45 * sheet.height / len(positions))
    handles += sheet.ax.plot(values.sum(axis=0), positions, "D", ms=size, c=INK, mec="w", mew=0.6)
    margin = 0.03 * (gains.max() - losses.min()) or 1
    sheet.x_values(losses.min() - margin, gains.max() + margin)
    sheet.zero_line()
    sheet.x_title(sheet.say("contribution"), picked.remark)
    sheet.legend(handles, [*parts.index, sheet.say("score")])


def _cells(sheet: Sheet, picked: Picked, parts: pd.DataFrame) -> None:
    values = parts.to_numpy()
    names, stacked = picked.names(sheet, 110), picked.names(sheet, 200, "ranked_column")
    # The sum of the many smallest parts would wash out the colours of the rest.
    limit = np.abs(values[: _MOST_PARTS - 1]).max()
    if picked.cut is not None:
        values = np.insert(values, picked.cut, np.nan, axis=1)
        names.insert(picked.cut, "…")
        stacked.insert(picked.cut, "…")
    sheet.name_rows(parts.index.tolist(), 13)
    sheet.ask_for(width=44 * len(names))
    heat_map(sheet, values, limit, sheet.say("contribution"))
    sheet.name_columns(names, stacked)
    sheet.x_title(picked.remark)
