"""Opening files: each format's cells, read as the options say or as the file shows."""

import contextlib
import functools
import os
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pcarank.formats.sources import Source, Upload, checksum, sources_of
from pcarank.load.opened import Opened, Origin
from pcarank.load.plans import Plan, offering_encodings, plan_parquet, plan_text, plan_workbook
from pcarank.messages.errors import DataError, error_source
from pcarank.spec import ReadOptions
from pcarank.support.atomic import expanded
from pcarank.support.parallel import in_order
from pcarank.table.chunks import RawPartition, parse_partition
from pcarank.table.partitioned import Parsed, PartitionedTable
from pcarank.table.spool import Spool

_PLANNERS = {"text": plan_text, "parquet": plan_parquet, "workbook": plan_workbook}
_IN_PARTITIONS = ("text", "parquet")


def open_files(
    data: "str | os.PathLike[str] | Upload",
    options: ReadOptions,
    expected: ReadOptions,
    client: Any,
) -> Opened:
    name = data.name if isinstance(data, Upload) else Path(data).name or str(data)
    with error_source(name):
        sources = sources_of(data)
    name = sources[0].name if len(sources) == 1 else name
    with error_source(name), offering_encodings(sources):
        kind = _shared_format(sources)
        paths = tuple(source.place for source in sources if isinstance(source.place, Path))
        location = None if isinstance(data, Upload) else expanded(data).absolute()
        origin = Origin(kind, name, location, paths, checksum=functools.partial(checksum, sources))
        if kind not in _PLANNERS:
            from pcarank.load.statistical import open_statistical

            return open_statistical(sources[0], origin, options, expected)
        plans = []
        for source in sources:
            with error_source(source.name):
                plans.append(_PLANNERS[kind](source, options, expected))
        return open_plans(plans, origin, client if kind in _IN_PARTITIONS else None)


def open_plans(plans: Sequence[Plan], origin: Origin, client: Any = None) -> Opened:
    """With a `distributed.Client`, each partition is parsed on a worker and kept there."""
    parts = [plan.part for plan in plans]
    jobs = [(number, raw) for number, plan in enumerate(plans) for raw in plan.partitions]
    # An upload is in memory already, and must not reach the disk.
    spool = Spool() if origin.paths and client is None and origin.format != "workbook" else None

    def parser(job: tuple[int, RawPartition]) -> "functools.partial[Any]":
        plan = plans[job[0]]
        return functools.partial(parse_partition, job[1], plan.part.decimal, plan.find_body, spool)

    def parsed() -> Generator[Parsed]:
        partitions = in_order(lambda job: parser(job)(), jobs, "reading")
        for (number, _), partition in zip(jobs, partitions, strict=True):
            yield number, partition, partition.summary

    if client is None:
        # Closed here, so that an error stops the threads at once.
        with contextlib.closing(parsed()) as partitions:
            table = PartitionedTable(parts, partitions)
    else:
        from dask import delayed

        from pcarank.table.cluster import ClusterTable, reporting_lost_cluster

        with reporting_lost_cluster():
            held = client.persist([delayed(parser(job))() for job in jobs])
        table = ClusterTable(
            parts, [(job[0], h) for job, h in zip(jobs, held, strict=True)], client
        )
    of_files = {(d.subject, d.value): d for plan in reversed(plans) for d in plan.decisions}
    decisions = (*of_files.values(), *table.decisions)
    origin = replace(origin, sheets=plans[0].sheets or origin.sheets)
    return Opened(table, origin, decisions, levels=plans[0].levels)


def _shared_format(sources: list[Source]) -> str:
    formats = set()
    for source in sources:
        with error_source(source.name):
            formats.add(source.format())
    if len(sources) > 1 and (len(formats) > 1 or not formats <= set(_IN_PARTITIONS)):
        raise DataError("reading.mixed_formats")
    return formats.pop()
