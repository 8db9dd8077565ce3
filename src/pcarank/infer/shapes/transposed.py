"""A table whose indicators are so plainly in rows that there is no need to ask."""

import numpy as np

from pcarank.infer.orientation import NOT_TRANSPOSED, looks_transposed
from pcarank.infer.shapes.keys import is_headed
from pcarank.infer.shapes.period_names import period_named
from pcarank.infer.shapes.series import are_places, have_units
from pcarank.messages.notes import Note
from pcarank.spec.decisions import Decision
from pcarank.table.table import Table
from pcarank.table.tally import Kind


def plainly_transposed(table: Table, is_part: bool) -> Decision | None:
    """Headed as indicators, each with a unit of measure, and beside years or places.

    A part needs no units of measure, as long as its labels are no places.
    """
    texts = np.flatnonzero(table.kinds == Kind.TEXT)[:3].tolist()
    headed = [p for p in texts if is_headed(table.names[p], "series")]
    if not headed or table.remote or (example := looks_transposed(table)) is None:
        return None
    has_units = any(
        is_headed(table.names[p], "measure") or have_units(table.labels(p)) for p in texts
    )
    across = [table.names[p] for p in np.flatnonzero(table.kinds == Kind.NUMBER).tolist()]
    has_units = has_units or (is_part and not are_places(table.labels(headed[0]).dropna()))
    if not (has_units and across and (all(map(period_named, across)) or are_places(across))):
        return None
    return Decision("transpose", True, Note("reading.transposed", NOT_TRANSPOSED, example=example))
