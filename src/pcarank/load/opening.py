"""Any input as an `Opened` table."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcarank.formats.memory import array_frame, arrow_frame, is_dask_frame, unsupported
from pcarank.formats.sources import Upload
from pcarank.infer.blank_labels import filled_labels
from pcarank.load.files import open_files
from pcarank.load.frames import open_dask_frame, open_frame
from pcarank.load.opened import Opened, Origin
from pcarank.load.transposing import transposed
from pcarank.messages.errors import error_source
from pcarank.messages.notes import Note
from pcarank.spec import Column, ReadOptions
from pcarank.spec.decisions import Decision
from pcarank.spec.names import folded
from pcarank.table.cells import Mark
from pcarank.table.edited import EditedTable

_NOTHING_EXPECTED = ReadOptions()
_NOTED_MARKS = {
    Mark.FLAGGED: "flags",
    Mark.MULTIPLIED: "multipliers",
    Mark.PER_MILLE: "per_mille",
    Mark.PERCENT: "percents",
    Mark.YES_NO: "yes_no",
}


def open_data(
    data: object,
    options: ReadOptions,
    client: Any = None,
    expected: ReadOptions = _NOTHING_EXPECTED,
    keys: Iterable[Column | None] = (),
) -> Opened:
    """Open a path, an upload, or a table in memory or on a cluster. `data` is never changed.

    Args:
        client: A `distributed.Client`, on whose workers CSV and Parquet files are parsed.
        expected: Settles what the input itself leaves open.
        keys: Names for which a frame's index becomes a column.
    """
    if isinstance(data, Opened):
        return data
    if isinstance(data, np.ndarray | list | tuple):
        frame = array_frame(data).T if options.transpose else array_frame(data)
        return open_frame(frame, Origin("array"), options, expected)
    opened = _open(data, options, expected, client, keys)
    with error_source(opened.origin.name):
        opened = _with_filled_labels(opened)
        if options.transpose:
            opened = _with_filled_labels(transposed(opened))
    table, decisions = opened.table, list(opened.decisions)
    has_marks = table.tally.counts[:, Mark.FLAGGED : Mark.ALMOST].any()
    for mark, key in _NOTED_MARKS.items() if has_marks else ():
        if columns := [table.names[position] for position in table.tally.numeric_with(mark)]:
            decisions.append(Decision(key, columns, Note(f"reading.{key}", columns=columns)))
    return replace(opened, decisions=tuple(decisions))


def _open(
    data: object,
    options: ReadOptions,
    expected: ReadOptions,
    client: Any,
    keys: Iterable[Column | None],
) -> Opened:
    if isinstance(data, str | os.PathLike | Upload):
        return open_files(data, options, expected, client)
    if is_dask_frame(data):
        return open_dask_frame(data, options, expected)
    if isinstance(data, pd.DataFrame):
        frame = data
    elif hasattr(data, "__arrow_c_stream__") and not isinstance(data, pd.Series):
        frame = arrow_frame(data)
    else:
        raise unsupported(data)
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if len(levels) > 1 or (levels and folded(levels[0]) in map(folded, filter(None, keys))):
        opened = open_frame(frame.reset_index(levels), Origin("frame"), options, expected)
        return replace(opened, levels=tuple(levels))
    return open_frame(frame, Origin("frame"), options, expected)


def _with_filled_labels(opened: Opened) -> Opened:
    if not (filled := filled_labels(opened.table)):
        return opened
    names = [opened.table.names[position] for position in filled]
    decision = Decision("filled_labels", names, Note("reading.filled_labels", column=names[0]))
    table = EditedTable(opened.table, labels=filled)
    return replace(opened, table=table, decisions=(*opened.decisions, decision))
