"""Figures with a row for each thing: weights, the ranking, and intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Patch

from pcarank.analysis import Analysis
from pcarank.analysis.system import dimensions_at
from pcarank.messages.errors import DataError
from pcarank.model.ranking import grade_numbers
from pcarank.plots.choices import MOST_NAMED, RowChoice, heaviest, largest
from pcarank.plots.lettering import SIZE, SMALL, decimals_for, fitted, number, widest
from pcarank.plots.sheet import GAP, Sheet
from pcarank.plots.style import BLUE, PALETTE, RED, SEQUENTIAL
from pcarank.robustness import Robustness
from pcarank.spec.checks import one_of
from pcarank.support.arrays import Floats, Ints

_BAR_PLOT_WIDTH = 330
_MOST_GRADES_IN_LEGEND = 10


def weights(sheet: Sheet, analysis: Analysis, *, top: int | None = None) -> None:
    values, names = np.asarray(analysis.weights, np.float64), _with_units(sheet, analysis)
    dimensions = dimensions_at(analysis, 1)["weight"] if analysis.spec.dimensions else None
    headings = 0 if dimensions is None else min(len(dimensions), sheet.row_capacity // 2)
    shown, remark = heaviest(sheet, values, top, min(MOST_NAMED, sheet.row_capacity - headings))
    shown = shown[largest(values[shown], len(shown))]
    if dimensions is None:
        sheet.name_rows(names[shown].tolist())
        valued_bars(sheet, np.arange(len(shown)), values[shown], by_sign(values[shown]))
    else:
        group = dimensions.index.get_indexer(pd.Index(analysis.indicators["dimension"]))[shown]
        shown, group = shown[np.argsort(group, kind="stable")], np.sort(group)
        groups, firsts, number_in_figure = np.unique(group, return_index=True, return_inverse=True)
        sheet.name_rows(np.insert(names[shown].to_numpy(object), firsts, "").tolist(), 13)
        positions = np.arange(len(shown)) + number_in_figure + 1
        colours = [PALETTE[at % len(PALETTE)] for at in group]
        valued_bars(sheet, positions, values[shown], colours)
        for at, (name, weight) in zip(
            positions[firsts], dimensions.iloc[groups].items(), strict=True
        ):
            heading = sheet.say("dimension_heading", name=str(name), weight=number(weight, 3))
            room = sheet.width * (1 - _share_below_zero(sheet)) - GAP
            _write(sheet, 0, at - 0.9, fitted(heading, max(room, 40), sheet.row_size or SIZE), 1)
    sheet.x_title(sheet.say("weight"), remark)


def _with_units(sheet: Sheet, analysis: Analysis) -> "pd.Index[Any]":
    """The unit of a column is not that of its ratio."""
    indicators = analysis.indicators
    if "unit" not in indicators:
        return indicators.index
    units = indicators["unit"].mask(indicators.reindex(columns=["per"])["per"].notna())
    return pd.Index(
        [
            n if pd.isna(u) or u in str(n) else sheet.say("with_unit", name=n, unit=u)
            for n, u in units.items()
        ]
    )


def ranking(sheet: Sheet, analysis: Analysis, choice: RowChoice) -> None:
    picked = choice.pick(sheet, analysis.ranking, analysis, all_up_to=60, ends=15)
    shown = analysis.ranking.iloc[picked.positions]
    scores, n_grades = shown["score"].to_numpy(), len(analysis.grade_cuts) + 1
    grades = grade_numbers(shown["grade"]) if n_grades > 1 else np.array([], int)
    shades = SEQUENTIAL(np.linspace(1, 0, n_grades))
    colours = shades[grades - 1] if len(grades) else by_sign(scores)
    valued_bars(sheet, picked.name_rows(sheet), scores, colours)
    sheet.x_title(sheet.say("score"), picked.remark)
    if len(present := np.unique(grades)):
        present = present[:: -(-len(present) // _MOST_GRADES_IN_LEGEND)]
        swatches = [Patch(facecolor=shades[grade - 1]) for grade in present]
        labels = analysis.spec.grade_labels
        sheet.legend(
            swatches, [labels[g - 1] if labels else sheet.say("grade", grade=g) for g in present]
        )


def intervals(
    sheet: Sheet,
    analysis: Analysis,
    choice: RowChoice,
    *,
    robustness: Robustness | None = None,
    of: str = "ranks",
) -> None:
    if robustness is None:
        raise DataError("figures.no_robustness")
    sheet.ask_for(width=_BAR_PLOT_WIDTH)
    if one_of("of", of, ("ranks", "overall", "weights")) != "weights":
        picked = choice.pick(sheet, getattr(robustness, of), analysis, all_up_to=60, ends=15)
        shown, remark = getattr(robustness, of).iloc[picked.positions], picked.remark
        positions, quantity = picked.name_rows(sheet), "rank"
    else:
        if choice.rows is not None or choice.bottom is not None or choice.period is not None:
            raise DataError("figures.weights_take_top")
        kept, remark = heaviest(
            sheet, robustness.weights["weight"].to_numpy(), choice.top, MOST_NAMED
        )
        shown = robustness.weights.iloc[kept].sort_values("weight", ascending=False, kind="stable")
        positions, quantity = np.arange(len(shown)), "weight"
        sheet.name_rows(shown.index.tolist())
    middle, low, high = shown[[quantity, "low", "high"]].to_numpy(float).T
    thickness = min(4.5, 0.5 * sheet.height / len(shown))
    spans = LineCollection(
        list(np.stack([low, positions, high, positions], axis=1).reshape(-1, 2, 2)),
        color=SEQUENTIAL(0.2),
        linewidth=thickness,
        capstyle="round",
    )
    sheet.ax.add_collection(spans, autolim=False)
    (dots,) = sheet.ax.plot(middle, positions, "o", color=SEQUENTIAL(1.0), ms=thickness, mew=0)
    sheet.row_guides(positions)
    first, last = min(low.min(), middle.min()), max(high.max(), middle.max())
    if quantity == "rank":
        sheet.rank_axis(first, last)
    else:
        first = min(first, 0)
        sheet.x_values(first - 0.03 * (last - first), last + 0.03 * (last - first))
        sheet.zero_line()
    sheet.x_title(sheet.say(quantity), remark)
    interval = sheet.say(
        "overall_interval" if of == "overall" else "interval",
        level=100 * robustness.level,
        draws=robustness.draws,
    )
    sheet.legend([dots, spans], [sheet.say(quantity), interval])


def valued_bars(sheet: Sheet, positions: Ints, values: Floats, colours: Any) -> None:
    """Bars from zero, each with its value at its end."""
    sheet.ask_for(width=_BAR_PLOT_WIDTH)
    add_bars(sheet, positions, np.zeros(len(values)), values, colours)
    longest = np.abs(values).max()
    decimals = decimals_for(longest, 3 if longest >= 0.1 else 2)
    texts = [number(value, decimals) for value in values]
    low, high = min(values.min(), 0), max(values.max(), 0)
    share = min(0.3, (widest(texts, min(SMALL, sheet.row_size)) + 2 * GAP) / sheet.width)
    sides = int(low < 0), int(values.max() >= 0)
    room = share * ((high - low) or 1) / (1 - share * sum(sides))
    sheet.x_values(low - room * sides[0], high + room * sides[1])
    sheet.zero_line(clip_on=False)
    for position, value, text in zip(positions, values, texts, strict=True):
        _write(sheet, value, position, text, 1 if value >= 0 else -1, SMALL)


def add_bars(
    sheet: Sheet, positions: Ints, starts: Floats, ends: Floats, colours: Any
) -> PolyCollection:
    """One collection, which draws many times faster than a patch for each bar."""
    x = np.stack([starts, ends, ends, starts], axis=1)
    y = positions[:, None] + 0.36 * np.array([-1, -1, 1, 1])
    bars = PolyCollection(list(np.stack([x, y], axis=2)), facecolors=colours, linewidths=0)
    sheet.ax.add_collection(bars, autolim=False)
    return bars


def by_sign(values: Floats) -> Sequence[str]:
    return [RED if value < 0 else BLUE for value in values]


def _share_below_zero(sheet: Sheet) -> float:
    low, high = sheet.ax.get_xlim()
    return -low / (high - low)


def _write(sheet: Sheet, x: float, y: float, text: str, side: int, size: float = SIZE) -> None:
    if sheet.row_size:
        sheet.ax.text(
            x,
            y,
            text,
            size=min(size, sheet.row_size),
            ha="left" if side > 0 else "right",
            va="center",
            transform=sheet.shifted(sheet.ax.transData, x=side * GAP),
        )
