"""Telling which labels, in the parts of a table, name one unit."""

import re
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pcarank.infer.words import words
from pcarank.spec.names import folded
from pcarank.support.arrays import Ints
from pcarank.support.writing import label_text


class Listed(NamedTuple):
    """The distinct units of one part."""

    names: Sequence[Hashable]
    codes: Sequence[Hashable | None] | None = None


class Matched(NamedTuple):
    names: list[Hashable]
    """Of each unit, as it was first written."""
    numbers: list[Ints]
    """For each part, the unit of each of its names."""
    variants: list[list[Hashable]]
    """The spellings of each unit that has several."""


def are_chinese_places(labels: Sequence[str]) -> bool:
    found = sum(
        x in _provinces() or _stem(x) != x or (len(x) == 2 and x[1] in "省市区县") for x in labels
    )
    return 3 * found >= 2 * len(labels)


def match_units(parts: Sequence[Listed], within_parts: bool = False) -> Matched:
    """By code where two parts share a system of codes, and else by name. Never by resemblance.

    Two names of one part are different units, unless `within_parts`.
    """
    keys = _name_keys([part.names for part in parts], within_parts)
    by_name: dict[Hashable, int] = {}
    by_code: dict[Hashable, int] = {}
    code_of: dict[int, Hashable] = {}
    spellings: list[dict[Hashable, None]] = []
    numbers = []
    for part, own_keys in zip(parts, keys, strict=True):
        codes = [None if c is None else _plain(c) for c in part.codes or [None] * len(part.names)]
        known = [
            (code, code_of.get(by_name.get(key, -1)))
            for key, code in zip(own_keys, codes, strict=True)
        ]
        agree = [code == other for code, other in known if None not in (code, other)]
        if 5 * sum(agree) < 4 * len(agree):
            codes = [None] * len(codes)
        own = []
        for name, key, code in zip(part.names, own_keys, codes, strict=True):
            # A part may have only the code, or only what others have as their code.
            unit = by_code.get(
                code, by_name.get(code) if code not in by_code and code is not None else None
            )
            if unit is None:
                unit = by_name.get(key, by_code.get(key))
                if unit is not None and code is not None and code_of.get(unit, code) != code:
                    unit = None
            if unit is None:
                unit = len(spellings)
                spellings.append({})
            spellings[unit][name] = None
            by_name.setdefault(key, unit)
            if code is not None:
                by_code[code], code_of[unit] = unit, code
            own.append(unit)
        numbers.append(np.array(own, np.intp))
    variants = [list(names) for names in spellings if len(names) > 1]
    return Matched([next(iter(names)) for names in spellings], numbers, variants)


def _name_keys(parts: Sequence[Sequence[Hashable]], within_parts: bool) -> list[list[Hashable]]:
    """The same key for each way of writing a name: 北京 has that of 北京市."""
    plain = {name: _plain(name) for names in parts for name in names}
    full: dict[str, set[str]] = {}
    for text in plain.values():
        if not text.isascii() and _stem(text) != text:
            full.setdefault(_stem(text), set()).add(text)
    keys: list[list[Hashable]] = []
    for names in parts:
        own = [plain[name] for name in names]
        if len(set(own)) < len(own) and not within_parts:
            own = list(map(label_text, names))
        beside = set() if within_parts else set(own)
        are_provinces = bool(full) and 2 * sum(_stem(text) in _provinces() for text in own) > len(
            own
        )
        keys.append([_in_full(text, full.get(text, set()) - beside, are_provinces) for text in own])
    return keys


def _in_full(name: str, candidates: set[str], is_among_provinces: bool) -> str:
    if name in _provinces() and is_among_provinces:
        # Among provinces 吉林 is 吉林省, and never 吉林市.
        candidates = {text for text in candidates if text[-1] == _provinces()[name][-1]}
    return candidates.pop() if len(candidates) == 1 else name


def _plain(label: Hashable) -> str:
    text = folded(label_text(label))
    if text.isdecimal():
        return text.lstrip("0")
    # 广西自治区 and 广西壮族自治区.
    return _provinces().get(_stem(text), text) if text.endswith("自治区") else text


def _stem(name: str) -> str:
    found = _ending().fullmatch(name)
    return found[1] if found else name


@cache
def _ending() -> re.Pattern[str]:
    return re.compile(rf"(.{{2,}}?)(?:{'|'.join(words('shapes.place_endings'))})")


@cache
def _provinces() -> dict[str, str]:
    return {_stem(name): name for name in words("shapes.provinces")}
