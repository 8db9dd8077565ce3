"""The groups that rows belong to: by a column, or China's provinces by region."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pcarank.infer.roles import Roles
from pcarank.infer.words import as_words, pattern, words
from pcarank.messages.errors import DataError
from pcarank.spec.names import folded
from pcarank.support.arrays import Ints
from pcarank.support.writing import label_text
from pcarank.table.table import Table

_REGIONS = {"east": "东部", "central": "中部", "west": "西部", "northeast": "东北"}
_MOST_SPELLINGS = 500


def groups_in(table: Table, position: int) -> "tuple[Ints, pd.Index[Any]]":
    """Labels that differ only in case, width or spaces are one group."""
    codes, labels = table.factorize(position)
    keys = pd.Index([folded(label_text(label)) or None for label in labels.tolist()], dtype=object)
    merged, distinct = keys.factorize()
    firsts = pd.Series(merged).drop_duplicates()
    return np.append(merged, -1)[codes], labels[firsts.index[firsts >= 0]][: len(distinct)]


def chinese_regions(table: Table, roles: Roles) -> "tuple[Ints, pd.Index[Any]]":
    """By the first column of labels that names provinces, which need not be the id."""
    unknown: list[Any] = []
    for position in dict.fromkeys([roles.id, *roles.label_columns]):
        if position is not None and table.distinct(position) > _MOST_SPELLINGS:
            continue
        codes, labels = table.factorize(position)
        regions = np.array(
            [_region_of().get(_plain(label), -1) for label in labels[:_MOST_SPELLINGS]]
        )
        is_numbered = labels.dtype.kind in "iuf" and position != roles.id
        if (
            len(labels) <= _MOST_SPELLINGS
            and not is_numbered
            and 2 * (regions >= 0).sum() > len(labels)
        ):
            if not (strays := labels[regions < 0].tolist()) or all(map(_has_no_region, strays)):
                return np.append(regions, -1)[codes], pd.Index([*_REGIONS.values()], name="区域")
            unknown = unknown or strays
    if unknown:
        raise DataError("steps.unknown_provinces", labels=unknown)
    raise DataError("steps.no_provinces")


def _plain(label: object) -> str:
    text = as_words(label_text(label)).replace(" ", "")
    return pattern("provinces.endings").sub("", text)


def _has_no_region(label: object) -> bool:
    return _plain(label) in words("provinces.others")


@cache
def _region_of() -> dict[str, int]:
    return {
        name: number
        for number, region in enumerate(_REGIONS)
        for spellings in words(f"provinces.{region}")
        for name in spellings.split()
    }
