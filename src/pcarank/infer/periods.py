"""Where a panel's periods lie in time, however they are written."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pcarank.support.arrays import Floats
from pcarank.support.writing import label_text

_DATE_PATTERNS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y年%m月%d日", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"),
    *("%Y-%m", "%Y/%m", "%Y年%m月", "%b %Y", "%B %Y", "%b-%y", "%b-%Y", "%b", "%B"),
)
_DATED = r"\D{0,3}(?:19|20)\d\d(?:\D{1,3}\d\d?){0,2}\D?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
_PACKED_DATES = {6: "%Y%m", 8: "%Y%m%d"}
_CHINESE_NUMBERS = {
    word: str(number)
    for number, word in enumerate([*"一二三四五六七八九十", "十一", "十二"], start=1)
} | {"上半": "1", "下半": "2"}
_CHINESE_NUMBER = re.compile("|".join(sorted(_CHINESE_NUMBERS, key=len, reverse=True)))


def are_years(values: Floats) -> bool:
    return bool(len(values) and np.all((values >= 1900) & (values <= 2100) & (values % 1 == 0)))


def look_like_periods(labels: "pd.Index[Any]") -> bool:
    """Whether the labels, blanks aside, are dates or begin with a year."""
    if labels.dtype.kind == "M" or isinstance(labels, pd.PeriodIndex):
        return True
    distinct = labels.dropna().unique().tolist()
    return bool(distinct) and all(re.fullmatch(_DATED, label_text(label)) for label in distinct)


def times_of(periods: "pd.Index[Any]") -> Floats | None:
    """A number for each distinct period, on a scale of time; `None` if they do not show one."""
    if isinstance(periods, pd.CategoricalIndex):
        if periods.ordered:
            return np.asarray(periods.codes, dtype=np.float64)
        periods = periods.astype(periods.categories.dtype)
    if isinstance(periods, pd.PeriodIndex | pd.TimedeltaIndex):
        return np.asarray(periods.astype("int64"), dtype=np.float64)
    if (dates := _as_dates(periods)) is not None:
        if dates.is_month_start.all() or dates.is_month_end.all():
            months = np.asarray(12 * dates.year + dates.month, dtype=np.float64)
            if len(set(months)) == len(months):
                return months
        return np.asarray((dates - dates.min()) / pd.Timedelta(days=1))
    if periods.dtype.kind in "iuf":
        return periods.to_numpy(np.float64)
    keys = [_numbers_in(str(period)) for period in periods]
    if len(set(keys)) < len(keys):
        return None
    if all(len(key) == 1 for key in keys):
        return np.array([float(key[0]) for key in keys])
    places = {key: place for place, key in enumerate(sorted(keys))}
    return np.array([float(places[key]) for key in keys])


def _as_dates(periods: "pd.Index[Any]") -> pd.DatetimeIndex | None:
    """By the first pattern that fits every period."""
    if isinstance(periods, pd.DatetimeIndex):
        return periods
    patterns: tuple[str, ...] = _DATE_PATTERNS
    if periods.dtype.kind in "iuf":
        digits = len(f"{periods.min():.0f}")
        if digits not in _PACKED_DATES or (periods % 1 != 0).any():
            return None
        periods, patterns = periods.astype("int64"), (_PACKED_DATES[digits],)
    for pattern in patterns:
        dates = pd.to_datetime(periods.astype(str), format=pattern, errors="coerce")
        if len(dates) and not dates.hasnans:
            return dates
    return None


def _numbers_in(period: str) -> tuple[int, ...]:
    """A year first and a quarter or half last, as `Q4 2019` and `Q1-20` need."""
    period = _CHINESE_NUMBER.sub(lambda word: f" {_CHINESE_NUMBERS[word[0]]} ", period)
    found = re.findall(r"([QH]?)(\d+)", period.upper().removesuffix(".0"))
    found.sort(key=lambda part: (len(part[1]) != 4, bool(part[0])))
    return tuple(int(digits) for _, digits in found)
