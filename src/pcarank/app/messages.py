"""Errors, notes and tables. They hold names from the user's file, so they are escaped HTML:
Streamlit's alerts, captions and labels would all read those names as Markdown."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from pcarank.app.session import Session
from pcarank.export.grids import Block, as_html
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.messages.remedies import Remedy


def show_blocks(blocks: Iterable[Block]) -> None:
    """Side by side, as far as they fit."""
    st.html(f'<div class="blocks">{"".join(as_html([block]) for block in blocks)}</div>')


def show_notes(session: Session, notes: Iterable[Note]) -> None:
    for note in notes:
        _show(session, 'class="message notes"', note.text(session.lang), note, note.remedies)


def show_error(session: Session, error: DataError) -> None:
    for question in error.questions:
        text = question.message.text(
            session.lang, lambda name: session.say("options.named", name=Text(f"options.{name}"))
        )
        if error.source is not None:
            text = session.say("common.in_source", source=error.source, message=text)
        attributes = 'class="message error" role="alert"'
        _show(session, attributes, text.rstrip(), question.message, question.remedies)


@contextmanager
def showing_errors(session: Session) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        show_error(session, error)
    except MemoryError:
        show_error(session, DataError("errors.out_of_memory"))


def _show(
    session: Session, attributes: str, text: str, message: Text, remedies: Sequence[Remedy]
) -> None:
    st.html(f"<div {attributes}>{html.escape(text)}</div>")
    if not remedies:
        return
    with st.container(horizontal=True):
        for number, remedy in enumerate(remedies):
            label = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", remedy.text(session.lang))
            key = f"remedy_{message.key}_{number}-{hash(text)}"
            st.button(label, key=key, on_click=session.apply, args=(remedy,))
