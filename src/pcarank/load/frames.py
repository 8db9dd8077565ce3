"""Opening pandas and Dask frames. A Dask frame is many pandas frames, and is read as they are."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from pcarank.infer.decimals import SAMPLED_ROWS, telling_cells
from pcarank.load.opened import Opened, Origin
from pcarank.load.plans import decimal_of
from pcarank.messages.errors import DataError
from pcarank.spec import ReadOptions
from pcarank.support.strings import from_pandas, is_text
from pcarank.support.writing import written
from pcarank.table.frames import FramePartition
from pcarank.table.partitioned import PartitionedTable
from pcarank.table.partitions import Part

_TEXT_KINDS = "OU"


def open_frame(
    frame: pd.DataFrame, origin: Origin, options: ReadOptions, expected: ReadOptions
) -> Opened:
    decimal = decimal_of(_text_sample(frame, SAMPLED_ROWS)[1], options, expected)
    partition = FramePartition(frame, decimal.value)
    part = Part(origin.name, _names(frame), decimal.value)
    table = PartitionedTable([part], [(0, partition, partition.summary)])
    return Opened(table, origin, (decimal, *table.decisions))


def open_dask_frame(frame: Any, options: ReadOptions, expected: ReadOptions) -> Opened:
    from dask import delayed

    from pcarank.table.cluster import ClusterTable, reporting_lost_cluster

    lazy = [delayed(partial(_with_columns, frame.columns))(p) for p in frame.to_delayed()]
    wanted = SAMPLED_ROWS if any(dtype.kind in _TEXT_KINDS for dtype in frame.dtypes) else 0
    texts: list[pa.Array] = []
    for partition in lazy:
        if wanted > 0 and options.decimal is None:
            with reporting_lost_cluster():
                rows, found = delayed(_text_sample)(partition, wanted).compute()
            wanted, texts = wanted - rows, texts + found
    decimal = decimal_of(texts, options, expected)
    parse: Callable[..., Any] = delayed(partial(FramePartition, decimal=decimal.value))
    part = Part(None, _names(frame), decimal.value)
    table = ClusterTable([part], [(0, parse(partition)) for partition in lazy], None)
    return Opened(table, Origin("dask"), (decimal, *table.decisions))


def _with_columns(columns: "pd.Index[Any]", partition: pd.DataFrame) -> pd.DataFrame:
    """Dask does not check that a partition has the frame's columns, or has them in its order."""
    if partition.columns.equals(columns):
        return partition
    if len(differing := columns.symmetric_difference(partition.columns, sort=False)):
        raise DataError("reading.different_partitions", names=list(differing))
    return partition[columns]


def _text_sample(frame: pd.DataFrame, rows: int) -> tuple[int, list[pa.Array]]:
    """How many of the first `rows` there are, and their cells that may show the decimal mark."""
    texts = []
    for position, dtype in enumerate(frame.dtypes.tolist()):
        if dtype.kind in _TEXT_KINDS:
            values = frame.iloc[:, position].array[:rows]
            if pd.api.types.is_object_dtype(dtype):
                typed = [cell for cell in values.tolist() if isinstance(cell, str)]
                values = pd.array(typed, object)
            if is_text(cells := from_pandas(values)):
                texts.append(telling_cells(cells))
    return min(len(frame), rows), texts


def _names(frame: Any) -> list[Any]:
    names: list[Any] = frame.columns.tolist()
    is_plain = frame.columns.dtype != object
    return names if is_plain else [written(n) if isinstance(n, str) else n for n in names]
