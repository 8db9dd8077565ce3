"""The tables that only the page has: the data as read, and what one row's score is made of."""

from typing import Any

import numpy as np
import pandas as pd

from pcarank.app.causes import in_words
from pcarank.app.options import Options
from pcarank.app.reading import Preview
from pcarank.export.cells import label
from pcarank.export.tables import Column, Grid, Style
from pcarank.load import Kind, label_of_row, rows_of_label
from pcarank.messages import Lang, say
from pcarank.report.document import Table
from pcarank.report.draft import named_column
from pcarank.report.sections.rows import latest_first
from pcarank.report.wording import Writer, row_name
from pcarank.result import Result
from pcarank.support.arrays import Ints

_MOST_COLUMNS = 60
_AMOUNTS = ("indicator", "excluded", "denominator", "row_weights")
"""Columns in other roles are shown as they were typed, with any leading zeros."""


def preview_rows(preview: Preview) -> Ints:
    """The rows that were left out come first, where they are seen."""
    dropped = np.array(sorted(preview.dataset.dropped), np.intp)
    return np.append(dropped, np.delete(np.arange(preview.opened.table.n_rows), dropped))


def preview_grid(preview: Preview, lang: Lang) -> Grid:
    table, rows = preview.opened.table, preview_rows(preview)
    columns = [Column(say("app.row_number", lang), rows + 1.0, Style.COUNT)]
    for position, role in enumerate(preview.overview["role"].iloc[:_MOST_COLUMNS]):
        is_number = table.kinds[position] == Kind.NUMBER and role in _AMOUNTS
        if is_number and position not in table.faults:
            values = table.numbers(np.array([position]))[:, 0]
        else:
            values = table.labels(position).to_numpy(object)
        group = "" if role == "indicator" else say(f"summary.role_{role}", lang)
        columns.append(Column(label(table.names[position]), values[rows], Style.TEXT, group))
    key = "app.preview" if len(table.names) <= _MOST_COLUMNS else "app.preview_of_wide"
    size = {"rows": table.n_rows, "columns": len(table.names), "shown": _MOST_COLUMNS}
    return Grid(say(key, lang, **size), columns)


def reason_at(preview: Preview, lang: Lang, row: int) -> str | None:
    reason = preview.dataset.dropped.get(row)
    if reason is None:
        return None
    return (
        say("app.left_out_by_you", lang)
        if reason.key == "reasons.given"
        else in_words(reason, lang)
    )


def toggling(preview: Preview, options: Options, row: int) -> Options:
    """The changes that rank a row that is left out, or leave out one that is ranked."""
    table, roles = preview.opened.table, preview.dataset.roles
    source, target = "keep_rows", "drop_rows"
    if row in preview.dataset.dropped:
        source, target = target, source
    others = [
        name for name in options.get(source, ()) if row not in rows_of_label(table, roles, name)
    ]
    return {source: others, target: [*options.get(target, ()), label_of_row(table, roles, row)]}


def names_rows(table: Table, ranking: Table) -> bool:
    """Whether each of its lines is a row of the ranking."""
    return table.sortable and table.columns[0].heading == ranking.columns[0].heading


def line_in_ranking(table: Table, row: int, ranking: Table) -> int | None:
    """A table of a panel that shows no period speaks of the latest."""
    if table is ranking:
        return row
    cells = {column.heading: column.values[row] for column in table.columns[: table.labels]}
    is_same = np.ones(ranking.n_rows, bool)
    for column in ranking.columns[: ranking.labels]:
        if column.heading in cells and not pd.isna(cells[column.heading]):
            is_same &= column.values == cells[column.heading]
    # Names may repeat, and most tables are in the ranking's order.
    if row < len(is_same) and is_same[row]:
        return row
    return int(is_same.argmax()) if is_same.any() else None


def makeup(result: Result, line: int, lang: Lang) -> tuple[str, Grid | None]:
    """A sentence on this line of the ranking as shown, and its contributions, largest first."""
    analysis = result.labelled
    place = int(latest_first(analysis.ranking)[line])
    row: Any = analysis.ranking.iloc[place]
    name = Writer(lang, analysis.row_names).words(row_name(analysis.ranking.index, place))
    if pd.isna(row["rank"]):
        return say("app.why_unranked", lang, name=name), None
    parts = analysis.contributions_at([place]).iloc[0].sort_values(ascending=False, kind="stable")
    columns = [
        named_column(say("app.role_indicator", lang), parts.index, Style.TEXT),
        named_column(say("app.weight", lang), analysis.weights[parts.index], Style.PRECISE),
        named_column(say("app.contribution", lang), parts, Style.PRECISE),
    ]
    sentence = say("app.why", lang, name=name, rank=int(row["rank"]), score=row["score"])
    return sentence, Grid(say("app.contributions", lang), columns)
