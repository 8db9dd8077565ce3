"""Errors, notes and tables. They hold names from the user's file, so they are escaped HTML:
Streamlit's alerts, captions and labels would all read those names as Markdown."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import streamlit as st

from pcarank.app.session import Session
from pcarank.export.grids import Block, as_html
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note

_FLAGS_OF_STEP = {
    "data": "sheet|header-row|transpose|encoding|delimiter|decimal|keep-totals",
    "columns": "id|time|columns|exclude|row-weights|cost",
    "options": "method|components",
    "more_options": "rotation|convention|missing|unscaled|covariance",
    "results": "robustness",
}


def show_blocks(blocks: Iterable[Block]) -> None:
    """Side by side, as far as they fit."""
    st.html(f'<div class="blocks">{"".join(as_html([block]) for block in blocks)}</div>')


def show_notes(session: Session, notes: Iterable[Note]) -> None:
    if texts := [note.text(session.lang) for note in notes]:
        items = "".join(f"<li>{html.escape(text)}</li>" for text in texts)
        hint = _where_flags_are(session, " ".join(texts))
        st.html(f'<div class="message notes"><ul>{items}</ul>{hint}</div>')


def show_error(session: Session, error: DataError) -> None:
    text = error.text(session.lang).rstrip()
    hint = _where_flags_are(session, text)
    st.html(f'<div class="message error" role="alert">{html.escape(text)}{hint}</div>')


@contextmanager
def showing_errors(session: Session) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        show_error(session, error)
    except MemoryError:
        show_error(session, DataError("errors.out_of_memory"))


def _where_flags_are(session: Session, text: str) -> str:
    """Messages are the command line's, so they name flags rather than controls."""
    places = [
        session.say(f"flags_of_{step}")
        for step, flags in _FLAGS_OF_STEP.items()
        if re.search(rf"--({flags})\b", text, re.ASCII)
    ]
    return f"<small>{session.say('flags_here', places=places)}</small>" if places else ""
