"""An indicator sheet to edit, for `pcarank inspect -o`."""

from typing import Any

import pandas as pd

from pcarank.load import Dataset
from pcarank.messages import Lang, say
from pcarank.spec import Direction
from pcarank.spec.hierarchy import branches
from pcarank.spec.names import folded

_SPARE_ROWS = 50
_WIDTHS = {"indicator": 28, "label": 28, "definition": 40}


def starter_sheet(dataset: Dataset, lang: Lang) -> pd.DataFrame:
    """A row for each indicator, with all that the options already say of it."""
    spec, names = dataset.spec, dataset.table.names
    paths = {folded(c): b.path for b in branches(spec.dimensions) for c in b.columns}
    place = {name: number for number, name in enumerate(paths)}
    indicators = sorted(
        (names[position] for position in dataset.roles.indicators.tolist()),
        key=lambda name: place.get(folded(name), 0),
    )

    def cells(option: Any) -> list[Any]:
        by_name = {folded(name): value for name, value in option.items()}
        return [by_name.get(folded(name)) for name in indicators]

    directions = dict.fromkeys(dataset.with_default_direction, "+") | dict(spec.directions)
    columns: dict[str, list[Any]] = {}
    for depth in range(max([2, *map(len, paths.values())])):
        key = ("dimension", "subdimension")[depth] if depth < 2 else "deeper"
        levels = {name: path[depth] for name, path in paths.items() if len(path) > depth}
        columns[say(f"sheet.header_{key}", lang, level=depth + 1)] = cells(levels)
    stated = {
        "indicator": [str(name) for name in indicators],
        "direction": [None if way is None else _typed(way, lang) for way in cells(directions)],
        "per": cells(spec.per),
        "transform": cells(spec.transform),
        "label": cells(spec.labels),
        "unit": cells(spec.units),
        "definition": cells(spec.definitions),
    }
    return pd.DataFrame(columns | {_header(key, lang): of for key, of in stated.items()})


def add_lists(book: Any, title: str, sheet: pd.DataFrame, columns: list[str], lang: Lang) -> None:
    """Drop-down lists in the worksheet `title` of an XlsxWriter workbook."""
    worksheet, choices = book.get_worksheet_by_name(title), book.add_worksheet("lists")
    choices.write_column(0, 0, columns)
    choices.hide()
    of_columns = f"=lists!$A$1:$A${len(columns)}"
    sources = {
        "indicator": of_columns,
        "per": of_columns,
        "direction": [_typed(sign, lang) for sign in "+-"],
        "transform": ["log", "log1p"],
    }
    # As text, so that Excel takes neither =7 for a formula nor 10:20 for a time.
    as_text = book.add_format({"num_format": "@"})
    widths = {_header(key, lang): width for key, width in _WIDTHS.items()}
    for place, header in enumerate(sheet.columns):
        worksheet.set_column(place, place, widths.get(header, 16), as_text)
    for key, source in sources.items():
        place = sheet.columns.tolist().index(_header(key, lang))
        rule = {"validate": "list", "source": source, "show_error": key != "direction"}
        if key == "direction":
            rule["input_message"] = say("sheet.direction_help", lang)
        worksheet.data_validation(1, place, len(sheet) + _SPARE_ROWS, place, rule)


def _header(key: str, lang: Lang) -> str:
    return say(f"sheet.header_{key}", lang)


def _typed(direction: Direction, lang: Lang) -> str:
    if isinstance(direction, str):
        return say(f"sheet.{'benefit' if direction == '+' else 'cost'}", lang)
    if isinstance(direction, tuple):
        return "{:.15g}~{:.15g}".format(*direction)
    return say("sheet.target", lang, value=f"{direction:.15g}")
