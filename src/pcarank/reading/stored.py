"""Parsed pieces as one `Table`."""

import bisect
import contextlib
import functools
import itertools
import operator
from abc import abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from pcarank.messages import Text
from pcarank.messages.errors import DataError, error_source
from pcarank.messages.notes import Note
from pcarank.reading.blocks import Block, Part, Survey, jobs_of, parse_piece
from pcarank.reading.names import made_unique
from pcarank.reading.pieces import Plan
from pcarank.reading.spool import Spool
from pcarank.reading.table import BlockTask, Kind, Origin, Outcome, Table
from pcarank.reading.totals import totals_note
from pcarank.support.arrays import Floats, Ints
from pcarank.support.parallel import in_order
from pcarank.support.strings import as_labels

Held = TypeVar("Held")


class Placed(NamedTuple, Generic[Held]):
    """A part, or what stands for it on a cluster, and its place in the table."""

    part: Held
    file: int
    survey: Survey
    first_row: int


class PartedTable(Table, Generic[Held]):
    """All that is the same whether the parts are here or on a cluster."""

    def __init__(
        self, plans: list[Plan], origin: Origin, parsed: Iterable[tuple[Held, Survey]]
    ) -> None:
        self._plans, self.origin = plans, origin
        names, self._picks, renamed = _matched_columns(plans)
        self._parts: list[Placed[Held]] = []
        self.n_rows = 0
        surveys = []
        for (file, _), (part, survey) in _until_tables_end(plans, parsed):
            surveys.append(survey)
            if survey.rows:
                self._parts.append(Placed(part, file, survey, self.n_rows))
                self.n_rows += survey.rows
        totals = [label for survey in surveys for label in survey.totals]
        if not self.n_rows:
            raise DataError("reading.only_totals" if totals else "reading.no_rows")
        tallies = (p.survey.tally.of(self._picks[p.file]) for p in self._parts if p.survey.tally)
        tally = functools.reduce(operator.add, tallies)
        nameless = np.array(
            [plans[0].names[column] == "" for column in self._picks[0][: len(names)]]
        )
        shown = np.flatnonzero(~nameless | (tally.kinds()[: len(names)] != Kind.EMPTY))
        hidden = np.arange(len(names), len(self._picks[0]))
        self._picks = [picks[np.r_[shown, hidden]] for picks in self._picks]
        names, tally = [names[position] for position in shown], tally.of(shown)
        self.columns = pd.Index(names, tupleize_cols=False)
        self.kinds = tally.kinds()
        self.single_precision = frozenset(
            position
            for plan, picks in zip(plans, self._picks, strict=True)
            for position in np.flatnonzero(np.isin(picks, list(plan.single_precision))).tolist()
        )
        self.faults = tally.faults(names, self.locate)
        notes = [*(n for plan in plans for n in plan.notes), *(n for s in surveys for n in s.notes)]
        first_of_each: dict[str, Note] = {}
        for note in (*notes, *renamed, *totals_note(totals), *tally.notes(names)):
            first_of_each.setdefault(note.key, note)
        self.notes = tuple(first_of_each.values())

    @abstractmethod
    def _each(self, work: Callable[..., Outcome], jobs: list[tuple[Any, ...]]) -> Iterable[Outcome]:
        """`work` of each job's arguments, of which the first is a part."""

    def _read_labels(self, position: int | None, rows: Ints | None) -> "pd.Index[Any]":
        if position is not None:
            return self._column_labels(position, self.columns[position], rows)
        plan = self._plans[0]
        levels = [
            self._column_labels(len(self.columns) + level, name, rows)
            for level, name in enumerate(plan.index_levels)
        ]
        if levels:
            return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)
        if plan.index is not None and len(self._plans) == 1:
            rows = np.arange(self.n_rows) if rows is None else rows
            runs = [(p.first_row + r, line) for p in self._parts for r, line in p.survey.line_runs]
            starts, lines = np.array(runs).T
            run = np.searchsorted(starts, rows, "right") - 1
            return plan.index.take(lines[run] + rows - starts[run] - 1)
        return pd.RangeIndex(1, self.n_rows + 1) if rows is None else pd.Index(rows + 1)

    def locate(self, row: int) -> Text:
        placed = self._parts[bisect.bisect(self._parts, row, key=lambda p: p.first_row) - 1]
        row -= placed.first_row
        runs = placed.survey.line_runs
        start, line = runs[bisect.bisect(runs, row, key=lambda run: run[0]) - 1]
        plan = self._plans[placed.file]
        where = plan.where(int(line + row - start))
        if len(self._plans) == 1:
            return where
        return Text("reading.in_file", where=where, name=plan.origin.name)

    def _column_labels(self, position: int, name: object, rows: Ints | None) -> "pd.Index[Any]":
        wanted, order = (None, None) if rows is None else np.unique(rows, return_inverse=True)
        jobs = []
        for part, file, survey, first_row in self._parts:
            own = None
            if wanted is not None:
                start, stop = np.searchsorted(wanted, [first_row, first_row + survey.rows])
                own = wanted[start:stop] - first_row
            if own is None or len(own):
                jobs.append((part, int(self._picks[file][position]), own))
        with error_source(self.origin.name):
            texts: Iterable[list[pa.Array]] = self._each(Part.text, jobs)
            labels = as_labels(itertools.chain.from_iterable(texts), name)
        return labels if order is None else labels[order]


