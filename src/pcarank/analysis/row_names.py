"""The names of rows that are labelled by codes, as firms are by their tickers."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pcarank.load import Dataset, Kind
from pcarank.support.writing import label_text

_CODE = re.compile(r"[A-Za-z]{0,3}[-_.]?\d[\w./-]*|[A-Z][A-Z.]{0,5}", re.ASCII)
_NAME_HEADER = re.compile("name|nme|简称|名称|姓名|名字", re.IGNORECASE)
_SAMPLED, _LONGEST_USUAL = 200, 60


def names_of_codes(dataset: Dataset) -> "pd.Series[Any] | None":
    """By code, from a column of text that tells nearly all codes apart. A unit that was renamed
    has its latest name."""
    table, roles, panel = dataset.table, dataset.roles, dataset.panel
    others = [
        position
        for position in sorted(roles.unused)
        if table.kinds[position] == Kind.TEXT and position not in (dataset.time, roles.group)
    ]
    if not others or not roles.is_named or not _are_codes(codes := table.labels(roles.id)):
        return None
    if panel is None and not codes.dropna().is_unique:
        return None
    rows = np.arange(len(codes)) if panel is None else np.argsort(panel.period_of, kind="stable")
    has_header = {p: bool(_NAME_HEADER.search(str(table.names[p]))) for p in others}
    for position in sorted(others, key=lambda p: not has_header[p]):
        names = pd.Series(table.labels(position).take(rows).array, codes.take(rows)).dropna()
        names = names[~names.index.duplicated(keep="last") & names.index.notna()]
        if (
            names.nunique() > (0.5 if has_header[position] else 0.9) * codes.nunique()
            and (has_header[position] or not _are_codes(pd.Index(names)))
            and names.iloc[:_SAMPLED].map(label_text).str.len().median() <= _LONGEST_USUAL
        ):
            return names.rename(table.names[position])
    return None


def _are_codes(labels: "pd.Index[Any]") -> bool:
    sample = labels[:: max(1, len(labels) // _SAMPLED)].dropna()
    return sum(bool(_CODE.fullmatch(label_text(label))) for label in sample) > 0.8 * len(sample)
