"""The one model of a table, which the terminal, the notebook, the page and the reports render."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pcarank.support.arrays import Bools


class Style(Enum):
    """How the values of a column are shown."""

    TEXT = auto()
    COUNT = auto()
    CHANGE = auto()
    PERCENT = auto()
    POINTS = auto()
    STATISTIC = auto()
    PRECISE = auto()
    MEASURE = auto()
    """In the user's units, so that each cell may be of another magnitude."""
    P_VALUE = auto()
    PREFORMATTED = auto()
    """Numbers that are text already."""


@dataclass(frozen=True)
class Column:
    heading: str
    values: NDArray[Any]
    """Floats with NaN for an empty cell; for `Style.TEXT`, anything."""
    style: Style
    group: str = ""
    """A heading above this column and its neighbours of the same group."""
    strong: Bools | None = None


@dataclass(frozen=True)
class Grid:
    title: str
    columns: Sequence[Column]
    cut: int | None = None
    """The row before which others were left out."""
    spanned: int = 0
    """How many leading columns merge their cells until one, or one to its left, changes."""

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].values)


def text_column(heading: str, cells: Sequence[str], is_number: bool) -> Column:
    return Column(heading, np.array(cells, object), Style.PREFORMATTED if is_number else Style.TEXT)
