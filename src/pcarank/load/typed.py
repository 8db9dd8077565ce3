"""One typed value, read as the same text is in a cell of the data or of an indicator sheet."""

import pyarrow as pa

from pcarank.infer.indicator_sheet.cells import Row, direction_in, transform_in
from pcarank.messages import Text
from pcarank.spec import Direction
from pcarank.table.cells import Mark, parse_text

_AMOUNTS = (Mark.NUMBER, Mark.MULTIPLIED, Mark.PER_MILLE, Mark.PERCENT)


def typed_number(text: str) -> float | None:
    """`None` if it is no number. As in the data, 50% is 50."""
    values, marks = parse_text(pa.array([text.strip()]), ".")
    return float(values[0]) if marks[0] in _AMOUNTS else None


def typed_direction(text: str, column: str, place: Text) -> Direction | None:
    return direction_in(text, column, Row(place, ()))


def typed_transform(text: str, column: str, place: Text) -> str:
    return transform_in(text, column, Row(place, ()))