class StoredTable(PartedTable[Part]):
    """Files parsed once on this machine's threads."""

    def __init__(self, plans: list[Plan], origin: Origin) -> None:
        # An upload is in memory already, and must not reach the disk.
        shelve = functools.partial(Block.shelved, spool=Spool()) if origin.paths else None

        def parse(job: tuple[int, Any]) -> tuple[Part, Survey]:
            rules = plans[job[0]].rules
            part = parse_piece(job[1], rules, None if rules.whole and len(plans) == 1 else shelve)
            return part, part.survey

        def parsed() -> Generator[tuple[Part, Survey]]:
            yield from in_order(parse, jobs_of(plans), "reading")

        # Closed here, so that an error stops the threads at once.
        with contextlib.closing(parsed()) as parts:
            super().__init__(plans, origin, parts)

    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        return in_order(lambda job: task(job[0].read(job[1]), job[2]), self._blocks(positions))

    def head(self, positions: Ints, count: int) -> Floats:
        blocks = self._blocks(positions)
        needed = [job for job in blocks if job[2] < count] or blocks[:1]
        return np.concatenate([block.read(columns)[:count] for block, columns, _ in needed])[:count]

    def _blocks(self, positions: Ints) -> list[tuple[Block, Ints, int]]:
        return [
            (block, self._picks[file][positions], start)
            for part, file, _, first_row in self._parts
            for block, start in numbered_blocks(part, first_row)
        ]

    def _each(self, work: Callable[..., Outcome], jobs: list[tuple[Any, ...]]) -> Iterable[Outcome]:
        return in_order(lambda job: work(*job), jobs, "reading")


def numbered_blocks(part: Part, first_row: int) -> Iterator[tuple[Block, int]]:
    """The blocks that have rows, each with the number of its first."""
    for block in part.blocks:
        if block.rows:
            yield block, first_row
            first_row += block.rows


def _until_tables_end(
    plans: list[Plan], parsed: Iterable[tuple[Held, Survey]]
) -> Iterator[tuple[tuple[int, Any], tuple[Held, Survey]]]:
    """The parts up to where a second table begins in their file."""
    ended = None
    for job, (part, survey) in zip(jobs_of(plans), parsed, strict=True):
        if job[0] == ended:
            continue
        if survey.error is not None:
            with error_source(plans[job[0]].origin.name):
                raise survey.error
        yield job, (part, survey)
        if survey.ended:
            ended = job[0]


def _matched_columns(plans: Sequence[Plan]) -> tuple[list[Any], list[Ints], tuple[Note, ...]]:
    """The first file's names, and for each file the columns that have them, then its index."""
    tables = []
    for plan in plans:
        names = [f"V{c + 1}" if name == "" else name for c, name in enumerate(plan.names)]
        if len(plans) > 1 and any(name != "" for name in plan.names):
            # A separator at the end of each line is no difference between files.
            while plan.names[len(names) - 1] == "":
                names.pop()
        tables.append(made_unique(names))
    first, renamed = tables[0]
    picks = []
    for plan, (names, _) in zip(plans, tables, strict=True):
        levels = len(plan.index_levels)
        differing = sorted(map(str, set(names) ^ set(first)))
        if differing or levels < len(plans[0].index_levels):
            with error_source(plan.origin.name):
                raise DataError(
                    "reading.different_columns",
                    first=plans[0].origin.name,
                    names=differing or list(plans[0].index_levels),
                )
        column_of = {name: column for column, name in enumerate(names)}
        hidden = range(len(plan.names), len(plan.names) + len(plans[0].index_levels))
        picks.append(np.array([*(column_of[name] for name in first), *hidden], np.intp))
    return first, picks, renamed
