"""What a format's reader gives: a plan of pieces, each of which can be parsed on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import pandas as pd
import pyarrow as pa

from pcarank.messages import Text
from pcarank.messages.notes import Note
from pcarank.reading.layout import Layout
from pcarank.reading.table import Origin
from pcarank.support.arrays import Ints

LEADING_COLUMNS = 3
"""Where identifiers and periods usually stand."""


@dataclass(frozen=True)
class Ragged:
    """What is known of text whose lines differ in their number of cells."""

    fields: Ints
    """How many cells each row has, not counting empty ones beyond the table's width."""
    strict: bool
    """Whether a short row is refused, because any of its cells may be the absent one."""
    unfinished: bool
    """Whether the file ends without a line end."""
    open_quote: int | None
    """The first row with a quotation mark that swallows later lines."""


@dataclass(frozen=True)
class Cells:
    """Consecutive rows, column by column, as the file holds them."""

    columns: list[pa.Array]
    lines: Ints
    """The number under which the user finds each row."""
    last: bool = False
    ragged: Ragged | None = None


@dataclass(frozen=True)
class Rules:
    """How the cells of one file are understood."""

    decimal: str
    keep_totals: bool
    layout: Layout | None = None
    """For text and sheets, whose rows may be footnotes and the like."""
    whole: bool = False
    """Whether the table comes as one `Cells`."""
    frame: bool = False
    """Whether the rows are a frame's, so that empty ones stay."""
    row_word: str = "common.row"


class Piece(Protocol):
    def cells(self, verbatim: bool = False) -> Iterator[Cells]:
        """With `verbatim`, no text is converted to numbers on the way."""


@dataclass(frozen=True)
class Plan:
    """One file, ready to be parsed."""

    names: Sequence[Any]
    """One for each column of the pieces; empty text where a column has none."""
    pieces: Sequence[Piece]
    rules: Rules
    origin: Origin
    notes: tuple[Note, ...] = ()
    index_levels: Sequence[Any] = ()
    """The names of a pandas index, whose columns follow the named ones."""
    index: "pd.Index[Any] | None" = None
    """A pandas index that is not stored in columns."""
    single_precision: frozenset[int] = field(default_factory=frozenset)
    line_names: Sequence[str] = ()
    """What to call lines 1, 2 and so on, where numbers would mean nothing to the user."""

    def where(self, line: int) -> Text:
        return Text(self.rules.row_word, row=self.line_names[line - 1] if self.line_names else line)
