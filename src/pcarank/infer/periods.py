"""Where a panel's periods lie in time, however they are written."""

import contextlib
import datetime
import itertools
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from pcarank.support.arrays import Floats
from pcarank.support.writing import label_text

_DATED = r"\D{0,3}(?:19|20)\d\d(?:\D{1,3}\d\d?){0,2}\D?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
_YEAR = r"(?:1[89]|20|21)\d\d"
_YEAR_WORD = r"(?<![A-Z])(?:[ACFS]?Y|YR|YEAR)(?![A-Z])|['’年]"
_PARTS_OF_A_YEAR = {
    2: r"\b(?:H|HY|HALF|S|SEM\w*)\b|半",
    4: r"\b(?:F?Q|QTR|QUART\w*|TRIM\w*)\b|季|분기",
    12: r"\b(?:M|MONTH)\b|月",
    53: r"\b(?:[CK]?W|WK|WEEK)\b|[周週]",
}
_USUAL_DATES = (
    *("%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%m %y", "%Y%m%d"),
    *("%Y %b %d", "%b %d %Y", "%d %b %Y", "%b %d %y", "%d %b %y", "%b %Y", "%Y %b", "%b %y", "%b"),
    *("%Y 年 %m 月 %d 日", "%y 年 %m 月 %d 日", "%m 月 %d 日"),
)
_RARE_DATES = ("%y %m %d", "%y %m", "%y %b", "%m %d", "%d %m", "%b %d", "%d %b")
_CLOCKS = ("", " %H %M", " %H %M %S", " %I %M %p", " %I %M %S %p")
_MOST_PACKED_DATES = 50_000
"""More numbers than this are not days written as 20191231, and need no look at their digits."""
_LONG_MONTH = re.compile(
    r"\b(JAN|FEB|MAR|APR|JUN|JUL|AUG|SEP|OCT|NOV|DEC)"
    r"(?:R?UARY|CH|IL|E|Y|UST|T|T?EMBER|OBER)(?![A-Z])"
)
_CHINESE_DIGITS = str.maketrans("〇○零一二两三四五六七八九", "0001223456789")
_CHINESE_POWERS = {"": 1, "十": 10, "百": 100, "千": 1000}
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10}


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
    if len(periods) < 2:
        return np.zeros(len(periods))
    if isinstance(periods, pd.PeriodIndex | pd.TimedeltaIndex):
        return np.asarray(periods.astype("int64"), dtype=np.float64)
    if isinstance(periods, pd.DatetimeIndex):
        return _of_dates(periods)
    if periods.dtype.kind in "iuf" and len(periods) > _MOST_PACKED_DATES:
        return periods.to_numpy(np.float64)
    labels = [_with_digits(label_text(period)) for period in periods]
    if _all_match(r"\d\d?:\d\d.*", labels):
        labels = [f"2000/1/1 {label}" for label in labels]
    elif _all_match(r"[(\[][^,]+, .+[)\]]", labels):
        # An interval, as pandas writes it, lies where it starts.
        labels = [label[1:].partition(",")[0] for label in labels]
    if readings := _as_dates(labels):
        return _most_regular(readings)
    is_numeric = periods.dtype.kind in "iuf" or _all_match(r"[-+]?\d+(\.\d+)?", labels)
    times = _of_numbers(labels) if is_numeric else _of_names(_without_spans(labels))
    return times if times is not None and _are_distinct(times) else None


def _all_match(pattern: str, labels: list[str]) -> bool:
    return all(map(re.compile(pattern).fullmatch, labels))


def _are_distinct(times: Floats) -> bool:
    return bool(np.isfinite(times).all()) and len(np.unique(times)) == len(times)


def _with_digits(label: str) -> str:
    """In capitals, with Chinese and Roman numerals and ordinals as plain numbers."""
    label = unicodedata.normalize("NFKC", label).upper().strip()
    if not label.isascii():
        label = label.translate(str.maketrans("号년월일", "日年月日"))
        label = label.replace("上半", " 1半").replace("下半", " 2半")
        label = re.sub(
            "[〇○零一二两三四五六七八九十百千万]+", lambda n: f" {_chinese(n[0])}", label
        )
    label = re.sub(r"\bQ?(?=[IVX])(X{0,3}(?:IX|IV|V?I{0,3}))(?!\w)", _roman, label)
    return _LONG_MONTH.sub(r"\1", re.sub(r"(?<=\d)(?:ST|ND|RD|TH)\b", "", label)).strip()


