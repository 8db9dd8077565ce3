"""Periods within headers, and within the names of files and sheets."""

import itertools
import re
import unicodedata
from collections.abc import Hashable, Sequence

from pcarank.support.writing import label_text

_YEAR = r"(?:1[89]|20|21)\d\d"
_WITHIN = (
    r"[-_ ./]?(?:[QHMS]\d\d?|\d\d?(?:[-./]\d\d?)?)"
    r"|年(?:第?[一二三四1-4]季度|\d\d?月(?:\d\d?日)?|[上下]半年)"
)
_PERIOD = rf"{_YEAR}(?:{_WITHIN})?"
_ONLY_A_YEAR = re.compile(
    rf"(?:[XYF]|YR|FY)?({_YEAR})(?:\.0)? ?(?:年度?末?|년|г\.?)?"
    r"(?: ?\[YR\d{4}\]| ?\(?\d\)|\*+| ?[epf])?",
    re.I,
)
_NAME_THEN_PERIOD = re.compile(rf"(.*?[^\d\s_.(-])[\s_.(-]*({_PERIOD})年?\)?")
_PERIOD_THEN_NAME = re.compile(rf"({_PERIOD})(?:年|[\s_.-])[\s_.-]*(.+)")
_NUMBERED_PERIOD = re.compile(r"(?i)(?:wave|round|period|year|t|q|第)[ _-]?\d+[期轮]?")


def period_named(header: Hashable) -> int | str | None:
    """`2023年` and `2023 [YR2023]` are 2023; a shorter period stays as it is written."""
    text = unicodedata.normalize("NFKC", label_text(header)).strip()
    if year := _ONLY_A_YEAR.fullmatch(text):
        return int(year[1])
    text = re.sub(r" ?\[\w+\]$", "", text)
    return text if re.fullmatch(_PERIOD, text) else None


def split_header(header: Hashable) -> tuple[str, int | str] | None:
    """`GDP_2019` and `2019年GDP` are GDP in 2019."""
    text = unicodedata.normalize("NFKC", label_text(header)).strip()
    if found := _NAME_THEN_PERIOD.fullmatch(text):
        name, period = found.groups()
    elif found := _PERIOD_THEN_NAME.fullmatch(text):
        period, name = found.groups()
    else:
        return None
    # As it was typed, where normalising did not move it.
    typed = label_text(header).strip()
    start = text.index(name)
    return typed[start : start + len(name)] if len(typed) == len(text) else name, period_named(
        period
    ) or period


def period_within(name: str) -> int | str | None:
    """The one period that a file's or sheet's name holds."""
    found = set(
        re.findall(rf"(?<!\d){_YEAR}(?:[-_ ]?[QHM]\d\d?|[-_.]?[01]\d|年\d\d?月)?(?!\d)", name)
    )
    if len(found) == 1:
        return period_named(found.pop())
    numbered = _NUMBERED_PERIOD.fullmatch(name)
    return numbered[0] if numbered else None


def periods_of_names(names: Sequence[str]) -> list[int | str | None]:
    """As `period_within`, of what the names do not share, since all may bear a year of issue."""
    alike = itertools.takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    shared = len(re.sub(r"[A-Za-z]*\d*$", "", "".join(letters[0] for letters in alike)))
    found = [period_within(name) for name in names]
    own = [period_within(name[shared:]) for name in names]
    return found if None not in found or None in own else own
