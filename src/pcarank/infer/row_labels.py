"""From the labels in `drop_rows` and `keep_rows` to rows, and back."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.infer.roles import Roles
from pcarank.messages.errors import DataError, suggestion
from pcarank.spec.names import folded
from pcarank.support.arrays import Ints
from pcarank.support.writing import label_text, written
from pcarank.table.table import Table

_NO_ROWS: Ints = np.empty(0, np.intp)
_LABELS_SUGGESTED_FROM = 5000


def is_row_number(label: object) -> bool:
    return isinstance(label, str) and bool(re.fullmatch(r"#\d{1,18}", label))


class RowFinder:
    """A label means its rows in the id column or, failing that, in the first other label column.

    `#12` is the twelfth row of data, for a row that no label singles out.
    """

    def __init__(self, table: Table, roles: Roles) -> None:
        self._table, self._roles = table, roles
        self._columns: dict[int | None, _Labels] = {}

    def find_all(self, labels: Iterable[Hashable], option: str | None) -> set[int]:
        """Without an `option` to blame, a label that is not there is passed over."""
        found: set[int] = set()
        for label in (part for typed in labels for part in self._separated(typed)):
            found.update((rows := self._rows(label)).tolist())
            if option is not None and not len(rows):
                known = (
                    self._table.labels(self._roles.id)[:_LABELS_SUGGESTED_FROM].dropna().unique()
                )
                hint = suggestion(label, known.tolist())
                raise DataError("errors.unknown_row", label=label, option=option, hint=hint)
        return found

    def find_in_id(self, labels: Sequence[Hashable]) -> set[int]:
        column = (
            _Labels(self._table.labels(self._roles.id)) if labels and self._roles.is_named else None
        )
        return {row for label in labels if column for row in column.rows(label).tolist()}

    def labels_of(self, chosen: set[int]) -> list[Hashable]:
        """The fewest labels that stand for just these rows."""
        labels: list[Hashable] = []
        left, rows = set(chosen), np.array(sorted(chosen))
        cells = [self._table.labels(position, rows).tolist() for position in self._positions]
        for row, *own in zip(rows.tolist(), *cells, strict=True):
            if row in left:
                texts = [cell if type(cell) is int else label_text(cell) for cell in own]
                # A name says more than a code.
                texts.sort(key=lambda text: bool(re.search(r"\d{3}", str(text))))
                exact = (t for t in texts if t != "" and chosen.issuperset(self._rows(t).tolist()))
                labels.append(next(exact, f"#{row + 1}"))
                left -= set(self._rows(labels[-1]).tolist())
        return labels

    @cached_property
    def _positions(self) -> list[int | None]:
        roles, has_index = self._roles, self._table.labels(None, _NO_ROWS).dtype.kind not in "iu"
        first = [roles.id] if roles.id is not None or has_index or roles.is_named else []
        return [*first, *(p for p in roles.label_columns if p != roles.id)]

    def _separated(self, typed: Hashable) -> list[Hashable]:
        """Commas separate labels, unless a label has them."""
        if not isinstance(typed, str) or len(self._rows(typed)):
            return [typed]
        return [label.strip() for label in re.split("[,，]", typed) if label.strip()] or [typed]

    def _rows(self, label: Hashable) -> Ints:
        for position in dict.fromkeys([*self._positions, self._roles.id]):
            if position not in self._columns:
                self._columns[position] = _Labels(self._table.labels(position))
            if len(rows := self._columns[position].rows(label)):
                return rows
        row = int(str(label)[1:]) - 1 if is_row_number(label) else -1
        return np.array([row]) if 0 <= row < self._table.n_rows else _NO_ROWS


class _Labels:
    """Matched as they are or, failing that, whatever their type, case, width or padding."""

    def __init__(self, labels: "pd.Index[Any]") -> None:
        self._labels = labels

    def rows(self, label: Hashable) -> Ints:
        label = written(label) if isinstance(label, str) else label
        is_text = self._labels.dtype.kind == "O"
        if is_text == isinstance(label, str) and len(rows := np.flatnonzero(self._labels == label)):
            return rows
        codes, alike = self._folded
        return np.flatnonzero(np.isin(codes, alike.get(folded(label_text(label)), [])))

    @cached_property
    def _folded(self) -> tuple[Ints, dict[str, list[int]]]:
        codes, distinct = self._labels.factorize()
        alike: dict[str, list[int]] = {}
        for code, label in enumerate(distinct.tolist()):
            alike.setdefault(folded(label_text(label)), []).append(code)
        return codes, alike
