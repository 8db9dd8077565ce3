"""Files and frames, as blocks of numbers with labels."""

import os
from typing import Any

import numpy as np
import pandas as pd

from pcarank.reading.frames import FrameTable
from pcarank.reading.memory import array_frame, arrow_frame, is_dask_frame, unsupported
from pcarank.reading.sources import Upload, input_paths
from pcarank.reading.table import Origin, Table
from pcarank.reading.whole import to_frame
from pcarank.spec import ReadOptions

__all__ = ["Table", "Upload", "input_paths", "is_dask_frame", "open_table", "to_frame"]


def open_table(data: object, options: ReadOptions, scheduler_client: Any = None) -> Table:
    """Open a path, an upload, or a table in memory or on a cluster. `data` is never changed.

    With a `distributed.Client`, the pieces of CSV and Parquet files are parsed on its workers.
    """
    if isinstance(data, Table):
        return data
    if isinstance(data, pd.DataFrame):
        return _open_frame(data, options)
    if isinstance(data, str | os.PathLike | Upload):
        from pcarank.reading.files import open_files

        return open_files(data, options, scheduler_client)
    if is_dask_frame(data):
        from pcarank.reading.cluster import open_dask_frame

        return open_dask_frame(data, options)
    if isinstance(data, np.ndarray | list | tuple):
        frame = array_frame(data).T if options.transpose else array_frame(data)
        return FrameTable(frame, options, Origin(format="array"))
    if hasattr(data, "__arrow_c_stream__") and not isinstance(data, pd.Series):
        return _open_frame(arrow_frame(data), options)
    raise unsupported(data)


def _open_frame(frame: pd.DataFrame, options: ReadOptions) -> Table:
    if not options.transpose:
        return FrameTable(frame, options)
    from pcarank.reading.transposing import transposed

    return transposed(lambda upright: FrameTable(frame, upright), options)
