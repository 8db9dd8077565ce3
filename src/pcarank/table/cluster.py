"""Tables whose rows stay on a Dask cluster."""

import functools
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import dask
import numpy as np
import pandas as pd

from pcarank.messages.errors import DataError
from pcarank.support.arrays import Ints
from pcarank.support.strings import as_labels, distinct_of
from pcarank.table.partitioned import PartitionedTable
from pcarank.table.partitions import Part, Partition, PartitionSummary
from pcarank.table.spool import MEMORY_BUDGET
from pcarank.table.table import BlockTask, Outcome

_MERGED_AT_ONCE = 8
_HASHES_KEPT = 1024
_SHARE_OF_WORKERS = 0.25


class ClusterTable(PartitionedTable):
    remote = True

    def __init__(self, parts: Sequence[Part], delayed: list[tuple[int, Any]], client: Any) -> None:
        """`delayed` has each partition with the number of its part; a `client` holds them."""
        self._scheduler = {} if client is None else {"scheduler": client}
        partitions = [partition for _, partition in delayed]
        summaries, sizes = zip(*self._each(_summary, [(p,) for p in partitions]), strict=True)
        # Only now is the size known. What fits is computed once more, and serves every later pass.
        if client is None and sum(sizes) <= _room():
            with reporting_lost_cluster():
                partitions = list(dask.persist(*partitions))
        numbers = [number for number, _ in delayed]
        super().__init__(parts, zip(numbers, partitions, summaries, strict=True))

    def map(self, positions: Ints, task: BlockTask[Outcome]) -> Iterator[Outcome]:
        return itertools.chain.from_iterable(self._each(_mapped, self._jobs(positions, task)))

    def reduce(
        self,
        positions: Ints,
        task: BlockTask[Outcome],
        merge: Callable[[Outcome, Outcome], Outcome],
    ) -> Outcome:
        merged = dask.delayed(functools.partial(functools.reduce, merge))
        level = [merged(dask.delayed(_mapped)(*job)) for job in self._jobs(positions, task)]
        while len(level) > 1:
            starts = range(0, len(level), _MERGED_AT_ONCE)
            level = [merged(level[start : start + _MERGED_AT_ONCE]) for start in starts]
        outcome: Outcome = self._computed(level)[0]
        return outcome

    def distinct_labels(self, position: int | None) -> list[Any]:
        columns = [
            None if position is None else self._picks[p.part][position] for p in self._placed
        ]
        jobs = [(p.partition, column) for p, column in zip(self._placed, columns, strict=True)]
        return list(dict.fromkeys(itertools.chain.from_iterable(self._each(_distinct, jobs))))

    def distinct(self, position: int, without: Ints | None = None) -> int:
        """Exact for few labels; for many, estimated within about 3% from their smallest hashes."""
        gone = {} if without is None else {p.first_row: own for p, own in self._split(without)}
        jobs = [
            (
                p.partition,
                int(self._picks[p.part][position]),
                gone.get(p.first_row, np.empty(0, np.intp)),
            )
            for p in self._placed
        ]
        smallest = np.unique(np.concatenate(list(self._each(_smallest_hashes, jobs))))
        if len(smallest) < _HASHES_KEPT:
            return len(smallest)
        return min(round(_HASHES_KEPT * 2**64 / int(smallest[_HASHES_KEPT - 1])), self.n_rows)

    def _jobs(self, positions: Ints, task: BlockTask[Any]) -> list[tuple[Any, ...]]:
        # Inside a partial, Dask does not look into the task for graphs of its own.
        opaque = functools.partial(task)
        return [
            (p.partition, self._picks[p.part][positions], p.first_row, opaque) for p in self._placed
        ]

    def _each(self, work: Callable[..., Outcome], jobs: list[tuple[Any, ...]]) -> Iterable[Outcome]:
        return self._computed([dask.delayed(work)(*job) for job in jobs])

    def _computed(self, tasks: list[Any]) -> list[Any]:
        with reporting_lost_cluster():
            return list(dask.compute(*tasks, **self._scheduler))


@contextmanager
def reporting_lost_cluster() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Its errors share no base class, and it need not be installed.
        if type(error).__module__.startswith("distributed."):
            raise DataError("errors.cluster_lost", reason=type(error).__name__) from error
        raise


def _room() -> float:
    """The bytes that a frame may take, on the default client's workers or else in this process."""
    if "distributed" in sys.modules:
        from distributed import get_client

        with suppress(ValueError):
            workers = get_client().scheduler_info(n_workers=-1)["workers"].values()
            return _SHARE_OF_WORKERS * float(sum(worker["memory_limit"] or 0 for worker in workers))
    return MEMORY_BUDGET


def _summary(partition: Partition) -> tuple[PartitionSummary, int]:
    return partition.summary, sys.getsizeof(partition)


def _mapped(
    partition: Partition, columns: Ints, first_row: int, task: BlockTask[Outcome]
) -> list[Outcome]:
    blocks = partition.blocks(len(columns))
    return [task(partition.numbers(columns, rows), first_row + rows.start) for rows in blocks]


def _distinct(partition: Partition, column: int | None) -> list[Any]:
    return as_labels(partition.labels(column, None)).to_series().drop_duplicates().tolist()


def _smallest_hashes(
    partition: Partition, column: int, without: Ints
) -> "np.ndarray[Any, np.dtype[np.uint64]]":
    labels = distinct_of(as_labels(partition.labels(column, None)).delete(without)).astype(str)
    return np.unique(pd.util.hash_array(labels.to_numpy(object)))[:_HASHES_KEPT]
