"""Step 2: one editable table, with a row for each column of the file."""

from typing import Any

import pandas as pd
import streamlit as st
from streamlit import column_config

from pcarank.app.columns import NUMBERS_OF, ROLES
from pcarank.app.session import Preview, Session

_NUMBERS = ("best", "low", "high")
_ROW_HEIGHT = 32
# Half a row shows that there are more.
_MOST_ROWS_IN_VIEW = 24.5


def edit_columns(session: Session, preview: Preview) -> None:
    st.subheader(session.say("step_columns"), anchor=False)
    st.caption(session.say("columns_help"))
    edits, names = session.settings.columns, list(preview.guesses)
    choices = edits.choices(preview.guesses)
    # Edits are held by row number, so they must not pass to a table that was read another way.
    key = session.key(session.key(f"columns-{hash(tuple(names))}", "editor"))

    def keep_edits() -> None:
        edited = [
            (names[int(row)], cell, value)
            for row, cells in st.session_state[key]["edited_rows"].items()
            for cell, value in cells.items()
        ]
        before = edits.choices(preview.guesses)
        for name, cell, value in edited:
            if getattr(before[name], cell) != value:
                edits.set(name, cell, value)
        # The editor paints all its edits over the table, even one that a later edit overruled.
        after = edits.choices(preview.guesses)
        if any(getattr(after[name], cell) != value for name, cell, value in edited):
            session.redraws["editor"] += 1

    cells = pd.DataFrame(map(vars, choices.values()))
    cells = cells.astype({**dict.fromkeys(_NUMBERS, float), "direction": "str", "dimension": "str"})
    cells.insert(0, "column", names)
    cells["gaps"] = preview.overview["gaps"].to_numpy()
    st.data_editor(
        cells,
        height=int(_ROW_HEIGHT * _MOST_ROWS_IN_VIEW)
        if len(names) > _MOST_ROWS_IN_VIEW
        else "content",
        row_height=_ROW_HEIGHT,
        hide_index=True,
        column_config=_headings(session),
        disabled=("column", "gaps"),
        placeholder="",
        key=key,
        on_change=keep_edits,
    )


def _headings(session: Session) -> dict[str, Any]:
    def title(name: str) -> str:
        return session.say(f"summary.column_{name}")

    return {
        "column": column_config.TextColumn(title("column"), width=340, pinned=True),
        "role": column_config.SelectboxColumn(
            title("role"),
            width=110,
            help=session.say("role_help"),
            options=ROLES,
            format_func=lambda role: session.say(f"summary.role_{role}"),
            required=True,
        ),
        "direction": column_config.SelectboxColumn(
            title("direction"),
            width=200,
            options=list(NUMBERS_OF),
            format_func=lambda direction: session.say(f"direction_{direction}"),
        ),
        **{name: column_config.NumberColumn(session.say(name), width=105) for name in _NUMBERS},
        "dimension": column_config.TextColumn(
            title("dimension"), width=110, help=session.say("dimension_help")
        ),
        "gaps": column_config.NumberColumn(title("gaps"), width=55),
    }
