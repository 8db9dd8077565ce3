"""`pcarank inspect`: how a file is read, and a TOML to start from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from pcarank.analysis.record import study_toml
from pcarank.cli.commands import check_targets, open_study
from pcarank.cli.console import tell, tell_notes
from pcarank.cli.spelling import FLAGS
from pcarank.export.formats import format_of
from pcarank.export.grids import Block, as_text, grid
from pcarank.export.table_files import TABLE_FORMATS, is_named_as_sheet, write_tables
from pcarank.load import Dataset, input_paths, interpret
from pcarank.messages import Lang, printable, say
from pcarank.messages.errors import error_source
from pcarank.prepare.overview import overview
from pcarank.spec.decisions import notes_of
from pcarank.support.atomic import replacing

_MOST_COLUMNS_SHOWN = 200
_SETTINGS = (
    "sheet",
    "encoding",
    "delimiter",
    "decimal",
    "header_row",
    "transpose",
    "shape",
    "series",
    "values",
    "parts",
    "drop_rows",
)


def inspect(
    data: Any, options: dict[str, Any], lang: Lang, *, outputs: Sequence[Path], spec: Path | None
) -> None:
    formats = [format_of(path, TABLE_FORMATS) for path in outputs]
    check_targets(outputs, [*input_paths(data), *input_paths(options.get("indicators")), spec])
    dataset = interpret(*open_study(data, options))
    for path, file_format in zip(outputs, formats, strict=True):
        sheet_only = is_named_as_sheet(path)
        with replacing(path) as file, error_source(dataset.origin.name):
            write_tables(dataset, file, file_format, lang, sheet_only)
        tell(say("sheet.wrote" if sheet_only else "summary.wrote", lang, path=path))
    _show(dataset, lang)


def _show(dataset: Dataset, lang: Lang) -> None:
    spec = dataset.spec
    with error_source(dataset.origin.name):
        columns = overview(dataset)
    shown = columns.assign(role=[say(f"summary.role_{role}", lang) for role in columns["role"]])
    # The directions list the indicators, so that deleting or adding a line is all it takes.
    directions = spec.directions or dict.fromkeys(dataset.with_default_direction, "+")
    toml = study_toml(
        dataset, None, columns=spec.columns, exclude=spec.exclude, directions=directions
    )
    toml = toml.replace(
        "[directions]\n", f"[directions]\n# {say('summary.starter_directions', lang)}\n"
    )
    blocks: list[Block] = [
        _reading(dataset, lang),
        grid("columns", shown, lang, _MOST_COLUMNS_SHOWN),
        f"# {say('summary.starter', lang)}\n{toml.rstrip()}",
    ]
    click.echo(as_text(blocks))
    tell_notes((note.after(dataset.asked.given) for note in notes_of(dataset.of_reading)), lang)
    for error in (*dataset.table.faults.values(), *dataset.questions):
        tell(say("summary.note", lang, note=error.text(lang, FLAGS)))


def _reading(dataset: Dataset, lang: Lang) -> str:
    lines = [("format", dataset.origin.format), ("rows", f"{dataset.table.n_rows:,}")]
    for decision in dataset.of_reading:
        if decision.subject in _SETTINGS and decision.value is not None:
            value = _shown(decision.subject, decision.value, lang)
            source = say(f"reasons.source_{decision.source}", lang, value=value)
            lines.append((decision.subject, source))
    return "\n".join(
        printable(say("summary.read_setting", lang, name=say(f"options.{key}", lang), value=value))
        for key, value in lines
    )


def _shown(subject: str, value: Any, lang: Lang) -> Any:
    if subject in ("delimiter", "decimal"):
        return repr(value)
    if subject == "header_row":
        return (
            "-".join(map(str, value))
            if isinstance(value, tuple)
            else value or say("common.none", lang)
        )
    return say(f"options.{'yes' if value else 'no'}", lang) if isinstance(value, bool) else value
