"""Pulling outliers in: at quantiles, or by the JRC's rule."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.prepare.numbering import directions_of
from pcarank.prepare.steps.base import Step, Values, storable, stored_numbers
from pcarank.prepare.steps.outliers import outlying
from pcarank.prepare.steps.tails import quantiles
from pcarank.prepare.steps.two_valued import has_levels
from pcarank.support.arrays import Floats, Names
from pcarank.support.writing import share_text

_LOG_OFFSET = 0.01


@dataclass(frozen=True)
class Winsorising(Step):
    name = option = "winsorize"

    share: float
    bounds: Floats
    """(2, indicators); infinite where one is left alone."""

    @classmethod
    def fitted(cls, values: Values) -> Self | None:
        share = values.dataset.spec.winsorize
        if not isinstance(share, float):
            return None
        if values.dataset.table.remote:
            raise DataError("errors.not_on_a_cluster", winsorize_remedy("jrc"), option="winsorize")
        bounds = quantiles(values, share)
        bounds[:, has_levels(values)] = [[-np.inf], [np.inf]]
        return cls(share, bounds)

    def apply(self, block: Floats, start: int) -> None:
        np.clip(block, *self.bounds, out=block)

    def describe(self, labels: Names) -> Iterator[Text]:
        low, high = (share_text(share) for share in (self.share, 1 - self.share))
        yield Text("report_steps.winsorised", low=low, high=high)
        if np.isinf(self.bounds).any():
            yield Text("report_steps.two_values_alone")

    def saved(self) -> dict[str, Any]:
        return {"share": self.share, **_saved_bounds(self.bounds)}

    @classmethod
    def restored(cls, saved: Mapping[str, Any], count: int) -> Self:
        return cls(float(saved["share"]), _restored_bounds(saved, count))


@dataclass(frozen=True)
class JrcTreatment(Step):
    name, option = "jrc", "winsorize"

    bounds: Floats
    log_offsets: Floats
    """Where not NaN, the indicator becomes ln(x − its lower bound + this)."""

    @classmethod
    def fitted(cls, values: Values) -> Self | None:
        dataset, names = values.dataset, values.names
        if dataset.spec.winsorize != "jrc":
            return None
        (shapes, failing), offsets = outlying(values), np.full(len(names), np.nan)
        bounds = np.array([[-np.inf], [np.inf]]).repeat(len(names), axis=1)
        targets = directions_of(dataset, values.steps.columns).has_target
        for column in failing.tolist():
            low, high, passes, (lowest, highest) = shapes.treatment(column)
            # A target is in the indicator's own units, which a logarithm would leave.
            if passes or column in targets:
                bounds[:, column] = low, high
            else:
                bounds[0, column], offsets[column] = lowest, _LOG_OFFSET * (highest - lowest)
        return cls(bounds, offsets)

    def apply(self, block: Floats, start: int) -> None:
        for number in np.flatnonzero(np.isfinite(self.bounds).any(axis=0)).tolist():
            column, (low, high) = block[:, number], self.bounds[:, number]
            np.clip(column, low, high, out=column)
            if not np.isnan(offset := self.log_offsets[number]):
                column -= low
                column += offset
                np.log(column, out=column)

    def describe(self, labels: Names) -> Iterator[Text]:
        yield Text("report_steps.jrc")
        is_logged = ~np.isnan(self.log_offsets)
        is_clipped = np.isfinite(self.bounds).any(axis=0) & ~is_logged
        if is_clipped.any():
            yield Text("report_steps.jrc_clipped", names=list(labels[is_clipped]))
        if is_logged.any():
            yield Text("report_steps.jrc_logged", names=list(labels[is_logged]))
        if not (is_clipped | is_logged).any():
            yield Text("report_steps.jrc_none")

    def saved(self) -> dict[str, Any]:
        return {**_saved_bounds(self.bounds), "log_offset": storable(self.log_offsets)}

    @classmethod
    def restored(cls, saved: Mapping[str, Any], count: int) -> Self:
        bounds, offsets = _restored_bounds(saved, count), stored_numbers(saved["log_offset"], count)
        if (offsets <= 0).any() or np.isinf(bounds[0, offsets > 0]).any():
            raise ValueError("'log_offset' is not valid")
        return cls(bounds, offsets)


def winsorize_remedy(rule: float | str) -> Remedy:
    return Remedy(f"remedies.winsorize_{'jrc' if rule == 'jrc' else 'share'}", {"winsorize": rule})


def _saved_bounds(bounds: Floats) -> dict[str, Any]:
    return {"low": storable(bounds[0]), "high": storable(bounds[1])}


def _restored_bounds(saved: Mapping[str, Any], count: int) -> Floats:
    ends = (("low", -np.inf), ("high", np.inf))
    return np.array([stored_numbers(saved[key], count, blank) for key, blank in ends])
