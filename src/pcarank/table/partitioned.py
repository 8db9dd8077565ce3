"""The partitions of one or several parts as one `Table`."""

import bisect
import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcarank.messages import Text
from pcarank.messages.errors import DataError, error_source
from pcarank.messages.notes import Note
from pcarank.spec.decisions import Decision
from pcarank.support.arrays import Floats, Ints
from pcarank.support.parallel import in_order
from pcarank.support.strings import as_labels
from pcarank.table.partitions import Labels, Part, Partition, PartitionSummary
from pcarank.table.table import BlockTask, Outcome, Table
from pcarank.table.tally import Kind

_MANY_ROWS = 10_000

Parsed = tuple[int, Any, PartitionSummary]
"""The number of a part, one of its partitions or what stands for that on a cluster, and its
summary."""


class _Placement(NamedTuple):
    part: int
    partition: Any
    summary: PartitionSummary
    first_row: int


class PartitionedTable(Table):
    """On this machine's threads. Columns are matched by name across the parts."""

    def __init__(self, parts: Sequence[Part], parsed: Iterable[Parsed]) -> None:
        self._parts, self.decimal = parts, parts[0].decimal
        self.names, self._picks, self.decisions = _matched_columns(parts)
        self._placed: list[_Placement] = []
        empty: list[_Placement] = []
        rows = 0
        for part, partition, summary in _until_tables_end(parts, parsed):
            self.decisions += summary.decisions
            (self._placed if summary.rows else empty).append(
                _Placement(part, partition, summary, rows)
            )
            rows += summary.rows
        if not rows and parts[0].name is not None:
            raise DataError("reading.no_rows")
        self._placed = self._placed or empty[:1]
        tallies = (p.summary.tally.of(self._picks[p.part]) for p in self._placed if p.summary.tally)
        self.tally = functools.reduce(operator.add, tallies)
        if "" in parts[0].columns:
            self._drop_nameless_empty_columns()

    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        def run(job: tuple[_Placement, slice]) -> Outcome:
            (part, partition, _, first_row), rows = job
            block = partition.numbers(self._picks[part][positions], rows)
            return task(block, first_row + rows.start)

        jobs = [(p, rows) for p in self._placed for rows in p.partition.blocks(len(positions))]
        return in_order(run, jobs)

    def take(self, positions: Ints, rows: Ints) -> Floats:
        if len(self._placed) == 1 and len(rows) and not self.remote:
            return _numbers(
                self._placed[0].partition, self._picks[self._placed[0].part][positions], rows
            )
        jobs = [(p.partition, self._picks[p.part][positions], own) for p, own in self._split(rows)]
        blocks = list(self._each(_numbers, jobs)) or [np.empty((0, len(positions)))]
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)

    def numbers(self, positions: Ints) -> Floats:
        if len(self._placed) > 1:
            return super().numbers(positions)
        return self.head(positions, self.n_rows)

    def part_sizes(self) -> Ints:
        sizes = [placed.summary.rows for placed in self._placed]
        return np.bincount([p.part for p in self._placed], sizes, len(self._parts)).astype(np.intp)

    def factorize(self, position: int | None) -> "tuple[Ints, pd.Index[Any]]":
        """Partition by partition, so that a long column's text is never in memory whole."""
        if position is None or self.n_rows < _MANY_ROWS:
            return super().factorize(position)
        jobs = [(p.partition, int(self._picks[p.part][position])) for p in self._placed]
        runs = list(itertools.chain.from_iterable(self._each(_factorized, jobs)))
        numbers, distinct = as_labels([levels for _, levels in runs]).factorize()
        bounds = np.cumsum([0, *(len(levels) for _, levels in runs)]).tolist()
        starts = np.cumsum([0, *(len(own) for own, _ in runs)]).tolist()
        codes = np.empty(self.n_rows, np.int32)

        def place(run: int) -> None:
            own = np.append(numbers[bounds[run] : bounds[run + 1]], -1).astype(np.int32)
            own.take(runs[run][0], out=codes[starts[run] : starts[run + 1]], mode="wrap")

        for _ in in_order(place, range(len(runs))):
            pass
        return codes, pd.Index(distinct, name=self.names[position])  # type: ignore[return-value]

    def locate(self, row: int) -> Text:
        placed = self._placed[bisect.bisect(self._placed, row, key=lambda p: p.first_row) - 1]
        part, runs = self._parts[placed.part], placed.summary.line_runs
        if not runs:
            label = self.labels(None, np.array([row]))[0]
            return Text("common.indexed_row", label=label) if not part.name else part.where(label)
        row -= placed.first_row
        start, line = runs[bisect.bisect(runs, row, key=lambda run: run[0]) - 1]
        where = part.where(int(line + row - start))
        if len(self._parts) == 1:
            return where
        return Text("reading.in_file", where=where, name=part.name)

    def _each(self, work: Callable[..., Outcome], jobs: list[tuple[Any, ...]]) -> Iterable[Outcome]:
        """`work` of each job's arguments, of which the first is a partition."""
        return in_order(lambda job: work(*job), jobs, "reading")

    def read_labels(self, position: int | None, rows: Ints | None) -> "pd.Index[Any]":
        if position is None and not all(placed.summary.has_index for placed in self._placed):
            return pd.RangeIndex(1, self.n_rows + 1) if rows is None else pd.Index(rows + 1)
        wanted, order = (None, None) if rows is None else np.unique(rows, return_inverse=True)
        chosen = [(p, None) for p in self._placed] if wanted is None else self._split(wanted)
        jobs = [
            (p.partition, None if position is None else int(self._picks[p.part][position]), own)
            for p, own in chosen or [(self._placed[0], wanted)]
        ]
        with error_source(self._parts[0].name):
            runs = list(itertools.chain.from_iterable(self._each(_labels, jobs)))
        labels = as_labels(runs)
        if position is not None:
            labels.name = self.names[position]
        return labels if order is None else labels[order]

    def _split(self, rows: Ints) -> list[tuple[_Placement, Ints]]:
        """The partitions that hold any of the ascending `rows`, each with its own."""
        bounds = np.searchsorted(rows, [*(p.first_row for p in self._placed), self.n_rows]).tolist()
        spans = zip(self._placed, itertools.pairwise(bounds), strict=True)
        return [(p, rows[start:stop] - p.first_row) for p, (start, stop) in spans if stop > start]

    def _drop_nameless_empty_columns(self) -> None:
        is_named = np.array([self._parts[0].columns[column] != "" for column in self._picks[0]])
        shown = np.flatnonzero(is_named | (self.tally.kinds() != Kind.EMPTY))
        self._picks = [picks[shown] for picks in self._picks]
        self.names, self.tally = [self.names[position] for position in shown], self.tally.of(shown)


