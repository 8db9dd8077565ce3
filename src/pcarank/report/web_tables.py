"""A report's tables in its page. Of a long one, the markup has the first rows and data the rest."""

import gzip
from base64 import b64encode
from dataclasses import replace
from html import escape

import orjson

from pcarank.export.cells import UNBROKEN_ROWS, texts
from pcarank.export.markup import html_table
from pcarank.messages import Lang, catalogue, say
from pcarank.report.document import Table

PAGE_ROWS = 300
"""Few enough for a browser to lay out between two keystrokes."""
_SEARCHED_FROM, _SCROLLED_FROM, _WIDE_FROM = 5, 60, 15
_LARGEST_UNPACKED = 1_500_000
"""Bytes. Smaller data stay legible in the file's source."""


def table_markup(table: Table, caption: str, note: str, lang: Lang) -> str:
    anchor, data, shown = table.reference.anchor, "", table
    if is_paged := table.sortable and table.n_rows > PAGE_ROWS:
        first = [replace(column, values=column.values[:PAGE_ROWS]) for column in table.columns]
        shown, data = replace(table, columns=first, cut=None), _data(table)
    classes = {
        "table": True,
        "sortable": table.sortable,
        "short": table.n_rows <= UNBROKEN_ROWS,
        "long": table.n_rows >= _SCROLLED_FROM,
        "wide": len(table.columns) >= _WIDE_FROM,
        "merged": table.spanned,
    }
    kinds = " ".join(kind for kind, applies in classes.items() if applies)
    controls = no_match = ""
    if table.sortable and table.n_rows >= _SEARCHED_FROM:
        controls = _controls(table, is_paged, lang)
        no_match = f'<p class="note no-match" hidden>{say("report.no_match", lang)}</p>'
    continued = say("report.continued", lang, table=table.reference)
    return (
        f'<section class="{kinds}" id="{anchor}" data-labels="{table.labels}"'
        f' data-continued="{continued}">{caption}{controls}<div class="scroll" tabindex="0">'
        f"{html_table(shown, f'{anchor}_caption')}</div>{no_match}{note}{data}</section>"
    )


def _controls(table: Table, is_paged: bool, lang: Lang) -> str:
    said = {
        key: escape(catalogue("report")[key][lang])
        for key in ("search", "previous", "next", "page", "rows_shown", "rows_found")
    }
    pager = (
        f'<span class="pager" data-rows="{PAGE_ROWS}" hidden>'
        f'<button data-step="-1">{said["previous"]}</button>'
        f'<input type="number" min="1" value="1" aria-label="{said["page"]}">'
        f'<button data-step="1">{said["next"]}</button></span>'
    )
    status = say("report.rows_shown", lang, first=1, last=PAGE_ROWS, total=f"{table.n_rows:,}")
    return (
        f'<div class="controls"><input type="search" placeholder="{said["search"]}"'
        f' aria-label="{said["search"]}" hidden>{pager * is_paged}'
        f'<span class="status" role="status" data-shown="{said["rows_shown"]}"'
        f' data-found="{said["rows_found"]}">{status * is_paged}</span></div>'
    )


def _data(table: Table) -> str:
    """A string for each column, with a line for each cell."""
    content = orjson.dumps(["\n".join(texts(column)) for column in table.columns])
    if len(content) <= _LARGEST_UNPACKED:
        return f'<div class="data" hidden>{escape(content.decode(), quote=False)}</div>'
    packed = b64encode(gzip.compress(content, compresslevel=3, mtime=0)).decode()
    return f'<div class="data" data-gzip="{packed}" hidden></div>'
