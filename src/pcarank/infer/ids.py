"""Choosing the column that names the rows."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pcarank.infer.headers import header_words, is_header_of, is_identifier_header
from pcarank.infer.label_values import run_on
from pcarank.infer.sample import FIRST_ROWS, Sample
from pcarank.infer.words import pattern
from pcarank.support.strings import distinct_of
from pcarank.table.table import Table


def best_id(
    sample: Sample, unused: Mapping[int, str], periods: Sequence[int], spare_periods: Sequence[int]
) -> int | None:
    """The text column with most distinct values, else a code, else periods that do not repeat."""
    table = sample.table
    text = sorted(p for p, why in unused.items() if why == "text" and p not in periods)
    # A column of occasional remarks names nothing.
    text = [p for p in text if 2 * np.count_nonzero(sample.labels(p).isna()) <= len(sample.rows)]
    # Nor does a value that is written with its interval, as in `48.0 [46.7-49.6]`.
    text = [p for p in text if not _is_values_header(table.names[p])] or text
    codes = [p for p, why in unused.items() if why == "identifier"]
    codes.sort(key=lambda p: (is_header_of("serial", table.names[p]) or _is_serial(sample, p), p))
    best = _most_distinct(table, text)
    index = sample.labels(None)
    if index.dtype.kind == "O" or index.name is not None:
        names_as_many = best is not None and table.distinct(best) >= len(
            distinct_of(table.labels(None))
        )
        return best if names_as_many else None
    if best is None:
        unrepeated = (p for p in spare_periods if table.distinct(p) > table.n_rows // 2)
        return codes[0] if codes else next(unrepeated, None)
    if periods:
        coded = [*codes, *(p for p in text if is_identifier_header(table.names[p]))]
        if (
            key := next((p for p in coded if _keys_better(table, p, best, periods[0])), None)
        ) is not None:
            return key
    return codes[0] if codes and _names_better(table, codes[0], best, bool(periods)) else best


def _is_values_header(header: object) -> bool:
    return bool(pattern("shapes.values").fullmatch(header_words(str(header))))


def _is_serial(sample: Sample, position: int) -> bool:
    values = sample.column(position)[:FIRST_ROWS]
    return run_on(values) and values[0] <= 1


def _most_distinct(table: Table, positions: list[int]) -> int | None:
    if len(positions) == 1:
        return positions[0]
    best, most = None, 0
    for position in positions:
        if most < table.n_rows and (distinct := table.distinct(position)) > most:
            best, most = position, distinct
    return best


def _names_better(table: Table, code: int, text: int, has_periods: bool) -> bool:
    """Whether the text is only a group, such as sex or industry, of what the code names."""
    groups = table.distinct(text)
    if groups > table.n_rows // 2:
        return False
    named = table.distinct(code)
    # A panel's units repeat, so there a code that never repeats only numbers the rows.
    return named > groups and not (has_periods and named == table.n_rows)


def _keys_better(table: Table, code: int, name: int, time: int) -> bool:
    """Whether a panel's units have codes, and some of them changed or share their names."""
    coded, named = table.distinct(code), table.distinct(name)
    if code == name or coded == named or 2 * coded < named or 3 * coded > 2 * table.n_rows:
        return False
    units, periods = table.labels(code), table.labels(time)
    return not units.hasnans and pd.MultiIndex.from_arrays([units, periods]).is_unique
