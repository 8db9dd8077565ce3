"""What every step can do, and the values that it is fitted to."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from pcarank.load import Dataset
from pcarank.messages import Text
from pcarank.prepare.cells import naming_cells, refuse_infinite
from pcarank.prepare.columns import Columns
from pcarank.support.arrays import Bools, Floats, Ints, Names

Outcome = TypeVar("Outcome")
Task = Callable[[Floats, Floats | None, int], Outcome]
"""Takes a block of indicators, its row weights if any, and the number of its first row."""

_GROUP_CELLS = 8_000_000
_SAMPLED_RUNS, _RUN_ROWS = 32, 128


class Step(ABC):
    """One thing that is done to the indicators. It is fitted once, and then applied unchanged."""

    name: ClassVar[str]
    """In a saved model."""
    option: ClassVar[str]
    is_scaling: ClassVar[bool] = False
    """Whether it takes the place of standardising, and so is no part of the prepared values."""

    @classmethod
    @abstractmethod
    def fitted(cls, values: "Values") -> Self | None:
        """`None` unless the study asks for this step."""

    @abstractmethod
    def apply(self, block: Floats, start: int) -> Ints | None:
        """Change the block in place. A step that fills gives how many cells of each column."""

    @abstractmethod
    def describe(self, labels: Names) -> Iterator[Text]:
        """Its sentences in a report's methods."""

    def saved(self) -> dict[str, Any]:
        """For JSON. It holds no rows."""
        return {}

    @classmethod
    @abstractmethod
    def restored(cls, saved: Mapping[str, Any], count: int) -> Self:
        """For `count` indicators. What `saved` did not write raises a `ValueError`."""

    def bound(self, values: "Values") -> Self | None:
        """Ready for other rows than it was fitted to."""
        return self


@dataclass(frozen=True)
class Steps:
    """From a block of a table's columns to the prepared indicators. It can be sent to a cluster."""

    columns: Columns
    each: tuple[Step, ...] = ()

    def __call__(self, block: Floats, start: int) -> Floats:
        return self.with_counts(block, start)[0]

    def with_counts(self, block: Floats, start: int) -> tuple[Floats, Ints]:
        """The indicators, and how many cells of each were filled."""
        values, count = self.columns.values(block, bool(self.each)), len(self.columns.names)
        filled = np.zeros(count, np.intp)
        if self.each:
            # A ratio or a clip would hide it.
            refuse_infinite(values, start)
        for step in self.each:
            if (counts := step.apply(values, start)) is not None:
                filled += counts
            # The first step divides, if any does.
            values = values[:, :count]
        return values[:, :count], filled

    def before(self, step: Step) -> "Steps":
        return replace(self, each=self.each[: [*map(id, self.each)].index(id(step))])


@dataclass(frozen=True)
class Values:
    """The indicators of a dataset after some steps."""

    dataset: Dataset
    steps: Steps

    @property
    def names(self) -> Names:
        return self.steps.columns.names

    @cached_property
    def positions(self) -> Ints:
        """The columns that the steps read, then the row weights if any."""
        weights, positions = self.dataset.roles.row_weights, self.steps.columns.positions
        return positions if weights is None else np.append(positions, weights)

    def after(self, step: Step | None) -> "Values":
        if step is None:
            return self
        return Values(self.dataset, replace(self.steps, each=(*self.steps.each, step)))

    def naming_cells(self) -> AbstractContextManager[None]:
        dataset, columns = self.dataset, self.steps.columns
        weights = dataset.roles.row_weights
        last = [] if weights is None else [dataset.table.names[weights]]
        names = [*columns.names, *columns.denominators, *last]
        return naming_cells(dataset.table, names, dataset.roles.id)

    def reduce(self, task: Task[Outcome], merge: Callable[[Outcome, Outcome], Outcome]) -> Outcome:
        return self.dataset.table.reduce(self.positions, self._of_blocks(task), merge)

    def reduce_fitted(
        self, task: Task[Outcome], merge: Callable[[Outcome, Outcome], Outcome]
    ) -> Outcome:
        """Over the rows that a fit uses: complete, and of positive weight."""
        return self.reduce(partial(_of_fitted_rows, task), merge)

    @cached_property
    def sample(self) -> Floats:
        """Of the rows that a fit uses, runs from all over the table; of a small table, all."""
        table, length = self.dataset.table, _RUN_ROWS
        starts = np.linspace(0, table.n_rows - length, _SAMPLED_RUNS).astype(np.intp)
        if table.n_rows <= _SAMPLED_RUNS * length:
            starts, length = np.zeros(1, np.intp), table.n_rows
        rows = table.take(self.positions, (starts[:, None] + np.arange(length)).ravel())
        task = self._of_blocks(partial(_of_fitted_rows, _rows))
        return np.concatenate(list(map(task, np.split(rows, len(starts)), starts.tolist())))

    def column_groups(self) -> Iterator[tuple[int, Floats]]:
        """Whole columns, a few at a time so that memory stays low, with the number of the first."""
        table, positions, count = self.dataset.table, self.steps.columns.positions, len(self.names)
        width = max(1, _GROUP_CELLS // table.n_rows)
        for first in range(0, count, width):
            some = slice(first, min(first + width, count))
            if self.steps.each:
                task = partial(_some_columns, self.steps, some)
                yield first, table.gather(positions, task, some.stop - first).T
            else:
                yield first, table.numbers(positions[some])

    def _of_blocks(self, task: Task[Outcome]) -> Callable[[Floats, int], Outcome]:
        return partial(_run, task, self.steps, self.dataset.roles.row_weights is not None)


def stored_numbers(values: Any, count: int, blank: float = np.nan) -> Floats:
    """A list of a saved step, with `blank` for null."""
    if len(values) != count or not all(v is None or type(v) in (int, float) for v in values):
        raise ValueError("a step's numbers are not valid")
    return np.array([blank if value is None else value for value in values], np.float64)


def storable(values: Floats) -> list[float | None]:
    return [value if np.isfinite(value) else None for value in values.tolist()]


def extremes_of(rows: Floats) -> Floats:
    return np.stack([rows.min(axis=0, initial=np.inf), rows.max(axis=0, initial=-np.inf)])


def widest(first: Floats, second: Floats) -> Floats:
    return np.stack([np.minimum(first[0], second[0]), np.maximum(first[1], second[1])])


def kept_rows(values: Floats, kept: Bools) -> Floats:
    """Taken along the way that the block lies in memory."""
    if kept.all():
        return values
    if values.strides[0] < values.strides[1]:
        return values.T.compress(kept, axis=1).T
    return values.compress(kept, axis=0)


def _run(
    task: Task[Outcome], steps: Steps, is_weighted: bool, block: Floats, start: int
) -> Outcome:
    return task(steps(block, start), block[:, -1] if is_weighted else None, start)


def _of_fitted_rows(
    task: Task[Outcome], values: Floats, weights: Floats | None, start: int
) -> Outcome:
    with np.errstate(over="ignore", invalid="ignore"):
        kept = np.isfinite(values @ np.ones(values.shape[1]))
    if weights is None:
        return task(kept_rows(values, kept), None, start)
    kept &= weights > 0
    return task(kept_rows(values, kept), weights[kept], start)


def _rows(values: Floats, weights: Floats | None, start: int) -> Floats:
    return values


def _some_columns(steps: Steps, some: slice, block: Floats, start: int) -> Floats:
    return steps(block, start)[:, some].T
