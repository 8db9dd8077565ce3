"""Step 3: the method and the components, with the other options folded away."""

import streamlit as st

from pcarank.app.columns import dimensions_of
from pcarank.app.controls import choose, control, tied
from pcarank.app.session import Preview, Session
from pcarank.app.settings import WINSORISING, WITH_LEVELS
from pcarank.spec import CHOICES, MOST_GRADES, RULES, Column


def choose_options(session: Session, preview: Preview) -> None:
    st.subheader(session.say("step_options"), anchor=False)
    method, rule, amount = st.columns([3, 2, 1], gap="medium")
    with method:
        choose(session, "method", CHOICES["method"])
    with rule:
        chosen = choose(session, "components", ("share", "count", *RULES))
    with amount:
        if chosen == "share":
            limits = {"min_value": 1.0, "max_value": 100.0, "step": 5.0}
            control(session, st.number_input, "share", format="%g", **limits)
        elif chosen == "count":
            control(session, st.number_input, "count", min_value=1)
    choices = session.settings.columns.choices(preview.guesses)
    with st.expander(session.say("more_options"), key="more_options"):
        options = ("missing", "rotation", "convention")
        for option, place in zip(options, st.columns(3, gap="medium"), strict=True):
            with place:
                choose(session, option, CHOICES[option])
        grades, scaling, seed = st.columns(3, gap="medium")
        with grades:
            _grades(session)
        with scaling:
            _scaling(session, [name for name in choices if choices[name].role == "indicator"])
        with seed:
            control(session, st.number_input, "seed", min_value=0)
            st.caption(session.say("seed_why"))
        outliers, summed, correlated = st.columns(3, gap="medium")
        with outliers:
            choose(session, "winsorize", list(WINSORISING))
        with summed:
            choose(session, "scaling", CHOICES["scaling"])
        with correlated:
            choose(session, "correlation", CHOICES["correlation"])
        for option, place in zip(WITH_LEVELS, st.columns(3, gap="medium"), strict=False):
            with place:
                _pick_several(
                    session,
                    option,
                    list(dict.fromkeys([*choices, *session.settings.values[option]])),
                )
        if dimensions := list(dimensions_of(choices)):
            _dimension_weights(session, dimensions)


def _grades(session: Session) -> None:
    chosen = choose(session, "grades", ("none", "classes", "cuts"))
    if chosen == "classes":
        control(session, st.number_input, "classes", min_value=2, max_value=MOST_GRADES)
    elif chosen == "cuts":
        _pick_several(session, "cuts", list(range(1, 100)))


def _scaling(session: Session, indicators: list[Column]) -> None:
    values = session.settings.values
    # One that is not an indicator just now stays listed, or the control would forget it.
    listed = list(dict.fromkeys([*indicators, *values["unscaled"]]))
    _pick_several(session, "unscaled", listed, disabled=values["covariance"])
    control(session, st.checkbox, "covariance", wrap=True)


def _pick_several(
    session: Session, name: str, options: list[Column], disabled: bool = False
) -> None:
    none = session.say("common.none")
    control(session, st.multiselect, name, options=options, placeholder=none, disabled=disabled)


def _dimension_weights(session: Session, dimensions: list[str]) -> None:
    control(session, st.checkbox, "weigh_dimensions")
    if not session.settings.values["weigh_dimensions"]:
        return
    weights = session.settings.dimension_weights
    with st.container(horizontal=True):
        for name in dimensions:
            weights.setdefault(name, 1.0)
            with st.container(width=160, gap="xsmall"):
                # Beside the control, whose label would read the name as Markdown.
                st.text(name)
                st.number_input(
                    session.say("summary.column_weight"),
                    min_value=0.0,
                    step=0.1,
                    format="%g",
                    label_visibility="collapsed",
                    **tied(session, weights, name, prefix="weight-"),
                )
