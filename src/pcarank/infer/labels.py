"""Telling the numeric columns that label or describe rows from indicators."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcarank.formats.variables import Variable
from pcarank.infer import label_values as values_of
from pcarank.infer.headers import (
    axis_pairs,
    is_header_of,
    is_identifier_header,
    is_indicators_header,
    margin_headers,
    may_be_period_header,
    worth_a_look,
)
from pcarank.infer.sample import FIRST_ROWS, Sample
from pcarank.infer.value_labels import are_categories
from pcarank.support.arrays import Floats
from pcarank.table.tally import Kind

_LEADING = 3
_COMPARED_COLUMNS = 30


class LabelColumns:
    """What headers and values say about the columns that are not `taken` by an option.

    Attributes:
        reasons: Why a column is no indicator: text, date, empty, identifier, period, rank,
            coordinate, weight, design or category.
        doubtful: Those of them that may be indicators after all.
    """

    def __init__(
        self,
        sample: Sample,
        variables: Mapping[Any, Variable],
        taken: Collection[int],
        time: int | None,
        by_values: bool,
    ) -> None:
        self._sample, self._table, self._variables = sample, sample.table, variables
        self._taken, self._given_time = taken, time
        kinds = self._table.kinds
        others = [p for p in np.flatnonzero(kinds != Kind.NUMBER).tolist() if p not in taken]
        self.reasons = {p: Kind(kinds[p]).name.lower() for p in others}
        self.doubtful: list[int] = []
        if len(others) + len(taken) == len(kinds) or not self._table.n_rows:
            return
        self._judge_headers()
        self._judge_margins()
        if by_values and len(sample.whole):
            self._judge_years()
            self._judge_places()
            self._judge_grids()
            self._judge_leading_codes()
        if by_values:
            self._judge_points()

    @property
    def periods(self) -> list[int]:
        """The columns that may give a row's period, the likeliest first."""
        names, reasons = self._table.names, self.reasons
        found = [p for kind in ("period", "date") for p, why in reasons.items() if why == kind]
        found += [
            p for p, why in reasons.items() if why == "text" and may_be_period_header(names[p])
        ]
        return [p for p in found if not is_header_of("event", names[p])]

    def _free(self, positions: Any) -> list[int]:
        return [p for p in map(int, positions) if p not in self._taken and p not in self.reasons]

    def _headers(self, position: int) -> list[Any]:
        name = self._table.names[position]
        label = self._variables[name].label if name in self._variables else ""
        return [name, label] if label else [name]

    def _judge_headers(self) -> None:
        sample, whole = self._sample, set(self._sample.whole.tolist())
        screened = sample.numeric if self._variables else worth_a_look(self._table.names)
        suspects = self._free(sorted({*whole, *screened}))
        for position in suspects:
            headers = self._headers(position)
            reasons = (self._reason(position, header, position in whole) for header in headers)
            if reason := next(filter(None, reasons), None):
                self.reasons[position] = reason
            elif self._may_be_categories(position, headers):
                self.reasons[position] = "category"
                self.doubtful.append(position)
        pair = [
            [p for p in self._free(suspects) if self._is_coordinate(p, kind, limit)]
            for kind, limit in (("latitude", 90), ("longitude", 360))
        ]
        # `lat` or `long` alone could be anything.
        if all(pair):
            self.reasons |= dict.fromkeys([*pair[0], *pair[1]], "coordinate")

    def _judge_points(self) -> None:
        """Neighbours such as SiteX and SiteY, each in a narrow band of degrees of its own."""
        sample, names = self._sample, self._table.names
        for x in axis_pairs(names):
            pair = self._free(
                np.intersect1d([x, x + 1], np.setdiff1d(sample.numeric, sample.whole))
            )
            if len(pair) == 2:
                low, high = (extreme[sample.slots(pair)] for extreme in sample.extremes)
                sizes = np.maximum(np.abs(low), np.abs(high))
                are_degrees = sizes.max() <= 180 and sizes.min() <= 90
                if are_degrees and low.max() > high.min() and (2 * (high - low) < sizes).all():
                    self.reasons |= dict.fromkeys(pair, "coordinate")

    def _judge_margins(self) -> None:
        """Each follows its estimate and is smaller. So few as two could be chance."""
        sample, pairs = self._sample, margin_headers(self._table.names)
        numeric = set(sample.numeric.tolist()) if len(pairs) > 2 else set()
        found = [p for p in self._free(pairs) if {p, p - 1} <= numeric]
        sizes = [[np.median(np.abs(sample.column(q))) for q in (p, p - 1)] for p in found]
        if 2 * sum(margin < 0.6 * estimate for margin, estimate in sizes) > len(found) > 2:
            self.reasons |= dict.fromkeys(found, "design")

    def _judge_grids(self) -> None:
        """Two neighbours that together number the rows, and any survey weight that follows."""
        sample, n = self._sample, self._table.n_rows
        whole = np.array(self._free(sample.whole), np.intp)
        low, high = (extreme[sample.slots(whole)] for extreme in sample.extremes)
        cells = (spans := np.clip(high - low + 1, 0, n + 1))[:-1] * spans[1:]
        fits = (np.diff(whole) == 1) & (2 * cells >= n) & (cells <= 2 * n)
        # A table of counts has many such pairs by chance, and each costs a look at many rows.
        for first in whole[:-1][fits & (np.minimum(spans[:-1], spans[1:]) >= 3)][:2].tolist():
            pair = self._free([first, first + 1])
            following = self._free(sample.numeric[sample.numeric > first + 1][:_LEADING])
            numbers = sample.confirming(np.array([first, first + 1, *following]))
            keys = numbers.numbers[:, numbers.slots([first, first + 1])]
            if len(self._free(sample.numeric)) < 4 or not values_of.fill_a_grid(keys):
                continue
            are_axes = all(is_header_of("axis", self._table.names[p]) for p in pair)
            self.reasons |= dict.fromkeys(pair, "coordinate" if are_axes else "identifier")
            for position in following:
                values = numbers.numbers[:, numbers.slots(position)]
                if values_of.are_cluster_weights(values, keys[:, 0]):
                    self.reasons[position] = "weight"

    def _may_be_categories(self, position: int, headers: list[Any]) -> bool:
        variable = self._variables.get(headers[0])
        if is_header_of("classifies", headers[0]) and not (variable and variable.value_labels):
            values = self._sample.column(position)
            return 2 < len(np.unique(values)) <= min(len(values) / 3, 20)
        return variable is not None and are_categories(self._sample.column(position), variable)

    def _reason(self, position: int, header: Any, is_whole: bool) -> str | None:
        variable = self._variables.get(header, Variable())
        if variable.is_period or self._is_period(position, header, is_whole):
            return "period"
        # In a survey, `phone` says whether a household has one, or how many.
        if is_whole and is_identifier_header(header) and not self._is_count_of(position, header):
            return "identifier"
        if is_header_of("rank", header) and values_of.are_whole(2 * self._sample.column(position)):
            return "rank"
        if is_header_of("projected", header):
            return "coordinate"
        if variable.is_weight or is_header_of("survey_weight", header):
            return "weight"
        return "design" if is_header_of("design", header) else None

    def _is_count_of(self, position: int, header: Any) -> bool:
        values = self._sample.column(position)
        if is_header_of("owned", header):
            return bool(values.max(initial=0) < 1000)
        return len(values) > 2 and set(values.tolist()) == {0, 1}

    def _is_period(self, position: int, header: Any, is_whole: bool) -> bool:
        is_plain, is_event = is_header_of("period", header), is_header_of("event", header)
        if not (is_event or may_be_period_header(header)):
            return False
        # "Years" alone is a duration.
        if is_plain and is_whole and str(header).strip().casefold() != "years":
            return True
        values = self._sample.confirming(np.array([position])).column(position)
        is_dated = is_event or "date" in str(header).lower() or "日期" in str(header)
        return values_of.are_periods(values, is_plain) or (
            is_dated and is_whole and values_of.are_spreadsheet_dates(values)
        )

    def _is_coordinate(self, position: int, kind: str, limit: float) -> bool:
        is_headed = any(is_header_of(kind, header) for header in self._headers(position))
        return is_headed and np.abs(self._sample.column(position)).max(initial=0) <= limit

    def _judge_years(self) -> None:
        sample = self._sample
        low, high = (extreme[sample.slots(sample.whole)] for extreme in sample.extremes)
        if suspects := self._free(sample.whole[(low >= 1900) & (high <= 2100)]):
            confirming = sample.confirming(np.array(suspects))
            for position in suspects:
                values = confirming.column(position)
                # Transposing leaves the years below the header of the indicators.
                is_corner = position == 0 and is_indicators_header(self._table.names[0])
                if (
                    is_corner
                    or values_of.are_repeated_years(values)
                    or (position < _LEADING and values_of.are_consecutive_years(values))
                ):
                    self.reasons[position] = "period"

    @cached_property
    def _time(self) -> int | None:
        """A column that may split the rows into periods."""
        if self._given_time is not None:
            return self._given_time
        rows = len(self._sample.rows)
        return next((p for p in self.periods if 2 * self._sample.labels(p).nunique() <= rows), None)

    def _judge_places(self) -> None:
        """Serial numbers and earlier rankings, of all rows or of each period's."""
        sample, n = self._sample, self._table.n_rows
        if not self._free(sample.whole):
            return
        periods = 1 if self._time is None else max(self._table.distinct(self._time), 1)
        low, high = (extreme[sample.slots(sample.whole)] for extreme in sample.extremes)
        in_range = (low >= 0) & (high <= 1.3 * n) & (high >= max(n / periods / 2, 4))
        if not (suspects := self._free(sample.whole[in_range & (low <= n / 5 + 1)])):
            return
        confirming = sample.confirming(np.array(suspects))
        found = [position for position in suspects if self._are_places(confirming, position)]
        # Where few other columns would be left, the table is one of ranks.
        measured = len(self._free(sample.numeric)) + len(
            np.intersect1d(sample.numeric, [*self._taken])
        )
        if measured - len(found) < 2:
            found = [
                p
                for p in found[:1]
                if measured > 2 and values_of.run_on(sample.column(p)[:FIRST_ROWS])
            ]
        for position in found:
            is_serial = position == 0 or values_of.run_on(sample.column(position)[:FIRST_ROWS])
            self.reasons[position] = "identifier" if is_serial else "rank"

    def _are_places(self, sample: Sample, position: int) -> bool:
        values = sample.column(position)
        if position == 0 and len(values) >= 5 and values[0] <= 1 and values_of.run_on(values):
            return True
        step = -(-self._table.n_rows // len(sample.rows))
        if values_of.are_places(values, step):
            return True
        if self._time is None or step > 1:
            return False
        by_period = pd.Series(sample.numbers[:, sample.slots(position)]).dropna()
        groups = by_period.groupby(sample.labels(self._time).factorize()[0][by_period.index])
        first = (group.to_numpy() for _, (_, group) in zip(range(3), groups, strict=False))
        return groups.ngroups > 1 and all(
            values_of.are_places(np.asarray(of, float)) for of in first
        )

    def _judge_leading_codes(self) -> None:
        """Labels stand before the first measured column."""
        whole = set(self._sample.whole.tolist())
        for position in self._free(self._sample.numeric[: 3 * _LEADING]):
            is_code = self._is_code(position) if position in whole else False
            if is_code is False:
                break
            self.reasons[position] = "identifier"
            if is_code is None:
                self.doubtful.append(position)

    def _is_code(self, position: int) -> bool | None:
        """`None` where it may as well be a measure."""
        sample, names = self._sample, self._table.names
        values, others = (
            sample.column(position),
            self._free(sample.numeric[: _COMPARED_COLUMNS + 1]),
        )
        if len(values) < 4 or len(others) + len(self._taken) < 3:
            return False
        first, header = values[:FIRST_ROWS], names[position]
        is_unique = len(np.unique(values)) == len(values)
        # The reader calls a column with no header V1: a row index that pandas or R saved.
        is_nameless = header == "V1" and "V2" not in names
        if position == 0 and is_unique and (is_nameless or is_header_of("entity", header)):
            return True
        if first[0] > 100 and values_of.run_on(first):
            return True
        if values_of.share_a_prefix(values):
            # A large offset in every column is the unit of measure.
            alike = sum(values_of.share_a_prefix(sample.column(other)) for other in others)
            return 2 * alike <= len(others) and not self._goes_with(position, others)
        if not self._has_names and self._numbers_units(position):
            return True
        rises, is_numbered = values_of.rise(first), is_header_of("numbered", header)
        heads_names = self.reasons.get(position + 1) == "text" and position < _LEADING
        is_long = values_of.digits_of(values) >= 5
        if rises and (heads_names or is_numbered or values_of.mostly_step_by_one(values)):
            return True
        if (
            rises
            and len(values) >= values_of.FEWEST_PLACES
            and not self._goes_with(position, others)
        ):
            is_dense = np.ptp(values) < 2 * len(np.unique(values))
            return is_long or (None if is_dense or values_of.digits_of(values) else False)
        is_of_one_length = bool(values_of.digits_of(values))
        if is_unique and is_of_one_length and (is_numbered or (heads_names and is_long)):
            return True if is_numbered and (position == 0 or is_long) else None
        if (
            heads_names
            and len(values) >= values_of.FEWEST_PLACES
            and self._names_each_row(position + 1)
        ):
            is_sorted_class = (np.diff(first) >= 0).all() and 2 <= len(np.unique(first)) <= len(
                first
            ) / 5
            if is_sorted_class or (is_unique and not self._goes_with(position, others)):
                return None
        return False

    def _names_each_row(self, position: int) -> bool:
        labels = self._sample.labels(position)
        return labels.nunique() >= 0.9 * len(labels)

    def _goes_with(self, position: int, others: list[int]) -> bool:
        numbers, slots = self._sample.numbers[:FIRST_ROWS], self._sample.slots
        compared: Floats = numbers[:, slots([other for other in others if other != position])]
        return bool(compared.size) and values_of.follows_others(
            numbers[:, slots(position)], compared
        )

    @property
    def _has_names(self) -> bool:
        """Whether another column, or the index, already tells a panel's units apart."""
        if self._time is None:
            return True
        known = [p for p, why in self.reasons.items() if why in ("text", "identifier")]
        known += [p for p in self._taken if self._table.kinds[p] == Kind.TEXT]
        return any(self._numbers_units(p) for p in (*known[:_LEADING], None) if p != self._time)

    def _numbers_units(self, position: int | None) -> bool:
        """Whether the same few labels come back, at most once in each period."""
        units, periods = (self._table.labels(p).factorize()[0] for p in (position, self._time))
        count, width = units.max() + 1, periods.max() + 1
        pairs = len(pd.unique(units * (width + 1) + periods))
        return bool(
            count >= 3
            and count < len(units)
            and count * width <= 1.5 * len(units)
            and pairs >= 0.98 * len(units)
        )
