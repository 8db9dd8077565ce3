"""Step 4: the ranking, weights, notes, figures and, on request, rank intervals."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pcarank.app.controls import control, download
from pcarank.app.messages import show_blocks, show_notes, showing_errors
from pcarank.app.outcome import Outcome
from pcarank.app.session import Session
from pcarank.export.summary import ranking_grid, robustness_summary, summary
from pcarank.messages.notes import Note
from pcarank.plots import figure_kinds, render
from pcarank.plots.output import FORMATS
from pcarank.robustness import Robustness

_MOST_ROWS_SHOWN = 1000
_FIGURE_WIDTH = 720


def show_results(session: Session, outcome: Outcome, shown: Sequence[Note]) -> Robustness | None:
    """With the notes not yet `shown`. Gives the robustness checks, if any were made."""
    result, lang = outcome.result, session.lang
    heading, *blocks = summary(result, lang, _MOST_ROWS_SHOWN)
    ranking = ranking_grid(result.ranking, lang, _MOST_ROWS_SHOWN).title
    blocks.sort(key=lambda block: 2 if isinstance(block, str) else block.title != ranking)
    with st.container():
        show_blocks([heading])
        show_notes(
            session, (note for note in result.notes if note.key not in {s.key for s in shown})
        )
    show_blocks(blocks)
    with st.container(border=True):
        checks = _show_robustness(session, outcome)
    with st.container(border=True), showing_errors(session):
        _show_figure(session, outcome, checks)
    return checks


def _show_robustness(session: Session, outcome: Outcome) -> Robustness | None:
    control(session, st.toggle, "robustness")
    st.caption(session.say("robustness_why"))
    if session.settings.values["robustness"]:
        with showing_errors(session):
            with st.spinner(session.say("common.progress_resampling")):
                checks = outcome.robustness
                blocks = list(robustness_summary(checks, session.lang, _MOST_ROWS_SHOWN))
            show_blocks(blocks)
            show_notes(session, checks.notes)
            return checks
    return None


def _show_figure(session: Session, outcome: Outcome, checks: Robustness | None) -> None:
    """One at a time, so that a change of options does not wait for them all."""
    kinds, values = figure_kinds(outcome.result, checks is not None), session.settings.values
    if values["figure"] not in kinds:
        values["figure"] = st.session_state[session.key("figure")] = kinds[0]
    labels = {kind: session.say(f"figure_{kind}") for kind in kinds}
    control(
        session, st.pills, "figure", options=kinds, format_func=labels.get, required=True, wrap=True
    )
    kind, lang = values["figure"], session.lang
    with st.container(width=_FIGURE_WIDTH), st.spinner(session.say("drawing")):
        st.image(outcome.figure(kind, lang, checks), alt=labels[kind])
    with st.container(horizontal=True):
        for suffix in FORMATS:
            build = partial(render, outcome.result, kind, suffix, lang, robustness=checks)
            download(session, f"{kind}.{suffix}", build)
