"""Opening files: each format's cells, read as the options say or as the file shows."""

import contextlib
import functools
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pcarank.formats.sources import File, Source, Upload, checksum, named_apart, sources_of
from pcarank.infer.titles import periods_of_parts
from pcarank.load.opened import Opened, Origin, merged_decisions
from pcarank.load.plans import Plan, offering_encodings, plan_parquet, plan_text
from pcarank.load.stacking import as_one_table
from pcarank.messages.errors import DataError, error_source
from pcarank.spec import ReadOptions, Spec
from pcarank.support.atomic import expanded
from pcarank.support.parallel import in_order
from pcarank.table.chunks import RawPartition, parse_partition
from pcarank.table.partitioned import Parsed, PartitionedTable
from pcarank.table.spool import Spool

_IN_PARTITIONS = {"text": plan_text, "parquet": plan_parquet}


def open_files(
    data: Sequence[File], spec: Spec, expected: ReadOptions, client: Any
) -> tuple[Origin, list[Opened]]:
    """One table where the files and sheets are rows of it, and else one for each."""
    sources, origin = _sources(data)
    kinds: list[str] = []
    planned: list[Plan | Opened] = []
    with error_source(origin.name), offering_encodings(sources):
        for source in sources:
            with error_source(source.name):
                kinds.append(source.format())
                planned += _planned(
                    source, replace(origin, format=kinds[-1]), spec.reading, expected
                )
        plans = [plan for plan in planned if isinstance(plan, Plan)]
        names = tuple(str(p.part.name if isinstance(p, Plan) else p.origin.name) for p in planned)
        sheets = plans[0].sheets if plans else ()
        origin = replace(origin, format="+".join(dict.fromkeys(kinds)), sheets=sheets, parts=names)
        are_alike = len(plans) == len(planned) and len({_columns(plan) for plan in plans}) == 1
        if client is not None and are_alike and set(kinds) <= set(_IN_PARTITIONS):
            return origin, [_on_a_cluster(plans, origin, client)]
        if client is not None and len(planned) > 1:
            raise DataError("errors.not_on_a_cluster", option="joining")
        parsed = _parsed(plans, origin)

        @functools.cache
        def part(number: int) -> Opened:
            own = [(0, *rest) for of, *rest in parsed if of == number]
            with error_source(plans[number].part.name):
                return _opened([plans[number]], own, replace(origin, name=plans[number].part.name))

        if are_alike and len(plans) > 1 and not spec.reading.transpose:
            whole = _opened(plans, parsed, origin)
            periods = periods_of_parts([p.titles for p in plans], [p.stem for p in plans])
            if stack := as_one_table(whole, periods, part, spec):
                return origin, [stack]
        numbers = iter(range(len(plans)))
        return origin, [part(next(numbers)) if isinstance(p, Plan) else p for p in planned]


def open_plan(plan: Plan, origin: Origin) -> Opened:
    return _opened([plan], _parsed([plan], origin), origin)


def _sources(given: Sequence[File]) -> tuple[list[Source], Origin]:
    sources: list[Source] = []
    for each in given:
        with error_source(
            name := each.name if isinstance(each, Upload) else Path(each).name or str(each)
        ):
            sources += sources_of(each)
    sources = named_apart(sources)
    if len(sources) == 1 or len(given) > 1:
        name = sources[0].name + " …" * (len(sources) > 1)
    paths = tuple(source.place for source in sources if isinstance(source.place, Path))
    location = (
        expanded(given[0]).absolute()
        if len(given) == 1 and not isinstance(given[0], Upload)
        else None
    )
    digest, files = functools.partial(checksum, sources), tuple(source.name for source in sources)
    return sources, Origin("", name, location, paths, checksum=digest, files=files)


def _planned(
    source: Source, origin: Origin, options: ReadOptions, expected: ReadOptions
) -> Sequence[Plan | Opened]:
    if origin.format in _IN_PARTITIONS:
        return [_IN_PARTITIONS[origin.format](source, options, expected)]
    if origin.format == "workbook":
        from pcarank.load.sheets import plan_sheets

        plans = plan_sheets(source, options, expected)
        if len(plans) > 1 and len(origin.paths) > 1:
            return [replace(plan, stem=f"{source.stem} {plan.stem}") for plan in plans]
        return plans
    from pcarank.load.statistical import open_statistical

    opened = open_statistical(source, replace(origin, name=source.name), options, expected)
    return [replace(opened, stem=source.stem)]


def _columns(plan: Plan) -> frozenset[Any]:
    """A separator at the end of each line is no difference between files."""
    names = plan.part.columns
    last = max((p for p, name in enumerate(names) if name != ""), default=len(names))
    return frozenset(name or position for position, name in enumerate(names[: last + 1]))


def _parsers(
    plans: Sequence[Plan], spool: Spool | None
) -> "list[tuple[int, functools.partial[Any]]]":
    def parser(plan: Plan, raw: RawPartition) -> "functools.partial[Any]":
        return functools.partial(parse_partition, raw, plan.part.decimal, plan.find_body, spool)

    return [(n, parser(plan, raw)) for n, plan in enumerate(plans) for raw in plan.partitions]


def _parsed(plans: Sequence[Plan], origin: Origin) -> list[Parsed]:
    # An upload is in memory already, and must not reach the disk.
    jobs = _parsers(plans, Spool() if origin.paths and origin.format != "workbook" else None)

    def partitions() -> Generator[Any]:
        yield from in_order(lambda job: job[1](), jobs, "reading")

    parsed: list[Parsed] = []
    ended = None
    # Closed here, so that an error stops the threads at once.
    with contextlib.closing(partitions()) as each:
        for (number, _), partition in zip(jobs, each, strict=True):
            parsed.append((number, partition, partition.summary))
            if partition.summary.error is not None and number != ended:
                with error_source(plans[number].part.name):
                    raise partition.summary.error
            ended = number if partition.summary.ended else ended
    return parsed


def _opened(plans: Sequence[Plan], parsed: Sequence[Any], origin: Origin) -> Opened:
    return _with_plans(PartitionedTable([plan.part for plan in plans], parsed), plans, origin)


def _on_a_cluster(plans: Sequence[Plan], origin: Origin, client: Any) -> Opened:
    """Each partition is parsed on a worker and kept there."""
    from dask import delayed

    from pcarank.table.cluster import ClusterTable, reporting_lost_cluster

    jobs = _parsers(plans, None)
    with reporting_lost_cluster():
        held = client.persist([delayed(parse)() for _, parse in jobs])
    placed = [(number, partition) for (number, _), partition in zip(jobs, held, strict=True)]
    return _with_plans(ClusterTable([plan.part for plan in plans], placed, client), plans, origin)


def _with_plans(table: PartitionedTable, plans: Sequence[Plan], origin: Origin) -> Opened:
    first, decisions = (
        plans[0],
        (*merged_decisions(plan.decisions for plan in plans), *table.decisions),
    )
    return Opened(
        table, origin, decisions, levels=first.levels, titles=first.titles, stem=first.stem
    )
