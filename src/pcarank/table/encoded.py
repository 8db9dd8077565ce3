"""A table whose columns of categories are numbers, as a view of another."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np
import pandas as pd

from pcarank.messages import Text
from pcarank.support.arrays import Counts, Floats, Ints
from pcarank.table import frames
from pcarank.table.cells import Mark
from pcarank.table.table import BlockTask, Outcome, Table
from pcarank.table.tally import Tally


class EncodedTable(Table):
    """An ordinal column holds 1, 2, 3 and so on. Dummies follow the other columns.

    They are made block by block, so that they are never in memory whole.
    """

    def __init__(
        self, base: Table, codes: Mapping[int, Counts], dummies: Mapping[int, Sequence[str]]
    ) -> None:
        """`codes` has each row's level, or -1; `dummies` the names of a column's, if it has any."""
        self._base, self._codes = base, codes
        self.decimal, self.remote = base.decimal, base.remote
        self.names = [*base.names, *(name for names in dummies.values() for name in names)]
        self._origin: dict[int, tuple[int, int | None]] = {
            position: (position, None) for position in codes if position not in dummies
        }
        levels = ((p, level) for p, names in dummies.items() for level in range(len(names)))
        self._origin |= dict(enumerate(levels, len(base.names)))
        sources = np.array([self._origin.get(p, (p,))[0] for p in range(len(self.names))], np.intp)
        numbers = Tally.of_marks(base.n_rows, np.full(len(self._origin), Mark.NUMBER.value))
        tally = base.tally.of(sources).with_columns(list(self._origin), numbers)
        self.tally = replace(tally, is_single=base.tally.is_single[sources])
        self.inherited_faults = {p: of for p, of in base.inherited_faults.items() if p not in codes}

    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        encode = self._encoder(positions)
        blocks = self._base.map(encode.read, _InSmallBlocks(encode, task))
        return (outcome for outcomes in blocks for outcome in outcomes)

    def reduce(
        self,
        positions: Ints,
        task: BlockTask[Outcome],
        merge: Callable[[Outcome, Outcome], Outcome],
    ) -> Outcome:
        encode = self._encoder(positions)
        blocks = _InSmallBlocks(encode, task)
        return self._base.reduce(encode.read, functools.partial(blocks.merged, merge), merge)

    def take(self, positions: Ints, rows: Ints) -> Floats:
        encode = self._encoder(positions)
        return encode(self._base.take(encode.read, rows), rows)

    def locate(self, row: int) -> Text:
        return self._base.locate(row)

    def read_labels(self, position: int | None, rows: Ints | None) -> "pd.Index[Any]":
        return self._base.read_labels(position, rows)

    def factorize(self, position: int | None) -> "tuple[Ints, pd.Index[Any]]":
        return self._base.factorize(position)

    def _encoder(self, positions: Ints) -> "_Encoder":
        plain = np.array([p not in self._origin for p in positions.tolist()], bool)
        wanted: dict[int, list[tuple[int, int | None]]] = {}
        for slot in np.flatnonzero(~plain).tolist():
            source, level = self._origin[int(positions[slot])]
            wanted.setdefault(source, []).append((slot, level))
        coded = [(self._codes[source], slots) for source, slots in wanted.items()]
        return _Encoder(positions[plain], np.flatnonzero(plain), len(positions), coded)


@dataclass(frozen=True)
class _Encoder:
    read: Ints
    """The positions of the plain columns, which go to `slots`."""
    slots: Ints
    width: int
    coded: Sequence[tuple[Counts, Sequence[tuple[int, int | None]]]]

    def __call__(self, plain: Floats, rows: Ints | slice) -> Floats:
        columns = np.empty((self.width, len(plain)))
        columns[self.slots] = plain.T
        for codes, wanted in self.coded:
            own, (first, level), count = codes[rows], wanted[0], len(wanted)
            slots: Any = [slot for slot, _ in wanted]
            if slots == list(range(first, first + count)):
                slots = slice(first, first + count)
            levels = np.array([level or 0 for _, level in wanted], own.dtype)
            columns[slots] = own + 1 if level is None else own == levels[:, None]
            if len(missing := np.flatnonzero(own < 0)):
                columns[np.ix_(np.arange(self.width)[slots], missing)] = np.nan
        return columns.T


@dataclass(frozen=True)
class _InSmallBlocks(Generic[Outcome]):
    """A block of the base has as many rows as suit its few plain columns."""

    encode: _Encoder
    task: BlockTask[Outcome]

    def __call__(self, block: Floats, start: int) -> list[Outcome]:
        return list(self._outcomes(block, start))

    def merged(
        self, merge: Callable[[Outcome, Outcome], Outcome], block: Floats, start: int
    ) -> Outcome:
        return functools.reduce(merge, self._outcomes(block, start))

    def _outcomes(self, block: Floats, start: int) -> Iterator[Outcome]:
        step = frames.block_rows(self.encode.width)
        for first in range(0, len(block), step):
            some = block[first : first + step]
            rows = slice(start + first, start + first + len(some))
            yield self.task(self.encode(some, rows), rows.start)
