"""Tables that are already in memory, as pandas frames."""

import sys
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pcarank.messages.errors import DataError
from pcarank.support.writing import written

_LARGEST_COPIED_BYTES = 8 << 20


def is_dask_frame(data: object) -> bool:
    """Whether `data` is a Dask DataFrame. Dask is not imported for this."""
    module = sys.modules.get("dask.dataframe")
    return module is not None and isinstance(data, module.DataFrame)


def array_frame(data: Any) -> pd.DataFrame:
    """A 2-D array or nested list. A small one is copied, so that later edits do not show."""
    if isinstance(data, np.ma.MaskedArray):
        return pd.DataFrame(data)
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise DataError("reading.uneven_rows") from error
    if array.dtype.names and array.ndim == 1:
        return pd.DataFrame(array)
    if array.ndim != 2:
        raise DataError("reading.not_two_dimensional", shape=str(array.shape))
    if array.dtype.kind in "US":
        return pd.DataFrame(np.vectorize(written, [object])(array.astype(object)))
    return pd.DataFrame(array, copy=array.nbytes <= _LARGEST_COPIED_BYTES)


def arrow_frame(data: object) -> pd.DataFrame:
    """Any table that offers Arrow's stream interface, such as Polars'."""
    try:
        table = pa.table(data)
    except (pa.ArrowException, TypeError) as error:
        raise unsupported(data) from error
    # A block for each column saves a copy, and costs time in every pass.
    is_large = table.num_rows * table.num_columns * 8 > _LARGEST_COPIED_BYTES
    try:
        table.validate(full=True)
        frame: pd.DataFrame = table.to_pandas(split_blocks=is_large, date_as_object=False)
    except pa.ArrowException as error:
        raise DataError("errors.bad_arrow_table", reason=str(error)[:80]) from error
    return frame


def unsupported(data: object) -> DataError:
    return DataError("reading.unsupported_data", type=type(data).__name__)
