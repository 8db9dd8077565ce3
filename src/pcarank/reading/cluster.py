"""Tables whose rows stay on a Dask cluster."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import dask
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.reading.blocks import Part, Survey, jobs_of, parse_piece
from pcarank.reading.decimals import SAMPLED_ROWS, decimal_of_columns
from pcarank.reading.frames import is_single_precision
from pcarank.reading.pieces import Cells, Plan, Rules
from pcarank.reading.stored import PartedTable, numbered_blocks
from pcarank.reading.table import BlockTask, Origin, Outcome
from pcarank.spec import ReadOptions
from pcarank.support.arrays import Floats, Ints
from pcarank.support.strings import as_labels, from_pandas

_MERGED_AT_ONCE = 8
_BLOCK_CELLS = 1_000_000
_HASHES_KEPT = 1024


@dataclass(frozen=True)
class PartitionPiece:
    frame: pd.DataFrame
    decimal: str

    def cells(self, verbatim: bool = False) -> Iterator[Cells]:
        frame = self.frame
        index = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        arrays = [*(column.array for _, column in frame.items()), *(level.array for level in index)]
        step = max(_BLOCK_CELLS // len(arrays), 1000)
        for start in range(0, len(frame), step):
            columns = [from_pandas(array[start : start + step], self.decimal) for array in arrays]
            yield Cells(columns, start + np.arange(len(columns[0])))


class ClusterTable(PartedTable[Any]):
    remote = True

    def __init__(self, plans: list[Plan], origin: Origin, parts: list[Any], client: Any) -> None:
        self._scheduler = {} if client is None else {"scheduler": client}
        surveys = self._each(_survey, [(part,) for part in parts])
        super().__init__(plans, origin, zip(parts, surveys, strict=True))

    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        return itertools.chain.from_iterable(self._each(_mapped, self._jobs(positions, task)))

    def reduce(
        self,
        positions: Ints,
        task: BlockTask[Outcome],
        merge: Callable[[Outcome, Outcome], Outcome],
    ) -> Outcome:
        merged = functools.partial(_merged, merge)
        level = [_delayed(merged, _delayed(_mapped, *job)) for job in self._jobs(positions, task)]
        while len(level) > 1:
            starts = range(0, len(level), _MERGED_AT_ONCE)
            level = [_delayed(merged, level[start : start + _MERGED_AT_ONCE]) for start in starts]
        outcome: Outcome = level[0].compute(**self._scheduler)
        return outcome

    def gather(self, positions: Ints, task: BlockTask[Floats], height: int) -> Floats:
        return np.concatenate(list(self.map(positions, task)), axis=1)

    def head(self, positions: Ints, count: int) -> Floats:
        jobs = [
            (part, self._picks[file][positions], count - first_row)
            for part, file, _, first_row in self._parts
            if first_row < max(count, 1)
        ]
        return np.concatenate(list(self._each(_head, jobs)))

    def distinct(self, position: int) -> int:
        """Exact for few labels; for many, estimated within about 3% from their smallest hashes."""
        jobs = [(part, int(self._picks[file][position])) for part, file, *_ in self._parts]
        smallest = np.unique(np.concatenate(list(self._each(_smallest_hashes, jobs))))
        if len(smallest) < _HASHES_KEPT:
            return len(smallest)
        return min(round(_HASHES_KEPT * 2**64 / int(smallest[_HASHES_KEPT - 1])), self.n_rows)

    def locate(self, row: int) -> Text:
        if self._plans[0].rules.frame:
            return Text("common.indexed_row", label=self.labels(None, np.array([row]))[0])
        return super().locate(row)

    def _jobs(self, positions: Ints, task: BlockTask[Any]) -> list[tuple[Any, ...]]:
        # Inside a partial, Dask does not look into the task for graphs of its own.
        opaque = functools.partial(task)
        return [(p.part, self._picks[p.file][positions], p.first_row, opaque) for p in self._parts]

    def _each(self, work: Callable[..., Outcome], jobs: list[tuple[Any, ...]]) -> Iterable[Outcome]:
        tasks = [_delayed(work, *job) for job in jobs]
        return list(dask.compute(*tasks, **self._scheduler))


def parse_on_cluster(plans: list[Plan], origin: Origin, client: Any) -> ClusterTable:
    """Parse each piece on a worker and keep it there. A lost piece is parsed again."""
    parts = [
        _delayed(functools.partial(parse_piece, piece, plans[file].rules))
        for file, piece in jobs_of(plans)
    ]
    return ClusterTable(plans, origin, client.persist(parts), client)


def open_dask_frame(frame: Any, options: ReadOptions) -> ClusterTable:
    """The frame stays lazy: whether to persist it is its owner's choice."""
    if options.transpose:
        raise DataError("reading.cannot_transpose")
    partitions = frame.to_delayed()
    texts = [position for position, dtype in enumerate(frame.dtypes) if dtype.kind in "OU"]
    samples = (_delayed(_text_sample, partition, texts).compute() for partition in partitions)
    sample: list[pa.Array] = next(filter(None, samples), []) if texts else []
    decimal, notes = decimal_of_columns(sample, options.decimal)
    rules = Rules(decimal, options.keep_totals, frame=True)
    singles = map(is_single_precision, frame.dtypes)
    plan = Plan(
        list(frame.columns),
        partitions,
        rules,
        Origin(format="dask"),
        notes,
        index_levels=list(frame._meta.index.names),
        single_precision=frozenset(itertools.compress(itertools.count(), singles)),
    )
    parse = functools.partial(_parse_partition, rules)
    return ClusterTable([plan], plan.origin, [_delayed(parse, p) for p in partitions], None)


def _delayed(work: Callable[..., Any], *arguments: Any) -> Any:
    return dask.delayed(work)(*arguments)


def _parse_partition(rules: Rules, frame: pd.DataFrame) -> Part:
    return parse_piece(PartitionPiece(frame, rules.decimal), rules)


def _text_sample(frame: pd.DataFrame, positions: list[int]) -> list[pa.Array]:
    """The cells that may show the decimal mark; nothing if the partition is empty."""
    columns = [frame.iloc[:SAMPLED_ROWS, position].tolist() for position in positions]
    cells = [cell for column in columns for cell in column if isinstance(cell, str)]
    text = pa.array(cells, pa.string())
    return [text.filter(pc.match_substring_regex(text, r"[.,．，]\pN"))] if len(frame) else []


def _survey(part: Part) -> Survey:
    return part.survey


def _mapped(part: Part, columns: Ints, first_row: int, task: BlockTask[Outcome]) -> list[Outcome]:
    return [task(block.read(columns), start) for block, start in numbered_blocks(part, first_row)]


def _merged(merge: Callable[[Outcome, Outcome], Outcome], outcomes: list[Outcome]) -> Outcome:
    return functools.reduce(merge, outcomes)


def _head(part: Part, columns: Ints, count: int) -> Floats:
    blocks = [block for block, start in numbered_blocks(part, 0) if start < max(count, 1)]
    return np.concatenate([block.read(columns)[:count] for block in blocks])[:count]


def _smallest_hashes(part: Part, column: int) -> "np.ndarray[Any, np.dtype[np.uint64]]":
    labels = as_labels(part.text(column, None), None).dropna().unique().astype(str)
    return np.unique(pd.util.hash_array(labels.to_numpy(object)))[:_HASHES_KEPT]
