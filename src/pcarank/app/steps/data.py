"""Step 1: choose a file, see how it was read, and correct that."""

from typing import Any

import numpy as np
import streamlit as st

from pcarank.app.controls import tied
from pcarank.app.examples import EXAMPLES
from pcarank.app.messages import show_blocks, show_error, show_notes
from pcarank.app.session import Preview, Session, Source
from pcarank.export.tables import Grid, text_column
from pcarank.load import Dataset, Kind, Upload
from pcarank.messages.errors import DataError
from pcarank.spec import SHAPES
from pcarank.spec.decisions import Decisions, notes_of, value_of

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


def show_reading(session: Session, source: Source) -> Preview | None:
    with st.spinner(session.say("common.progress_reading")):
        preview = source.open()
    # One container, so that the controls below keep their place whatever is shown here.
    with st.container():
        if isinstance(preview, DataError):
            show_error(session, preview)
            st.caption(session.say("settings_kept"))
        else:
            show_blocks([_first_rows(session, preview.dataset)])
            asked = {question.message.key for question in preview.dataset.questions}
            notes = notes_of(preview.dataset.of_reading)
            show_notes(session, (note for note in notes if note.key not in asked))
            for question in preview.dataset.questions:
                show_error(session, question)
    if isinstance(preview, DataError):
        _correct_reading(session, source, ())
        return None
    _correct_reading(session, source, preview.dataset.of_reading)
    return None if preview.dataset.questions else preview


def _first_rows(session: Session, dataset: Dataset) -> Grid:
    table = dataset.table
    rows = np.arange(min(table.n_rows, _PREVIEW_ROWS))
    positions = range(min(len(table.columns), _PREVIEW_COLUMNS))
    cells = [table.labels(p, rows).astype("str").fillna("").tolist() for p in positions]
    title = session.say(
        "preview", name=dataset.origin.name, rows=table.n_rows, columns=len(table.columns)
    )
    columns = [
        text_column(str(table.columns[p]), cells[p], table.kinds[p] == Kind.NUMBER)
        for p in positions
    ]
    return Grid(title, columns)


def _correct_reading(session: Session, source: Source, decisions: Decisions) -> None:
    """A control that is left empty shows what the reader found."""

    def arguments(option: str) -> dict[str, Any]:
        shown, found = session.say("automatic"), value_of(decisions, option)
        if found is not None:
            shown = session.say("detected", value=_label(session, option, found))
        label = session.say("orientation" if option == "transpose" else f"options.{option}")
        tie = tied(session, source.reading, option)
        return {"label": label.capitalize(), "placeholder": shown, "width": 240, **tie}

    def select(option: str, options: Any, typed: bool = False) -> None:
        chosen = source.reading[option]
        st.selectbox(
            options=options if chosen in (None, *options) else [*options, chosen],
            index=None,
            format_func=lambda value: _label(session, option, value),
            accept_new_options=typed,
            **arguments(option),
        )

    unread = not decisions
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if source.sheets or unread:
            select("sheet", [*source.sheets, *"*" * (len(source.sheets) > 1)], typed=True)
        st.number_input(
            min_value=0,
            value=None,
            help=session.say("header_row_help"),
            **arguments("header_row"),
        )
        select("transpose", (False, True))
        with st.popover(session.say("more_reading")):
            if value_of(decisions, "encoding") or unread:
                select("encoding", _ENCODINGS, typed=True)
                select("delimiter", list(",;\t |"), typed=True)
            select("decimal", list(".,"))
            select("shape", SHAPES)
            for option in ("series", "values"):
                select(option, [], typed=True)
            if source.reading["where"] or source.reading["missing_codes"]:
                st.button(session.say("undo_answers"), on_click=session.undo_answers)
            st.checkbox(session.say("keep_totals"), **tied(session, source.reading, "keep_totals"))
            for option in ("drop_rows", "keep_rows"):
                source.reading[option] = labels = list(source.reading[option])
                st.multiselect(
                    session.say(f"options.{option}").capitalize(),
                    labels,
                    accept_new_options=True,
                    placeholder=session.say("common.none"),
                    **tied(session, source.reading, option),
                )


def _label(session: Session, option: str, value: Any) -> str:
    if option == "shape" or (option, value) == ("sheet", "*"):
        return session.say(
            "all_sheets" if option == "sheet" else f"shape_{value.replace('-', '_')}"
        )
    if option == "transpose":
        return session.say("indicators_in_rows" if value else "indicators_in_columns")
    if option in ("delimiter", "decimal") and value in _MARKS:
        return session.say(f"mark_{_MARKS[value]}")
    return "–".join(map(str, value)) if isinstance(value, tuple) else str(value)
