"""Step 5: the reports, the model and the settings as files."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from pcarank.app.controls import download
from pcarank.app.messages import showing_errors
from pcarank.app.session import Session
from pcarank.export.formats import check_rows
from pcarank.result import Result
from pcarank.robustness import Robustness


def offer_downloads(
    session: Session, result: Result, checks: Robustness | None, data_name: str
) -> None:
    st.subheader(session.say("step_downloads"), anchor=False)
    with st.container(horizontal=True):
        for suffix in ("docx", "xlsx", "html", "csv"):
            with showing_errors(session):
                check_rows(suffix, result.n_rows)
                build = partial(result.to_bytes, suffix, session.lang, checks or False)
                name = f"{PurePath(data_name).stem}-pcarank.{suffix}"
                download(session, name, build, primary=suffix == "docx")
        download(session, "model.json", lambda: result.model.to_json())
        download(session, "study.toml", partial(result.to_toml, None, checks))
    st.caption(session.say("downloads_help"))