def _chinese(numeral: str) -> str:
    """Years are spelled digit by digit, and other numbers by powers of ten."""
    if (digits := numeral.translate(_CHINESE_DIGITS)).isdigit():
        return digits
    total = 0
    for group in digits.split("万", 1):
        terms = re.findall(r"(?=.)0*(\d?)([十百千]?)", group)
        total = total * 10_000 + sum(
            int(digit or bool(power)) * _CHINESE_POWERS[power] for digit, power in terms
        )
    return str(total)


def _roman(numeral: re.Match[str]) -> str:
    values = [_ROMAN_DIGITS[letter] for letter in numeral[1]]
    total = sum(-a if a < b else a for a, b in itertools.pairwise([*values, 0]))
    return numeral[0].removesuffix(numeral[1]) + str(total)


def _as_dates(labels: list[str]) -> list[tuple[Floats, int]]:
    """The times by each pattern that fits every label, with a handicap of 2 for a rare one."""
    if re.match(r"\d{4}-\d\d-\d\d", labels[0]):
        dates = pd.to_datetime(labels, format="ISO8601", utc=True, errors="coerce")
        if not dates.hasnans and dates.is_unique:
            return [(_of_dates(dates), 1)]
    # The separators say little, so only the fields are matched.
    fields = [" ".join(re.findall(r"\d+|[^\W\d_]+", label)) for label in labels]
    readings = []
    for day, clock in itertools.product((*_USUAL_DATES, *_RARE_DATES), _CLOCKS):
        if (day + clock).count(" ") != fields[0].count(" ") or bool(clock) != (":" in labels[0]):
            continue
        if day == "%Y%m%d" and not _all_match(rf"{_YEAR}\d{{4}}( .*)?", fields):
            continue
        if re.search("^%[md] %[mdy]$|^%y %m$", day) and _all_match(r"\d+\.\d+", labels):
            continue
        if (parsed := _parsed(fields, day + clock)) is not None:
            is_rare = day in _RARE_DATES or (day.startswith("%m %d") and "." in labels[0])
            times = _of_dates(parsed)
            readings.append(
                (_across_if_consecutive(times, 12) if day == "%b" else times, 1 + is_rare)
            )
    return readings


def _parsed(fields: list[str], pattern: str) -> pd.DatetimeIndex | None:
    if "%y" not in pattern.lower():
        # In a leap year, so that every day exists.
        fields, pattern = [f"2000 {field}" for field in fields], f"%Y {pattern}"
    try:
        dates = pd.to_datetime(fields, format=pattern)
    except ValueError:
        return None
    if dates.hasnans or not dates.is_unique:
        return None
    if "%y" in pattern:
        years = dates.year.to_numpy(np.float64)
        return dates.where(_across(years, 100) == years, dates - pd.DateOffset(years=100))
    return dates


def _of_dates(dates: pd.DatetimeIndex) -> Floats:
    """In months where the dates stand for months, which then count as equally long."""
    months = np.asarray(12 * dates.year + dates.month, dtype=np.float64)
    if _are_distinct(months) and (dates.day.nunique() == 1 or dates.is_month_end.all()):
        return months
    return np.asarray((dates - dates.min()) / pd.Timedelta(seconds=1))


def _most_regular(readings: list[tuple[Floats, int]]) -> Floats | None:
    """The reading that fits the shortest even grid, unless one in another order is as good."""
    if len(readings) == 1:
        return readings[0][0]
    steps = [np.diff(np.sort(times)).astype(np.int64) for times, _ in readings]
    lengths = np.array([step.sum() / max(np.gcd.reduce(step), 1) for step in steps])
    lengths *= [handicap for _, handicap in readings]
    best = readings[lengths.argmin()][0]
    close = itertools.compress(readings, lengths < 1.5 * lengths.min())
    return best if all((times.argsort() == best.argsort()).all() for times, _ in close) else None


def _across(values: Floats, cycle: int) -> Floats:
    """Values that start again after `cycle`, as two-digit years do, cut at their widest gap."""
    ordered = np.unique(values)
    gaps = np.diff(ordered, prepend=ordered[-1] - cycle)
    widest = gaps.argmax()
    return values - cycle * (values >= ordered[widest]) if widest else values


def _across_if_consecutive(values: Floats, cycle: int) -> Floats:
    joined = _across(values, cycle)
    return joined if len(values) > 2 and np.ptp(joined) == len(values) - 1 else values


