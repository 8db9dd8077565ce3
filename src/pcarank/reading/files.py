"""Opening files: each format's reader, and what is the same for all of them."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pcarank.messages.errors import DataError, error_source
from pcarank.reading.pieces import Plan
from pcarank.reading.sources import Source, Upload, checksum, sources_of
from pcarank.reading.stored import StoredTable
from pcarank.reading.table import Origin, Table
from pcarank.reading.transposing import suggest_transposing, transposed
from pcarank.spec import ReadOptions

_IN_PIECES = ("text", "parquet")


def open_files(data: "str | os.PathLike[str] | Upload", options: ReadOptions, client: Any) -> Table:
    name = data.name if isinstance(data, Upload) else Path(data).name or str(data)
    with error_source(name):
        sources = sources_of(data)
        name = sources[0].name if len(sources) == 1 else name
        if not options.transpose:
            table = _open(name, sources, client, options)
            if options.transpose is None and not table.remote:
                table.notes += suggest_transposing(table)
            return table
        if len(sources) > 1:
            raise DataError("reading.cannot_transpose")
        return transposed(partial(_open, name, sources, None), options)


def _open(name: str, sources: list[Source], client: Any, options: ReadOptions) -> Table:
    formats = []
    for source in sources:
        with error_source(source.name):
            formats.append(source.format())
    kind = formats[0]
    if len(sources) > 1 and (kind not in _IN_PIECES or len(set(formats)) > 1):
        raise DataError("reading.mixed_formats")
    paths = tuple(source.place for source in sources if isinstance(source.place, Path))
    shared: dict[str, Any] = {"name": name, "paths": paths, "checksum": partial(checksum, sources)}
    if kind in ("spss", "stata"):
        from pcarank.reading.statistical import open_statistical

        return open_statistical(sources[0], Origin(format=kind, **shared), options)
    plans = [_plan(source, kind, options) for source in sources]
    origin = replace(plans[0].origin, **shared)
    if client is None or kind not in _IN_PIECES:
        return StoredTable(plans, origin)
    from pcarank.reading.cluster import parse_on_cluster

    return parse_on_cluster(plans, origin, client)


def _plan(source: Source, kind: str, options: ReadOptions) -> Plan:
    """Each reader's library is imported only for its format."""
    with error_source(source.name):
        if kind == "text":
            from pcarank.reading.text import plan_text

            return plan_text(source, options)
        if kind == "parquet":
            from pcarank.reading.parquet import plan_parquet

            return plan_parquet(source, options)
        from pcarank.reading.workbooks import plan_workbook

        return plan_workbook(source, options)
