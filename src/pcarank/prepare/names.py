"""Finding the column that a user means, and telling from a header what a column is."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.messages.errors import DataError, suggestion
from pcarank.spec import Column
from pcarank.support.arrays import Ints

_SERIAL = re.compile(r"no|nr|num|#|s ?n|(serial|row)( no| number)?|obs|unnamed \d+|序[号列]?")
_CODE = re.compile(
    r"fips|zip|isbn|(hh|p|u|case|subj|stk|user|country|city|prov|zip|post|ad)(id|code|cd)"
    r"|((?!.*\bof\b).* )?(id|code)( ?\d| no| number)?|id .*|geoid|(?!.*\bof\b).+ no"
    r"|.*[^a-z ]id|.*(序号|编号|代码|编码|代号|学号|考号|工号|号码|证号|区划码|邮编)"
)
_RESPONDENT = re.compile(
    r"(respondent|participant|subject|student|patient|employee|household|firm|sample|case|roll)"
    r"( number)?|样本|样品"
)
_PERIOD = re.compile(
    r"years?|yr|fy|time|date|period|month|quarter|wave|年|年份|年度|时间|日期|时期|期间|月|月份|季度|年月"
)
_ENDS_IN_PERIOD = re.compile(
    r"(?!.*\bper\b)(.* )?f?(year|yr|date|period|time code)|.*(年份|年度|日期|时间|年月)"
)
_RANK = re.compile(r"((overall|final|total) )?rank(ing)?|(综合|总|最终)?(排名|名次|位次|排序)")
# A quick test on all headers at once: only those that pass it are looked at one by one.
_WORTH_A_LOOK = re.compile(
    r"id|code|cd|no|nr|num|#|s.?n|serial|row|obs|unnamed|fips|zip|isbn|year|yr|fy|time|date|period"
    r"|month|quarter|wave|rank|[^\x00-\x7f]"
)


class ColumnFinder:
    """Matches names as they are or, failing that, whatever their case, width or padding."""

    def __init__(self, columns: "pd.Index[Any]") -> None:
        self._columns = columns

    def find(self, name: Column, option: str) -> int:
        position = self.get(name)
        if position is None:
            hint = suggestion(name, self._names)
            raise DataError("errors.unknown_column", column=name, option=option, hint=hint)
        return position

    def find_all(self, names: Iterable[Column], option: str) -> list[int]:
        return [self.find(name, option) for name in names]

    def get(self, name: Column) -> int | None:
        if name in self._exact:
            return self._exact[name]
        matches = self._folded.get(folded(name), [])
        if len(matches) > 1:
            alike = [self._names[match] for match in matches]
            raise DataError("errors.ambiguous_column", column=name, matches=alike)
        return matches[0] if matches else None

    @cached_property
    def _names(self) -> list[Column]:
        return self._columns.tolist()

    @cached_property
    def _exact(self) -> dict[Column, int]:
        return {name: position for position, name in enumerate(self._names)}

    @cached_property
    def _folded(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self._names):
            positions.setdefault(folded(name), []).append(position)
        return positions


def spelled_alike(labels: "pd.Index[Any]") -> list[list[str]]:
    """Labels that differ only in case, width, padding, a final stop or a final 省 or 市."""
    groups: dict[str, list[str]] = {}
    for label in labels.tolist():
        if isinstance(label, str):
            groups.setdefault(folded(label).rstrip(".。省市"), []).append(label)
    return [group for group in groups.values() if len(group) > 1]


def suggestive_headers(names: list[Column]) -> Ints:
    """The positions of headers that may name an identifier, a period or a rank."""
    if not _WORTH_A_LOOK.search("\n".join(map(str, names)).lower()):
        return np.empty(0, dtype=np.intp)
    return np.flatnonzero([bool(_WORTH_A_LOOK.search(str(name).lower())) for name in names])


def is_serial_header(header: Column) -> bool:
    # Written so, these are nitric oxide and tin.
    return str(header).strip() not in ("NO", "Sn") and bool(_SERIAL.fullmatch(_words(header)))


def is_identifier_header(header: Column) -> bool:
    return is_serial_header(header) or bool(_CODE.fullmatch(_words(header)))


def is_respondent_header(header: Column) -> bool:
    """A header that names the rows if it stands first, but elsewhere may count them."""
    return header == "index" or bool(_RESPONDENT.fullmatch(_words(header)))


def is_rank_header(header: Column) -> bool:
    return bool(_RANK.fullmatch(_words(header)))


def is_period_header(header: Column) -> bool:
    return bool(_PERIOD.fullmatch(_words(header)))


def may_be_period_header(header: Column) -> bool:
    """Like "fiscal year", but also like "patents per year": the values must decide."""
    return is_period_header(header) or bool(_ENDS_IN_PERIOD.fullmatch(_words(header)))


def folded(name: Column) -> str:
    return "".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def _words(header: Column) -> str:
    """`countryCode` and `Country_Code` as `country code`."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", str(header)))
    return " ".join(re.findall(r"[^\W_]+|#", text.casefold()))
