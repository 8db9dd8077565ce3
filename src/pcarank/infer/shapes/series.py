"""Which label column names the indicators, and which the units."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pcarank.infer.aggregates import geography
from pcarank.infer.aggregates.names import Names
from pcarank.infer.headers import is_header_of
from pcarank.infer.orientation import with_units
from pcarank.infer.shapes.keys import Keys
from pcarank.infer.unit_names import are_chinese_places
from pcarank.support.arrays import Floats, Ints

_JUDGED_LABELS = 300
_CLEAR_LEAD = 0.2


def named_series(keys: Keys, columns: Sequence[int]) -> int | None:
    """By its header, or by units in its labels; of several, the one with the most indicators."""
    found = [p for p in columns if keys.is_headed(p, "series")]
    found = found or [p for p in columns if have_units(keys.levels(p))]
    if not found:
        return None
    most = max(found, key=keys.count)
    return by_name(keys, [p for p in columns if keys.are_alike(most, p)])


def series_by_size(keys: Keys, columns: Sequence[int], values: Floats) -> list[int]:
    """The one column whose levels set the size of the values, or else those that may."""
    places = [p for p in columns if keys.is_headed(p, "unit")] or [
        p for p in columns if are_places(keys.levels(p))
    ]
    others = [
        p for p in columns if not any(keys.are_alike(p, place) for place in places)
    ] or columns
    distinct = list(
        dict.fromkeys(by_name(keys, [q for q in others if keys.are_alike(p, q)]) for p in others)
    )
    sizes = log_sizes(values)
    shares = {p: explained(sizes, keys.codes(p)) for p in distinct}
    best, *rest = sorted(distinct, key=shares.__getitem__, reverse=True)
    # Units of very different sizes explain much too, but there are more of them.
    is_clear = all(
        shares[best] - shares[p] >= _CLEAR_LEAD and keys.count(best) <= 1.5 * keys.count(p)
        for p in rest
    )
    if is_clear and shares[best] >= _CLEAR_LEAD:
        return [best]
    return sorted(distinct, key=keys.count)


def best_unit(keys: Keys, columns: Sequence[int]) -> int | None:
    """The column with the most labels, among those headed or named as places if any is."""
    if not columns:
        return None
    headed = [p for p in columns if keys.is_headed(p, "unit")]
    if not headed and len({keys.count(p) for p in columns}) > 1:
        headed = [p for p in columns if are_places(keys.levels(p))]
    # Two towns may share a name, which their codes then show.
    coded = [p for p in columns if is_header_of("code", keys.table.names[p])]
    finer = [p for p in coded if any(keys.determine([p], q) for q in headed)]
    most = max([*headed, *finer] or columns, key=keys.count)
    return by_name(keys, [p for p in columns if keys.are_alike(most, p)])


def by_name(keys: Keys, alike: Sequence[int]) -> int:
    """Of columns that say the same, the one that says it in words."""

    alike = [p for p in alike if not keys.is_headed(p, "measure")] or alike

    def is_in_words(column: int) -> tuple[bool, bool]:
        text = "".join(map(str, keys.levels(column)[:_JUDGED_LABELS]))
        letters = [letter for letter in text if letter.isalpha()]
        return 2 * sum(not x.isupper() for x in letters) > len(text), 2 * len(letters) > len(text)

    return max(alike, key=is_in_words)


def have_units(labels: "pd.Index[Any] | Sequence[Any]") -> bool:
    texts = [label for label in labels[:_JUDGED_LABELS] if isinstance(label, str)]
    return 2 * len(with_units(texts)) > len(texts) > 0


def are_places(labels: "pd.Index[Any] | Sequence[Any]") -> bool:
    names = Names(labels[:_JUDGED_LABELS])
    if len(names.labels) < 3:
        return False
    return (
        are_chinese_places(names.labels)
        or geography.are_countries(names)
        or geography.share_of_regions(list(names.plain.values()), None) >= 0.7
    )


def log_sizes(values: Floats) -> Floats:
    """NaN for a zero or a missing value."""
    with np.errstate(divide="ignore"):
        sizes: Floats = np.log10(np.abs(values))
    sizes[np.isinf(sizes)] = np.nan
    return sizes


def explained(sizes: Floats, codes: Ints) -> float:
    """The share of the variance of rows × columns that lies between the rows' levels."""
    present = sizes == sizes
    if not present.any():
        return 0
    deviations = np.where(present, sizes - sizes[present].mean(), 0)
    counts = np.bincount(codes + 1, present.sum(axis=1))
    between = np.sum(np.bincount(codes + 1, deviations.sum(axis=1)) ** 2 / np.maximum(counts, 1))
    return float(between / max(np.sum(deviations**2), 1e-300))
