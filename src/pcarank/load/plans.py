"""How one file is to be parsed. Each format's library is imported only for that format."""

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import pyarrow as pa

from pcarank.formats import text
from pcarank.formats.grids import Grid, GridPartition
from pcarank.formats.sources import Source
from pcarank.formats.splitting import WHITE_SPACE, records, with_simple_delimiter
from pcarank.infer.body import filled_rows, find_body
from pcarank.infer.decimals import SAMPLED_ROWS, infer_decimal
from pcarank.infer.dialect import encoding_sample, infer_delimiter, infer_encoding
from pcarank.infer.layout import Layout, find_layout, head_of, last_line
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.spec import ReadOptions
from pcarank.spec.checks import invalid
from pcarank.spec.decisions import Decision, Decisions
from pcarank.support.writing import quoted, written
from pcarank.table.cells import UNPROVEN, joined
from pcarank.table.chunks import FindBody, RawPartition
from pcarank.table.partitions import Part

_DELIMITER_NAMES = {"\\t": "\t", "tab": "\t", "space": WHITE_SPACE, "whitespace": WHITE_SPACE}


@dataclass(frozen=True)
class Plan:
    part: Part
    partitions: Sequence[RawPartition]
    find_body: FindBody
    decisions: Decisions
    sheets: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    stem: str = ""


def plan_text(source: Source, options: ReadOptions, expected: ReadOptions) -> Plan:
    encoding = Decision("encoding", options.encoding)
    if options.encoding is None:
        encoding = infer_encoding(encoding_sample(source), expected.encoding)
    encoding = replace(encoding, value=text.codec_for(encoding.value, source.read(0, 4)))
    partitions = text.cut(source, encoding.value)
    head = partitions[0].head(last_line(options.header_row))
    if (typed := options.delimiter) is None:
        delimiter = infer_delimiter(head.replace("\0", ""))
    elif re.search('[\0\r\n"\ud800-\udfff]', typed):
        raise invalid("delimiter", typed, "delimiter")
    else:
        delimiter = Decision("delimiter", _DELIMITER_NAMES.get(typed.lower(), typed))
    data, simple = with_simple_delimiter(head.encode(), delimiter.value)
    rows, lines, _ = records(data.decode(), simple, 1)
    cells = pa.array(list(itertools.chain.from_iterable(rows)), pa.string())
    decimal = decimal_of([cells], options, expected, delimiter.value)
    top, aligned = head_of(rows, options.header_row), delimiter.value in (WHITE_SPACE, "\t")
    layout = find_layout(top, lines[: len(top)], decimal.value, options.header_row, aligned)

    spaced = simple != WHITE_SPACE and f'{delimiter.value} "' in head
    partitions = [
        replace(partition, delimiter=delimiter.value, width=len(layout.names), spaced_quotes=spaced)
        for partition in (partitions if layout.body < len(rows) else ())
    ]
    if partitions:
        partitions[0] = replace(partitions[0], skipped_lines=lines[layout.body] - 1)
    is_open = (
        options.decimal is None and delimiter.value != "," and not re.search(r"\d[.,]\d", head)
    )
    part = Part(source.name, layout.names, UNPROVEN if is_open else decimal.value, "reading.line")
    decisions = (encoding, delimiter, decimal, layout.decision)
    body = partial(find_body, layout, part.row_word)
    return Plan(part, partitions, body, decisions, titles=layout.titles, stem=source.stem)


@contextmanager
def offering_encodings(sources: Sequence[Source]) -> Iterator[None]:
    """Give an error in decoding the likely encodings in which all the files can be read."""
    try:
        yield
    except DataError as error:
        line = error.message.params.get("text")
        if error.code == "wrong_encoding" and isinstance(line, bytes):
            for name in _likely_encodings(encoding_sample(sources[0]), line):
                if all(text.is_decodable(source, name) for source in sources):
                    example = quoted(line.decode(name, "ignore"))
                    remedy = Remedy("remedies.encoding", {"encoding": name}, example=example)
                    error.remedies.append(remedy)
        raise


def _likely_encodings(sample: bytes, line: bytes) -> list[str]:
    """By the usual sample, with the line that it may have missed."""
    if line not in sample:
        sample += b"\n" + line
    try:
        decision = infer_encoding(sample)
    except DataError as error:
        return [remedy.options["encoding"] for remedy in error.remedies]
    return [text.codec_for(decision.value, sample)]


def plan_parquet(source: Source, options: ReadOptions, expected: ReadOptions) -> Plan:
    from pcarank.formats.parquet import ParquetFile

    file = ParquetFile(source)
    decimal = decimal_of(file.text_columns(SAMPLED_ROWS), options, expected)
    part = Part(source.name, file.names, decimal.value)
    return Plan(
        part,
        file.partitions(),
        filled_rows,
        (decimal,),
        levels=file.level_columns,
        stem=source.stem,
    )


def grid_layout(rows: Grid, first_line: int, decimal: str, options: ReadOptions) -> Layout:
    head = [[written(cell, decimal) for cell in row] for row in head_of(rows, options.header_row)]
    return find_layout(head, range(first_line, first_line + len(head)), decimal, options.header_row)


def plan_grid(rows: Grid, first_line: int, layout: Layout, part: Part) -> Plan:
    body = GridPartition(
        rows[layout.body :], first_line + layout.body, len(layout.names), part.decimal
    )
    return Plan(part, [body], partial(find_body, layout, part.row_word), (), titles=layout.titles)


def decimal_of(
    texts: Sequence[pa.Array],
    options: ReadOptions,
    expected: ReadOptions,
    delimiter: str | None = None,
) -> Decision:
    if options.decimal is not None:
        return Decision("decimal", options.decimal)
    if not any(map(len, texts)):
        return Decision("decimal", ".", Text("reasons.no_commas"))
    return infer_decimal(joined(texts), delimiter, expected.decimal)
