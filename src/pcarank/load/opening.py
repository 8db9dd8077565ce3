"""Any input as one `Opened` table, with a row for each unit or each unit in each period."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcarank.formats.memory import array_frame, arrow_frame, is_dask_frame, unsupported
from pcarank.formats.sources import Upload
from pcarank.load.files import open_files
from pcarank.load.frames import open_dask_frame, open_frame
from pcarank.load.opened import Opened, Origin
from pcarank.load.shaping import one_table
from pcarank.messages.errors import error_source
from pcarank.spec import ReadOptions, Spec
from pcarank.spec.names import folded

_NOTHING_EXPECTED = ReadOptions()


def open_data(
    data: Any, spec: Spec, client: Any = None, expected: ReadOptions = _NOTHING_EXPECTED
) -> Opened:
    """Open files, or a table in memory or on a cluster. `data` is never changed.

    Args:
        client: A `distributed.Client`, on whose workers CSV and Parquet files are parsed.
        expected: Settles what the input itself leaves open.
    """
    if isinstance(data, Opened):
        return data
    listed = data if isinstance(data, list | tuple) else [data]
    if listed and all(isinstance(each, str | os.PathLike | Upload) for each in listed):
        origin, parts = open_files(listed, spec, expected, client)
    elif isinstance(data, np.ndarray | list | tuple):
        frame = array_frame(data).T if spec.reading.transpose else array_frame(data)
        return open_frame(frame, Origin("array"), spec.reading, expected)
    else:
        parts = [_in_memory(data, spec, expected)]
        origin = parts[0].origin
    with error_source(origin.name):
        return one_table(parts, origin, spec)


def _in_memory(data: object, spec: Spec, expected: ReadOptions) -> Opened:
    if is_dask_frame(data):
        return open_dask_frame(data, spec.reading, expected)
    if isinstance(data, pd.DataFrame):
        frame = data
    elif hasattr(data, "__arrow_c_stream__") and not isinstance(data, pd.Series):
        frame = arrow_frame(data)
    else:
        raise unsupported(data)
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    keys = (spec.id, spec.time, spec.reading.series, *spec.reading.where)
    if len(levels) > 1 or (levels and folded(levels[0]) in map(folded, filter(None, keys))):
        opened = open_frame(frame.reset_index(levels), Origin("frame"), spec.reading, expected)
        return replace(opened, levels=tuple(levels))
    return open_frame(frame, Origin("frame"), spec.reading, expected)
