"""`pcarank inspect`: how a file is read, and a TOML to start from."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from pcarank.cli.commands import open_study
from pcarank.cli.console import tell
from pcarank.export import summary
from pcarank.export.grids import Block, as_text, grid
from pcarank.messages import Lang, printable, say
from pcarank.messages.errors import error_source
from pcarank.prepare.overview import overview
from pcarank.reading.table import Table

_MOST_COLUMNS_SHOWN = 200


def inspect(data: Any, options: dict[str, Any], lang: Lang) -> None:
    table, spec = open_study(data, options)
    with error_source(table.origin.name):
        columns = overview(table, spec)
    shown = columns.assign(role=[say(f"summary.role_{role}", lang) for role in columns["role"]])
    named = {
        role: list(columns.index[columns["role"] == role]) for role in ("id", "time", "indicator")
    }
    directions = dict.fromkeys(named["indicator"], "+") if not spec.directions else spec.directions
    starter = replace(
        spec,
        id=next(iter(named["id"]), None),
        time=next(iter(named["time"]), None),
        directions=directions,
    )
    toml = starter.to_toml(Path(data).name).replace(
        "[directions]\n", f"[directions]\n# {say('summary.starter_directions', lang)}\n"
    )
    blocks: list[Block] = [
        _reading(table, lang),
        grid("columns", shown, lang, _MOST_COLUMNS_SHOWN),
        f"# {say('summary.starter', lang)}\n{toml.rstrip()}",
    ]
    click.echo(as_text(blocks))
    for line in summary.note_lines(table.notes, lang):
        tell(line)
    for fault in table.faults.values():
        tell(say("summary.note", lang, note=fault.text(lang)))


def _reading(table: Table, lang: Lang) -> str:
    origin = table.origin
    settings = {
        "format": origin.format,
        "sheet": origin.sheet,
        "encoding": origin.encoding,
        "delimiter": origin.delimiter and repr(origin.delimiter),
        "decimal": origin.decimal and repr(origin.decimal),
        "header_row": say("common.none", lang) if origin.header_row == 0 else origin.header_row,
        "transposed": "✓" if origin.transposed else None,
        "rows": f"{table.n_rows:,}",
    }
    return "\n".join(
        printable(
            say("summary.read_setting", lang, name=say(f"summary.read_{key}", lang), value=value)
        )
        for key, value in settings.items()
        if value is not None
    )
