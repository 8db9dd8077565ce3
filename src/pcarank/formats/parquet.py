"""Parquet files, in partitions of whole row groups."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pcarank.formats.limits import check_width
from pcarank.formats.sources import Source
from pcarank.messages.errors import DataError
from pcarank.support.strings import as_labels, plain, tidy_name
from pcarank.table.chunks import RawChunk

BATCH_CELLS = 1_000_000


class ParquetFile:
    def __init__(self, source: Source) -> None:
        self.source = source
        with _opened(source) as file:
            schema, self.metadata = file.schema_arrow, file.metadata
        check_width(len(schema))
        stored = (schema.pandas_metadata or {}).get("index_columns", [])
        self.levels = [name for name in stored if isinstance(name, str) and name in schema.names]
        is_panel = len(self.levels) > 1 and not any(name.startswith("__") for name in self.levels)
        self.level_columns = tuple(self.levels) if is_panel else ()
        self.shown = [column for column, name in enumerate(schema.names) if name not in self.levels]
        if not self.shown:
            raise DataError("reading.no_rows")
        if is_panel:
            self.shown, self.levels = [*map(schema.names.index, self.levels), *self.shown], []
        self.names = [tidy_name(schema.names[column]) for column in self.shown]
        self.constants = {k: v for k, v in source.keys.items() if k not in schema.names}
        self.names = [*self.constants, *self.names]
        self.range_index = _range_index(stored, self.metadata.num_rows)
        self._texts = [field.name for field in schema if _holds_text(field.type)]

    def text_columns(self, rows: int) -> list[pa.Array]:
        """The first `rows` of each."""
        with _opened(self.source, self.metadata) as file:
            first = (
                next(file.iter_batches(rows, columns=self._texts), None) if self._texts else None
            )
            return [_checked(column) for column in first.columns] if first else []

    def partitions(self) -> list["ParquetPartition"]:
        """Row groups, the small ones together."""
        metadata, row = self.metadata, 0
        found: list[ParquetPartition] = []
        for group in range(metadata.num_row_groups):
            if not found or 2 * (row - found[-1].first_row) * metadata.num_columns >= BATCH_CELLS:
                found.append(ParquetPartition(self, [], row))
            found[-1].groups.append(group)
            row += metadata.row_group(group).num_rows
        return found


@dataclass(frozen=True)
class ParquetPartition:
    file: ParquetFile
    groups: list[int]
    first_row: int

    def chunks(self) -> Iterator[RawChunk]:
        file, metadata, start = self.file, self.file.metadata, self.first_row
        # Unless other partitions keep the threads busy.
        is_alone = len(self.groups) == metadata.num_row_groups
        with _opened(file.source, metadata) as opened:
            size = max(BATCH_CELLS // metadata.num_columns, 1000)
            for batch in opened.iter_batches(size, self.groups, use_threads=is_alone):
                stop = start + batch.num_rows
                columns = [pa.repeat(value or "", len(batch)) for value in file.constants.values()]
                columns += [_checked(batch.column(column)) for column in file.shown]
                lines, index = np.arange(start, stop) + 1, self._index(batch, start)
                yield RawChunk(columns, lines, not start, stop == metadata.num_rows, index=index)
                start = stop

    def _index(self, batch: pa.RecordBatch, start: int) -> "pd.Index[Any] | None":
        if self.file.range_index is not None:
            return self.file.range_index[start : start + len(batch)]
        levels = [
            as_labels([_checked(batch.column(name))]).rename(
                None if name.startswith("__") else name
            )
            for name in self.file.levels
        ]
        return pd.MultiIndex.from_arrays(levels) if levels[1:] else next(iter(levels), None)


def _holds_text(kind: pa.DataType) -> bool:
    return "string" in str(kind) and not pa.types.is_nested(kind)


def _checked(column: pa.Array) -> pa.Array:
    """Arrow reads text without looking whether it is UTF-8."""
    column.validate(full=True)
    return plain(column)


def _range_index(stored: list[Any], rows: int) -> "pd.Index[Any] | None":
    """A range of integers that pandas stored as its bounds, unless it is the default index."""
    if len(stored) != 1 or not isinstance(bounds := stored[0], Mapping):
        return None
    index = pd.RangeIndex(bounds["start"], bounds["stop"], bounds["step"], name=bounds["name"])
    default = index.name is None and (index.start, index.step) == (0, 1)
    return None if default or len(index) != rows else index


def _stream(source: Source) -> pa.NativeFile:
    if isinstance(source.place, bytes):
        return pa.BufferReader(source.place)
    # As bytes, a name need not be UTF-8.
    return pa.OSFile(bytes(source.place))


@contextlib.contextmanager
def _opened(source: Source, metadata: pq.FileMetaData | None = None) -> Iterator[pq.ParquetFile]:
    source.check_unchanged()
    try:
        # Buffered, so that a row group is never in memory whole.
        with _stream(source) as stream:
            yield pq.ParquetFile(stream, metadata=metadata, buffer_size=1 << 18, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        source.check_unchanged()
        raise DataError("reading.damaged", reason=str(error).strip()[:80]) from error
    source.check_unchanged()
