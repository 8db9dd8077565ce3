"""What a report is made of, in one language and in no particular format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal

from numpy.typing import NDArray

from pcarank.messages import Lang
from pcarank.support.arrays import Bools


@dataclass(frozen=True)
class Math:
    source: str
    """In the notation of `pcarank.report.formula`."""


@dataclass(frozen=True)
class Reference:
    """A numbered table or figure, as its caption and the text name it."""

    kind: Literal["table", "figure"]
    word: str
    number: int

    @property
    def anchor(self) -> str:
        return f"{self.kind}_{self.number}"

    def __str__(self) -> str:
        return f"{self.word} {self.number}"


Span = str | Math | Reference
Prose = Sequence[Span]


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
class Heading:
    level: int
    number: str
    text: str


@dataclass(frozen=True)
class Paragraph:
    prose: Prose


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Prose]


@dataclass(frozen=True)
class Equation:
    number: int
    lines: Sequence[str]


@dataclass(frozen=True)
class Table:
    reference: Reference
    title: str
    short_title: str
    columns: Sequence[Column]
    labels: int
    """How many leading columns name the rows."""
    note: Prose
    gap: int | None
    """The row before which others were left out."""
    sortable: bool
    spanned: int
    """How many leading columns a page shows only where the first of them changes."""

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].values)


@dataclass(frozen=True)
class Figure:
    reference: Reference
    title: str
    note: Prose
    draw: Callable[[Literal["png", "svg"]], bytes]


@dataclass(frozen=True)
class Code:
    text: str


Block = Heading | Paragraph | Bullets | Equation | Table | Figure | Code


@dataclass(frozen=True)
class Report:
    lang: Lang
    title: str
    subtitle: str
    blocks: Sequence[Block]
