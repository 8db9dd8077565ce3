"""Parquet files, in pieces of whole row groups."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pcarank.messages.errors import DataError
from pcarank.reading.decimals import SAMPLED_ROWS, decimal_of_columns
from pcarank.reading.limits import check_width
from pcarank.reading.pieces import Cells, Plan, Rules
from pcarank.reading.sources import Source
from pcarank.reading.table import Origin
from pcarank.spec import ReadOptions
from pcarank.support.strings import plain, tidy_name

BATCH_CELLS = 1_000_000


@dataclass(frozen=True)
class ParquetPiece:
    source: Source
    metadata: pq.FileMetaData
    groups: list[int]
    first_row: int
    order: list[int]
    """The file's columns, with those of a pandas index last."""
    alone: bool
    """Whether no other piece keeps the threads busy."""

    def cells(self, verbatim: bool = False) -> Iterator[Cells]:
        row = self.first_row
        with _opened(self.source, self.metadata) as file:
            size = max(BATCH_CELLS // len(self.order), 1000)
            for batch in file.iter_batches(size, self.groups, use_threads=self.alone):
                columns = [plain(batch.column(column)) for column in self.order]
                yield Cells(columns, row + np.arange(batch.num_rows))
                row += batch.num_rows


def plan_parquet(source: Source, options: ReadOptions) -> Plan:
    with _opened(source) as file:
        schema, metadata = file.schema_arrow, file.metadata
        check_width(len(schema))
        stored = (schema.pandas_metadata or {}).get("index_columns", [])
        levels = [name for name in stored if isinstance(name, str) and name in schema.names]
        shown = [column for column, name in enumerate(schema.names) if name not in levels]
        if not shown:
            raise DataError("reading.no_rows")
        texts = [f.name for f in schema if "string" in str(f.type) and f.name not in levels]
        first = next(file.iter_batches(SAMPLED_ROWS, columns=texts), None) if texts else None
    decimal, notes = decimal_of_columns(map(plain, first.columns) if first else (), options.decimal)
    order = shown + [schema.names.index(name) for name in levels]
    runs = _runs_of_groups(metadata)
    return Plan(
        [tidy_name(schema.names[column]) for column in shown],
        [ParquetPiece(source, metadata, *run, order, len(runs) == 1) for run in runs],
        Rules(decimal, options.keep_totals),
        Origin(source.name, format="parquet"),
        notes,
        index_levels=[None if name.startswith("__") else name for name in levels],
        index=_range_index(stored, metadata.num_rows),
        single_precision=frozenset(
            position
            for position, column in enumerate(shown)
            if schema.types[column] in (pa.float32(), pa.float16())
        ),
    )


def _runs_of_groups(metadata: pq.FileMetaData) -> list[tuple[list[int], int]]:
    """Row groups, the small ones together, each run with the number of its first row."""
    runs: list[tuple[list[int], int]] = []
    row = 1
    for group in range(metadata.num_row_groups):
        if not runs or 2 * (row - runs[-1][1]) * metadata.num_columns >= BATCH_CELLS:
            runs.append(([], row))
        runs[-1][0].append(group)
        row += metadata.row_group(group).num_rows
    return runs


def _range_index(stored: list[Any], rows: int) -> "pd.Index[Any] | None":
    """A range of integers that pandas stored as its bounds, unless it is the default index."""
    if len(stored) != 1 or not isinstance(stored[0], dict):
        return None
    bounds = stored[0]
    index = pd.RangeIndex(bounds["start"], bounds["stop"], bounds["step"], name=bounds["name"])
    default = index.name is None and (index.start, index.step) == (0, 1)
    return None if default or len(index) != rows else index


@contextlib.contextmanager
def _opened(source: Source, metadata: pq.FileMetaData | None = None) -> Iterator[pq.ParquetFile]:
    place = pa.BufferReader(source.place) if isinstance(source.place, bytes) else source.place
    source.check_unchanged()
    try:
        # Buffered, so that a row group is never in memory whole.
        with pq.ParquetFile(
            place, metadata=metadata, buffer_size=1 << 18, pre_buffer=False
        ) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        source.check_unchanged()
        raise DataError("reading.damaged", reason=str(error).strip()[:80]) from error
    source.check_unchanged()