def _of_numbers(labels: list[str]) -> Floats:
    """Plain numbers, or a year with its part, as in 20193, 201911 and 2019.3."""
    values = np.array(labels, np.float64)
    if _all_match(rf"{_YEAR}\.(0?[1-9]|1[012])", labels):
        if any(".0" in label for label in labels):
            # As a number, October has lost its zero.
            labels = [label.ljust(7, "0") for label in labels]
        times = _of_names(labels)
    elif _all_match(rf"{_YEAR}[1-4]", labels) or _all_match(rf"{_YEAR}(?!00)[0-5]\d", labels):
        times = _of_names(_without_spans([f"{label[:4]}-{label[4:]}" for label in labels]))
    elif _all_match(r"\d\d", labels) and any(label[0] == "0" for label in labels):
        times = _across(values, 100)
    else:
        times = _across_if_consecutive(values, 100) if _all_match(r"\d\d?", labels) else None
    return values if times is None else times


def _without_spans(labels: list[str]) -> list[str]:
    """Spans of years, such as 2015/16 and 2010-2014, as their first year."""
    pattern = re.compile(rf"(?<!\d)({_YEAR}|\d\d) ?[-/–—~至] ?({_YEAR}|\d\d)(?!\d)")
    spans = list(filter(None, map(pattern.search, labels)))
    lengths = {(int(span[2]) - int(span[1])) % 100 for span in spans}
    are_whole = all(len(span[1]) == len(span[2]) == 4 for span in spans)
    if len(spans) < len(labels) or not (are_whole or (len(lengths) == 1 and max(lengths) <= 10)):
        return labels
    return [pattern.sub(r" FY\1", label, count=1) for label in labels]


def _of_names(labels: list[str]) -> Floats | None:
    """By their numbers. Other than beside a year, these count alike only among the same words."""
    numbers = [re.findall(r"\d+", label) for label in labels]
    if len({len(found) for found in numbers}) > 1 or not numbers[0]:
        return None
    wordings = {" ".join(re.findall(r"[^\W\d_]+", label)) for label in labels}
    are_alike = len({wording.removesuffix("S") for wording in wordings}) == 1
    if len(numbers[0]) == 1:
        digits = [found[0] for found in numbers]
        values = np.array(digits, np.float64)
        if _all_match(_YEAR, digits):
            return values
        if _all_match(r"\d\d", digits) and all(re.search(_YEAR_WORD, label) for label in labels):
            return _across(values, 100)
        # A hyphen in every label is no minus sign.
        signed = np.array([bool(re.search(r"[-−]\d", label)) for label in labels])
        return np.where(signed & ~signed.all(), -values, values) if are_alike else None
    if len(numbers[0]) == 2:
        parts = {
            next((n for n, unit in _PARTS_OF_A_YEAR.items() if re.search(unit, w)), None)
            for w in wordings
        }
        if len(parts) > 1:
            return None
        pairs = [_year_first(label, *found) for label, found in zip(labels, numbers, strict=True)]
        years, count = [year for year, _ in pairs], parts.pop()
        if (count and _all_match(r"\d\d", years)) or (
            (count or are_alike) and _all_match(_YEAR, years)
        ):
            return _within_years(pairs, count)
    if not are_alike or len(max(wordings).split()) < len(numbers[0]) or len(numbers[0][-1]) == 4:
        return None
    # Each number has its word, as in "Wave 2, day 3", but how long each lasts is unknown.
    keys = np.array(numbers, np.float64)
    return np.unique(keys, axis=0, return_inverse=True)[1].ravel().astype(np.float64)


def _year_first(label: str, first: str, second: str) -> tuple[str, str]:
    is_last = len(second) > len(first) or (len(second) == len(first) and label[0] in "QHMW")
    return (second, first) if is_last else (first, second)


def _within_years(pairs: list[tuple[str, str]], count: int | None) -> Floats | None:
    """Years that have `count` parts each or, if that is not said, as few as will do."""
    years, parts = np.array(pairs, np.float64).T
    if years.max() < 100:
        years = 2000 + _across(years, 100) - 100 * (years.min() > 68)
    if count is None:
        least = 12 if any(part[0] == "0" for _, part in pairs) else 2
        count = next((n for n in (2, 4, 12, 13, 53) if n >= max(least, parts.max())), 366)
    if parts.max() > count:
        return None
    if count == 53:
        # Weeks that are not ISO's are counted as 53 to a year.
        with contextlib.suppress(ValueError):
            weeks = zip(map(int, years), map(int, parts), strict=True)
            mondays = [datetime.date.fromisocalendar(year, week, 1) for year, week in weeks]
            return np.array([monday.toordinal() for monday in mondays], np.float64)
    return np.asarray(count * years + parts)