def _numbers(partition: Partition, columns: Ints, rows: Ints) -> Floats:
    return partition.numbers(columns, rows)


def _factorized(partition: Partition, column: int) -> list[tuple[Ints, Any]]:
    found = []
    for run in partition.labels(column, None):
        if isinstance(run, pd.Index):
            found.append(run.factorize())
        else:
            encoded = run.dictionary_encode()
            found.append((encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary))
    return found


def _labels(partition: Partition, column: int | None, rows: Ints | None) -> Labels:
    return partition.labels(column, rows)


def _until_tables_end(parts: Sequence[Part], parsed: Iterable[Parsed]) -> Iterator[Parsed]:
    """The partitions up to where a second table begins in their file."""
    ended = None
    for part, partition, summary in parsed:
        if part == ended:
            continue
        if summary.error is not None:
            with error_source(parts[part].name):
                raise summary.error
        yield part, partition, summary
        if summary.ended:
            ended = part


def _matched_columns(parts: Sequence[Part]) -> tuple[list[Any], list[Ints], list[Decision]]:
    """The first part's names, and for each part the columns that have them."""
    (first, renamed), picks = _unique_names(parts[0], len(parts) > 1), []
    for part in parts[1:]:
        column_of = {name: column for column, name in enumerate(_unique_names(part, True)[0])}
        if differing := sorted(map(str, column_of.keys() ^ first)):
            with error_source(part.name):
                raise DataError("reading.different_columns", first=parts[0].name, names=differing)
        picks.append(np.array([column_of[name] for name in first], np.intp))
    note = Note("reading.repeated_names", names=renamed)
    decisions = [Decision("renamed_columns", renamed, note)] if renamed else []
    return first, [np.arange(len(first)), *picks], decisions


def _unique_names(part: Part, is_one_of_several: bool) -> tuple[list[Any], list[str]]:
    """A nameless third column is `V3`, and the second `GDP` is `GDP_2`; also what was renamed."""
    names = [f"V{c + 1}" if name == "" else name for c, name in enumerate(part.columns)]
    if is_one_of_several and any(name != "" for name in part.columns):
        # A separator at the end of each line is no difference between files.
        while part.columns[len(names) - 1] == "":
            names.pop()
    taken, renamed = set(names), []
    numbers: dict[Any, Iterator[int]] = {}
    for position, name in enumerate(names if len(taken) < len(names) else ()):
        if name in numbers:
            names[position] = next(
                new for n in numbers[name] if (new := f"{name}_{n}") not in taken
            )
            taken.add(names[position])
            renamed.append(names[position])
        numbers.setdefault(name, itertools.count(2))
    return names, renamed
