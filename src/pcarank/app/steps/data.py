"""Step 1: choose a file, see how it was read, and correct that."""

from typing import Any

import numpy as np
import streamlit as st

from pcarank.app.controls import tied
from pcarank.app.examples import EXAMPLES
from pcarank.app.messages import show_blocks, show_error, show_notes
from pcarank.app.session import Opened, Session, Source
from pcarank.export.tables import Grid, text_column
from pcarank.messages.errors import DataError
from pcarank.reading import Upload
from pcarank.reading.table import Kind, Origin, Table

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 60
_ENCODINGS = ("utf-8", "gbk", "big5", "utf-16", "cp1252")
_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar", ".": "point"}


def choose_data(session: Session) -> None:
    st.subheader(session.say("step_data"), anchor=False)
    uploader, example = session.key("upload", "uploader"), session.key("example")

    def take_upload() -> None:
        file = st.session_state[uploader]
        session.use_upload(file and Upload(file.name, file.getvalue()))

    left, right = st.columns([3, 2], gap="medium")
    limit = st.get_option("server.maxUploadSize")
    left.file_uploader(session.say("upload", limit=limit), key=uploader, on_change=take_upload)
    labels = {name: session.say(f"example_{name}") for name in EXAMPLES}
    right.pills(
        session.say("example"),
        EXAMPLES,
        default=session.example,
        required=True,
        format_func=labels.__getitem__,
        key=example,
        on_change=lambda: session.use_example(st.session_state[example]),
        wrap=True,
    )


def show_reading(session: Session, source: Source) -> Opened | None:
    with st.spinner(session.say("common.progress_reading")):
        opened = source.open()
    # One container, so that the controls below keep their place whatever is shown here.
    with st.container():
        if isinstance(opened, DataError):
            show_error(session, opened)
            st.caption(session.say("settings_kept"))
        else:
            show_blocks([_preview(session, opened.table)])
            show_notes(session, opened.table.notes)
    if isinstance(opened, DataError):
        _correct_reading(session, source, Origin())
        return None
    _correct_reading(session, source, opened.table.origin)
    return opened


def _preview(session: Session, table: Table) -> Grid:
    rows = np.arange(min(table.n_rows, _PREVIEW_ROWS))
    positions = range(min(len(table.columns), _PREVIEW_COLUMNS))
    cells = [table.labels(p, rows).astype("str").fillna("").tolist() for p in positions]
    title = session.say(
        "preview", name=table.origin.name, rows=table.n_rows, columns=len(table.columns)
    )
    columns = [
        text_column(str(table.columns[p]), cells[p], table.kinds[p] == Kind.NUMBER)
        for p in positions
    ]
    return Grid(title, columns)


def _correct_reading(session: Session, source: Source, origin: Origin) -> None:
    """A control that is left empty shows what the reader found."""

    def arguments(option: str, found: Any) -> dict[str, Any]:
        shown = session.say("automatic")
        if found is not None:
            shown = session.say("detected", value=_label(session, option, found))
        label = session.say("orientation" if option == "transpose" else f"summary.read_{option}")
        tie = tied(session, source.reading, option)
        return {"label": label.capitalize(), "placeholder": shown, "width": 240, **tie}

    def select(option: str, options: Any, found: Any, typed: bool = False) -> None:
        chosen = source.reading[option]
        st.selectbox(
            options=options if chosen in (None, *options) else [*options, chosen],
            index=None,
            format_func=lambda value: _label(session, option, value),
            accept_new_options=typed,
            **arguments(option, found),
        )

    unread = origin.format is None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if source.sheets or unread:
            select("sheet", source.sheets, origin.sheet, typed=True)
        st.number_input(
            min_value=0,
            value=None,
            help=session.say("header_row_help"),
            **arguments("header_row", origin.header_row),
        )
        select("transpose", (False, True), None if unread else origin.transposed)
        with st.popover(session.say("more_reading")):
            if origin.encoding or unread:
                select("encoding", _ENCODINGS, origin.encoding, typed=True)
                select("delimiter", list(",;\t |"), origin.delimiter, typed=True)
            select("decimal", list(".,"), origin.decimal)
            st.checkbox(session.say("keep_totals"), **tied(session, source.reading, "keep_totals"))


def _label(session: Session, option: str, value: Any) -> str:
    if option == "transpose":
        return session.say("indicators_in_rows" if value else "indicators_in_columns")
    if option in ("delimiter", "decimal") and value in _MARKS:
        return session.say(f"mark_{_MARKS[value]}")
    return str(value)
