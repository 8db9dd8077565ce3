"""Which rows, indicators and components a figure shows, from its options."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis import Analysis
from pcarank.messages.errors import DataError, suggestion
from pcarank.plots.lettering import SMALL, all_fitted, width_of
from pcarank.plots.sheet import Sheet
from pcarank.spec.checks import whole_number
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.support.writing import label_text

MOST_NAMED = 100
_ENDS_ON_A_SHORT_PAGE = 10
_MOST_SEARCHED_FOR_A_HINT = 5000


@dataclass(frozen=True)
class Picked:
    """Rows of a table that is in the ranking's order."""

    positions: Ints
    units: list[str]
    ranks: list[int]
    remark: str
    """On the period, and on the rows that are left out."""
    cut: int | None
    """How many rows come before those left out of the middle."""

    def names(self, sheet: Sheet, width: float, form: str = "ranked_name") -> list[str]:
        """Each name with its rank, which stays whole when the name is cut to fit."""
        room = width - width_of(sheet.say(form, name="", rank=max(self.ranks)), SMALL)
        units = all_fitted(self.units, max(room, 30), SMALL)
        return [sheet.say(form, name=u, rank=r) for u, r in zip(units, self.ranks, strict=True)]

    def name_rows(self, sheet: Sheet, pitch: float = 13) -> Ints:
        """Name the rows on the y axis, with a break where some are left out, and give their y."""
        names, y = self.names(sheet, sheet.name_width), np.arange(len(self.positions))
        if self.cut is not None:
            names.insert(self.cut, "…")
            y[self.cut :] += 1
        sheet.name_rows(names, pitch)
        return y


@dataclass(frozen=True)
class RowChoice:
    """The options that every figure of ranked rows takes."""

    rows: Any = None
    top: int | None = None
    bottom: int | None = None
    period: Any = None

    def pick(
        self, sheet: Sheet, table: pd.DataFrame, analysis: Analysis, all_up_to: int, ends: int
    ) -> Picked:
        """By default all rows of the last period or, if they are too many, those at both ends."""
        ranked, period = self._in_period(table, analysis)
        cut = None
        if self.rows is not None:
            if self.top is not None or self.bottom is not None:
                raise DataError("figures.rows_or_ends")
            positions = find_rows(self.rows, table.index[ranked], analysis.time is not None)
        else:
            top, bottom = how_many("top", self.top, 0, 0), how_many("bottom", self.bottom, 0, 0)
            if not top and not bottom:
                fits = len(ranked) <= min(all_up_to, sheet.row_capacity)
                ends = min(ends, _ENDS_ON_A_SHORT_PAGE) if sheet.is_short else ends
                top = bottom = len(ranked) if fits else min(ends, (sheet.row_capacity - 1) // 2)
            positions = at_ends(len(ranked), top, bottom)
            cut = top if top and bottom and len(positions) < len(ranked) else None
        check_count(len(positions))
        shown = table.iloc[ranked[positions]]
        units = shown.index if period is None else shown.index.get_level_values(0)
        remarks = [] if period is None else [sheet.say("in_period", period=shown_label(period))]
        if len(positions) < len(ranked):
            total = len(ranked) if period is not None else int(analysis.scores.count())
            remarks.append(sheet.say("some_rows", shown=len(positions), total=total))
        remark = sheet.say("separator").join(remarks)
        names = unit_names(analysis, units)
        return Picked(ranked[positions], names, shown["rank"].tolist(), remark, cut)

    def positions_in_period(self, table: pd.DataFrame, analysis: Analysis) -> Ints:
        return self._in_period(table, analysis)[0]

    def _in_period(self, table: pd.DataFrame, analysis: Analysis) -> tuple[Ints, Any]:
        ranked = np.arange(table["rank"].count())
        if analysis.time is None:
            if self.period is not None:
                raise DataError("errors.no_panel")
            return ranked, None
        periods = table.index.get_level_values(-1)[ranked]
        if self.period is None:
            return ranked[periods == periods[-1]], periods[-1]
        known = periods.unique()
        names = [shown_label(period) for period in known]
        if (name := shown_label(self.period)) not in names:
            raise DataError("figures.unknown_period", period=name, hint=suggestion(name, names))
        return ranked[periods == known[names.index(name)]], self.period


def at_ends(count: int, top: int, bottom: int) -> Ints:
    return np.union1d(np.arange(min(top, count)), np.arange(max(count - bottom, 0), count))


def find_rows(wanted: Any, index: "pd.Index[Any]", is_panel: bool = False) -> Ints:
    """The positions, ascending, of the rows with these labels; 7 also finds "7"."""
    labels = index.get_level_values(0) if is_panel else index
    texts, found = labels.astype(str), np.zeros(len(labels), dtype=bool)
    for label in _listed("rows", wanted):
        matches: Bools = np.asarray(texts == str(label))
        if not matches.any():
            hint = suggestion(label, texts[:_MOST_SEARCHED_FOR_A_HINT].unique().tolist())
            raise DataError("figures.unknown_row", row=str(label), hint=hint)
        found |= matches
    return np.flatnonzero(found)


def find_components(wanted: Any, names: Sequence[str]) -> list[int]:
    """The positions of components given by number, from 1, or by name."""
    known = {key: at for at, name in enumerate(names) for key in (str(at + 1), name)}
    typed = map(str, _listed("components", wanted))
    keys = [key if key in known else key.upper() for key in typed]
    for key in keys:
        if key not in known:
            raise DataError("figures.unknown_component", component=key, known=list(names))
    return list(dict.fromkeys(known[key] for key in keys))


def heaviest(sheet: Sheet, sizes: Floats, top: int | None, most: int) -> tuple[Ints, str]:
    """The positions, ascending, of the largest in absolute value, and a remark if some are not."""
    most = min(most, sheet.row_capacity)
    if sheet.is_short and len(sizes) > most:
        most = min(most, 2 * _ENDS_ON_A_SHORT_PAGE)
    shown = np.sort(largest(np.abs(sizes), how_many("top", top, most)))
    if len(shown) == len(sizes):
        return shown, ""
    return shown, sheet.say("heaviest_indicators", shown=len(shown), total=len(sizes))


def largest(values: Floats, count: int) -> Ints:
    """The positions of the largest values, in descending order."""
    some = np.arange(len(values))
    if 0 < count < len(values):
        some = np.sort(np.argpartition(values, -count)[-count:])
    return some[np.argsort(-values[some], kind="stable")][:count]


def how_many(option: str, value: int | None, default: int, least: int = 1) -> int:
    if value is None:
        return default
    return check_count(whole_number(option, value, least))


def shown_label(label: object) -> str:
    return label_text(label, blank="–")


def unit_names(analysis: Analysis, labels: "pd.Index[Any]") -> list[str]:
    """Of units, or of units in periods. A code has its name before it."""
    texts = [shown_label(label) for label in labels]
    if (named := analysis.row_names) is None:
        return texts
    names = named.reindex(labels.get_level_values(0))
    return [f"{label_text(name)} {text}".lstrip() for name, text in zip(names, texts, strict=True)]


def check_count(count: int, limit: int = MOST_NAMED) -> int:
    if count > limit:
        raise DataError("figures.too_many", count=count, limit=limit)
    return count


def _listed(option: str, wanted: Any) -> list[Any]:
    listed = [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else [*wanted]
    if not listed:
        raise DataError("figures.empty_option", option=option)
    check_count(len(listed))
    return listed
