"""Telling columns that label rows (names, codes, serial numbers, years, ranks) from indicators."""

import operator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pcarank.infer.headers import (
    is_identifier_header,
    is_period_header,
    is_rank_header,
    is_respondent_header,
    is_serial_header,
    may_be_period_header,
    suggestive_headers,
)
from pcarank.spec import Column
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.table.table import Table
from pcarank.table.tally import Kind

SAMPLE_ROWS = 64
# With fewer rows, a rating can be a shuffle of 1..n by chance.
_FEWEST_SHUFFLED = 8
_LEADING = 3
_PANEL_ROWS = 50_000


class LabelColumns:
    """What headers and values say about the columns that are not `taken` by an option."""

    def __init__(self, table: Table, taken: set[int], time: int | None, is_array: bool) -> None:
        self._table, self._taken, self._time = table, taken, time
        self._is_array = is_array
        self._names: list[Column] = table.names

    @cached_property
    def reasons(self) -> dict[int, str]:
        """Why a column is no indicator, going by its kind and its header."""
        kinds = self._table.kinds
        others = [p for p in np.flatnonzero(kinds != Kind.NUMBER).tolist() if p not in self._taken]
        reasons = {p: Kind(kinds[p]).name.lower() for p in others}
        for position in self._suggestive:
            name = self._names[position]
            if kinds[position] != Kind.NUMBER:
                continue
            if is_identifier_header(name) and _are_whole(self._sample(position)):
                reasons[position] = "identifier"
            elif may_be_period_header(name) and _are_periods(self._sample(position), name):
                reasons[position] = "period"
            elif is_rank_header(name) and _are_places(self._sample(position)):
                reasons[position] = "rank"
        if self._begins_whole[:_LEADING].any():
            self._judge_leading_columns(reasons)
        return reasons

    @cached_property
    def periods(self) -> list[int]:
        reasons = self.reasons
        text = [p for p in self._suggestive if reasons.get(p) == "text"]
        return [
            *(p for kind in ("period", "date") for p, why in reasons.items() if why == kind),
            *(p for p in text if may_be_period_header(self._names[p])),
        ]

    def serial_numbers(self, candidates: Ints) -> list[int]:
        """Columns that run 1..n or 0..n-1, unless too few indicators would be left without them.

        In a table with no other label, the first column may start anywhere or have been shuffled.
        """
        table = self._table
        if table.n_rows < 5 or not self._begins_whole[candidates].any():
            return []
        head = table.head(candidates, _FEWEST_SHUFFLED)
        lowest, known = np.fmin.reduce(head), (head == head).sum(axis=0)
        consecutive = np.fmax.reduce(head) - lowest == known - 1
        consecutive &= known > 2
        rising = candidates[consecutive & ((lowest == 0) | (lowest == 1))]
        serials = [p for p in rising.tolist() if self._counts(p).run_on]
        if (
            candidates[0] == 0
            and not serials
            and self._numbers_unlabelled_rows(head[:, 0], candidates)
        ):
            serials = [0]
        described = sum(table.kinds[p] == Kind.NUMBER for p in self._taken)
        return serials if len(candidates) + described - len(serials) >= 2 else []

    def best_id(self, unused: dict[int, str]) -> int | None:
        """The text column with most distinct values, else a code, else unrepeated periods."""
        table = self._table
        text = [p for p, why in unused.items() if why == "text" and p not in self.periods]
        text = sorted(p for p in text if self._is_mostly_filled(p))
        codes = [p for p, why in unused.items() if why == "identifier"]
        codes.sort(key=lambda p: (p not in self.reasons or is_serial_header(self._names[p]), p))
        best = self._most_distinct(text)
        if self.is_named_by_index:
            names_as_many = (
                best is not None and table.distinct(best) >= table.labels(None).nunique()
            )
            return best if names_as_many else None
        if codes and (best is None or self._names_better(codes[0], best)):
            return codes[0]
        if best is not None:
            return best
        periods = (p for p in self.periods if unused[p] != "excluded")
        return next((p for p in periods if table.distinct(p) > table.n_rows // 2), None)

    def _most_distinct(self, positions: list[int]) -> int | None:
        if len(positions) == 1:
            return positions[0]
        best, most = None, 0
        for position in positions:
            if most < self._table.n_rows and (distinct := self._table.distinct(position)) > most:
                best, most = position, distinct
        return best

    def _names_better(self, code: int, text: int) -> bool:
        """Whether the text is only a group, such as sex or industry, of what the code names."""
        table = self._table
        groups = table.distinct(text)
        if groups > table.n_rows // 2:
            return False
        named = table.distinct(code)
        # A panel's units repeat, so there a code that never repeats only numbers the rows.
        return named > groups and not (self.periods and named == table.n_rows)

    @cached_property
    def _begins_whole(self) -> Bools:
        """The columns that may be labels by their values. An array holds only indicators."""
        table = self._table
        whole: Bools = table.kinds == Kind.NUMBER
        if self._is_array or not table.n_rows or not whole.any():
            return np.zeros_like(whole)
        first = table.head(whole.nonzero()[0], 1)[0]
        whole[whole] = ~(first > np.floor(first))
        return whole

    @cached_property
    def is_named_by_index(self) -> bool:
        index = self._table.labels(None, np.arange(min(self._table.n_rows, 1)))
        return index.dtype.kind == "O" or index.name is not None

    @cached_property
    def _suggestive(self) -> list[int]:
        return [p for p in suggestive_headers(self._names).tolist() if p not in self._taken]

    def _is_mostly_filled(self, position: int) -> bool:
        """A column of occasional remarks names nothing."""
        first = np.arange(SAMPLE_ROWS) if self._table.n_rows > SAMPLE_ROWS else None
        labels = self._table.labels(position, first)
        return 2 * int(np.count_nonzero(labels.isna())) <= len(labels)

    def _judge_leading_columns(self, reasons: dict[int, str]) -> None:
        """Labels stand first, so there the values are enough to go by."""
        table = self._table
        numeric = np.flatnonzero(table.kinds[:_LEADING] == Kind.NUMBER).tolist()
        free = [p for p in numeric if p not in self._taken and p not in reasons]
        if not free or table.n_rows < _FEWEST_SHUFFLED:
            return
        head = table.head(np.array(free), SAMPLE_ROWS)
        whole = (head != head) | (head == np.round(head))
        samples = {
            p: v[v == v]
            for p, v, is_whole in zip(free, head.T, whole.all(axis=0), strict=True)
            if is_whole
        }
        for position, values in samples.items():
            if (
                len(values)
                and values.min() >= 1950
                and values.max() <= 2040
                and not table.reduce(np.array([position]), _beyond_years, operator.or_)
            ):
                reasons[position] = "period"
        if 0 in samples and 0 not in reasons and len(set(samples[0])) == len(samples[0]):
            # The reader calls a column with no header V1: a row index that pandas or R saved.
            nameless = self._names[0] == "V1" and "V2" not in self._names
            if nameless or is_respondent_header(self._names[0]):
                reasons[0] = "identifier"
        times = [p for p, why in reasons.items() if why in ("period", "date")]
        for time in times[:1] if self._time is None else [self._time]:
            units = (p for p in samples if p not in reasons and self._numbers_units(p, time))
            reasons.update(dict.fromkeys(list(units), "identifier"))

    def _numbers_units(self, position: int, time: int) -> bool:
        """Whether the same few numbers come back, once in each period."""
        rows = np.arange(min(self._table.n_rows, _PANEL_ROWS))
        units, periods = (self._table.labels(column, rows) for column in (position, time))
        count, pairs = units.nunique(), pd.MultiIndex.from_arrays([units, periods])
        return (
            count >= 3 and count < count * periods.nunique() <= 1.5 * len(rows) and pairs.is_unique
        )

    def _numbers_unlabelled_rows(self, first_values: Floats, candidates: Ints) -> bool:
        n = self._table.n_rows
        if n < _FEWEST_SHUFFLED or not _are_whole(first_values):
            return False
        if {"text", "identifier"}.intersection(self.reasons.values()) or self.is_named_by_index:
            return False
        if first_values[0] > 100 and (np.diff(first_values) == 1).all():
            return self._counts(0).run_on
        # Where the next column is a shuffle too, the table is one of ranks.
        shuffled = (self._counts(p).cover(n) for p in candidates[:2].tolist())
        return first_values.max() <= n and next(shuffled) and not next(shuffled, False)

    def _counts(self, position: int) -> "_Counts":
        return self._table.reduce(np.array([position]), _Counts.of, _Counts.merge)

    def _sample(self, position: int) -> Floats:
        values = self._table.head(np.array([position]), SAMPLE_ROWS)
        return values[np.isfinite(values)]


@dataclass(frozen=True)
class _Counts:
    """Enough of a column to tell whether it numbers the rows."""

    ends: tuple[float, ...]
    """The first and last value, gaps aside; empty if there is none."""
    run_on: bool
    power_sums: Floats

    @classmethod
    def of(cls, block: Floats, start: int) -> "_Counts":
        values = block[~np.isnan(block)].clip(-1e15, 1e15)
        sums = np.array([values.sum(), values @ values, (values * values) @ values])
        return cls((*values[:1], *values[-1:]), bool((np.diff(values) == 1).all()), sums)

    def merge(self, other: "_Counts") -> "_Counts":
        ends = (*self.ends, *other.ends)
        run_on = self.run_on and other.run_on and (len(ends) < 4 or ends[2] == ends[1] + 1)
        return _Counts((*ends[:1], *ends[-1:]), run_on, self.power_sums + other.power_sums)

    def cover(self, n: int) -> bool:
        """Whether the sums are those of 1..n."""
        first = n * (n + 1) / 2
        expected = [first, first * (2 * n + 1) / 3, first**2]
        return bool((np.abs(self.power_sums / expected - 1) < 1e-13).all())


def _beyond_years(block: Floats, start: int) -> bool:
    return bool(np.any((block < 1950) | (block > 2040)))


def _are_whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all())


def _are_places(values: Floats) -> bool:
    """From 1, with halves where ties were averaged."""
    return _are_whole(2 * values) and bool((values >= 1).all())


def _are_periods(values: Floats, header: Column) -> bool:
    """Written as 2020, 202001 or 20200131; under a plain header also as 2020.25, or 1, 2, 3."""
    whole, plain = _are_whole(values), is_period_header(header)
    first, last = (1800, 2200) if plain else (1900, 2050)
    if any(((values >= first * k) & (values < last * k)).all() for k in (1, 100, 10_000)):
        return whole or plain
    # "Years" alone is a duration.
    return whole and plain and str(header).strip().casefold() != "years"
