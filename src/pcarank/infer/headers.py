"""Telling from a header what a column is."""

import re
import unicodedata

import numpy as np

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


def _words(header: Column) -> str:
    """`countryCode` and `Country_Code` as `country code`."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", str(header)))
    return " ".join(re.findall(r"[^\W_]+|#", text.casefold()))
