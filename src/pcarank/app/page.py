"""The page from top to bottom. Streamlit runs this again at every click."""

from pathlib import Path

import streamlit as st

from pcarank.app.messages import showing_errors
from pcarank.app.session import Session
from pcarank.app.steps.columns import edit_columns
from pcarank.app.steps.data import choose_data, show_reading
from pcarank.app.steps.downloads import offer_downloads
from pcarank.app.steps.options import choose_options
from pcarank.app.steps.results import show_results
from pcarank.messages import LANGUAGES, Lang, say
from pcarank.messages.errors import error_source
from pcarank.spec.decisions import notes_of

_HERE = Path(__file__).parent


def show_page(first_lang: Lang) -> None:
    session: Session = st.session_state.setdefault("session", Session(first_lang))
    _show_heading(session)
    choose_data(session)
    if (source := session.source) is None:
        return
    with showing_errors(session), error_source(source.upload.name):
        if (preview := show_reading(session, source)) is None:
            return
        edit_columns(session, preview)
        choose_options(session, preview)
        st.subheader(session.say("step_results"), anchor=False)
        with st.spinner(session.say("common.progress_computing")):
            outcome = preview.outcome(
                session.settings.options(preview.guesses, preview.dummies) | source.reading
            )
        checks = show_results(session, outcome, shown=notes_of(preview.dataset.of_reading))
        offer_downloads(session, outcome.result, checks, source.upload.name)


def _show_heading(session: Session) -> None:
    st.set_page_config(session.say("title"), _HERE / "icon.svg", layout="wide")
    # The uploader's own words are English, and no argument changes them.
    words = f'--browse: "{session.say("browse")}"; --drop: "{session.say("drop")}"'
    style = (_HERE / "page.css").read_text(encoding="utf-8")
    st.html(f"<style>:root {{ {words} }} {style}</style>")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(session.say("title"), anchor=False)
        st.segmented_control(
            session.say("language"),
            LANGUAGES,
            default=session.lang,
            required=True,
            format_func=lambda lang: say("app.language_name", lang),
            key="lang",
            on_change=lambda: session.switch_language(st.session_state["lang"]),
            label_visibility="collapsed",
        )
    st.caption(session.say("privacy"))
